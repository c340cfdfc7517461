"""`--format github`: annotations in the log of a GitHub Actions job, and its summary page."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from saywhy.cli.report import print_verdict, subject_of, tally
from saywhy.core.config.loaded import LoadedConfig
from saywhy.core.verdict import Outcome, Verdict
from saywhy.render import findings, markdown
from saywhy.render.terminal import escape_terminal

MAX_ANNOTATIONS = 10
"""GitHub shows this many errors or warnings of one step, and drops the rest without saying so."""
_MOST_NAMED = 20
_SUMMARY_BYTES = 900_000
"""GitHub drops a summary of more than 1 MiB."""


def annotate(title: str, text: str, is_error: bool) -> None:
    lines = (escape_terminal(line).replace("%", "%25") for line in text.split("\n"))
    print(f"::{'error' if is_error else 'warning'} title={title}::{'%0A'.join(lines)}")


def publish(
    verdicts: Iterable[Verdict], outcomes: Counter[Outcome], setting: str, notes: Sequence[str], loaded: LoadedConfig
) -> None:
    """Write the annotations and the summary. `outcomes` and `notes` are complete only after `verdicts` is consumed."""
    sections, size = [], 0
    annotations: dict[bool, list[list[str]]] = {True: [], False: []}
    for verdict in verdicts:
        if verdict.findings and not loaded.observes:
            heading = f"{(verdict.commit.sha or '')[:8]} {subject_of(verdict)}".strip()
            annotations[loaded.enforces and verdict.has_error].append([heading, *findings.advice(verdict)])
        if verdict.is_notable:
            print_verdict(verdict)
            section = _section(verdict)
            size += len(section.encode())
            if size <= _SUMMARY_BYTES:
                sections.append(section)
    for is_error, group in annotations.items():
        for lines in _within_limit(group):
            annotate("saywhy", "\n".join(lines), is_error)
    print(tally(outcomes), *map(escape_terminal, [setting, *notes]))
    if size > _SUMMARY_BYTES:
        sections.append("The rest is in the job's log.")
    if outcomes["flagged"] and loaded.guidelines:
        sections.append(findings.guidelines_link(loaded.guidelines))
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        opening = f"{tally(outcomes)} {markdown.plain(setting)}"
        with Path(summary).open("a", encoding="utf-8") as file:
            print("## saywhy", opening, *notes, *sections, sep="\n\n", file=file)


def _within_limit(annotations: list[list[str]]) -> list[list[str]]:
    """Keep the annotations within GitHub's limit. The last one counts the remaining messages and names the first."""
    if len(annotations) <= MAX_ANNOTATIONS:
        return annotations
    shown, rest = annotations[: MAX_ANNOTATIONS - 1], annotations[MAX_ANNOTATIONS - 1 :]
    opening = f"{len(rest):,} more messages are flagged. The job's summary has the findings and the suggestions."
    return [*shown, [opening, *(lines[0] for lines in rest[:_MOST_NAMED])]]


def _section(verdict: Verdict) -> str:
    if verdict.findings:
        return findings.section(verdict)
    return f"{findings.heading(verdict)}\n\n{verdict.outcome.capitalize()}: {markdown.plain(verdict.note or '')}."
