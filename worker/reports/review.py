"""The one review: what each message lacks, a better one, and how to apply it."""

from saywhy.core.message import parse
from saywhy.core.policy.landing import Landing, own_commits
from saywhy.render.findings import advice_list, guidelines_link, subject, suggested_text, suggestion_lead
from saywhy.render.markdown import code, fence, paragraphs, plain
from worker.reports.rewording import Rewording, script
from worker.reports.wording import advice, count, fitted, named, section
from worker.result import Entry, Result

MAX_SECTIONS = 10


def review(result: Result) -> str:
    if result.loaded.observes:
        return "Nothing to do here: saywhy now only observes this repository."
    if not result.worth_a_review:
        return _closing_line(result)
    return fitted(lambda most: _review(result, _most_needed(result.worth_a_review, most)), MAX_SECTIONS)


def _most_needed(entries: list[Entry], most: int) -> list[Entry]:
    """Keep the order of the commits, but leave out warnings before errors."""
    kept = sorted(range(len(entries)), key=lambda index: not entries[index].has_error)[:most]
    return [entries[index] for index in sorted(kept)]


def _closing_line(result: Result) -> str:
    if result.ignored:
        return "Nothing to do here: the config leaves this pull request out."
    if any(entry.has_landed for entry in result.flagged):
        return "✅ Nothing left to do. The `saywhy` check has notes on commits that have already landed."
    skipped = [entry for entry in result.entries if entry.is_skipped and own_commits([entry.verdict.commit])]
    if skipped or all(entry.is_skipped for entry in result.entries):
        reasons = "; ".join(dict.fromkeys(plain(entry.verdict.note or "") for entry in skipped or result.entries))
        return f"Nothing to do for now. Not every message was checked: {reasons or 'there are no commits'}."
    if result.flagged:
        return "✅ The messages now say enough. Thank you! A note on their form is in the `saywhy` check."
    if any(entry.verdict.outcome == "flagged" for entry in result.entries):
        return "✅ Nothing left to do: a maintainer let the remaining messages pass."
    return "✅ The commit messages look good now. Thank you!"


def _review(result: Result, shown: list[Entry]) -> str:
    rest = len(result.flagged) - len(shown)
    if result.landing and shown and shown[0].sha is None and not shown[0].verdict.is_title:
        body = _squash_section(shown[0], result.landing)
    else:
        body = paragraphs(*map(section, shown), _commands(result, shown))
    return paragraphs(
        _opening(result),
        body,
        f"The `saywhy` check has notes on {count(rest, 'more message')}." if rest else None,
        result.loaded.guidelines and guidelines_link(result.loaded.guidelines),
        "<sub>Think this is wrong? A maintainer can comment `/saywhy accept`. This review updates itself.</sub>",
    )


def _opening(result: Result) -> str:
    entries = result.failing or result.worth_a_review
    number = len(entries)
    judged = sum(not (entry.is_skipped or entry.verdict.is_title) for entry in result.entries)
    one = "The squash message" if result.landing and result.landing.squash else "This commit message"
    which = named(entries, judged, one)
    if result.failing and all(entry.has_landed for entry in result.failing):
        return f"**{which} cannot be reworded any more.** The check passes once a maintainer presses **Override**."
    if result.failing:
        return f"**{which} {'needs' if number == 1 else 'need'} a little work** before the check can pass."
    return f"**{which} could say more.** This is advice, and does not block the merge."


def _commands(result: Result, shown: list[Entry]) -> str | None:
    rewordings = [
        Rewording(entry.sha, text, entry.verdict.suggestion.has_placeholder)
        for entry in shown
        if entry.sha and entry.verdict.suggestion and (text := suggested_text(entry.verdict))
    ]
    if not rewordings:
        return None
    has_merges = any((commit.parents or 0) > 1 for commit in result.commits)
    editor = " Your editor opens where there is a question to answer." * any(item.edit for item in rewordings)
    return paragraphs(
        f"<details><summary>Apply {'this suggestion' if len(rewordings) == 1 else 'these suggestions'}</summary>",
        f"On the pull request's branch, in bash, zsh or Git Bash. Only messages change.{editor}",
        fence(script(result.head, rewordings, has_merges=has_merges), "sh"),
        "Then run `git push --force-with-lease`.",
        "</details>",
    )


def _squash_section(entry: Entry, landing: Landing) -> str:
    heading = f"#### {code(subject(entry.verdict), 100)}"
    if (text := suggested_text(entry.verdict)) is None:
        return paragraphs(heading, advice_list(advice(entry)), _where_to_edit(entry, landing, True))
    before, after = parse(entry.verdict.commit.message), parse(text)
    description = after.rest_text
    is_body_new = description.split() != before.rest_text.split()
    return paragraphs(
        heading,
        advice_list(advice(entry)),
        suggestion_lead(entry.verdict),
        "**Title**" + (" (as it is)" if after.subject == before.subject else ""),
        fence(after.subject),
        paragraphs("**Description**", fence(description)) if is_body_new and description else None,
        _where_to_edit(entry, landing, is_body_new),
    )


def _where_to_edit(entry: Entry, landing: Landing, is_body_new: bool) -> str:
    if not is_body_new:
        return "Edit the pull request's title; the commits can stay as they are."
    if landing.message == "pr-body" or entry.rules == ["match"]:
        return "Edit the pull request's title and description; the commits can stay as they are."
    if landing.message == "blank":
        return (
            "Only the title lands here by default. Put the reason, or the issue's number, in the title; "
            "or whoever merges can paste the description into the merge box."
        )
    if entry.verdict.has_landed:
        return "The commits have already landed, so whoever merges can paste what is new into the merge box."
    return (
        "The title lands with the commits' messages under it, not with the pull request's description. "
        "Add what is new to any one commit's message (`git commit --amend`), "
        "or whoever merges can paste it into the merge box."
    )
