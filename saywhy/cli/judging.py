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

_QUICK_WITHOUT_MODEL = 3000
"""Without the model, fewer commits take too little time to be worth loading a progress bar."""


def judge_stream(
    commits: Iterable[Commit],
    config: Config,
    scorer: Scorer | None,
    *,
    total: int | None = None,
    characters: Callable[[Commit], int] = lambda commit: len(commit.message),
    changes: ChangeReader | None = None,
    evidence: Callable[[Commit], Evidence] | None = None,
    most_suggestions: int | None = None,
    reword: Reworder | None = None,
) -> Iterator[Verdict]:
    """Judge any number of commits in batches. Show a progress bar on a terminal when `total` is large.

    Only the first `most_suggestions` flagged commits get a suggestion, or all of them if it is None.
    """
    start = partial(Judging, config=config, scorer=scorer, stage="landing", changes=changes)
    suggests_all = most_suggestions is None or (total is not None and total <= most_suggestions)

    def verdicts() -> Iterator[Verdict]:
        left = 0 if suggests_all else most_suggestions or 0
        remaining = batches(commits, characters)
        for batch in _one_ahead(start, remaining) if scorer else map(start, remaining):
            judged = batch.finish(evidence, suggests_all, reword)
            # Only now is it known which commits come first among the flagged, so those few are judged again.
            if chosen := [index for index, verdict in enumerate(judged) if verdict.findings][:left]:
                again = start([judged[index].commit for index in chosen]).finish(evidence, True, reword)
                for index, verdict in zip(chosen, again, strict=True):
                    judged[index] = judged[index]._replace(suggestion=verdict.suggestion)
                left -= len(chosen)
            yield from judged

    is_quick = scorer is None and (total or 0) < _QUICK_WITHOUT_MODEL
    return tracked(verdicts(), None if is_quick else total, "commits")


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
