"""Propose a config from what the authors of a history already do."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.message import Message, parse
from saywhy.core.rules.conventional import CONVENTIONAL_TYPES
from saywhy.core.width import columns

FEWEST_COMMITS = 10
"""Fewer messages than this show no habit."""
_HABIT = 0.8
"""The share of the messages that makes something a habit."""
_LIMITS = (72, 80, 100, 120)


def from_habits(commits: Sequence[Commit]) -> tuple[dict[str, Any], list[str]]:
    """Return the settings, and a sentence on the evidence for each."""
    probe = Config().with_rules(signoff=True, ticket=True, fixup=False)
    verdicts = [each for each in judge(commits, probe, None, suggest=False) if each.outcome != "skipped"]
    settings: dict[str, Any] = {"mode": "advise"}
    if len(verdicts) < FEWEST_COMMITS:
        return settings, ["The history is too short to show habits, so the defaults apply."]
    messages = [parse(verdict.commit.message) for verdict in verdicts]
    broken = Counter(rule for verdict in verdicts for rule in {finding.rule for finding in verdict.findings})
    rules: dict[str, Any] = {}
    evidence = []

    def is_habit(count: int, doing: str, least: float = _HABIT) -> bool:
        if found := count >= least * len(messages):
            evidence.append(f"{count / len(messages):.0%} of the messages {doing}.")
        return found

    types = _types(messages)
    if is_habit(types.total(), "start with a type"):
        rules["conventional"] = (
            [*CONVENTIONAL_TYPES, *own] if (own := sorted(types.keys() - CONVENTIONAL_TYPES)) else True
        )
    widths = sorted(columns(message.subject) for message in messages)
    limit = next((limit for limit in _LIMITS if limit >= widths[int(0.9 * len(widths))]), False)
    if limit != _LIMITS[0]:
        rules["subject-length"] = limit
        is_habit(broken["subject-length"], f"have a subject of more than {_LIMITS[0]} columns", 0)
    if is_habit(broken["verb-form"], 'use a verb such as "Fixes" or "Fixing"', 0.3):
        rules["verb-form"] = False
    if is_habit(len(messages) - broken["signoff"], "are signed off"):
        rules["signoff"] = True
    if is_habit(len(messages) - broken["ticket"], "refer to a ticket"):
        rules["ticket"] = _ticket_pattern(messages) or True
    if rules:
        settings["rules"] = rules
    # Maintainers also push directly, so a lower share is enough.
    if is_habit(sum(bool(message.suffix) for message in messages), "are squashed pull requests", 0.6):
        settings["merge"] = {"method": "squash"}
    return settings, evidence or ["The history has no habit that calls for a change to the defaults."]


def _types(messages: Sequence[Message]) -> Counter[str]:
    """Count the types, except likely typos. If few prefixes are standard types, `net: ` and `mm: ` are areas."""
    types = Counter(message.conventional.type for message in messages if message.conventional)
    if 2 * sum(types[name] for name in CONVENTIONAL_TYPES) < types.total():
        return Counter()
    often = max(2, len(messages) // 100)
    return Counter({name: count for name, count in types.items() if name in CONVENTIONAL_TYPES or count >= often})


def _ticket_pattern(messages: Sequence[Message]) -> str | None:
    """Return the pattern of the tracker's keys, where nearly all messages use the same project."""
    keys = Counter(
        key for message in messages for key in {*re.findall(r"(?m)^(\w+)-\d+$", "\n".join(message.references))}
    )
    return next((rf"\b{key}-\d+" for key, count in keys.most_common(1) if count >= _HABIT * len(messages)), None)
