"""`saywhy check`: judge a range of commits, one message, a hook's file or JSON Lines."""

import argparse
import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from saywhy.background import Background
from saywhy.cli import options
from saywhy.errors import SaywhyError

if TYPE_CHECKING:
    from saywhy.cli.checking import WaitForHistory

_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3


def configure(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("range", nargs="?", metavar="RANGE", help="such as origin/main..HEAD; default: the last commit")
    what.add_argument("--message", "-m", metavar="TEXT", help="one stored message")
    what.add_argument("--edit", type=Path, metavar="FILE", help="a commit-msg hook's file")
    what.add_argument(
        "--jsonl", metavar="FILE|-", help='one object a line: "message", and optionally "diff" and "description"'
    )
    what.add_argument("--event", type=Path, metavar="FILE", help="what a GitHub Actions event brings")
    parser.add_argument("--staged", action="store_true", help="judge --message beside the staged change")
    parser.add_argument("--format", choices=("text", "json", "github"), default="text")
    parser.add_argument("--explain", action="store_true", help="show how much each word of one message counts")
    parser.add_argument(
        "--all-suggestions", action="store_true", help="print a suggestion for every flagged commit of a long range"
    )
    options.add_judging_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.staged and args.message is None:
        raise SaywhyError("--staged needs the message to judge: saywhy check --staged --message TEXT")
    if args.owns_process:
        _tune_for_starting()
    is_one = not (args.range or args.jsonl or args.event or args.explain)
    scorer = options.start_scorer(args, "one message" if is_one else "command")
    history = _start_history(args)
    from saywhy.cli.checking import check  # The judge is imported while the model loads and git reads.

    status = check(args, scorer, history)
    if args.owns_process:
        # Exit without cleaning up, because freeing the model and the interpreter would slow the commit hook.
        print(end="", flush=True)
        os._exit(status)
    return status


def _start_history(args: argparse.Namespace) -> "WaitForHistory | None":
    if args.message is not None or args.edit or args.jsonl or args.event:
        return None
    from saywhy import git

    return Background(lambda: git.open_range(args.range), daemon=True).result


def _tune_for_starting() -> None:
    """Tune the interpreter for a short run that is mostly imports."""
    gc.set_threshold(200_000)  # Importing creates many objects and no garbage.
    sys.setswitchinterval(0.0005)  # Otherwise the threads that load the model would wait for the imports.
    if sys.platform == "linux":
        import ctypes

        # By default glibc grows a heap in small steps, and each step blocks the page faults of the other threads.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_TOP_PAD, 32 << 20)
            mallopt(_M_MMAP_THRESHOLD, 32 << 20)
