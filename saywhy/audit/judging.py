"""Judge a history at every strictness. The model reads each message and each diff once."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from saywhy.core.assessor import CachingScorer
from saywhy.core.batches import batches, change_batches
from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.scoring import STRICTNESSES, ChangeScores, Estimate, Pair, Scorer, Strictness, Unread
from saywhy.core.verdict import Verdict
from saywhy.git.diffs import commit_changes


class AuditedCommit(NamedTuple):
    verdicts: dict[Strictness, Verdict]
    day: date | None
    paths: tuple[str, ...]


class _BatchScorer(CachingScorer):
    """A scorer that also caches the estimates and the change scores, because they are the same at every strictness."""

    def __init__(self, scorer: Scorer) -> None:
        super().__init__(scorer)
        self._estimates: dict[Unread, Estimate | None] = {}
        self._beside: dict[Unread, ChangeScores] = {}

    def estimate(self, commits: Sequence[Unread]) -> list[Estimate | None]:
        if new := [commit for commit in commits if commit not in self._estimates]:
            self._estimates.update(zip(new, super().estimate(new), strict=True))
        return [self._estimates[commit] for commit in commits]

    def score_changes(self, pairs: Sequence[Pair]) -> list[ChangeScores]:
        keys = [Unread(pair.reading.text, pair.has_reference, pair.change) for pair in pairs]
        new = {
            key: pair._replace(digest=(estimate := self._estimates.get(key)) and estimate.digest)
            for key, pair in zip(keys, pairs, strict=True)
            if key not in self._beside
        }
        self._beside.update(zip(new, super().score_changes([*new.values()]), strict=True))
        return [self._beside[key] for key in keys]


def judge_history(
    dated: Iterable[tuple[Commit, date | None]], config: Config, scorer: Scorer | None
) -> Iterator[AuditedCommit]:
    for batch in batches(dated, lambda pair: len(pair[0].message)):
        changes = commit_changes([commit for commit, _ in batch])
        for part in change_batches(zip(batch, changes, strict=True)):
            yield from _audited(part, config, _BatchScorer(scorer) if scorer else None)


def _audited(
    part: Sequence[tuple[tuple[Commit, date | None], Change | None]], config: Config, scorer: Scorer | None
) -> Iterator[AuditedCommit]:
    commits, known = [commit for (commit, _), _ in part], {commit: change for (commit, _), change in part}
    columns = [
        judge(commits, config.at_strictness(name), scorer, changes=lambda asked: map(known.get, asked), suggest=False)
        for name in STRICTNESSES
    ]
    for ((_, day), change), *verdicts in zip(part, *columns, strict=True):
        files = (change or ()) if verdicts[0].outcome != "skipped" else ()
        yield AuditedCommit(dict(zip(STRICTNESSES, verdicts, strict=True)), day, tuple(file.path for file in files))
