"""Render the check run: a title, a table of commits, the suggestions, and the settings that were used."""

from collections.abc import Sequence

from saywhy.github.publisher import Button, Check
from saywhy.render.findings import assumption, short, subject
from saywhy.render.markdown import cell, code, fence, paragraphs, plain, shorten
from worker.reports.next_steps import how_to_apply
from worker.reports.wording import advice, count, decided, fitted, most_that_fit, named, section
from worker.result import Entry, Result
from worker.steps.diffs import MAX_DIFFS

MAX_ROWS = 250
MAX_SECTIONS = 30

RERUN = Button("rerun", "Re-run", "Check the commit messages again")
OVERRIDE = Button("override", "Override", "Let these messages pass as they are")


def check(result: Result, *, can_override: bool = True, sharing: Sequence[int] = ()) -> Check:
    """Render the check. `sharing` holds the open pull requests with this head, and the result is the first one's."""
    if result.loaded.observes:
        return _observed(result)
    buttons = []
    if result.offer and result.offer.can_be_applied:
        buttons.append(Button(f"apply:{result.offer.id}", "Apply", "Use the finished suggestions"))
    buttons.append(RERUN)
    if can_override and (result.flagged or result.is_incomplete):
        buttons.append(OVERRIDE)
    summary = fitted(lambda rows: paragraphs(_shared(sharing), _summary(result, rows, can_override)), MAX_ROWS)
    return Check(result.conclusion, _title(result), summary, _sections(described_entries(result)), tuple(buttons))


def described_entries(result: Result) -> list[Entry]:
    """Return the flagged entries whose suggestions the check has room to show."""
    return result.most_important(most_that_fit(lambda most: _sections(result.most_important(most)), MAX_SECTIONS))


def _sections(entries: Sequence[Entry]) -> str:
    return paragraphs(*map(section, entries))


def superseded() -> Check:
    summary = "This commit is no longer the head of its pull request. The verdict is on the newest commit."
    return Check("neutral", "Superseded by a newer commit", summary)


def _observed(result: Result) -> Check:
    """Show no findings. A config that cannot be used is reported, because nothing is recorded until it is fixed."""
    title = "Only observing: the config cannot be used" if result.loaded.error else "Only observing"
    summary = paragraphs(
        "saywhy is being tried out in this repository. This check always passes, and asks nothing of you.",
        result.loaded.error and _problem(result, can_override=False),
        _settings(result),
    )
    return Check(result.conclusion, title, summary, buttons=(RERUN,))


def _shared(numbers: Sequence[int]) -> str | None:
    if len(numbers) < 2:
        return None
    return (
        f"**This is the verdict on #{numbers[0]}.** The same commit is the head of "
        f"{', '.join(f'#{number}' for number in numbers[1:])}, and GitHub keeps one result for a commit, "
        "so the worst one stands until that pull request is fixed or closed."
    )


def _title(result: Result) -> str:
    judged = [entry for entry in result.entries if not (entry.is_skipped or entry.verdict.is_title)]
    is_squash = bool(result.landing and result.landing.squash)
    if result.ignored:
        return "Skipped by the config"
    if result.problem:
        fault = "could not be read" if result.loaded.is_unavailable else "is not valid"
        what = "every commit message" if result.entries else "the commit messages"
        title = f"Could not check: the config {fault}" if result.loaded.error else f"Could not check {what}"
        return f"{title} (overridden)" if result.waiver else title
    if not (judged or result.flagged):
        return "Nothing to check"
    one = "The squash message" if is_squash else "The commit message"
    if flagged := result.flagged:
        wish = "could be tidier" if all(entry.is_of_form for entry in flagged) else "could say more"
        if result.failing:
            flagged = result.failing
            wish = "needs work" if len(flagged) == 1 else "need work"
        return f"{named(flagged, len(judged), one)} {wish}"
    passed = f"{one} passes" if len(judged) == 1 else f"All {len(judged):,} commit messages pass"
    waived = sum(entry.verdict.outcome == "flagged" for entry in judged)
    return f"{passed} ({waived:,} by a maintainer's decision)" if waived else passed


def _summary(result: Result, rows: int, can_override: bool) -> str:
    return paragraphs(
        result.ignored and f"The config ignores {plain(result.ignored)}.",
        _problem(result, can_override),
        _table(result.entries, rows),
        _commands(result),
        _unread_diffs(result),
        result.landing and assumption(result.landing),
        _settings(result),
    )


def _commands(result: Result) -> str | None:
    if not (result.offer and result.flagged):
        return None
    return how_to_apply(result.offer) or "You can answer in a comment: `/saywhy help` lists the commands."


def _unread_diffs(result: Result) -> str | None:
    if not (unread := sum(entry.verdict.is_diff_unread for entry in result.entries)):
        return None
    which = f"The diffs of {unread:,} commits were not read" if unread > 1 else "One diff was not read"
    cause = f"saywhy reads those of the newest {MAX_DIFFS} commits, where GitHub can make them"
    if len(result.entries) <= MAX_DIFFS:
        cause = "GitHub could not provide the whole diff in time"
    return f"{which}, so only the text was judged there: {cause}."


def _problem(result: Result, can_override: bool) -> str | None:
    if not result.problem:
        return None
    if result.loaded.error:
        cause = paragraphs("The config could not be used:", fence(shorten(result.loaded.error, 5000)))
        remedy = f"Fix {'that' if result.loaded.is_unavailable else 'it on the default branch'}, then press **Re-run**."
    else:
        cause, remedy = plain(result.problem, 1000), "Press **Re-run** to try again."
    if result.waiver:
        return paragraphs(cause, f"{plain(decided(result.waiver))}.")
    return paragraphs(cause, remedy + (" A maintainer can press **Override** instead." if can_override else ""))


def _table(entries: tuple[Entry, ...], rows: int) -> str | None:
    if not entries:
        return None
    by_need = sorted(range(len(entries)), key=lambda index: not entries[index].is_flagged)
    lines = [_row(entries[index]) for index in sorted(by_need[:rows])]
    table = "\n".join(["| | Commit | Subject | Verdict |", "|---|---|---|---|", *lines])
    if not (hidden := [entries[index] for index in by_need[rows:]]):
        return table
    flagged = sum(entry.is_flagged for entry in hidden)
    return paragraphs(table, f"Checked but not listed: {count(len(hidden), 'commit')}, {flagged:,} flagged.")


def _row(entry: Entry) -> str:
    note = entry.verdict.note
    if entry.is_flagged:
        icon, words = "✏️", " ".join(advice(entry))
    elif entry.decision and entry.verdict.outcome == "flagged":
        icon, words = "✅", decided(entry.decision)
    elif entry.is_skipped:
        icon, words = "➖", f"Skipped: {note}"
    else:
        icon, words = "✅", f"Passes: {note}" if note else "Passes"
    if entry.verdict.is_diff_unread:
        words += " (diff not read)"
    name = short(entry.sha) if entry.sha else "title" if entry.verdict.is_title else "squash"
    return f"| {icon} | {name} | {cell(subject(entry.verdict), 80)} | {plain(words)} |"


def _settings(result: Result) -> str:
    config, source = result.loaded.config, result.loaded.source
    parts = [f"Config: {code(source) if result.loaded.has_file else source}", f"mode {code(config.mode)}"]
    if not result.problem or result.entries:
        parts.append(f"strictness {code(config.strictness)}")
    if result.model:
        parts.append(f"model {code(result.model)}")
    return " · ".join(parts)
