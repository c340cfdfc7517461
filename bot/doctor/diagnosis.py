"""The result of one check."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

RESTORE_ACCESS = "An owner must unsuspend the App, or add this server's address to the organisation's IP allow list."


class Diagnosis(NamedTuple):
    check: str
    state: Literal["ok", "warning", "FAILED", "skipped"]
    found: str
    remedy: str = ""


def skipped(reason: str, *checks: str) -> Iterator[Diagnosis]:
    return (Diagnosis(check, "skipped", reason) for check in checks)
