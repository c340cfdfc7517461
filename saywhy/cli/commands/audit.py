"""`saywhy audit`: what saywhy would have said about a history, on the terminal and as a page."""

import argparse
from pathlib import Path

from saywhy import git
from saywhy.audit.page import Scope, render, share
from saywhy.audit.survey import survey
from saywhy.audit.tally import RECENT, Tally
from saywhy.cli import configs, options
from saywhy.cli.arguments import positive
from saywhy.errors import SaywhyError
from saywhy.render.progress import tracked
from saywhy.render.terminal import escape_terminal, styled


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("range", nargs="?", metavar="RANGE", help="such as v1.0..main; default: this branch's history")
    parser.add_argument("--html", type=Path, metavar="FILE", help="write the report as one self-contained page")
    parser.add_argument("--last", type=positive, metavar="N", help="only the newest N commits")
    options.add_judging_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.html and (args.html.is_dir() or not args.html.parent.is_dir()):
        raise SaywhyError(f"Cannot write {args.html}: name a file in a folder that exists.")
    revisions, description = _revisions(args.range, args.last)
    config, source = configs.load_config(args)
    scorer = options.load_scorer(args)

    tally = Tally(config.strictness)
    commits = tracked(git.read_commits(revisions), git.count_commits(revisions), "commits")
    for reading in survey(commits, config, scorer):
        tally.add(reading)
    print(_summary(tally, description))
    print(styled(escape_terminal(f"Config: {source}{'' if scorer else '; without the model, so form only'}."), "dim"))
    if args.html:
        page = render(tally, Scope(_repository_name(), description, source), config, scorer)
        try:
            args.html.write_text(page, encoding="utf-8", errors="replace")
        except OSError as error:
            raise SaywhyError(f"Cannot write {args.html}: {error.strerror}.") from None
        print(f"The report is in {args.html}")
    else:
        print("For charts and examples, add: --html audit.html")
    return 0


def _revisions(text: str | None, last: int | None) -> tuple[list[str], str]:
    if text:
        revisions, description = git.resolve_range(text), text
    else:
        revisions = git.resolve_range(None)[-1:]
        description = git.ask("symbolic-ref", "--quiet", "--short", "HEAD") or revisions[0][:8]
        if git.git("rev-parse", "--is-shallow-repository") == "true":
            description += ", as far as this shallow clone goes"
    if last and last < git.count_commits(revisions):
        return [f"--max-count={last}", *revisions], f"the last {last:,} commit{'s' * (last > 1)} of {description}"
    return revisions, description


def _repository_name() -> str:
    """Its folder's. A remote's address could hold a password."""
    folder = Path(git.git("rev-parse", "--path-format=absolute", "--git-common-dir"))
    return (folder.parent if folder.name == ".git" else folder).name.removesuffix(".git")


def _summary(tally: Tally, description: str) -> str:
    judged, skipped = tally.chosen.mix.total(), tally.skipped.total()
    if not judged:
        return f"Nothing to judge in {escape_terminal(description)}{f': {skipped:,} skipped' * bool(skipped)}."
    heading = f"{judged:,} message{'s' * (judged > 1)} in {escape_terminal(description)}"
    lines = [f"{heading}{f', and {skipped:,} skipped' * bool(skipped)}. Would be flagged:"]
    for name, view in tally.views.items():
        line = f"  {name:<9}{share(view.mix.flagged, judged):>5} {view.mix.flagged:>{len(f'{judged:,}') + 1},}"
        line += f"  ({share(view.recent.flagged, RECENT)} of the last {RECENT})" * (judged > RECENT)
        lines.append(styled(line, "bold") if name == tally.strictness else line)
    if rules := tally.chosen.rules.most_common():
        lines.append(f"By rule, at {tally.strictness}: {', '.join(f'{rule} {count:,}' for rule, count in rules)}.")
    if tally.unreadable:
        lines.append(f"In a language that the model cannot read, so checked for form only: {tally.unreadable:,}.")
    return "\n".join(lines)
