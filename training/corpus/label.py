"""`saywhy corpus label`, `export` and `import`: marks given in the terminal or in a spreadsheet."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from saywhy.errors import SaywhyError
from training.corpus.labels import LabelFile, identity, is_fully_marked
from training.corpus.options import add_files, add_force, positive, read_files, refuse_to_replace
from training.corpus.progress import say
from training.corpus.records import MARKS, STANDARD_STREAM, Record, within_limits
from training.corpus.session import Session
from training.corpus.uncertainty import add_doubt_options, most_doubtful_first, sample
from training.corpus.writing import is_csv, write_records


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    _add_labels(parser)
    add_doubt_options(parser)
    parser.add_argument("--no-model", action="store_true", help="offer the pool in the file's order")


def run(args: argparse.Namespace) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or STANDARD_STREAM in args.files:
        raise SaywhyError("labelling needs a terminal; without one, use `saywhy corpus export` and `import`")
    labels = LabelFile(args.labels)
    queue = _queue(args, labels, args.pool, ranked=not args.no_model)
    if not queue:
        print("Nothing is left to label.")
        return 0
    from training.corpus.screen import Screen

    session = Session(queue, labels)
    Screen(session).run()
    print(f"{session.saved:,} labelled and saved to {labels.path}.")
    return 0


def configure_export(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.csv")
    parser.add_argument("--doubtful", type=positive, metavar="N", help="only the N most doubtful unlabelled messages")
    _add_labels(parser)
    add_doubt_options(parser)
    add_force(parser)


def run_export(args: argparse.Namespace) -> int:
    if not is_csv(args.out):
        raise SaywhyError("--out must name a .csv file")
    refuse_to_replace([args.out], args.force)
    labels = LabelFile(args.labels)
    records: Iterable[Record]
    if args.doubtful:
        records = _queue(args, labels, max(args.pool, args.doubtful), ranked=True)[: args.doubtful]
    else:
        records = (labels.get(record) or record for record in read_files(args.files))
    count = write_records(args.out, (msgspec.structs.replace(record, extra={}) for record in records))
    print(f"{count:,} messages written to {args.out}. `saywhy corpus rubric` explains the marks.")
    return 0


def configure_import(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    _add_labels(parser)


def run_import(args: argparse.Namespace) -> int:
    given: dict[str | bytes, Record] = {}
    counts: Counter[str] = Counter()

    def marked() -> Iterator[Record]:
        for record in read_files(args.files):
            if record.is_marked and (record.sha or record.message.strip()):
                yield record
            else:
                counts["unmarked"] += 1

    for record in within_limits(marked(), ", ".join(args.files)):
        given[identity(record)] = _joined(given.get(identity(record), record), record)
    if not given:
        raise SaywhyError(f"no marks found; they belong in columns headed {', '.join(MARKS)}")
    labels = LabelFile(args.labels)
    for record in given.values():
        before, after = labels.get(record), labels.mark(record)
        counts["new" if not (before and before.is_marked) else "same" if before == after else "changed"] += 1
        counts["partial"] += not is_fully_marked(after)
    labels.save()
    print(f"{labels.path}: {counts['new']:,} new, {counts['changed']:,} changed, {counts['same']:,} the same.")
    if unmarked := counts["unmarked"]:
        say(f"Rows left out for having no mark or no message: {unmarked:,}.")
    if counts["partial"]:
        say(f"Messages that still lack a mark: {counts['partial']:,}.")
    return 0


def _add_labels(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--labels",
        type=Path,
        default=Path("labels.jsonl"),
        metavar="FILE",
        help="the file that gathers your labels (labels.jsonl)",
    )


def _queue(args: argparse.Namespace, labels: LabelFile, size: int, ranked: bool) -> list[Record]:
    def unlabelled() -> Iterator[Record]:
        for record in read_files(args.files):
            if record.message.strip() and not is_fully_marked(labels.get(record) or record):
                yield record

    pool = list({identity(record): record for record in sample(unlabelled(), size)}.values())
    if not (ranked and pool):
        return pool
    from saywhy.classifier import load_scorer

    return most_doubtful_first(pool, load_scorer(args.model))


def _joined(first: Record, second: Record) -> Record:
    """Two rows for one message may complete each other, but must not disagree."""
    marks = {}
    for mark in MARKS:
        values = {getattr(first, mark), getattr(second, mark)} - {None}
        if len(values) > 1:
            subject = first.message.strip().partition("\n")[0][:60]
            raise SaywhyError(f"{subject!r} has {mark} {min(values)} in one row and {max(values)} in another")
        marks[mark] = next(iter(values), None)
    return msgspec.structs.replace(first, **marks)
