"""The linters that saywhy is compared with. Each is installed on first use, under .cache/peers."""

import json
import subprocess
import sys
from pathlib import Path

VERSIONS = {"commitlint": "20.5.3", "gitlint": "0.19.1", "commit-check": "2.19.3"}
FOLDER = Path(__file__).parents[1] / ".cache" / "peers"


def commitlint() -> list[str]:
    """Return commitlint with config-conventional.

    The config is JSON, so commitlint does not start its script loader.
    """
    folder = FOLDER / f"commitlint-{VERSIONS['commitlint']}"
    if not (folder / "commitlint.json").exists():
        _install(*commitlint_install(folder))
    return commitlint_in(folder)


def commitlint_install(folder: Path) -> list[str]:
    packages = [f"@commitlint/{name}@{VERSIONS['commitlint']}" for name in ("cli", "config-conventional")]
    return ["npm", "install", "--prefix", str(folder), "--no-audit", "--no-fund", "--ignore-scripts", *packages]


def commitlint_in(folder: Path) -> list[str]:
    """Write the config, and return the command of the commitlint that is installed in a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    config = folder / "commitlint.json"
    config.write_text(json.dumps({"extends": ["@commitlint/config-conventional"]}))
    return [str(folder / "node_modules" / ".bin" / "commitlint"), "--config", str(config)]


def from_pypi(name: str) -> list[str]:
    """Install a linter in its own environment, because each linter pins libraries that saywhy uses too."""
    folder = FOLDER / f"{name}-{VERSIONS[name]}"
    program = folder / "bin" / name
    if not (folder / "installed").exists():
        _install(sys.executable, "-m", "venv", folder)
        _install(folder / "bin" / "python", "-m", "pip", "install", "--quiet", f"{name}=={VERSIONS[name]}")
        (folder / "installed").touch()
    return [str(program)]


def _install(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)
