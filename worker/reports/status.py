"""Render a commit status, which is a state and one line of text."""

from saywhy.core.config.loaded import LoadedConfig
from saywhy.github.publisher import Status
from saywhy.render.markdown import shorten
from worker.reports.wording import advice, decided
from worker.result import Entry

THROWN_AWAY = Status("success", "Not judged: this message is squashed away when the pull request merges.")
OBSERVING = Status("success", "saywhy now only observes this repository.")


def status(entry: Entry, loaded: LoadedConfig) -> Status:
    state, description = _verdict(entry, loaded)
    if entry.verdict.is_diff_unread:
        description = f"{shorten(description, 110)} The diff was not read."
    return Status(state, description)


def _verdict(entry: Entry, loaded: LoadedConfig) -> Status:
    prefix = "" if entry.sha else "Squash message: "
    if entry.is_flagged:
        return Status("failure" if loaded.enforces and entry.has_error else "success", prefix + " ".join(advice(entry)))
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
