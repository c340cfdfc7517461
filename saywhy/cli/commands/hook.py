"""`saywhy hook`: install or remove the commit-msg hook, and keep any hook that is already there."""

import argparse
import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from saywhy import git
from saywhy.errors import SaywhyError
from saywhy.git.hook_managers import SHELL_LINE, advice_if_managed, contents, place_for_hook
from saywhy.render.terminal import print_error

KEPT = "commit-msg.before-saywhy"
PROGRAM_SETTING = "saywhy.program"

_MARK = "# Written by `saywhy hook install`."
# The script holds no path of this machine, because a hooks folder can be committed and shared.
_SCRIPT = f"""\
#!/bin/sh
{_MARK} To remove it: saywhy hook uninstall

# The earlier hook goes first, since it may add to the message.
kept="$(dirname "$0")/{KEPT}"
if [ -x "$kept" ]; then
    "$kept" "$@" || exit
fi

# A graphical client seldom has the shell's PATH.
saywhy=$(git config {PROGRAM_SETTING}) && [ -x "$saywhy" ] || saywhy=saywhy
if command -v "$saywhy" >/dev/null; then
    "$saywhy" check --edit "$1" && exit
    status=$?
    # A crash, or a kill for lack of memory, is no verdict on the message.
    case $status in 132|134|135|137|139)
        echo "saywhy crashed, so the message was not checked." >&2
        exit 0
    esac
    "$saywhy" --version >/dev/null 2>&1 && exit $status
fi
echo "saywhy is no longer installed, so the message was not checked. Its hook is $0" >&2
"""
_READS_OWN_NAME = re.compile(rb"basename\W{1,8}(?:0|BASH_SOURCE|sys\.argv\[0|PROGRAM_NAME|__file__)|\$\{0##")
_BY_HAND = f"Add this line to it yourself:\n  {SHELL_LINE}"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "uninstall"))


def run(args: argparse.Namespace) -> int:
    folder = _hooks_folder()
    hook, plain = place_for_hook(folder), folder / "commit-msg"
    try:
        if hook != plain and _is_ours(plain):  # an earlier version put it in the place of husky's script
            print(_uninstall(plain))
        print(_install(hook) if args.action == "install" else _uninstall(hook))
    except OSError as error:
        raise SaywhyError(f"Cannot change {hook}: {error.strerror}.") from None
    if args.action == "install":
        from saywhy.cli.configs import find_config

        # The hook never waits for the network, so the organisation's config is fetched now.
        if (loaded := find_config(None, "always")).is_unavailable:
            print_error(f"saywhy: the hook checks nothing yet. {loaded.error}")
    return 0


def _hooks_folder() -> Path:
    folder = Path(git.git("rev-parse", "--path-format=absolute", "--git-path", "hooks"))
    if folder.exists() and not folder.is_dir():
        raise SaywhyError(f"Hooks are switched off here: core.hooksPath is {folder}, which is not a folder.")
    return folder


def _install(hook: Path) -> str:
    kept = hook.with_name(KEPT)
    again = _is_ours(hook)
    foreign = os.path.lexists(hook) and not again
    if not again and (advice := advice_if_managed(hook)):
        raise SaywhyError(advice)
    if foreign:
        _refuse_unless_movable(hook, kept)
    hook.parent.mkdir(parents=True, exist_ok=True)
    scope = _scope()
    if program := _program():
        git.git("config", scope, PROGRAM_SETTING, program)
    fresh = hook.with_name("commit-msg.saywhy-new")
    fresh.write_bytes(_SCRIPT.encode())
    fresh.chmod(0o755)
    if foreign:
        hook.replace(kept)
    fresh.replace(hook)

    lines = [f"The hook is already installed: {hook}" if again else f"The hook is installed: {hook}"]
    if os.access(kept, os.X_OK):
        lines.append(f"Your earlier hook still runs, before saywhy: {kept}")
    if scope == "--global":
        lines.append("core.hooksPath is set for all your repositories, so those that share this folder get it too.")
    return "\n".join(lines)


def _refuse_unless_movable(hook: Path, kept: Path) -> None:
    if git.ask("ls-files", "--", f":(literal){hook}"):
        raise SaywhyError(f"{hook} is shared with others through the repository, so it was left alone. {_BY_HAND}")
    if _READS_OWN_NAME.search(contents(hook)):
        raise SaywhyError(f"{hook} would not work under another name, so it was left alone. {_BY_HAND}")
    if os.path.lexists(kept) and contents(kept) != contents(hook):
        raise SaywhyError(f"There are two earlier hooks, {hook} and {kept}. Remove one, or join them, and try again.")


def _uninstall(hook: Path) -> str:
    if not _is_ours(hook):
        return f"The hook is not installed in {hook.parent}, so nothing was changed."
    kept = hook.with_name(KEPT)
    git.ask("config", _scope(), "--unset", PROGRAM_SETTING)
    if os.path.lexists(kept):
        kept.replace(hook)
        return f"The hook is removed, and your earlier one is back: {hook}"
    hook.unlink()
    return f"The hook is removed: {hook}"


def _scope() -> str:
    """Return the git config scope for the program's path: global if the hooks folder is, and otherwise local."""
    origin = git.ask("config", "--show-scope", "core.hooksPath") or ""
    return "--global" if origin.startswith(("global", "system")) else "--local"


def _program() -> str | None:
    """Return the path of the `saywhy` program that is running."""
    if Path(sys.argv[0]).stem == "saywhy":
        return Path(sys.argv[0]).absolute().as_posix()
    return shutil.which("saywhy", path=sysconfig.get_path("scripts"))


def _is_ours(hook: Path) -> bool:
    return _MARK.encode() in contents(hook)
