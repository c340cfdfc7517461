"""Judge a history at every strictness, with one pass of the model and one look at each diff."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple

from saywhy import git
from saywhy.core.assessor import CachingScorer
from saywhy.core.batches import batches
from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.scoring import STRICTNESSES, Scorer, Strictness
from saywhy.core.verdict import Verdict
from saywhy.git.diffs import commit_changes


class Reading(NamedTuple):
    verdicts: dict[Strictness, Verdict]
    day: date | None
    """When it was written, by its author's calendar; None where git cannot tell."""
    paths: tuple[str, ...]


class _BatchChanges:
    """Git starts on a batch at once, and is first waited for after the model has read the messages."""

    def __init__(self, batch: Sequence[Commit]) -> None:
        self._pending = zip(batch, commit_changes(batch), strict=True)

    @cached_property
    def known(self) -> dict[Commit, Change | None]:
        return dict(self._pending)

    def read(self, commits: Sequence[Commit]) -> Iterator[Change | None]:
        return (self.known[commit] for commit in commits)


def survey(commits: Iterable[Commit], config: Config, scorer: Scorer | None) -> Iterator[Reading]:
    for batch in batches(commits, lambda commit: len(commit.message)):
        changes = _BatchChanges(batch)
        # Scores do not depend on the strictness, only their thresholds do.
        remembering = CachingScorer(scorer) if scorer else None
        columns = [
            judge(batch, config.at_strictness(strictness), remembering, changes=changes.read, suggest=False)
            for strictness in STRICTNESSES
        ]
        for commit, day, *verdicts in zip(batch, _days(batch), *columns, strict=True):
            files = (changes.known[commit] or ()) if verdicts[0].outcome != "skipped" else ()
            yield Reading(dict(zip(STRICTNESSES, verdicts, strict=True)), day, tuple(file.path for file in files))


def _days(commits: Sequence[Commit]) -> Iterator[date | None]:
    for (text,) in git.log_fields(["%as"], [str(commit.sha) for commit in commits]):
        try:
            day = date.fromisoformat(text)
        except ValueError:
            day = None
        # A clock that was never set, or set wildly, would stretch the chart over empty decades.
        yield day if day and 1970 < day.year <= date.today().year + 1 else None
