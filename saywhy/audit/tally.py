"""Counts and examples from a stream of readings. They grow with days and paths, not commits, and name nobody."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from saywhy.audit.survey import Reading
from saywhy.core.assessor import UNREADABLE
from saywhy.core.message import parse
from saywhy.core.scoring import STRICTNESSES, Strictness
from saywhy.core.verdict import Verdict

Kind = Literal["what", "why", "other", "pass"]
"""The gravest thing that is wrong with a message."""
KINDS: tuple[Kind, ...] = ("what", "why", "other", "pass")

RECENT = 100
_LATEST: dict[Kind, int] = {"why": 2, "what": 2, "other": 1}
_BEST, _WORST = 4, 6
_HOUSE_STYLE = 0.1
_AREAS = 10
_DOMINANT, _DOMINANT_IF_FLAT = 0.4, 0.7
"""A folder that more than this share of the commits touch is shown by its parts. A flat one holds only files."""
_DEEPEST_FILE = 3
_READABLE_LENGTH = 500
_NUMBER_OR_PATH = re.compile(r"\d+|[\w-]*[./][\w./-]*")


class Mix(Counter[Kind]):
    """Messages by kind."""

    @property
    def flagged(self) -> int:
        return self.total() - self["pass"]


@dataclass
class Example:
    verdict: Verdict
    day: date | None
    rank: float = 0
    files: int = 0
    times: int = 1


class Podium:
    """The few examples of highest rank. Subjects that differ only in case, numbers or paths count as one."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._examples: dict[str, Example] = {}

    def offer(self, subject: str, example: Example) -> None:
        key = _NUMBER_OR_PATH.sub("", subject[:200].casefold()).strip(" .")
        if known := self._examples.get(key):
            known.times += 1
            return
        self._examples[key] = example
        if len(self._examples) > self._size:
            del self._examples[min(self._examples, key=lambda key: self._examples[key].rank)]

    def ranked(self) -> list[Example]:
        return sorted(self._examples.values(), key=lambda example: -example.rank)


class View:
    """The history as one strictness sees it."""

    def __init__(self) -> None:
        self.mix = Mix()
        self.rules: Counter[str] = Counter()
        self._of_form: set[str] = set()
        self.days: dict[date, Mix] = defaultdict(Mix)
        self.places: Counter[tuple[str, Kind]] = Counter()
        self._latest = {kind: deque[Example](maxlen=size) for kind, size in _LATEST.items()}
        self._recent: deque[Kind] = deque(maxlen=RECENT)

    def add(self, verdict: Verdict, day: date | None, places: Iterable[str]) -> None:
        rules = {finding.rule for finding in verdict.findings}
        kind: Kind = "what" if "what" in rules else "why" if "why" in rules else "other" if rules else "pass"
        self.mix[kind] += 1
        self.rules.update(rules)
        self._of_form.update(finding.rule for finding in verdict.findings if finding.of_form)
        self._recent.append(kind)
        self.places.update((place, kind) for place in places)
        if day:
            self.days[day][kind] += 1
        if rules:
            self._latest[kind].appendleft(Example(verdict, day))

    @property
    def latest(self) -> list[Example]:
        """The last few flagged messages of each kind."""
        return [example for examples in self._latest.values() for example in examples]

    @property
    def habits(self) -> list[str]:
        """Rules of form that are broken so often that it may be the house style."""
        often = _HOUSE_STYLE * max(self.mix.total(), RECENT)
        return [rule for rule, count in self.rules.most_common() if rule in self._of_form and count >= often]

    @property
    def of_substance(self) -> int:
        """Messages that lack a what or a why."""
        return self.mix["what"] + self.mix["why"]

    @property
    def recent(self) -> Mix:
        return Mix(self._recent)

    def of_area(self, area: str) -> Mix:
        return Mix({kind: self.places[area, kind] for kind in KINDS})


class Tally:
    def __init__(self, strictness: Strictness) -> None:
        self.strictness = strictness
        self.views = {name: View() for name in STRICTNESSES}
        self.skipped: Counter[str] = Counter()
        self.unreadable = 0
        self.says: Counter[Literal["nothing", "what", "both"]] = Counter()
        """Of the messages that the model read, by their own words alone."""
        self.best, self.worst = Podium(_BEST), Podium(_WORST)
        self._squashed: deque[bool] = deque(maxlen=RECENT)

    def add(self, reading: Reading) -> None:
        verdict = reading.verdicts[self.strictness]
        if verdict.outcome == "skipped":
            self.skipped[str(verdict.note)] += 1
            return
        places = _places(reading.paths)
        for name, view in self.views.items():
            view.add(reading.verdicts[name], reading.day, places)
        self.unreadable += verdict.note == UNREADABLE
        message = parse(verdict.commit.message[:10_000])
        self._squashed.append(bool(message.suffix))
        if scores := verdict.scores:
            lacks = {finding.rule for finding in reading.verdicts["strict"].findings}
            self.says["nothing" if "what" in lacks else "what" if "why" in lacks else "both"] += 1
            if not lacks and len(message.body_text) <= _READABLE_LENGTH:
                self.best.offer(message.subject, Example(verdict, reading.day, scores.what * scores.why))
            elif any(finding.rule in ("what", "why") for finding in verdict.findings):
                said = 2 * scores.what + max(scores.why, scores.routine)
                self.worst.offer(message.subject, Example(verdict, reading.day, -said, len(reading.paths)))

    @property
    def chosen(self) -> View:
        """At the strictness that the config or the command asks for."""
        return self.views[self.strictness]

    @property
    def squashes(self) -> bool:
        """Whether most recent messages carry the number that GitHub adds when it squashes."""
        return 2 * sum(self._squashed) > len(self._squashed)

    def areas(self) -> list[str]:
        """The busiest folders and files, none of them inside another."""
        sizes: Counter[str] = Counter()
        for (place, _), count in self.chosen.places.items():
            sizes[place] += count
        parts = defaultdict(list)
        for place in sizes:
            parts[place[: place.rstrip("/").rfind("/") + 1]].append(place)
        areas, waiting = [], [*parts[""]]
        while waiting:
            place = waiting.pop()
            flat = not any(part.endswith("/") for part in parts[place])
            if parts[place] and sizes[place] > (_DOMINANT_IF_FLAT if flat else _DOMINANT) * self.chosen.mix.total():
                waiting += parts[place]
            else:
                areas.append(place)
        return sorted(areas, key=lambda place: (-sizes[place], place))[:_AREAS]


def _places(paths: Iterable[str]) -> set[str]:
    """Every folder that a commit touches, as `src/net/`, and the files near the top."""
    places = set()
    for path in paths:
        if path.count("/") < _DEEPEST_FILE:
            places.add(path)
        end = len(path)
        while (end := path.rfind("/", 0, end)) > 0 and path[: end + 1] not in places:
            places.add(path[: end + 1])
    return places
