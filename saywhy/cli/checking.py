"""The work of `saywhy check`: read the input, judge it, report, and choose the exit status."""

import argparse
import json
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from saywhy import git
from saywhy.cli import configs, inputs, judging, report
from saywhy.cli.main import COULD_NOT_RUN, describe_failure
from saywhy.cli.options import WaitForScorer
from saywhy.core.commit import Commit
from saywhy.core.config.loaded import LoadedConfig
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Outcome, Verdict
from saywhy.errors import ConfigError, SaywhyError
from saywhy.git.diffs import commit_changes
from saywhy.git.message_file import MessageFile
from saywhy.git.pending import PendingCommit, pending_commit
from saywhy.render.terminal import escape_json, escape_terminal, print_error, styled
from saywhy.service.llm import reworder_from_environment

FLAGGED = 1
REJECTED_FILE = "SAYWHY_REJECTED_MSG"
MOST_SUGGESTIONS = 20
"""The text report of a range has no more. They would bury the findings, and they cost more than all the rules."""

WaitForHistory = Callable[[], tuple[int, Iterator[Commit]]]


def check(args: argparse.Namespace, scorer: WaitForScorer, history: WaitForHistory | None) -> int:
    """`history` is given when the input is a range."""
    # The hook and the Action block someone's work when they fail, so they fail only where the config enforces.
    follows_mode = args.edit is not None or args.format == "github"
    loaded = LoadedConfig(Config())
    try:
        loaded = _config(args)
        if loaded.error:
            raise ConfigError(loaded.error)
        if args.edit and loaded.observes:
            return 0
        status = FLAGGED if _report(args, loaded, scorer(), history) else 0
    except Exception as error:
        if not follows_mode or isinstance(error, BrokenPipeError):
            raise
        if args.edit and loaded.is_unavailable:
            print_error(f"saywhy could not check, so the commit goes ahead: {loaded.error}")
            return 0
        if args.format == "github" and not loaded.observes:
            from saywhy.cli.action.annotations import annotate

            annotate("saywhy could not check", describe_failure(error), loaded.enforces)
        else:
            print_error(f"saywhy could not check: {describe_failure(error)}")
        status = COULD_NOT_RUN
    if follows_mode and not loaded.enforces:
        return 0
    if status and args.edit:
        _keep_rejected(args.edit)
    return status


def _config(args: argparse.Namespace) -> LoadedConfig:
    if args.event:
        from saywhy.cli.action.configs import find_config

        return find_config(args.event, args.config)
    return configs.find_config(
        args.config, "background" if args.edit else "when old", is_public=args.format == "github"
    )


def _report(
    args: argparse.Namespace, loaded: LoadedConfig, scorer: Scorer | None, history: WaitForHistory | None
) -> bool:
    """Print the report, and say whether any finding is an error."""
    config = loaded.config.at_strictness(args.strictness)
    if not (args.event or args.jsonl):
        config = config.before_pull_request()
    notes: list[str] = []
    judged = _range_verdicts(args, config, scorer, history) if history else _verdicts(args, config, scorer, notes)
    verdicts: Iterable[Verdict] = map(loaded.without_private_texts, judged)
    if args.explain:
        from saywhy.cli.explain import explained

        verdicts = explained(verdicts, scorer, args.format)
    outcomes: Counter[Outcome] = Counter()
    errors: Counter[bool] = Counter()
    verdicts = _counted(verdicts, outcomes, errors)
    setting = f"Config: {loaded.source}; {config.strictness}{'' if scorer else ', without the model'}."

    if args.format == "json":
        for verdict in verdicts:
            print(escape_json(json.dumps(verdict.as_json())))
    elif args.format == "github":
        from saywhy.cli.action.annotations import publish

        publish(verdicts, outcomes, setting, notes, loaded)
    else:
        for verdict in verdicts:
            if args.explain or (verdict.findings if args.edit else verdict.is_notable):
                report.print_verdict(verdict)
            if args.edit or args.staged:
                report.print_next_step(verdict)
        if (most := _most_suggestions(args)) and outcomes["flagged"] > most:
            print(f"Suggestions stop after the first {most} flagged commits. Add --all-suggestions to get the rest.")
        if outcomes["flagged"] and loaded.guidelines:
            print(f"This project's guidelines: {escape_terminal(loaded.guidelines)}")
        if not args.edit:
            print(report.tally(outcomes), styled(escape_terminal(setting), "dim"))
        elif outcomes["flagged"]:
            amend = _git_commit(inputs.read_message_file(args.edit), "--amend")
            advice = f"Only advice: the commit goes ahead. Reword it with {amend}. "
            is_rejected = loaded.enforces and errors[True]
            print(("" if is_rejected else advice) + styled(escape_terminal(setting), "dim"))
    print(end="", flush=True)  # What goes to standard error from here on must follow the report in a pipe too.
    if args.format != "github":
        sys.stderr.writelines(f"{note}\n" for note in notes)
    return bool(errors[True])


def _verdicts(args: argparse.Namespace, config: Config, scorer: Scorer | None, notes: list[str]) -> Iterator[Verdict]:
    reword, evidence = reworder_from_environment(), inputs.local_evidence()
    if args.message is not None:
        change = PendingCommit().change() if args.staged else None
        if args.staged and change is None:
            raise SaywhyError("Nothing is staged here. Stage the change with git add, or leave out --staged.")
        yield from judge(
            [Commit(args.message)], config, scorer, changes=lambda _: [change], evidence=evidence, reword=reword
        )
    elif args.edit:
        file, pending = inputs.read_message_file(args.edit), pending_commit()
        commit = inputs.commit_in_progress(file.text, args.edit, pending)
        notes += (
            f"Git drops this line as a comment, because it starts with #: {escape_terminal(line[:200])}"
            for line in file.dropped_lines[:3]
        )
        yield from judge(
            [commit],
            config,
            scorer,
            stage="editing",
            changes=lambda commits: (pending.change() for _ in commits),
            evidence=evidence,
            reword=reword,
        )
    elif args.event:
        from saywhy.cli.action import event

        yield from event.verdicts(args.event, config, scorer, reword, notes)
    else:
        yield from judging.judge_stream(
            inputs.read_jsonl(args.jsonl),
            config,
            scorer,
            characters=inputs.described_size,
            changes=inputs.described_changes,
            evidence=inputs.described_evidence,
            reword=reword,
        )


def _range_verdicts(
    args: argparse.Namespace, config: Config, scorer: Scorer | None, history: WaitForHistory
) -> Iterator[Verdict]:
    reword = reworder_from_environment()
    total, commits = history()
    yield from judging.judge_stream(
        commits,
        config,
        scorer,
        total=total,
        changes=commit_changes,
        evidence=inputs.local_evidence(),
        most_suggestions=_most_suggestions(args),
        reword=reword,
    )


def _most_suggestions(args: argparse.Namespace) -> int | None:
    is_limited = args.range and args.format == "text" and not args.all_suggestions
    return MOST_SUGGESTIONS if is_limited else None


def _counted(verdicts: Iterable[Verdict], outcomes: Counter[Outcome], errors: Counter[bool]) -> Iterator[Verdict]:
    for verdict in verdicts:
        outcomes[verdict.outcome] += 1
        errors[verdict.has_error] += 1
        yield verdict


def _keep_rejected(path: Path) -> None:
    """Save a copy of the rejected message, because git overwrites its own copy at the next commit."""
    if path.is_file() and (kept := git.ask("rev-parse", "--path-format=absolute", "--git-path", REJECTED_FILE)):
        file = inputs.read_message_file(path)
        Path(kept).write_bytes(file.as_bytes())
        amend = ["--amend"] if pending_commit().is_amend else []
        retry = _git_commit(file, *amend, "--edit", "--file", kept)
        print(f"Your message is kept. To go on from it: {retry}", file=sys.stderr)


def _git_commit(file: MessageFile, *options: str) -> str:
    """Return a command that opens the message in the editor again, and loses none of its lines."""
    return shlex.join(["git", *file.options_to_edit(), "commit", *options])
