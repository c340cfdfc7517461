"""A commit's status: one state and one line."""

from saywhy.github.publisher import Status
from saywhy.render.markdown import shorten
from worker.reports.wording import advice, decided
from worker.result import Entry, Policy

THROWN_AWAY = Status("success", "Not judged: this message is squashed away when the pull request merges.")


def status(entry: Entry, policy: Policy) -> Status:
    state, description = _verdict(entry, policy)
    if entry.verdict.is_diff_unread:
        description = f"{shorten(description, 110)} The diff was not read."
    return Status(state, description)


def _verdict(entry: Entry, policy: Policy) -> Status:
    prefix = "" if entry.sha else "Squash message: "
    if entry.is_flagged:
        return Status("failure" if policy.enforces and entry.has_error else "success", prefix + " ".join(advice(entry)))
    if entry.decision and entry.verdict.outcome == "flagged":
        return Status("success", f"{prefix}{decided(entry.decision)}.")
    if entry.is_skipped:
        return Status("success", f"Skipped: {entry.verdict.note}.")
    return Status("success", f"The {'message' if entry.sha else 'squash message'} passes.")


def ignored(what: str) -> Status:
    return Status("success", f"Skipped: the config ignores {what}.")


def unchecked(problem: str) -> Status:
    return Status("error", f"Could not check. {problem}")


def waived() -> Status:
    return Status("success", "Not checked; a maintainer overrode the check.")
