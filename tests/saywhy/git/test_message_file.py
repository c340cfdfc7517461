import os
import subprocess
import sys

import pytest

from tests.support import ROOT

TEXT = "Cap retries\n\n# Limits\nThree at most.\n"
HOOK = f"""#!{sys.executable}
import pathlib, sys
from saywhy.git.message_file import MessageFile
from saywhy.git.pending import cleanup_option
pathlib.Path("seen").write_text(MessageFile(pathlib.Path(sys.argv[1]).read_bytes(), cleanup_option()).text)
"""


@pytest.mark.parametrize("editing", [[], ["--edit", "--verbose"]])
@pytest.mark.parametrize(
    "command",
    [
        ["commit"],
        *(["-c", f"commit.cleanup={mode}", "commit"] for mode in ("strip", "scissors", "whitespace")),
        ["-c", "commit.cleanup=scissors", "commit", "--cleanup", "strip"],
        ["-c", "core.commentChar=auto", "commit", "--cleanup=strip"],
    ],
)
def test_the_hook_reads_what_git_stores(repository, command, editing):
    repository.write({"up.py": "3\n"})
    hook = repository.path / ".git/hooks/commit-msg"
    hook.write_text(HOOK)
    hook.chmod(0o755)
    repository.git(*command, *editing, "-m", TEXT, env=os.environ | {"GIT_EDITOR": "true", "PYTHONPATH": str(ROOT)})
    seen = subprocess.run(["git", "stripspace"], input=(repository.path / "seen").read_bytes(), capture_output=True)
    assert seen.stdout.decode().strip() == repository.git("log", "-1", "--format=%B")
