"""Compare the messages that were written before a date with those written from that date on."""

import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

_Z_95 = 1.96


@dataclass
class Side:
    judged: int = 0
    flagged: int = 0
    rules: Counter[str] = field(default_factory=Counter)


@dataclass
class BeforeAndAfter:
    day: date
    before: Side = field(default_factory=Side)
    after: Side = field(default_factory=Side)

    def add(self, day: date, rules: Collection[str]) -> None:
        side = self.before if day < self.day else self.after
        side.judged += 1
        side.flagged += bool(rules)
        side.rules.update(rules)

    @property
    def rules(self) -> list[str]:
        return [rule for rule, _ in (self.before.rules + self.after.rules).most_common()]

    @property
    def trend(self) -> Literal["fewer", "more", "unclear"] | None:
        """Whether the flagged share changed, by a two-proportion z-test at 95%. It is None if a side is empty."""
        before, after = self.before, self.after
        if not (before.judged and after.judged):
            return None
        pooled = (before.flagged + after.flagged) / (before.judged + after.judged)
        weight = 1 / before.judged + 1 / after.judged
        change = after.flagged / after.judged - before.flagged / before.judged
        # Yates's correction keeps a handful of messages from looking like a trend.
        if abs(change) - weight / 2 <= _Z_95 * math.sqrt(pooled * (1 - pooled) * weight):
            return "unclear"
        return "more" if change > 0 else "fewer"
