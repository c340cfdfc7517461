"""Decide which commits are not judged: those that a tool wrote, and those that the config leaves out."""

import re

from saywhy.core.commit import Commit
from saywhy.core.config.patterns import matches_any
from saywhy.core.config.schema import Config
from saywhy.core.message import Message

_CODING_AGENTS = """
    amazon-q-developer anthropic-code-agent augmentcode charliecreates chatgpt-codex-connector claude codegen-sh
    coderabbitai codex copilot copilot-swe-agent cursor cursoragent devin-ai-integration ellipsis-dev factory-droid
    gemini-cli gemini-code-assist google-labs-jules gpt-engineer-app jetbrains-junie kiro-agent lovable-dev
    openai-code-agent opencode-agent openhands-agent openhands-ai roomote seer-by-sentry sweep-ai tembo v0
"""
CODING_AGENTS = frozenset(_CODING_AGENTS.split())
"""Their logins, without `[bot]`. An agent knows why it made a change, so its messages are judged like anyone's."""

# Anyone can start a subject like this, so it counts only where the commit's parents are not known.
_MERGE = re.compile(
    r"Merge (?:(?:remote[- ]tracking |remote )?branch(?:es)? ['\"]|tags? '|commit '|pull request #\d"
    r"|[0-9a-f]{7,64} into |(?:https?|git|ssh)://)|Merged PR \d+:|Merged \S+ into \S+$|Automatic merge from \S+ -> "
)
# Bitbucket and Gitea write these, also when they squash.
_HOSTED_MERGE = re.compile(
    r"Merged in \S+ \(pull request #\d+\)|Merge pull request (?:'.*' \([#!]\d+\)|#\d+ in \S+) from \S+ (?:in)?to \S+$"
)
_BITBUCKET_BODY = re.compile(r"Merge in \S+ from \S+ to \S+$")
_REVERT = re.compile(r'(?:Revert(?:\^\d+)?|Reapply|Reland) ".*"')
_WRITTEN_BY_TOOL = re.compile(
    r"Squashed '.*' (?:content from commit|changes from) [0-9a-f.]+"
    r"|(?:Add '.*' from|Split '.*' into) commit '[0-9a-f]+'"
    r"|v?\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?"
    r"|Bump version: \S+ → \S+|\[maven-release-plugin\] (?:prepare|rollback) .*|git subrepo (?:clone|pull|push) .*"
)


def skip_reason(commit: Commit, message: Message, config: Config) -> str | None:
    ignore = config.ignore
    if ignore.merges and _is_merge(commit, message):
        return "merge commit"
    if ignore.reverts and _REVERT.fullmatch(message.subject):
        return "generated revert"
    if reason := _author_reason(commit, config):
        return reason
    # Copilot opens each pull request with an empty commit, whose message it does not choose.
    is_opening = message.own_text == "Initial plan" and _is_known_agent(commit)
    if ignore.bots and (is_opening or _WRITTEN_BY_TOOL.fullmatch(message.subject[:1000])):
        return "generated message"
    if ignore.patterns and ignore.ignores_message(commit.message.replace("\r\n", "\n").strip()):
        return "the config ignores this message"
    return None


def _is_merge(commit: Commit, message: Message) -> bool:
    subject = (message.subject + message.suffix)[:1000]
    if _HOSTED_MERGE.match(subject):
        return True
    if commit.parents:  # the oldest commit of a shallow clone shows none, so zero means not known
        return commit.parents > 1
    is_bitbuckets = (
        subject.startswith("Pull request #") and message.body and _BITBUCKET_BODY.match(message.body[0].text)
    )
    return bool(_MERGE.match(subject) or is_bitbuckets)


def _author_reason(commit: Commit, config: Config) -> str | None:
    names = commit.names
    if any(matches_any(name, config.agents) for name in names):
        return None
    if config.ignore.ignores_author(*names):
        return "the config ignores this author"
    if config.ignore.bots and commit.bot and not _is_known_agent(commit):
        return "written by a bot"
    return None


def _is_known_agent(commit: Commit) -> bool:
    return any(name.lower().removesuffix("[bot]") in CODING_AGENTS for name in commit.names)
