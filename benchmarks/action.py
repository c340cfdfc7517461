"""Time the Action on a runner with nothing cached, against installing and running commitlint.

This needs the network.
"""

import json
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import yaml

from benchmarks import peers
from benchmarks.bench import Bench, TimedCommand
from benchmarks.results import Row

_ROOT = Path(__file__).parents[1]
_COMMITS = 10


def action(bench: Bench) -> Iterator[Row]:
    """Time both from an installed Python or Node.js, which a hosted runner already has."""
    history = bench.history(_COMMITS)
    (base, commits), head = history.latest(_COMMITS), history.git("rev-parse", "main").strip()
    rounds = [
        bench.race(1, _saywhy(folder, base, head), _commitlint(folder, base, head), cwd=history.folder)
        for folder in (bench.folder / f"runner-{number}" for number in range(bench.size(5, 1)))
    ]
    ours, theirs = (sorted(times)[len(times) // 2] for times in zip(*rounds, strict=True))
    yield Row(f"the Action from nothing, {commits} commits", ours, "s", "commitlint", theirs, at_least=2)


def _saywhy(folder: Path, base: str, head: str) -> TimedCommand:
    """Run the shell steps of action.yml, from a copy of the source that has no bytecode."""
    source = folder / "source"
    source.mkdir(parents=True)
    names = ["saywhy", "deploy", "pyproject.toml", "requirements.txt"]
    tracked = subprocess.check_output(["git", "ls-files", "-z", *names], cwd=_ROOT, text=True).split("\0")[:-1]
    subprocess.run(["cp", "--parents", *tracked, source], cwd=_ROOT, check=True)
    home = {"id": 1, "full_name": "example/uploader", "default_branch": "main"}
    pull = {
        "number": 1,
        "title": "Retry uploads",
        "base": {"ref": "trunk", "sha": base, "repo": home},
        "head": {"ref": "topic", "sha": head, "repo": home},
    }
    event = folder / "event.json"
    event.write_text(json.dumps({"repository": home, "pull_request": pull}))
    settings = {
        "PYTHON": Path(sys.base_prefix) / "bin" / "python3",
        "RUNNER_TEMP": folder,
        "GITHUB_ACTION_PATH": source,
        "GITHUB_EVENT_PATH": event,
        # With a token the Action loads its API client. Nothing listens here, so GitHub's own delay is left out.
        "GITHUB_TOKEN": "none",
        "GITHUB_API_URL": "http://127.0.0.1:9",
    }
    steps = yaml.safe_load((_ROOT / "action.yml").read_text())["runs"]["steps"]
    script = "\n".join(step["run"] for step in steps if "run" in step)
    variables = [f"{name}={value}" for name, value in settings.items()]
    return TimedCommand(["env", *variables, "bash", "-eo", "pipefail", "-c", script], r"\d+ messages: \d+ ")


def _commitlint(folder: Path, base: str, head: str) -> TimedCommand:
    prefix = folder / "commitlint"
    install = [*peers.commitlint_install(prefix), "--cache", str(folder / "npm-cache")]
    run = [*peers.commitlint_in(prefix), "--from", base, "--to", head, "--verbose"]
    return TimedCommand(["sh", "-c", f"{shlex.join(install)} && {shlex.join(run)}"], r"found \d+ problems")
