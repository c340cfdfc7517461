"""The shortest shell command that rewords commits, for when the App cannot do it."""

import re
import shlex
from collections.abc import Mapping

from saywhy.render.findings import short
from saywhy.render.markdown import UNPRINTABLE, fence, paragraphs

_SHA_LENGTH = 10
_MOST_LINES = 12
"""A longer command is folded away, so that the findings stay in view."""
_PUSH = "then `git push --force-with-lease`"


def by_hand(head: str, messages: Mapping[str, str | None]) -> str | None:
    """Return instructions in Markdown. `messages` has the new message of each commit, or None to open an editor."""
    if not messages:
        return None
    if list(messages) != [head]:
        lead = f"To reword, run this on the branch, {_PUSH}. Without saywhy installed, use `git rebase -i`."
    elif messages[head]:
        lead = f"To take the suggestion, run this with {short(head)} checked out, {_PUSH}:"
    else:
        return f"To reword it, run `git commit --amend` with {short(head)} checked out, {_PUSH}."
    block = fence(command(head, messages), "sh")
    if block.count("\n") > _MOST_LINES + 1:
        block = paragraphs("<details><summary>Show the command</summary>", block, "</details>")
    return paragraphs(lead, block)


def command(head: str, messages: Mapping[str, str | None]) -> str:
    """Return the command, quoted for bash, zsh and Git Bash."""
    if list(messages) == [head] and (message := messages[head]):
        # On another commit, such as one that is not pushed yet, the amend would overwrite the wrong message.
        is_at_head = f"git rev-parse HEAD | grep -q '^{head[:_SHA_LENGTH]}'"
        options = [f"-m {_quoted(part)}" for part in re.split(r"\n\n+", message)]
        # --only leaves staged changes out, and --cleanup keeps lines that start with #.
        return " \\\n  ".join(
            [f"{is_at_head} &&\ngit commit --amend --only --allow-empty --cleanup=whitespace", *options]
        )
    options = [
        f"--commit {sha[:_SHA_LENGTH]}={_quoted(text)}" if text else f"--commit {sha[:_SHA_LENGTH]}"
        for sha, text in messages.items()
    ]
    return (" \\\n  " if any(messages.values()) else " ").join(["saywhy fix --force", *options])


def _quoted(text: str) -> str:
    """Quote text for the shell, without control characters, which a terminal acts on even between quotes."""
    return shlex.quote(UNPRINTABLE.sub("", text))
