"""`saywhy audit`: what saywhy would have said about a history, on the terminal, as JSON and as a page."""

import argparse
import json
import sys
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from saywhy import git
from saywhy.audit import selection
from saywhy.audit.judging import judge_history
from saywhy.audit.page import render
from saywhy.audit.selection import ListedCommit
from saywhy.audit.summary import AuditScope, as_json, as_text
from saywhy.audit.timeline import day_name
from saywhy.audit.totals import AuditTotals
from saywhy.cli import configs, options
from saywhy.cli.arguments import positive
from saywhy.core.config.schema import Config
from saywhy.errors import SaywhyError
from saywhy.render.progress import tracked


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("range", nargs="?", metavar="RANGE", help="such as v1.0..main; default: this branch's history")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write the report as one self-contained page")
    parser.add_argument("--format", choices=("text", "json"), default="text")
    parser.add_argument("--last", type=positive, metavar="N", help="only the newest N messages that are not skipped")
    parser.add_argument("--since", type=_day, metavar="DATE", help="only commits written on this day or later")
    parser.add_argument("--compare", type=_day, metavar="DATE", help="compare the messages before and after this day")
    options.add_judging_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.html and (args.html.is_dir() or not args.html.parent.is_dir()):
        raise SaywhyError(f"Cannot write {args.html}: name a file in a folder that exists.")
    config, source = configs.load_config(args)
    listed, description = _select(args, config)
    scorer = options.load_scorer(args)

    totals = AuditTotals(config.strictness, args.compare)
    for commit in judge_history(tracked(selection.read(listed), len(listed), "commits"), config, scorer):
        totals.add(commit)
    scope = AuditScope(_repository_name(), description, source, scorer.name if scorer else None)
    is_json = args.format == "json"
    print(json.dumps(as_json(totals, scope), indent=2) if is_json else as_text(totals, scope))
    if args.html:
        try:
            args.html.write_text(render(totals, scope, config, scorer), encoding="utf-8", errors="replace")
        except OSError as error:
            raise SaywhyError(f"Cannot write {args.html}: {error.strerror}.") from None
        print(f"The report is in {args.html}", file=sys.stderr if is_json else sys.stdout)
    elif not is_json:
        print("For charts and examples, add: --html audit.html")
    return 0


def _day(text: str) -> date:
    if day := selection.parse_day(text, date.today()):
        return day
    raise argparse.ArgumentTypeError(f"{text!r} is not a date such as 2026-03-01, 2026-03 or '6 months ago'")


def _select(args: argparse.Namespace, config: Config) -> tuple[Sequence[ListedCommit], str]:
    """Return the commits to audit, and a description of them."""
    revisions = git.resolve_range(args.range) if args.range else git.resolve_range(None)[-1:]
    description = args.range or git.ask("symbolic-ref", "--quiet", "--short", "HEAD") or revisions[0][:8]
    if args.since:
        description += f" since {day_name(args.since)}"
    listed = selection.list_dated(revisions, args.since)
    if args.last and len(latest := selection.last_judged(listed, args.last, config)) < len(listed):
        return latest, f"the latest part of {description}"
    if not args.range and git.git("rev-parse", "--is-shallow-repository") == "true":
        description += ", as far as this shallow clone goes"
    return listed, description


def _repository_name() -> str:
    """Return the name of its folder, because a remote's address could hold a password."""
    folder = Path(git.git("rev-parse", "--path-format=absolute", "--git-common-dir"))
    return (folder.parent if folder.name == ".git" else folder).name.removesuffix(".git")
