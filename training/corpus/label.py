"""`saywhy corpus label`, `export` and `import`: label messages in the terminal or in a spreadsheet."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from saywhy.cli.arguments import positive
from saywhy.cli.options import load_scorer
from saywhy.errors import SaywhyError
from saywhy.render.progress import say
from training.corpus.labels import LabelFile, identity, is_fully_marked
from training.corpus.options import add_files, add_force, read_files, refuse_to_replace
from training.corpus.records import ALL_MARKS, STANDARD_STREAM, Record, within_limits
from training.corpus.session import Session
from training.corpus.uncertainty import add_pool_options, most_uncertain_first, sample
from training.corpus.writing import is_csv, write_records

_LONGEST_CELL = 32_000
"""Spreadsheets cut a longer cell short, or spill it into the next rows."""


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    _add_labels(parser)
    add_pool_options(parser)
    parser.add_argument("--no-model", action="store_true", help="offer the pool in the file's order")


def run(args: argparse.Namespace) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or STANDARD_STREAM in args.files:
        raise SaywhyError("labelling needs a terminal; without one, use `saywhy corpus export` and `import`")
    labels = LabelFile(args.labels)
    queue = _queue(args, labels, args.pool)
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
    parser.add_argument("--doubtful", type=positive, metavar="N", help="only the N most uncertain unlabelled messages")
    _add_labels(parser)
    add_pool_options(parser)
    add_force(parser)


def run_export(args: argparse.Namespace) -> int:
    if not is_csv(args.out):
        raise SaywhyError("--out must name a .csv file")
    refuse_to_replace([args.out], args.force)
    labels = LabelFile(args.labels)
    records: Iterable[Record]
    if args.doubtful:
        records = _queue(args, labels, max(args.pool, args.doubtful))[: args.doubtful]
    else:
        records = (labels.get(record) or record for record in read_files(args.files))
    count = write_records(args.out, map(_for_a_sheet, records))
    print(f"{count:,} messages written to {args.out}. `saywhy corpus rubric` explains the marks.")
    return 0


def _for_a_sheet(record: Record) -> Record:
    fits = len(record.diff or "") <= _LONGEST_CELL
    return msgspec.structs.replace(record, extra={}, diff=record.diff if fits else None)


def configure_import(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    _add_labels(parser)


def run_import(args: argparse.Namespace) -> int:
    given: dict[str | bytes, Record] = {}
    counts: Counter[str] = Counter()

    labels = LabelFile(args.labels)

    def marked() -> Iterator[Record]:
        for record in read_files(args.files):
            if record.is_marked and (record.message.strip() or (record.sha and labels.get(record))):
                yield record
            else:
                counts["unmarked"] += 1

    for record in within_limits(marked(), ", ".join(args.files)):
        given[identity(record)] = _joined(given.get(identity(record), record), record)
    if not given:
        raise SaywhyError(f"no marks found; they belong in columns headed {', '.join(ALL_MARKS)}")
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


def _queue(args: argparse.Namespace, labels: LabelFile, size: int) -> list[Record]:
    def unlabelled() -> Iterator[Record]:
        for record in read_files(args.files):
            known = labels.get(record) or record
            if record.message.strip() and not is_fully_marked(msgspec.structs.replace(known, diff=record.diff)):
                yield record

    pool = list({identity(record): record for record in sample(unlabelled(), size)}.values())
    scorer = load_scorer(args) if pool else None
    return most_uncertain_first(pool, scorer) if scorer else pool


def _joined(first: Record, second: Record) -> Record:
    """Merge two rows for one message. They may have different marks, but must not disagree on any."""
    marks = {}
    for mark in ALL_MARKS:
        values = {getattr(first, mark), getattr(second, mark)} - {None}
        if len(values) > 1:
            subject = first.message.strip().partition("\n")[0][:60]
            raise SaywhyError(f"{subject!r} has {mark} {min(values)} in one row and {max(values)} in another")
        marks[mark] = next(iter(values), None)
    return msgspec.structs.replace(first, **marks)
