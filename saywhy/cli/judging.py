"""Judge any number of commits in batches, for the commands that do."""

from collections.abc import Iterable, Iterator
from typing import Any

from saywhy.core.batches import batches
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Verdict
from saywhy.render.progress import tracked


def judge_stream(
    commits: Iterable[Commit], config: Config, scorer: Scorer | None, *, total: int | None = None, **options: Any
) -> Iterator[Verdict]:
    """Judge any number of commits in batches. Show a progress bar on a terminal when `total` is large."""
    for batch in batches(tracked(commits, total, "commits"), lambda commit: len(commit.message)):
        yield from judge(batch, config, scorer, **options)
