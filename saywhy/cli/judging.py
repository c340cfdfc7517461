"""Judge any number of commits in batches, for the commands that do."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from saywhy.background import Background
from saywhy.core.batches import batches
from saywhy.core.change import ChangeReader
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.evidence import Evidence
from saywhy.core.judge import Judging
from saywhy.core.rewrite.case import Reworder
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Verdict
from saywhy.errors import SaywhyError
from saywhy.render.progress import tracked


def judge_stream(
    commits: Iterable[Commit],
    config: Config,
    scorer: Scorer | None,
    *,
    total: int | None = None,
    characters: Callable[[Commit], int] = lambda commit: len(commit.message),
    changes: ChangeReader | None = None,
    evidence: Callable[[Commit], Evidence] | None = None,
    suggest: bool = True,
    reword: Reworder | None = None,
) -> Iterator[Verdict]:
    """Judge any number of commits in batches. Show a progress bar on a terminal when `total` is large."""
    start = partial(Judging, config=config, scorer=scorer, stage="landing", changes=changes)
    started = _one_ahead(start, batches(commits, characters))
    return tracked(
        (verdict for each in started for verdict in each.finish(evidence, suggest, reword)), total, "commits"
    )


def _one_ahead(start: Callable[[list[Commit]], Judging], remaining: Iterator[list[Commit]]) -> Iterator[Judging]:
    """Start each batch in a thread while the caller finishes the one before it. The model does not hold the GIL."""
    if (first := next(remaining, None)) is None:
        return
    starting = Background(partial(start, first))
    while True:
        try:
            batch = next(remaining, None)
        except SaywhyError:  # The commits before a fault in the input still get their verdicts.
            yield starting.result()
            raise
        started = starting.result()
        if batch is None:
            yield started
            return
        starting = Background(partial(start, batch))
        yield started
