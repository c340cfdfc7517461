"""`--format github`: annotations in the log of a GitHub Actions job, and its summary page."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from saywhy.cli.report import print_verdict, subject_of, tally
from saywhy.core.verdict import Outcome, Verdict
from saywhy.render import markdown
from saywhy.render.terminal import escape_terminal

_SUMMARY_BYTES = 900_000
"""GitHub drops a summary of more than 1 MiB."""


def annotate(title: str, text: str, enforcing: bool) -> None:
    lines = (escape_terminal(line).replace("%", "%25") for line in text.split("\n"))
    print(f"::{'error' if enforcing else 'warning'} title={title}::{'%0A'.join(lines)}")


def publish(verdicts: Iterable[Verdict], outcomes: Counter[Outcome], setting: str, enforcing: bool) -> None:
    """`outcomes` is complete once `verdicts` has been read."""
    sections, size = [], 0
    for verdict in verdicts:
        if verdict.findings:
            heading = f"{(verdict.commit.sha or '')[:8]} {subject_of(verdict)}".strip()
            annotate("saywhy", "\n".join([heading, *(finding.message for finding in verdict.findings)]), enforcing)
        if verdict.is_notable:
            print_verdict(verdict)
            section = _section(verdict)
            size += len(section.encode())
            if size <= _SUMMARY_BYTES:
                sections.append(section)
    print(tally(outcomes), escape_terminal(setting))
    if size > _SUMMARY_BYTES:
        sections.append("The rest is in the job's log.")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as file:
            print("## saywhy", f"{tally(outcomes)} {markdown.plain(setting)}", *sections, sep="\n\n", file=file)


def _section(verdict: Verdict) -> str:
    heading = " ".join(markdown.code(part) for part in ((verdict.commit.sha or "")[:8], subject_of(verdict)) if part)
    if not verdict.findings:
        return f"{heading}: {verdict.outcome}, {markdown.plain(verdict.note or '')}."
    findings = "\n".join(f"- **{finding.rule}**: {markdown.plain(finding.message)}" for finding in verdict.findings)
    parts = [f"### {heading}", findings]
    if suggestion := verdict.suggestion:
        parts += [f"Suggested, from {suggestion.source}:" if suggestion.source else "Suggested:"]
        parts += [markdown.fence(suggestion.text)]
    return "\n\n".join(parts)
