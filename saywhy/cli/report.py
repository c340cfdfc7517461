"""Verdicts as text for a terminal or a log."""

import os
import re
import sys
from collections import Counter

from saywhy.core.message import parse
from saywhy.core.verdict import Outcome, Verdict

# Controls, the marks that reorder text, and the older workflow command, which works anywhere in a line.
_ACTIVE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|(?<=##)\[")
_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}
_LONGEST_SUBJECT = 200


def inert(text: str) -> str:
    """One line of someone's text, with all that a terminal or a CI runner would act on spelt out."""
    shown = _ACTIVE.sub(lambda match: r"\[" if match[0] == "[" else ascii(match[0])[1:-1], text)
    return shown.replace("::", r":\:", 1) if shown.lstrip().startswith("::") else shown


def inert_json(text: str) -> str:
    """JSON that reads back as the same values, with escapes for all that `inert` would spell out."""
    return _ACTIVE.sub(lambda match: match[0] if match[0] == "\n" else f"\\u{ord(match[0]):04x}", text)


def print_error(text: str) -> None:
    """An error may quote a file's name, a cell or what git said."""
    print(*map(inert, text.split("\n")), sep="\n", file=sys.stderr)


def styled(text: str, style: str) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"
    return text


def subject_of(verdict: Verdict) -> str:
    message = parse(verdict.commit.message[:10_000])
    subject = message.subject + message.suffix
    return subject[:_LONGEST_SUBJECT] + "..." * (len(subject) > _LONGEST_SUBJECT) or "(empty)"


def print_verdict(verdict: Verdict) -> None:
    """No line starts with the author's text, so none can be taken for a workflow command."""
    colour = {"flagged": "yellow", "pass": "green", "skipped": "dim"}[verdict.outcome]
    sha = f"{styled(inert(verdict.commit.sha[:8]), 'cyan')} " if verdict.commit.sha else ""
    lines = [f"{styled(verdict.outcome.ljust(7), colour)} {sha}{styled(inert(subject_of(verdict)), 'bold')}"]
    if verdict.note:
        lines[0] += styled(f" ({inert(verdict.note)})", "dim")
    for finding in verdict.findings:
        where = f" (line {finding.line})" if finding.line > 1 and finding.of_form else ""
        lines.append(f"  {styled(finding.rule, 'red')}{where}: {inert(finding.message)}")
    if suggestion := verdict.suggestion:
        lines.append(f"  Suggested, from {inert(suggestion.source)}:" if suggestion.source else "  Suggested:")
        lines += [f"  {styled('|', 'dim')} {inert(line)}".rstrip() for line in suggestion.text.split("\n")]
    print("\n".join(lines), end="\n\n" if verdict.findings else "\n")


def tally(outcomes: Counter[Outcome]) -> str:
    total = outcomes.total()
    if not total:
        return "Nothing to check."
    words: dict[Outcome, str] = {"flagged": "flagged", "pass": "passed", "skipped": "skipped"}
    counts = ", ".join(f"{outcomes[outcome]:,} {word}" for outcome, word in words.items() if outcomes[outcome])
    return f"{total:,} message{'s' * (total != 1)}: {counts}."
