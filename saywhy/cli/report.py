"""Print verdicts as text for a terminal or a log."""

from collections import Counter

from saywhy.core.message import from_first_line, parse
from saywhy.core.verdict import Outcome, Verdict
from saywhy.render.terminal import escape_terminal, styled

_LONGEST_SUBJECT = 200
_NEXT_STEPS = {
    "match": "Compare the message with the diff, and correct whichever is wrong.",
    "what": "In the subject, name the thing that changed and what happened to it.",
    "why": "Take the reason from the task or issue that led to this change. If it gives none, ask the person who\n"
    "wanted the change. Do not invent a reason, and do not pad: a sentence that fits any commit does not count.",
}


def subject_of(verdict: Verdict) -> str:
    message = parse(from_first_line(verdict.commit.message[:10_000]).partition("\n")[0])
    subject = message.subject + message.suffix
    return f"{subject[:_LONGEST_SUBJECT]}..." if len(subject) > _LONGEST_SUBJECT else subject or "(empty)"


def print_verdict(verdict: Verdict) -> None:
    """Print one verdict. No line starts with the author's text, so none can be taken for a workflow command."""
    colour = {"flagged": "yellow", "pass": "green", "skipped": "dim"}[verdict.outcome]
    sha = f"{styled(escape_terminal(verdict.commit.sha[:8]), 'cyan')} " if verdict.commit.sha else ""
    lines = [f"{styled(verdict.outcome.ljust(7), colour)} {sha}{styled(escape_terminal(subject_of(verdict)), 'bold')}"]
    if verdict.note:
        lines[0] += styled(f" ({escape_terminal(verdict.note)})", "dim")
    for finding in verdict.findings:
        remarks = ["warning"] if finding.severity == "warning" else []
        if finding.line > 1 and finding.of_form:
            remarks.append(f"line {finding.line}")
        name = styled(finding.rule, "red" if finding.severity == "error" else "yellow")
        label = f"{name} ({', '.join(remarks)})" if remarks else name
        lines.append(f"  {label}: {escape_terminal(finding.message)}")
    if suggestion := verdict.suggestion:
        lines.append(
            f"  Suggested, from {escape_terminal(suggestion.source)}:" if suggestion.source else "  Suggested:"
        )
        lines += [f"  {styled('|', 'dim')} {escape_terminal(line)}".rstrip() for line in suggestion.text.split("\n")]
    print("\n".join(lines), end="\n\n" if verdict.findings else "\n")


def print_next_step(verdict: Verdict) -> None:
    """Tell whoever is writing the message, a person or a coding agent, where to find what it lacks."""
    rules = {finding.rule for finding in verdict.findings}
    asks = verdict.suggestion is not None and verdict.suggestion.has_placeholder
    steps = [step for rule, step in _NEXT_STEPS.items() if rule in rules]
    if steps and asks:
        steps.append("Replace each question in angle brackets with its answer.")
    if steps:
        print("\n".join(steps), end="\n\n")


def tally(outcomes: Counter[Outcome]) -> str:
    total = outcomes.total()
    if not total:
        return "Nothing to check."
    words: dict[Outcome, str] = {"flagged": "flagged", "pass": "passed", "skipped": "skipped"}
    counts = ", ".join(f"{outcomes[outcome]:,} {word}" for outcome, word in words.items() if outcomes[outcome])
    return f"{total:,} {'message' if total == 1 else 'messages'}: {counts}."
