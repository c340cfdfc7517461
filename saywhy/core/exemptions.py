"""Decide which single rules the config exempts a commit from."""

from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.config.patterns import matches_any, matches_path
from saywhy.core.config.schema import Config
from saywhy.core.message import Message


def exempt_rules(config: Config, message: Message, commit: Commit, change: Change | None) -> frozenset[str]:
    """Return the ids of the rules. A change that is empty or not known is exempt from nothing by its paths."""
    if not (exemptions := config.exemptions):
        return frozenset()
    header = message.conventional
    paths = [path for file in change or () for path in (file.path, file.previous_path) if path]
    return frozenset(
        rule
        for rule, exemption in exemptions.items()
        if (header and matches_any(header.type, exemption.types))
        or any(matches_any(name, exemption.authors) for name in commit.names)
        or (paths and all(matches_path(path, getattr(exemption, "paths", ())) for path in paths))
    )
