"""What the commands that judge messages share: the config and batching."""

import argparse
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from saywhy import git
from saywhy.core.batches import batches
from saywhy.core.commit import Commit
from saywhy.core.config.schema import CONFIG_PATHS, Config
from saywhy.core.judge import judge
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Verdict
from saywhy.errors import SaywhyError
from saywhy.render.progress import tracked


def load_config(args: argparse.Namespace) -> tuple[Config, str]:
    """The config, and the name by which a report calls it."""
    config, source = Config(), "the defaults"
    top = git.work_tree()
    path = args.config or _repository_config(top or Path.cwd())
    left_out = git.left_out_of_checkout(top, CONFIG_PATHS) if top and not path else None
    if path or left_out:
        from saywhy.core.config.parsing import MAX_CONFIG_BYTES, parse_config  # loads YAML

        most = MAX_CONFIG_BYTES + 1
        data = read_file(path, most) if path else git.start_of_object("blob", f":{left_out}", most)
        source = str(args.config or left_out or os.path.relpath(str(path)))
        config = parse_config(data, source)
    return config.at_strictness(args.strictness), source


def read_file(path: Path, most: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise SaywhyError(f"Cannot read {path}: {error.strerror}.") from None


def judge_stream(
    commits: Iterable[Commit], config: Config, scorer: Scorer | None, *, total: int | None = None, **options: Any
) -> Iterator[Verdict]:
    """`judge` for any number of commits, with a progress bar on a terminal when `total` is large."""
    for batch in batches(tracked(commits, total, "commits"), lambda commit: len(commit.message)):
        yield from judge(batch, config, scorer, **options)


def _repository_config(top: Path) -> Path | None:
    return next((top / name for name in CONFIG_PATHS if (top / name).is_file()), None)
