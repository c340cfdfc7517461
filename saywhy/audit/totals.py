"""The counts and examples of an audit. They grow with days and paths, not with commits, and name nobody."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from datetime import date
from typing import Literal

from saywhy.audit.comparison import BeforeAndAfter
from saywhy.audit.examples import QuotedCommit, TopExamples
from saywhy.audit.judging import AuditedCommit
from saywhy.core.assessor import UNREADABLE
from saywhy.core.message import Message, parse
from saywhy.core.rules import RULES
from saywhy.core.scoring import STRICTNESSES, Strictness
from saywhy.core.verdict import Verdict

Kind = Literal["match", "what", "why", "other", "pass"]
"""The most serious fault of a message."""
KINDS: tuple[Kind, ...] = ("match", "what", "why", "other", "pass")
ABOUT_MEANING: tuple[Kind, ...] = ("match", "what", "why")

RECENT = 100
_LATEST: dict[Kind, int] = {"why": 2, "what": 2, "match": 2, "other": 1}
_BEST, _WORST = 4, 6
_HOUSE_STYLE = 0.1
_AREAS = 10
_DOMINANT, _DOMINANT_IF_FLAT = 0.4, 0.7
"""A folder that more than this share of the commits touch is split into its entries. A flat folder holds only files."""
_DEEPEST_FILE = 3
_READABLE_LENGTH = 500


class KindCounts(Counter[Kind]):
    @property
    def flagged(self) -> int:
        return self.total() - self["pass"]


class StrictnessTotals:
    """The counts at one strictness."""

    def __init__(self, compare_at: date | None) -> None:
        self.kinds = KindCounts()
        self.read = KindCounts()
        """These counts leave out the messages in a language that the model cannot read."""
        self.rules: Counter[str] = Counter()
        self.days: dict[date, KindCounts] = defaultdict(KindCounts)
        self.places: Counter[tuple[str, Kind]] = Counter()
        self.worst = TopExamples(_WORST)
        self.comparison = BeforeAndAfter(compare_at) if compare_at else None
        self._latest = {kind: deque[QuotedCommit](maxlen=size) for kind, size in _LATEST.items()}
        self._recent: deque[Kind] = deque(maxlen=RECENT)

    def add(self, verdict: Verdict, commit: AuditedCommit, subject: str, places: Iterable[str]) -> None:
        rules = dict.fromkeys(finding.rule for finding in verdict.findings).keys()
        kind: Kind = next((kind for kind in ABOUT_MEANING if kind in rules), "other" if rules else "pass")
        self.kinds[kind] += 1
        self.read[kind] += verdict.note != UNREADABLE
        self.rules.update(rules)
        self._recent.append(kind)
        self.places.update((place, kind) for place in places)
        if commit.day:
            self.days[commit.day][kind] += 1
            if self.comparison:
                self.comparison.add(commit.day, rules)
        if rules:
            self._latest[kind].appendleft(QuotedCommit(verdict, commit.day))
        if kind in ABOUT_MEANING:
            self.worst.offer(subject, QuotedCommit(verdict, commit.day, _badness(verdict), len(commit.paths)))

    @property
    def latest(self) -> list[QuotedCommit]:
        """Return the last few flagged messages of each kind."""
        return [example for examples in self._latest.values() for example in examples]

    @property
    def habits(self) -> list[str]:
        """The rules of form that are broken so often that it may be the house style."""
        often = _HOUSE_STYLE * max(self.kinds.total(), RECENT)
        return [rule for rule, count in self.rules.most_common() if RULES[rule].of_form and count >= often]

    @property
    def about_meaning(self) -> int:
        """The number of messages that are flagged for what they say, and not only for their form."""
        return sum(self.kinds[kind] for kind in ABOUT_MEANING)

    @property
    def recent(self) -> KindCounts:
        return KindCounts(self._recent)

    def of_area(self, area: str) -> KindCounts:
        return KindCounts({kind: self.places[area, kind] for kind in KINDS})


class AuditTotals:
    def __init__(self, strictness: Strictness, compare_at: date | None = None) -> None:
        self.strictness = strictness
        self.views = {name: StrictnessTotals(compare_at) for name in STRICTNESSES}
        self.skipped: Counter[str] = Counter()
        self.has_scores = False
        self.best = TopExamples(_BEST)
        self._squashed: deque[bool] = deque(maxlen=RECENT)

    def add(self, commit: AuditedCommit) -> None:
        verdict = commit.verdicts[self.strictness]
        if verdict.outcome == "skipped":
            self.skipped[str(verdict.note)] += 1
            return
        message, places = parse(verdict.commit.message[:10_000]), _places(commit.paths)
        for name, view in self.views.items():
            view.add(commit.verdicts[name], commit, message.subject, places)
        self.has_scores |= verdict.scores is not None
        self._squashed.append(bool(message.suffix))
        if (rank := _goodness(commit, message)) is not None:
            self.best.offer(message.subject, QuotedCommit(verdict, commit.day, rank))

    @property
    def chosen(self) -> StrictnessTotals:
        """The counts at the strictness that the config or the command asks for."""
        return self.views[self.strictness]

    @property
    def judged(self) -> int:
        return self.chosen.kinds.total()

    @property
    def unread(self) -> int:
        return self.judged - self.chosen.read.total()

    @property
    def squashes(self) -> bool:
        """Return whether most recent messages carry the number that GitHub adds when it squashes."""
        return 2 * sum(self._squashed) > len(self._squashed)

    def areas(self) -> list[str]:
        """Return the busiest folders and files, none of them inside another."""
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
            if parts[place] and sizes[place] > (_DOMINANT_IF_FLAT if flat else _DOMINANT) * self.judged:
                waiting += parts[place]
            else:
                areas.append(place)
        return sorted(areas, key=lambda place: (-sizes[place], place))[:_AREAS]


def _badness(verdict: Verdict) -> float:
    if verdict.change_scores:
        return verdict.change_scores.speak
    scores = verdict.scores
    return 1 - (2 * scores.what + max(scores.why, scores.routine)) / 3 if scores else 1


def _goodness(commit: AuditedCommit, message: Message) -> float | None:
    """Rank a message whose meaning passes at every strictness. One that is long or badly formed comes last."""
    strict = commit.verdicts["strict"]
    if not strict.scores or any(not item.of_form for verdict in commit.verdicts.values() for item in verdict.findings):
        return None
    return strict.scores.what * strict.scores.why - bool(strict.findings) - (len(message.body_text) > _READABLE_LENGTH)


def _places(paths: Iterable[str]) -> set[str]:
    """Return every folder that a commit touches, as `src/net/`, and the files near the top."""
    places = set()
    for path in paths:
        if path.count("/") < _DEEPEST_FILE:
            places.add(path)
        end = len(path)
        while (end := path.rfind("/", 0, end)) > 0 and path[: end + 1] not in places:
            places.add(path[: end + 1])
    return places
