"""Keep the few messages that the audit page quotes."""

import re
from dataclasses import dataclass
from datetime import date

from saywhy.core.verdict import Verdict

_NUMBER_OR_PATH = re.compile(r"\d+|(?<![\w-])[\w-]*+(?:/|\.(?=\w))[\w./-]*")


@dataclass
class QuotedCommit:
    verdict: Verdict
    day: date | None
    rank: float = 0
    files: int = 0
    times: int = 1


class TopExamples:
    """Keeps the few highest-ranked examples. Subjects that differ only in case, numbers or paths count as one."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._examples: dict[str, QuotedCommit] = {}

    def offer(self, subject: str, example: QuotedCommit) -> None:
        key = _NUMBER_OR_PATH.sub("*", subject[:200].casefold()).strip(" .")
        if known := self._examples.get(key):
            known.times += 1
            return
        self._examples[key] = example
        if len(self._examples) > self._size:
            del self._examples[min(self._examples, key=lambda key: self._examples[key].rank)]

    def ranked(self) -> list[QuotedCommit]:
        return sorted(self._examples.values(), key=lambda example: -example.rank)
