"""The registry of rules. The config, its schema, the reports, the audit and the fixes all learn of a rule here.

To add a rule, assign a `Rule` to a name in any module of this package. The config and the verdict are built on the
registry, so a rule's module imports them only for type checking, and imports `rewrite` only inside its fix.
"""

from importlib import import_module
from pathlib import Path
from typing import Any

from saywhy.core.rules.rule import Rule


def _discover() -> dict[str, Rule[Any]]:
    modules = [import_module(f"{__name__}.{path.stem}") for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))]
    rules = [value for module in modules for value in vars(module).values() if isinstance(value, Rule)]
    return {rule.id: rule for rule in sorted(rules, key=lambda rule: rule.order)}


RULES = _discover()
