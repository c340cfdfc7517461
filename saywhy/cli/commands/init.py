"""`saywhy init`: write a first config, from another linter's config or from the habits of the history."""

import argparse
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from saywhy import git
from saywhy.cli import judging, options
from saywhy.cli.linters import LINTERS, carry_over, find_linters
from saywhy.core.commit import Commit
from saywhy.core.config.parsing import parse_config
from saywhy.core.config.schema import CONFIG_PATHS, Config
from saywhy.core.importers.conversion import as_yaml
from saywhy.core.importers.habits import from_habits
from saywhy.core.scoring import Scorer
from saywhy.errors import SaywhyError
from saywhy.git.diffs import commit_changes
from saywhy.render.terminal import escape_terminal

RECENT = 200
"""This many commits show the habits, and what the new config would flag."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source",
        choices=[*LINTERS, "history"],
        help="what to start from; default: the first of these that the repository has",
    )
    options.add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    if (top := git.work_tree()) is None:
        raise SaywhyError("This folder is not in a git repository.")
    if existing := next((name for name in CONFIG_PATHS if os.path.lexists(top / name)), None):
        raise SaywhyError(f"{existing} exists already, and was left as it is. To start again, delete it first.")
    has_commits = git.ask("rev-parse", "--verify", "--quiet", "HEAD")
    commits = list(git.read_commits([f"--max-count={RECENT}", "HEAD"])) if has_commits else []

    settings, remarks = _propose(args.source, top, commits)
    text = "".join(f"# {remark}\n" for remark in remarks) + as_yaml(settings)
    config = parse_config(text.encode(), "The new config")
    scorer = options.load_scorer(args) if commits else None

    path = top / CONFIG_PATHS[0]
    path.parent.mkdir(exist_ok=True)
    with path.open("x", encoding="utf-8") as file:
        file.write(text)
    print(f"Wrote {escape_terminal(os.path.relpath(path))}.", *remarks, _outlook(commits, config, scorer), sep="\n")
    return 0


def _propose(source: str | None, top: Path, commits: Sequence[Commit]) -> tuple[dict[str, Any], list[str]]:
    """Return the settings, and the remarks that head the file."""
    found = [] if source == "history" else [each for each in find_linters(top) if source in (None, each.linter)]
    if not found:
        if source in LINTERS:
            raise SaywhyError(f"This repository has no config of {source} in its top folder.")
        settings, evidence = from_habits(commits)
        return settings, [*evidence, "It only advises. To block on errors, set mode: enforce."]
    first, *others = found
    conversion = carry_over(first, top)
    return conversion.settings(), [
        f"Carried over from {first.path.relative_to(top)}: "
        f"what {first.linter} rejected is an error, and all else is a warning.",
        *(f"Not carried over: {lost}." for lost in conversion.lost),
        *(f"Not carried over: the config of {each.linter}; --from {each.linter} starts from that." for each in others),
    ]


def _outlook(commits: Sequence[Commit], config: Config, scorer: Scorer | None) -> str:
    if not commits:
        return "There are no commits yet to try it on."
    verdicts = list(judging.judge_stream(commits, config, scorer, changes=commit_changes, most_suggestions=0))
    flagged = sum(verdict.outcome == "flagged" for verdict in verdicts)
    rules = Counter(rule for verdict in verdicts for rule in {finding.rule for finding in verdict.findings})
    recent = f"the last {len(commits):,} commits" if len(commits) > 1 else "the only commit"
    sentence = f"It would flag {flagged / len(commits):.0%} of {recent} ({flagged:,})"
    if config.mode == "enforce":
        errors = sum(verdict.has_error for verdict in verdicts)
        sentence += f", and reject {errors / len(commits):.0%} ({errors:,})"
    by_rule = f"Findings by rule: {', '.join(f'{rule} {count:,}' for rule, count in rules.most_common())}.\n"
    return f"{by_rule if rules else ''}{sentence}{'' if scorer else ', without the model'}."
