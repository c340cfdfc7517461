"""Benchmarks of the installed CLI. Every figure covers a whole process."""

import json
import random
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks import messages, peers
from benchmarks.bench import SAYWHY, Bench, TimedCommand
from benchmarks.results import Row

GOOD = "fix: retry the upload after a timeout\n\nIt failed for good on slow links, because one timeout was fatal.\n"
VAGUE = "fix stuff\n"
LINEAR = 0.85
"""With ten times the commits, the rate may fall to this share and still count as linear."""

_SILENT = r"\A\Z"


def hook(bench: Bench) -> Iterator[Row]:
    repository = bench.repository([])
    (repository / "upload.py").write_text("RETRIES = 3\n")
    subprocess.run(["git", "add", "upload.py"], cwd=repository, check=True)
    good, vague = _file(bench, "good", GOOD), _file(bench, "vague", VAGUE)
    ours, flagged, commitlint, gitlint, commit_check = bench.race(
        21,
        TimedCommand([SAYWHY, "check", "--edit", good], _SILENT),
        TimedCommand([SAYWHY, "check", "--edit", vague], "Suggested"),
        commitlint_once(bench),
        TimedCommand([*peers.from_pypi("gitlint"), "--msg-filename", good], _SILENT),
        TimedCommand([*peers.from_pypi("commit-check"), "--message", good], _SILENT),
        cwd=repository,
    )
    yield Row("hook, model on", 1000 * ours, "ms", "commitlint", 1000 * commitlint, at_least=2)
    yield Row("hook, model on", 1000 * ours, "ms", "gitlint", 1000 * gitlint)
    yield Row("hook, model on", 1000 * ours, "ms", "commit-check", 1000 * commit_check)
    yield Row("hook, a flagged message and its suggestion", 1000 * flagged, "ms", "commitlint", 1000 * commitlint)


def commitlint_once(bench: Bench) -> TimedCommand:
    """Return the commitlint command for one message. It must be run in a repository."""
    return TimedCommand([*peers.commitlint(), "--edit", _file(bench, "good", GOOD)], _SILENT)


def ranges(bench: Bench) -> Iterator[Row]:
    small, large = bench.size(1000), bench.size(5000)
    # Every linter reports the last commit, so each one prints something that shows that it ran.
    repository = bench.repository([*bench.messages(large - 1), VAGUE])
    gitlint = TimedCommand([*peers.from_pypi("gitlint"), "--commits", f"main~{small}..main"], r"\d: [BT]\d")
    ours, theirs = bench.race(3, _check(small), gitlint, cwd=repository)
    yield Row(f"{small:,} commits, model on", ours, "s", "gitlint", theirs, at_least=5)
    for count in (small, large):
        commitlint = TimedCommand(
            [*peers.commitlint(), "--from", f"main~{count}", "--to", "main"], r"found \d+ problems"
        )
        ours, theirs = bench.race(5, _check(count, "--no-model"), commitlint, cwd=repository)
        yield Row(f"{count:,} commits, `--no-model`", ours, "s", "commitlint", theirs, at_least=2)


def classifier(bench: Bench) -> Iterator[Row]:
    texts = bench.messages(bench.size(10_000))
    file = _jsonl(bench, ({"message": text} for text in texts))
    seconds = bench.run(TimedCommand([SAYWHY, "check", "--jsonl", file], _tally(len(texts)))).seconds
    sample = texts[: bench.size(512, 64)]
    baseline = [sys.executable, "-m", "benchmarks.keras_baseline"]
    keras = float(subprocess.check_output(baseline, input=json.dumps(sample).encode(), cwd=Path(__file__).parents[1]))
    what = f"`check --jsonl`, {len(texts):,} messages"
    yield Row(what, len(texts) / seconds, "a second", "Keras, all-MiniLM-L6", len(sample) / keras, at_least=10)


def history(bench: Bench) -> Iterator[Row]:
    small, large = bench.size(10_000, 100), bench.size(100_000, 1000)
    texts = bench.messages(large)
    repository = bench.repository(texts)
    files = {count: _jsonl(bench, ({"message": text} for text in texts[-count:])) for count in (small, large)}
    commands = {
        "check": _check,
        "audit": lambda count: TimedCommand(
            [SAYWHY, "audit", "--last", str(count), "--html", bench.folder / "audit.html"], "The report is in"
        ),
        "corpus filter": lambda count: TimedCommand(
            [SAYWHY, "corpus", "filter", files[count], "--out", bench.folder / f"kept-{count}.jsonl"],
            rf"Kept [\d,]+ of {count:,}\.",
        ),
    }
    for name, command in commands.items():
        few, many = (bench.run(command(count), repository) for count in (small, large))
        what = f"`{name}`, {large:,} commits"
        yield Row(what, large / many.seconds, "a second", f"at {small:,}", small / few.seconds, at_least=LINEAR)
        yield Row(f"{what}: memory", many.megabytes, "MB", f"at {small:,}", few.megabytes, under=400)


def suggestions(bench: Bench) -> Iterator[Row]:
    from benchmarks.rewrites import described

    rng = random.Random(0)
    subjects = dict.fromkeys(text.partition("\n")[0] for text in bench.messages(bench.size(1000)))
    file = _jsonl(bench, (described(n, subject, messages.reason(rng)) for n, subject in enumerate(subjects)))
    [seconds] = bench.race(
        3, TimedCommand([SAYWHY, "check", "--jsonl", file, "--strictness", "strict"], "Suggested, from")
    )
    yield Row("suggestions for bare subjects, from a description each", len(subjects) / seconds, "a second")


def fix(bench: Bench) -> Iterator[Row]:
    for count in (bench.size(10, 2), bench.size(1000)):
        # The oldest commit lacks a blank line, which `--yes` can fix, so every commit is rewritten.
        repository = bench.repository([GOOD.replace("\n\n", "\n"), *bench.messages(count - 1)])
        run = bench.run(TimedCommand([SAYWHY, "fix", "--yes", f"main~{count}..main"], "Reworded"), repository)
        yield Row(f"`fix --yes`, {count:,} commits", run.seconds, "s")


def retrain(bench: Bench) -> Iterator[Row]:
    from benchmarks.conventions import CONVENTIONS

    examples = next(iter(CONVENTIONS.values())).examples()
    run = bench.run(
        TimedCommand([SAYWHY, "retrain", "--labels", _jsonl(bench, examples)], "is now active|stays active")
    )
    yield Row(f"`retrain`, {len(examples)} corrections", run.seconds, "s")
    yield Row(f"`retrain`, {len(examples)} corrections: memory", run.megabytes, "MB")


def _check(count: int, *options: str) -> TimedCommand:
    return TimedCommand([SAYWHY, "check", f"main~{count}..main", *options], _tally(count))


def _tally(count: int) -> str:
    return f"(?m)^{count:,} messages?: "


def _file(bench: Bench, name: str, text: str) -> Path:
    (bench.folder / name).write_text(text, encoding="utf-8")
    return bench.folder / name


def _jsonl(bench: Bench, records: Iterable[object]) -> Path:
    lines = [json.dumps(record) + "\n" for record in records]
    return _file(bench, f"{len(lines)}.jsonl", "".join(lines))
