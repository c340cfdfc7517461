"""`saywhy corpus filter`: keep only the good messages, for example to train a generator."""

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from saywhy.cli.options import load_scorer
from saywhy.core.batches import batches
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.scoring import STRICTNESSES, Scorer, Strictness
from saywhy.core.verdict import Verdict
from saywhy.errors import SaywhyError
from saywhy.render.progress import meter, say
from training.corpus.options import add_files, add_model, read_files
from training.corpus.records import STANDARD_STREAM, Record
from training.corpus.writing import record_writer

_KEPT = "kept"

RecordFilter = Callable[[Sequence[Record]], list[str]]
"""A function that says for each record that it is kept, or why it is not."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--out", default=STANDARD_STREAM, metavar="FILE", help="standard output by default")
    parser.add_argument("--rejected", metavar="FILE", help="write the others here, each with its reason")
    parser.add_argument(
        "--strictness", choices=STRICTNESSES, default="strict", help="how much a message must say (strict)"
    )
    parser.add_argument(
        "--by-labels", dest="no_model", action="store_true", help="go by the file's marks, not by the model"
    )
    add_model(parser)


def run(args: argparse.Namespace) -> int:
    outputs = [Path(path).resolve() for path in (args.out, args.rejected) if path]
    inputs = [Path(path).resolve() for path in args.files if path != STANDARD_STREAM]
    if any([*outputs, *inputs].count(path) > 1 for path in outputs):
        raise SaywhyError("--out and --rejected must differ from each other and from the input")
    scorer = load_scorer(args)
    sort = by_model(args.strictness, scorer) if scorer else by_labels(args.strictness)

    counts: Counter[str] = Counter()
    records = read_files(args.files)
    with ExitStack() as stack:
        keep = stack.enter_context(record_writer(args.out))
        reject = stack.enter_context(record_writer(args.rejected)) if args.rejected else None
        progress = stack.enter_context(meter(live=args.out != STANDARD_STREAM or not sys.stdout.isatty()))
        for batch in batches(records, lambda record: record.size):
            for record, outcome in zip(batch, sort(batch), strict=True):
                counts[outcome] += 1
                if outcome == _KEPT:
                    keep(record)
                elif reject:
                    record.extra["rejected"] = outcome
                    reject(record)
            progress.show(counts.total(), f"{counts[_KEPT]:,} kept of {counts.total():,}")
    total = counts.total()
    say(f"Kept {counts.pop(_KEPT, 0):,} of {total:,}.")
    if counts:
        say(f"Rejected: {', '.join(f'{reason} {count:,}' for reason, count in counts.most_common())}")
    return 0


def by_model(strictness: Strictness, scorer: Scorer) -> RecordFilter:
    config = Config(strictness=strictness)

    def sort(records: Sequence[Record]) -> list[str]:
        commits = [Commit(record.message, str(index)) for index, record in enumerate(records)]
        changes = partial(map, lambda commit: records[int(commit.sha)].change())
        return [_outcome(verdict) for verdict in judge(commits, config, scorer, changes=changes, suggest=False)]

    return sort


def by_labels(strictness: Strictness) -> RecordFilter:
    def outcome(record: Record) -> str:
        if strictness != "lenient" and record.match is not None and record.match < 2:
            return "match"
        if strictness == "balanced" and record.speak is not None:
            return "speak" if record.speak else _KEPT
        if record.what is not None and record.what < 2:
            return "what"
        says_what = None if record.what is None else True
        good = {"lenient": says_what, "balanced": record.acceptable, "strict": record.strict}[strictness]
        return "unlabelled" if good is None else _KEPT if good else "why"

    return lambda records: [outcome(record) for record in records]


def _outcome(verdict: Verdict) -> str:
    if verdict.findings:
        return min(verdict.findings, key=lambda finding: finding.of_form).rule
    if verdict.outcome == "skipped":
        return verdict.note or "skipped"
    # The App passes a message that the model cannot read, but a corpus should leave it out.
    return _KEPT if verdict.scores else "unread language"
