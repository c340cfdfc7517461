"""The shell commands that give commits their suggested messages."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from saywhy.render.markdown import UNPRINTABLE

_SHA_LENGTH = 12


class Rewording(NamedTuple):
    sha: str
    message: str
    edit: bool


def script(head: str, rewordings: Sequence[Rewording], *, has_merges: bool = False) -> str:
    """One chain, which stops at the first failure. `rewordings` are oldest first.

    The newest commit goes first, because rewording a commit renames all that follow it.
    """
    # On any other commit, such as one not pushed yet, an amend would overwrite the wrong message.
    is_at_head = f"git rev-parse HEAD | grep -q '^{head[:_SHA_LENGTH]}'"  # to zsh, a bare ^ can be a glob
    steps = [f'{{ {is_at_head} || ! echo "Not at {head[:7]}: pull or push first"; }}']
    for rewording in reversed(rewordings):
        sha = rewording.sha[:_SHA_LENGTH]
        if rewording.sha == head:
            steps.append(_amend(rewording))
        else:
            # No parent is named, so this serves for a root commit too. @{-1} is the amended commit.
            rebase = f"git rebase --rebase-merges --autostash --no-autosquash --onto '@{{-1}}' {sha}"
            steps += [f"git switch --detach {sha}", _amend(rewording), "git switch -", rebase]
    if has_merges and any(rewording.sha != head for rewording in rewordings):
        # A rebase makes merges anew, and could lose what was changed by hand in one.
        steps.append(f"git diff --stat --exit-code {head[:_SHA_LENGTH]} HEAD")
    return " &&\n".join(steps)


def _amend(rewording: Rewording) -> str:
    """--only leaves staged changes out, and --cleanup keeps lines that start with #."""
    editor = " --edit --no-status --no-verbose" if rewording.edit else ""
    # A terminal would act on a pasted control character, quoted or not.
    paragraphs = re.split(r"\n\n+", UNPRINTABLE.sub("", rewording.message).strip())
    options = "".join(f" \\\n  -m {shlex.quote(paragraph)}" for paragraph in paragraphs)
    return f"git commit --amend --only --allow-empty --cleanup=whitespace{editor}{options}"
