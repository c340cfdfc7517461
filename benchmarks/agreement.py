"""Measure how often saywhy, after `saywhy init`, rejects the same real commits as the linter that it replaces.

python -m benchmarks.agreement --last 250 REPOSITORY...
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import peers
from saywhy import git
from saywhy.core.commit import Commit
from saywhy.core.config.parsing import parse_config
from saywhy.core.config.schema import CONFIG_PATHS
from saywhy.core.judge import judge
from saywhy.core.message import parse

# Each program reads the commits as JSON, and prints for each whether the linter rejects it.
_COMMITLINT = """
import { json } from "node:stream/consumers";
import lint from "@commitlint/lint";
import load from "@commitlint/load";
const { rules, parserPreset } = await load();
const rejected = [];
for (const { message } of await json(process.stdin))
  rejected.push(!(await lint(message, rules, { parserOpts: parserPreset.parserOpts })).valid);
console.log(JSON.stringify(rejected));
"""
_GITLINT = """
import json, sys
from gitlint.config import LintConfig
from gitlint.git import GitCommit, GitCommitMessage, GitContext
from gitlint.lint import GitLinter
class StoredCommit(GitCommit):
    is_merge_commit = property(lambda self: len(self.parents) > 1)
context, linter = GitContext(), GitLinter(LintConfig())
def rejects(row):
    message = GitCommitMessage.from_full_message(context, row["message"] + "\\n")
    return bool(linter.lint(StoredCommit(context, message, author_email=row["email"], parents=[0] * row["parents"])))
print(json.dumps([rejects(row) for row in json.load(sys.stdin)]))
"""
_COMMIT_CHECK = """
import json, sys
from commit_check.api import validate_message
print(json.dumps([validate_message(row["message"])["status"] == "fail" for row in json.load(sys.stdin)]))
"""
_SCOPES = 30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--last", type=int, default=250, help="commits of each repository")
    parser.add_argument("--show", action="store_true", help="print each commit on which the two differ")
    args = parser.parse_args()
    commits: list[Commit] = []
    for repository in args.repositories:
        with contextlib.chdir(repository):
            commits += git.read_commits([f"--max-count={args.last}", "HEAD"])

    headers = (parse(commit.message).conventional for commit in commits)
    scopes = Counter(scope for header in headers if header for scope in header.scopes).most_common(_SCOPES)
    conventional = {"extends": ["@commitlint/config-conventional"]}
    scoped = conventional | {"rules": {"scope-enum": [2, "always", [scope for scope, _ in scopes]]}}
    node = ["node", "--input-type=module", "--eval", _COMMITLINT]
    for name, file, text, command in (
        ("config-conventional", ".commitlintrc.json", json.dumps(conventional), node),
        ("config-conventional with scopes", ".commitlintrc.json", json.dumps(scoped), node),
        ("gitlint's defaults", ".gitlint", "", _python("gitlint", _GITLINT)),
        ("commit-check's defaults", "cchk.toml", "", _python("commit-check", _COMMIT_CHECK)),
    ):
        theirs, ours = _rejections(commits, file, text, command)
        differing = [
            (commit, rejected) for commit, rejected, mine in zip(commits, theirs, ours, strict=True) if rejected != mine
        ]
        agreement = 1 - len(differing) / len(commits)
        print(f"{name}: rejects {sum(theirs):,} of {len(commits):,}; saywhy agrees on {agreement:.2%}")
        for commit, rejected in differing if args.show else ():
            print(f"  only {'the linter' if rejected else 'saywhy'} rejects {commit.message[:300]!r}")


def _python(peer: str, program: str) -> list[str]:
    return [str(Path(peers.from_pypi(peer)[0]).with_name("python")), "-c", program]


def _rejections(commits: list[Commit], file: str, text: str, command: list[str]) -> tuple[list[bool], list[bool]]:
    """Return the linter's answers and saywhy's, in a new repository that has only the linter's config."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        git.git("init")
        Path("node_modules").symlink_to(Path(peers.commitlint()[0]).parents[1])
        Path(file).write_text(text)
        rows = json.dumps([commit._asdict() for commit in commits])
        theirs = json.loads(subprocess.run(command, input=rows, text=True, stdout=subprocess.PIPE, check=True).stdout)
        subprocess.run([sys.executable, "-m", "saywhy", "init"], stdout=subprocess.DEVNULL, check=True)
        config = parse_config(Path(CONFIG_PATHS[0]).read_bytes(), CONFIG_PATHS[0])
    # The rules that need the model only warn, so they reject nothing.
    return theirs, [verdict.has_error for verdict in judge(commits, config, None, suggest=False)]


if __name__ == "__main__":
    main()
