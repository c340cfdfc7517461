"""`saywhy fix`: go through the flagged commits of a range and reword them."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence

from saywhy import git
from saywhy.cli import configs, judging, options
from saywhy.cli.inputs import local_evidence
from saywhy.cli.main import INTERRUPTED
from saywhy.cli.report import print_verdict
from saywhy.core.batches import bounded_list
from saywhy.core.commit import Commit
from saywhy.core.judge import judge
from saywhy.core.placeholders import PLACEHOLDER
from saywhy.core.verdict import Verdict
from saywhy.errors import SaywhyError
from saywhy.git import rewording
from saywhy.git.diffs import commit_changes
from saywhy.git.editor import Drafts
from saywhy.render.terminal import escape_terminal, styled
from saywhy.service.llm import reworder_from_environment

_AUTOSQUASH = re.compile(r"((?:(?:fixup|squash|amend)! )+)(.*)")
_MOST_NAMED = 5

Rejudge = Callable[[Commit, str], Verdict]


class _QuitError(Exception):
    pass


def configure(parser: argparse.ArgumentParser) -> None:
    which = parser.add_mutually_exclusive_group()
    which.add_argument("range", nargs="?", metavar="RANGE", help="such as main..HEAD; default: what is not yet pushed")
    which.add_argument(
        "--commit",
        action="append",
        default=[],
        metavar="SHA[=MESSAGE]",
        help="reword this commit, flagged or not; with a message, ask nothing (may be repeated)",
    )
    parser.add_argument("--yes", "-y", action="store_true", help="ask nothing; take each complete suggestion")
    parser.add_argument("--force", action="store_true", help="reword commits that are already pushed, too")
    parser.add_argument("--no-sign", action="store_true", help="drop signatures in place of signing again")
    options.add_judging_options(parser)


def run(args: argparse.Namespace) -> int:
    head = rewording.current_head()
    named = dict(map(_named_commit, args.commit))
    if named:
        revisions = ["--no-walk", *named]
    else:
        revisions = _revisions(args.range, head) if args.range else rewording.own_work(head)
    if not (total := git.count_commits(revisions)):
        hint = "" if args.range else " Every commit is pushed, or on the main branch; name a range to go further."
        print(f"Nothing to fix.{hint}")
        return 0
    config, _ = configs.load_config(args)
    scorer = options.load_scorer(args)
    verdicts = judging.judge_stream(
        git.read_commits(revisions),
        config,
        scorer,
        total=total,
        changes=commit_changes,
        evidence=local_evidence(),
        reword=reworder_from_environment(),
    )
    flagged = bounded_list((each for each in verdicts if each.findings or named), lambda each: len(each.commit.message))
    if not flagged:
        print(f"Nothing to fix: no message is flagged in {_commits(total)}.")
        return 0
    pushed = _pushed(flagged, head, force=args.force)

    def rejudge(commit: Commit, text: str) -> Verdict:
        return judge([commit._replace(message=text)], config, scorer, changes=commit_changes, suggest=False)[0]

    drafts = Drafts()
    messages = {sha: text for sha, text in named.items() if text}
    undecided = [verdict for verdict in flagged if verdict.commit.sha not in messages]
    try:
        messages |= _take_all(undecided) if args.yes else _walk(undecided, drafts, rejudge)
    except KeyboardInterrupt:
        print("\nStopped; no commit was changed. The next saywhy fix offers what you wrote.", file=sys.stderr)
        return INTERRUPTED

    if messages:
        _apply(head, messages, flagged, drafts, sign=not args.no_sign)
        if not pushed.isdisjoint(messages):
            print("The remote still has the old commits. To replace them: git push --force-with-lease")
    else:
        print("No commit was changed.")
    if left := sum(bool(verdict.findings) and verdict.commit.sha not in messages for verdict in flagged):
        hint = " Run saywhy fix without --yes to edit." if args.yes else ""
        print(f"Still flagged: {_commits(left)}.{hint}")
    return 0


def _named_commit(option: str) -> tuple[str, str]:
    name, _, message = option.partition("=")
    return git.resolve_range(f"{name}^!")[-1], message.strip()


def _revisions(text: str, head: rewording.Head) -> list[str]:
    revisions = git.resolve_range(text)
    # HEAD~3 is ambiguous: git rebase takes the three commits after it, and git log all the commits before it.
    if ".." not in text and not text.endswith("^!") and revisions != [head.sha]:
        raise SaywhyError(f"Give a range: {text}..HEAD is the commits after {text}, and '{text}^!' is that one alone.")
    return revisions


def _pushed(flagged: Sequence[Verdict], head: rewording.Head, *, force: bool) -> set[str]:
    """Return the flagged commits that are pushed. Raise an error if any flagged commit may not be reworded."""
    shas = {str(verdict.commit.sha) for verdict in flagged}
    if elsewhere := git.git("rev-list", "--stdin", input="\n".join([*shas, f"^{head.sha}", ""])):
        raise SaywhyError(f"{elsewhere[:8]} is not on the branch that is checked out. Switch to its branch first.")
    pushed = shas - set(git.git("rev-list", *rewording.unpushed(head), "--").split())
    if pushed and not force:
        raise SaywhyError(
            f"Flagged, but already pushed: {_commits(len(pushed))}. Others may have built on them. "
            "Leave out the range to fix only what is not pushed, or add --force, and force-push afterwards."
        )
    return pushed


def _take_all(flagged: Sequence[Verdict]) -> dict[str, str]:
    messages = {}
    for verdict in flagged:
        # Only its author can say that unfinished work is finished.
        unfinished = any(finding.rule == "wip" for finding in verdict.findings)
        if verdict.suggestion and not verdict.suggestion.has_placeholder and not unfinished:
            print_verdict(verdict)
            messages[str(verdict.commit.sha)] = verdict.suggestion.text
    return messages


def _walk(flagged: Sequence[Verdict], drafts: Drafts, rejudge: Rejudge) -> dict[str, str]:
    messages = {}
    for number, verdict in enumerate(flagged, start=1):
        print(styled(f"[{number}/{len(flagged)}]", "bold"), end=" ")
        print_verdict(verdict)
        if _AUTOSQUASH.match(verdict.commit.message):
            continue  # It will be folded into another commit, so rewording cannot fix it.
        try:
            text = _ask_about(verdict, drafts, rejudge)
        except _QuitError:
            break
        if text is not None and text != verdict.commit.message.strip():
            messages[str(verdict.commit.sha)] = text
        print()
    return messages


def _ask_about(verdict: Verdict, drafts: Drafts, rejudge: Rejudge) -> str | None:
    """Ask the author about one commit. Return its new message, or None to leave it."""
    commit, latest = verdict.commit, verdict
    original = commit.message.strip()
    text = verdict.suggestion.text if verdict.suggestion else original
    if (saved := drafts.saved(commit)) and saved not in (text, original):
        text, latest = saved, rejudge(commit, saved)
        print(
            "  You wrote this last time:",
            *(f"  | {escape_terminal(line)}".rstrip() for line in text.split("\n")),
            sep="\n",
        )
        _print_findings(latest)
    while True:
        if PLACEHOLDER.search(text) or text == original:
            choices = ["edit", "skip", "quit"]
        elif latest is not verdict and latest.findings:
            choices = ["edit", "take it anyway", "skip", "quit"]
        else:
            choices = ["take", "edit", "skip", "quit"]
        answer = _choose(choices)
        if answer == "q":
            raise _QuitError
        if answer != "e":
            return text if answer == "t" else None
        # Do not overwrite a draft that was saved before an editor crashed.
        if (edited := drafts.edit(commit, drafts.saved(commit) or text, _notes(commit, latest))) is None:
            print("  The editor failed, or the message was empty.")
            continue
        text, latest = edited, rejudge(commit, edited)
        if not latest.findings and not PLACEHOLDER.search(text):
            print(f"  {styled('That passes.', 'green')}")
            return text
        _print_findings(latest)


def _choose(choices: Sequence[str]) -> str:
    """Ask, and return the first letter of the choice. Enter picks the first, and the end of input quits."""
    menu = ", ".join(f"[{choice[0]}]{choice[1:]}" for choice in choices)
    while True:
        try:
            answer = input(f"{menu}? ({choices[0][0]}) ").strip().lower()
        except EOFError:
            print()
            return "q"
        if chosen := next((choice for choice in choices if choice.startswith(answer)), None):
            return chosen[0]


def _print_findings(verdict: Verdict) -> None:
    for finding in verdict.findings:
        print(f"  {styled(finding.rule, 'red')}: {escape_terminal(finding.message)}")


def _notes(commit: Commit, latest: Verdict) -> list[str]:
    """Return the comments for the editor: the findings, the old message and the commit's files."""
    stat = git.git("diff-tree", "--root", "--no-commit-id", "--stat=72", "--stat-count=15", str(commit.sha))
    lines = [
        *(f"{finding.rule}: {finding.message}" for finding in latest.findings),
        "",
        f"Commit {str(commit.sha)[:8]} says:",
        *(f"    {line}" for line in commit.message.strip().splitlines()),
        "",
        *stat.splitlines(),
    ]
    return [escape_terminal(line) for line in lines]


def _apply(
    head: rewording.Head, messages: dict[str, str], flagged: Sequence[Verdict], drafts: Drafts, *, sign: bool
) -> None:
    commits = [verdict.commit for verdict in flagged]
    rewritten = rewording.reword(head, _retargeted_fixups(head, commits, messages) | messages, sign=sign)
    drafts.follow(rewritten.shas, messages)
    print(f"Reworded {_commits(len(messages))}. To undo: git reset --soft {rewritten.backup}")
    if rewritten.signed:
        print(f"{'Signed again with your key' if sign else 'No longer signed'}: {_commits(rewritten.signed)}.")
    if others := rewording.left_behind(head, messages):
        more = f" and {len(others) - _MOST_NAMED:,} more" if len(others) > _MOST_NAMED else ""
        print(f"Still on the old commits: {escape_terminal(', '.join(others[:_MOST_NAMED]))}{more}.")


def _retargeted_fixups(head: rewording.Head, flagged: Sequence[Commit], messages: dict[str, str]) -> dict[str, str]:
    """Make each `fixup! SUBJECT` name the new subject, so that git rebase --autosquash still finds its commit."""
    reworded = {commit.message.partition("\n")[0]: str(commit.sha) for commit in flagged if commit.sha in messages}
    fixups = {}
    for commit in git.read_commits(["--extended-regexp", "--grep=^(fixup|squash|amend)! ", head.sha]):
        match = _AUTOSQUASH.match(commit.message)
        target = reworded.get(match[2]) if match else None
        if match and target and git.ask("merge-base", "--is-ancestor", target, str(commit.sha)) is not None:
            subject = messages[target].partition("\n")[0]
            fixups[str(commit.sha)] = f"{match[1]}{subject}{commit.message[match.end() :]}".rstrip()
    return fixups


def _commits(count: int) -> str:
    return "1 commit" if count == 1 else f"{count:,} commits"
