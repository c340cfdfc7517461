"""Import only the subcommand that was asked for, so that the commit hook never imports Flask.

A subcommand is a module with `configure(parser)` and `run(args) -> int`.
"""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from saywhy.errors import SaywhyError

COMMANDS = {
    "check": ("saywhy.cli.commands.check", "judge commits, or one message"),
    "fix": ("saywhy.cli.commands.fix", "reword the flagged commits of a range"),
    "audit": ("saywhy.cli.commands.audit", "write a report on a repository's history"),
    "init": ("saywhy.cli.commands.init", "write a first config, from another linter's or from the history"),
    "config": ("saywhy.cli.commands.config", "print the settings in force, and where each came from"),
    "hook": ("saywhy.cli.commands.hook", "install or remove the commit-msg hook"),
    "serve": ("bot.serve", "run the GitHub App"),
    "worker": ("worker.commands.worker", "run a worker on its own"),
    "doctor": ("bot.doctor", "check an installation and say how to fix it"),
    "retrain": ("worker.commands.retrain", "retrain the active model on the team's corrections"),
    "model": ("worker.commands.model", "list, activate or roll back models"),
    "corpus": ("training.commands.corpus", "collect, label, split and filter commit messages"),
    "train": ("training.commands.train", "train a classifier and export its bundle"),
    "evaluate": ("training.commands.evaluate", "score a bundle on labelled messages"),
}
# These commands use the service's database or processes, which need file locks, fork and signals.
NOT_ON_WINDOWS = ("serve", "worker", "doctor", "retrain", "model")

COULD_NOT_RUN = 2
INTERRUPTED = 130
READER_LEFT = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Exit status 1 always means a finding, so a crash exits with 2 and not with Python's 1."""
    try:
        status = _run(argv)
        print(end="", flush=True)
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return READER_LEFT
    except Exception as error:
        from saywhy.render.terminal import print_error

        print_error(f"saywhy: {describe_failure(error)}")
        return COULD_NOT_RUN
    finally:
        _drop_unwritable_output()


def describe_failure(error: Exception) -> str:
    """Return the cause for the user. A fault in saywhy itself comes with its traceback."""
    if isinstance(error, SaywhyError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory."
    import traceback

    return f"This is a fault in saywhy; please report it.\n{''.join(traceback.format_exception(error)).rstrip()}"


def _run(argv: Sequence[str] | None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # The report must still be printed on a console that cannot show one of its characters.
        sys.stdout.reconfigure(errors="backslashreplace")

    parser = argparse.ArgumentParser(
        prog="saywhy", description="Check whether commit messages say what changed and why."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    subparsers = parser.add_subparsers(metavar="COMMAND")
    chosen = {name: COMMANDS[name] for name in arguments[:1] if name in COMMANDS}
    if sys.platform == "win32" and chosen.keys() & NOT_ON_WINDOWS:
        print(f"saywhy: `{arguments[0]}` does not run on Windows; use WSL, Docker, Linux or macOS", file=sys.stderr)
        return COULD_NOT_RUN
    for name, (module_name, summary) in (chosen or COMMANDS).items():
        subparser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if chosen:
            module = importlib.import_module(module_name)
            module.configure(subparser)
            subparser.set_defaults(run=module.run, owns_process=argv is None)
    args = parser.parse_args(arguments)

    if args.version:
        from importlib.metadata import version

        print(f"saywhy {version('saywhy')}")
        return 0
    if "run" not in args:
        parser.print_help()
        return COULD_NOT_RUN
    return int(args.run(args))


def _drop_unwritable_output() -> None:
    """Discard output that cannot be written. Python would otherwise retry at exit, and change the exit status."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
