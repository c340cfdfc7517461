"""`saywhy corpus split`: put each repository in one split, so that scores measure unseen projects."""

import argparse
import hashlib
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from saywhy.errors import SaywhyError
from training.corpus.options import add_files, add_force, read_files, refuse_to_replace
from training.corpus.records import SPLITS, Record, fingerprint, read_records
from training.corpus.writing import record_writer, write_records


def configure(parser: argparse.ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the three files go")
    for name in ("validation", "test"):
        parser.add_argument(
            f"--{name}", type=float, default=0.1, metavar="SHARE", help="its share of the messages (0.1)"
        )
    parser.add_argument("--seed", type=int, default=0, help="another seed gives another split (0)")
    add_force(parser)


def run(args: argparse.Namespace) -> int:
    shares = {"validation": args.validation, "test": args.test}
    if not (min(shares.values()) >= 0 and sum(shares.values()) < 1):
        raise SaywhyError("--validation and --test are shares, such as 0.1, that together stay below 1")
    refuse_to_replace(split_paths(args.out).values(), args.force)
    sizes: Counter[str] = Counter()

    def counted() -> Iterator[Record]:
        for record in read_files(args.files):
            sizes[_repo(record)] += 1
            yield record

    with tempfile.TemporaryDirectory() as folder:
        spool = Path(folder, "all.jsonl")  # The input is copied, because it may be a pipe and is read more than once.
        write_records(spool, counted())
        without_repo = sizes.pop("", 0)
        homes = assign(sizes, shares, args.seed) | {"": "train"}
        counts = write_splits(args.out, _without_leaks(spool, homes))

    repos = Counter(homes[repo] for repo in sizes)
    for split, path in split_paths(args.out).items():
        print(f"{path}: {counts[split]:,} messages from {repos[split]:,} repositories")
    if without_repo:
        print(f"{without_repo:,} messages name no repository and went to train.")
    if left_out := sizes.total() + without_repo - counts.total():
        print(f"{left_out:,} held-out messages were left out: an earlier split has the same text.")
    return 0


def assign(sizes: Mapping[str, int], shares: Mapping[str, float], seed: int) -> dict[str, str]:
    """Give each repository a split.

    In seeded order, a repository is held out if that brings a split nearer its size.
    """
    wanted = {split: share * sum(sizes.values()) for split, share in shares.items() if share}
    if len(sizes) <= len(wanted):
        raise SaywhyError(
            f"splitting by repository needs at least {len(wanted) + 1} values of `repo`; found {len(sizes)}"
        )
    left = sorted(sizes, key=lambda repo: hashlib.sha256(f"{seed} {repo}".encode()).digest())
    homes: dict[str, str] = {}
    for later, (split, room) in zip(reversed(range(len(wanted))), wanted.items(), strict=True):
        chosen: list[str] = []
        for repo in left:
            if sizes[repo] < 2 * room and len(left) - len(chosen) > later + 1:
                chosen.append(repo)
                room -= sizes[repo]
        homes |= dict.fromkeys(chosen or [min(left, key=sizes.__getitem__)], split)
        left = [repo for repo in left if repo not in homes]
    return homes | dict.fromkeys(left, "train")


def split_paths(folder: Path) -> dict[str, Path]:
    return {split: folder / f"{split}.jsonl.gz" for split in SPLITS}


def write_splits(folder: Path, records: Iterable[Record]) -> Counter[str]:
    """Write the folder that `saywhy train` reads."""
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        writers = {split: stack.enter_context(record_writer(path)) for split, path in split_paths(folder).items()}
        for record in records:
            split = record.split or "train"
            writers[split](record)
            counts[split] += 1
    return counts


def _repo(record: Record) -> str:
    return (record.repo or "").casefold()


def _without_leaks(spool: Path, homes: Mapping[str, str]) -> Iterator[Record]:
    """Keep a text only in its earliest split. Forks and cherry-picks put one text in several repositories."""
    earliest: dict[bytes, int] = {}
    for record in read_records(spool):
        key, rank = fingerprint(record.message), SPLITS.index(homes[_repo(record)])
        earliest[key] = min(rank, earliest.get(key, rank))
    for record in read_records(spool):
        record.split = homes[_repo(record)]
        if record.split == SPLITS[earliest[fingerprint(record.message)]]:
            yield record
