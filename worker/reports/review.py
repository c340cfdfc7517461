"""Render the review: what each message lacks, a suggestion, and how to apply it."""

from saywhy.core.policy.landing import own_commits
from saywhy.render.findings import (
    guidelines_link,
)
from saywhy.render.markdown import paragraphs, plain
from worker.reports.next_steps import first_step, how_to_answer, where_to_edit
from worker.reports.wording import count, fitted, named, section
from worker.result import Entry, Result

MAX_SECTIONS = 10


def review(result: Result) -> str:
    if result.loaded.observes:
        return "Nothing to do here: saywhy now only observes this repository."
    if not result.worth_a_review:
        return _closing_line(result)
    most = min(len(result.worth_a_review), MAX_SECTIONS)
    return fitted(lambda fewer: _review(result, result.most_important(fewer)), most)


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
    return paragraphs(
        _opening(result),
        first_step(result, shown),
        *(paragraphs(section(entry), where_to_edit(entry, result.landing), how_to_answer(entry)) for entry in shown),
        f"The `saywhy` check has notes on {count(rest, 'more message')}." if rest else None,
        result.loaded.guidelines and guidelines_link(result.loaded.guidelines),
        "<sub>Think this is wrong? A maintainer can comment `/saywhy accept`. "
        "`/saywhy help` lists all commands. This review updates itself.</sub>",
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
