"""Commits that nobody wrote, or that the config leaves out."""

import re

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.message import Message

_MERGE = re.compile(
    r"Merge (?:(?:remote[- ]tracking |remote )?branch(?:es)? ['\"]|tags? '|commit '|pull request #\d"
    r"|[0-9a-f]{7,64} into |(?:https?|git|ssh)://)|Merged PR \d+:|Merged in \S+ \(pull request #\d+\)"
)
_REVERT = re.compile(r'(?:Revert|Reapply) ".*"')


def skip_reason(commit: Commit, message: Message, config: Config) -> str | None:
    # The oldest commit of a shallow clone shows no parents, so a count of none is no knowledge either.
    if commit.parents > 1 if commit.parents else _MERGE.match(message.subject):
        return "merge commit"
    if commit.bot:
        return "written by a bot"
    if _REVERT.fullmatch(message.subject):
        return "generated revert"
    if config.ignore.ignores_author(commit.author, commit.email):
        return "the config ignores this author"
    if config.ignore.patterns and config.ignore.ignores_message(commit.message.replace("\r\n", "\n").strip()):
        return "the config ignores this message"
    return None
