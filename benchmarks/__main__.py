"""Time each interface of saywhy beside its peer, and print the ratios as Markdown.

Exits 1 if a target is missed, and 2 if a benchmark could not run.
"""

import argparse
import compileall
import importlib
import json
import os
import platform
import re
import signal
import sys
import tempfile
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from pathlib import Path

from benchmarks import peers
from benchmarks.bench import Bench
from benchmarks.results import Row, results_table
from benchmarks.sizing import JobCost, sizing_text

# Each benchmark is a generator function of that name, in the module given for it.
BENCHMARKS = {
    "hook": "command_line",
    "ranges": "command_line",
    "rules": "command_line",
    "action": "action",
    "classifier": "command_line",
    "history": "command_line",
    "receiver": "receiver",
    "delivery": "service",
    "apply": "service",
    "workers": "service",
    "memory": "service",
    "suggestions": "command_line",
    "init": "command_line",
    "fix": "command_line",
    "retrain": "command_line",
    "admin": "admin_pages",
}
_LIMIT_SECONDS = 1200
"""The time limit of each benchmark, so that one that hangs does not block the rest."""
_LONGER_LIMITS = {"history": 3 * 3600}


def main() -> int:
    args = _arguments()
    root = Path(__file__).parents[1]
    for package in ("saywhy", "bot", "worker", "training"):  # Compile to bytecode first, as pip does for the peers.
        compileall.compile_dir(root / package, quiet=1)

    found: list[Row | JobCost] = []
    failures = {}
    for name in args.names or BENCHMARKS:
        start = time.monotonic()
        # Each benchmark gets its own process, because a child's peak memory starts at that of its parent.
        with ProcessPoolExecutor(1, get_context("fork")) as process:
            try:
                results, failure = process.submit(_measure, name, args.quick, args.repository).result()
            except BrokenProcessPool:
                results, failure = [], "its process was killed"
        found += results
        if failure:
            failures[name] = failure
        prefix = "failed after " if failure else ""
        print(f"{name}: {prefix}{time.monotonic() - start:.0f} s", file=sys.stderr, flush=True)
        if args.json:
            args.json.write_text(json.dumps(_as_json(args, found, failures), indent=2) + "\n")

    rows = [row for row in found if isinstance(row, Row)]
    sizing = [sizing_text(cost) for cost in found if isinstance(cost, JobCost)]
    problems = [f"`{name}` could not run: {failure}" for name, failure in failures.items()]
    print(_conditions(args), results_table(rows), *sizing, *problems, sep="\n\n")
    return 2 if failures else int(not args.quick and any(row.met is False for row in rows))


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all of {', '.join(BENCHMARKS)}")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, which show only that a benchmark runs")
    parser.add_argument("--repository", type=Path, metavar="DIR", help="time this clone's commits and diffs")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the results here too, after each benchmark")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in BENCHMARKS]:
        parser.error(f"there is no benchmark {unknown[0]}; choose from {', '.join(BENCHMARKS)}")
    if args.repository and not args.repository.is_dir():
        parser.error(f"{args.repository} is not a folder")
    if args.json and not args.json.parent.is_dir():
        parser.error(f"{args.json.parent} is not a folder")
    return args


def _measure(name: str, quick: bool, clone: Path | None) -> tuple[list[Row | JobCost], str | None]:
    """Run one benchmark. Return its results, and the reason if it did not finish."""
    limit = _LONGER_LIMITS.get(name, _LIMIT_SECONDS)

    def give_up(number: int, _frame: object) -> None:
        raise RuntimeError(f"it took over {limit} s" if number == signal.SIGALRM else "it was stopped")

    # Signals become exceptions, so that the benchmark stops the servers that it started.
    signal.signal(signal.SIGALRM, give_up)
    signal.signal(signal.SIGTERM, give_up)
    signal.alarm(limit)
    results = []
    with tempfile.TemporaryDirectory(prefix="saywhy-benchmark-") as folder:
        _isolate(Path(folder))
        try:
            benchmark = getattr(importlib.import_module(f"benchmarks.{BENCHMARKS[name]}"), name)
            results.extend(benchmark(Bench(Path(folder), quick, clone)))
        except Exception as error:
            traceback.print_exc()
            return results, f"{type(error).__name__}: {error}".partition("\n")[0]
    return results, None


def _isolate(folder: Path) -> None:
    """Use the shipped model and the default config whatever this user has set up, and make GitHub unreachable."""
    for name in [name for name in os.environ if name.startswith("SAYWHY_")]:
        del os.environ[name]
    os.environ.update(
        SAYWHY_DATA_DIR=str(folder / "data"),
        SAYWHY_GITHUB_API_URL="http://127.0.0.1:9",
        GIT_CONFIG_GLOBAL=os.devnull,
        GIT_CONFIG_NOSYSTEM="1",
    )


def _conditions(args: argparse.Namespace) -> str:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{len(os.sched_getaffinity(0))} cores of {processor[1] if processor else platform.machine()}, "
        f"Python {platform.python_version()}; {', '.join(map(' '.join, peers.VERSIONS.items()))}.\n"
        + (f"Commits of {args.repository.resolve().name}." if args.repository else "Made-up commits.")
        + (" The sizes are those of --quick, so the figures mean little." if args.quick else "")
    )


def _as_json(args: argparse.Namespace, found: list[Row | JobCost], failures: dict[str, str]) -> dict[str, object]:
    return {
        "conditions": _conditions(args),
        "rows": [row.as_json() for row in found if isinstance(row, Row)],
        "job": next((cost._asdict() for cost in found if isinstance(cost, JobCost)), None),
        "failures": failures,
    }


if __name__ == "__main__":
    sys.exit(main())
