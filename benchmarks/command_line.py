"""Benchmarks of the installed CLI. Every figure covers a whole process."""

import json
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import messages, peers
from benchmarks.bench import SAYWHY, Bench, TimedCommand
from benchmarks.histories import History, Range, Sample
from benchmarks.results import Row

GOOD = "fix: retry the upload after a timeout\n\nIt failed for good on slow links, because one timeout was fatal.\n"
VAGUE = "fix stuff\n"
LINEAR = 0.85
"""With ten times the commits, the rate may fall to this share and still count as linear."""

_SILENT = r"\A\Z"
_INIT_REPORT = "It would flag"


def hook(bench: Bench) -> Iterator[Row]:
    """Stage a recent commit again, and check its own message. The linters read no diff, and get one that they pass."""
    commits = bench.history(bench.size(200, 20))
    by_size = sorted(_passing(commits, bench.size(200, 20)), key=lambda sample: len(sample.diff))
    usual, largest = by_size[len(by_size) // 2], by_size[-1]
    good = _file(bench, "good", GOOD)
    small, large, flagged, commitlint, gitlint, commit_check = bench.race(
        15,
        _hook(bench, commits, usual, _SILENT),
        _hook(bench, commits, largest, _SILENT),
        _hook(bench, commits, usual._replace(message=VAGUE), "flagged"),
        TimedCommand([*peers.commitlint(), "--edit", good], _SILENT),
        TimedCommand([*peers.from_pypi("gitlint"), "--msg-filename", good], _SILENT),
        TimedCommand([*peers.from_pypi("commit-check"), "--message", good], _SILENT),
        cwd=commits.folder,
    )
    small_diff, large_diff = (f"hook, a diff of {len(each.diff.splitlines()):,} lines" for each in (usual, largest))
    yield Row(small_diff, 1000 * small, "ms", "commitlint", 1000 * commitlint, at_least=2)
    yield Row(small_diff, 1000 * small, "ms", "gitlint", 1000 * gitlint)
    yield Row(small_diff, 1000 * small, "ms", "commit-check", 1000 * commit_check)
    yield Row(large_diff, 1000 * large, "ms", "commitlint", 1000 * commitlint, at_least=2)
    yield Row("hook, a flagged message", 1000 * flagged, "ms", "commitlint", 1000 * commitlint)


def _passing(commits: History, most: int) -> list[Sample]:
    command = [SAYWHY, "check", str(commits.latest(most)), "--format", "json"]
    verdicts = map(json.loads, subprocess.run(command, cwd=commits.folder, stdout=subprocess.PIPE).stdout.splitlines())
    passed = {verdict["sha"] for verdict in verdicts if verdict["verdict"] == "pass"}
    return [sample for sample in commits.samples(most) if sample.sha in passed]


def _hook(bench: Bench, commits: History, sample: Sample, prints: str) -> TimedCommand:
    checkout = commits.copy(bench.new_folder(), sample.sha)
    checkout.git("reset", "--soft", "HEAD~1")
    file = checkout.folder / ".git" / "COMMIT_EDITMSG"
    file.write_text(sample.message, encoding="utf-8")
    return TimedCommand([SAYWHY, "check", "--edit", file], prints, checkout.folder)


def ranges(bench: Bench) -> Iterator[Row]:
    commits = bench.history(bench.size(1000))
    latest = commits.latest(bench.size(1000))
    gitlint = TimedCommand([*peers.from_pypi("gitlint"), "--commits", str(latest)], rf"\d: [BT]\d|{_SILENT}")
    ours, theirs = bench.race(3, _check(latest), gitlint, cwd=commits.folder)
    yield Row(f"{latest.commits:,} commits, model on", ours, "s", "gitlint", theirs, at_least=5)


def rules(bench: Bench) -> Iterator[Row]:
    """Give saywhy commitlint's rules, in the config that `saywhy init` writes from them."""
    commits = bench.history(bench.size(1000))
    latest = commits.latest(bench.size(1000))
    commitlint = [*peers.commitlint(), "--from", latest.base, "--to", "main"]
    shutil.copy(peers.commitlint()[-1], commits.folder / ".commitlintrc.json")
    bench.run(TimedCommand([SAYWHY, "init", "--from", "commitlint", "--no-model"], _INIT_REPORT), commits.folder)
    ours, with_all, theirs = bench.race(
        5,
        _check(latest, "--no-model"),
        _check(latest, "--no-model", "--all-suggestions"),
        TimedCommand(commitlint, rf"found \d+ problems|{_SILENT}"),
        cwd=commits.folder,
    )
    what = f"{latest.commits:,} commits, `--no-model`, the same format rules"
    yield Row(what, ours, "s", "commitlint", theirs, at_least=3)
    yield Row(f"{what}, `--all-suggestions`", with_all, "s", "commitlint", theirs)


def classifier(bench: Bench) -> Iterator[Row]:
    samples = list(bench.history(bench.size(10_000)).samples(bench.size(10_000)))
    texts = [sample.message for sample in samples]
    file = _jsonl(bench, (sample._asdict() for sample in samples))
    seconds = bench.run(TimedCommand([SAYWHY, "check", "--jsonl", file], _tally(len(texts)))).seconds
    sample = texts[: bench.size(256, 64)]
    baseline = [sys.executable, "-m", "benchmarks.keras_baseline"]
    keras = float(subprocess.check_output(baseline, input=json.dumps(sample).encode(), cwd=Path(__file__).parents[1]))
    what = f"`check --jsonl`, {len(texts):,} messages with diffs"
    yield Row(what, len(texts) / seconds, "a second", "Keras, all-MiniLM-L6", len(sample) / keras, at_least=10)


def history(bench: Bench) -> Iterator[Row]:
    """Compare 100,000 commits, or all that the clone has, with a tenth of them."""
    commits = bench.history(bench.size(100_000, 1000))
    large = commits.latest(bench.size(100_000, 1000))
    small = commits.latest(large.commits // 10)
    # The samples are read in another process, because a child's peak memory starts at that of its parent.
    with ProcessPoolExecutor(1) as process:
        files = {each: process.submit(_corpus, bench.folder, commits, each.commits).result() for each in (small, large)}
    commands = {
        "check": _check,
        "audit": lambda latest: TimedCommand(
            [SAYWHY, "audit", str(latest), "--html", bench.folder / "audit.html"], "The report is in"
        ),
        "corpus filter": lambda latest: TimedCommand(
            [SAYWHY, "corpus", "filter", files[latest], "--out", bench.folder / f"kept-{latest.commits}.jsonl"],
            r"Kept [\d,]+ of ",
        ),
    }
    for name, command in commands.items():
        few, many = (bench.run(command(latest), commits.folder) for latest in (small, large))
        what, beside = f"`{name}`, {large.commits:,} commits", f"at {small.commits:,}"
        rates = large.commits / many.seconds, small.commits / few.seconds
        yield Row(what, rates[0], "a second", beside, rates[1], at_least=LINEAR)
        yield Row(f"{what}: memory", many.megabytes, "MB", beside, few.megabytes, under=400)


def _corpus(folder: Path, commits: History, most: int) -> Path:
    from training.corpus.records import MAX_RECORD_CHARS

    with (folder / f"corpus-{most}.jsonl").open("w") as file:
        for sample in commits.samples(most):
            line = json.dumps(sample._asdict()) + "\n"
            # `corpus filter` refuses a longer line, so such a commit goes without its diff.
            file.write(line if len(line) <= MAX_RECORD_CHARS else json.dumps({"message": sample.message}) + "\n")
    return Path(file.name)


def init(bench: Bench) -> Iterator[Row]:
    commits = bench.history(bench.size(200))
    copies = [commits.copy(bench.new_folder()).folder for _ in range(bench.size(3))]
    runs = [bench.run(TimedCommand([SAYWHY, "init", "--from", "history"], _INIT_REPORT), copy) for copy in copies]
    yield Row("`init`, from the history", statistics.median(run.seconds for run in runs), "s")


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


def _check(latest: Range, *options: str) -> TimedCommand:
    return TimedCommand([SAYWHY, "check", str(latest), *options], _tally(latest.commits))


def _tally(count: int) -> str:
    return f"(?m)^{count:,} messages?: "


def _file(bench: Bench, name: str, text: str) -> Path:
    (bench.folder / name).write_text(text, encoding="utf-8")
    return bench.folder / name


def _jsonl(bench: Bench, records: Iterable[object]) -> Path:
    lines = [json.dumps(record) + "\n" for record in records]
    return _file(bench, f"{len(lines)}.jsonl", "".join(lines))
