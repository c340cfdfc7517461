"""`saywhy corpus stats`: count what a corpus holds."""

import argparse
import itertools
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from saywhy.core.message import parse
from saywhy.render.terminal import escape_terminal
from training.corpus.options import add_files, read_files
from training.corpus.records import ALL_MARKS, Record, fingerprint

_SHOWN = 12


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    stats = measure(read_files(args.files))
    print(json.dumps(stats) if args.format == "json" else _as_text(stats))
    return 0


def measure(records: Iterable[Record]) -> dict[str, Any]:
    tallies: dict[str, Counter[Any]] = defaultdict(Counter)
    texts = set()
    for record in records:
        message = parse(record.message)
        texts.add(fingerprint(record.message))
        tallies["length"][len(message.subject)] += 1
        tallies["body"][bool(message.body)] += 1
        tallies["diff"][record.diff is not None] += 1
        tallies["marked"][record.is_marked] += 1
        for name in ("repo", "lang", "split", "label", "strict", "acceptable", *ALL_MARKS):
            if (value := getattr(record, name)) is not None:
                tallies[name][value] += 1
    total = tallies["length"].total()
    return {
        "messages": total,
        "duplicates": total - len(texts),
        "with_body": tallies["body"][True],
        "with_diff": tallies["diff"][True],
        "median_subject_length": _median(tallies["length"]),
        "labelled": tallies["marked"][True],
        **{name: {"yes": tallies[name][True], "no": tallies[name][False]} for name in ("strict", "acceptable")},
        "marks": {mark: [tallies[mark][value] for value in range(top + 1)] for mark, top in ALL_MARKS.items()},
        **{
            plural: {str(value): count for value, count in tallies[name].most_common()}
            for name, plural in (
                ("repo", "repositories"),
                ("lang", "languages"),
                ("split", "splits"),
                ("label", "labels"),
            )
        },
    }


def _median(counts: Counter[int]) -> int | None:
    values = sorted(counts)
    running = itertools.accumulate(counts[value] for value in values)
    total = counts.total()
    return next((value for value, seen in zip(values, running, strict=True) if 2 * seen >= total), None)


def _as_text(stats: dict[str, Any]) -> str:
    total = stats["messages"]
    rows = [("messages", f"{total:,}")]
    if total:
        rows += [
            ("duplicates", _share(stats["duplicates"], total)),
            ("with a body", _share(stats["with_body"], total)),
            ("with a diff", _share(stats["with_diff"], total)),
            ("median subject", f"{stats['median_subject_length']} characters"),
            ("labelled", _share(stats["labelled"], total)),
        ]
    for name in ("strict", "acceptable"):
        if known := sum(stats[name].values()):
            rows.append((name, _share(stats[name]["yes"], known)))
    for mark, counts in stats["marks"].items():
        if known := sum(counts):
            rows.append((mark, "   ".join(f"{value}: {_share(n, known)}" for value, n in enumerate(counts))))
    if repos := stats["repositories"]:
        largest, size = next(iter(repos.items()))
        rows.append(("repositories", f"{len(repos):,}; the largest is {largest}, with {_share(size, total)}"))
    for name in ("languages", "splits", "labels"):
        if stats[name]:
            listed = [f"{value} {count:,}" for value, count in itertools.islice(stats[name].items(), _SHOWN)]
            rows.append((name, " · ".join([*listed, "…"] if len(stats[name]) > _SHOWN else listed)))
    return "\n".join(f"{name:<16}{escape_terminal(value)}" for name, value in rows)


def _share(count: int, total: int) -> str:
    return f"{count:,} ({count / total:.0%})"
