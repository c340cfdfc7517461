"""Correct a draft's form, with the fixes that the rules carry."""

from collections.abc import Iterator, Sequence
from typing import Any

from saywhy.core.rewrite.draft import Draft
from saywhy.core.rules import RULES
from saywhy.core.rules.rule import Context, Problem, Rule


def fixed(draft: Draft, context: Context) -> Iterator[Draft]:
    """Yield the draft with every fix applied. There are several versions, best first, when a fix offers several."""
    rules = [rule for rule in RULES.values() if rule.fix and context.applies(rule)]
    return _apply(sorted(rules, key=lambda rule: rule.is_fixed_last), draft, context.about(draft))


def _apply(rules: Sequence[Rule[Any]], draft: Draft, context: Context) -> Iterator[Draft]:
    for index, rule in enumerate(rules):
        if rule.fix and any(isinstance(result, Problem) for result in rule.check(context)):
            for version in rule.fix(draft, context):
                yield from _apply(rules[index + 1 :], version, context.about(version))
            return
    yield draft
