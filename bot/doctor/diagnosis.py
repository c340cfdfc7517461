"""The result of one check."""

from collections.abc import Iterator
from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    check: str
    state: Literal["ok", "warning", "FAILED", "skipped"]
    found: str
    remedy: str = ""


def skipped(reason: str, *checks: str) -> Iterator[Diagnosis]:
    return (Diagnosis(check, "skipped", reason) for check in checks)
