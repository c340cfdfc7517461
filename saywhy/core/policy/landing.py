"""Predict what a pull request will leave in the history: its commits, or one squashed message."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Merge
from saywhy.core.message import HTML_COMMENT, parse
from saywhy.core.policy.description import squash_body
from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.core.policy.pull_request import Proposal

Basis = Literal["config", "settings", "rulesets", "history", "nothing"]
SquashMessage = Literal["pr-body", "commit-messages", "blank"]

MERGE_METHODS = frozenset({"merge", "rebase", "squash"})
RECENT = 10
"""The merge method is inferred from this many merged pull requests."""
_FEWEST = 3
_SQUASHED_SHARE = 0.8
_FEWEST_BLANK = 5
_MESSAGE_SETTINGS: dict[str | None, SquashMessage] = {
    "PR_BODY": "pr-body",
    "COMMIT_MESSAGES": "commit-messages",
    "BLANK": "blank",
}


class Habit(NamedTuple):
    """How recent pull requests landed."""

    merged: int = 0
    squashed: int = 0
    message: SquashMessage = "commit-messages"


class Landing(NamedTuple):
    squash: bool
    basis: Basis
    always_title: bool = False
    """Whether the title is the subject even when there is only one commit."""
    message: SquashMessage = "commit-messages"


def choose_landing(
    config: Merge, settings: MergeSettings, ruleset_methods: Callable[[], frozenset[str]], habit: Callable[[], Habit]
) -> Landing:
    """Decide how a pull request will land.

    The two costly sources are asked only if the cheaper ones do not settle it.
    """
    squash, basis = _method(config, settings, ruleset_methods, habit)
    if not squash:
        return Landing(False, basis)
    message = config.squash_message
    if message == "auto":
        message = _MESSAGE_SETTINGS.get(settings.squash_merge_commit_message) or habit().message
    if config.squash_title != "auto":
        return Landing(True, basis, config.squash_title == "pr-title", message)
    # GitHub offers the description or a blank body only together with the pull request's title.
    always_title = settings.squash_merge_commit_title == "PR_TITLE" or message != "commit-messages"
    return Landing(True, basis, always_title, message)


def habit_of(landed: Sequence[tuple[Proposal, Commit]]) -> Habit:
    """Infer the habit from merged pull requests, newest first, each with the last commit that landed for it."""
    recent = [(proposal, commit, parse(commit.message)) for proposal, commit in landed[:RECENT]]
    squashed = [
        (proposal, message)
        for proposal, commit, message in recent
        if commit.parents == 1 and message.suffix.endswith(f" (#{proposal.number})")
    ]
    described = [(_opening(proposal.body), _opening(message.body_text)) for proposal, message in squashed]
    copied = [description == body for description, body in described if description]
    titled = [message.subject == proposal.title.strip() and not message.body for proposal, message in squashed]
    if len(copied) >= _FEWEST and sum(copied) >= _SQUASHED_SHARE * len(copied):
        return Habit(len(recent), len(squashed), "pr-body")
    is_blank = len(titled) >= _FEWEST_BLANK and all(titled)
    return Habit(len(recent), len(squashed), "blank" if is_blank else "commit-messages")


def habit_of_commits(commits: Sequence[Commit]) -> Habit:
    """Infer the habit from a branch's first-parent commits, where its pull requests cannot be read.

    GitHub ends the subject of a squash with the pull request's number, and lists squashed commits as `* subject`.
    Bodies among which there is no such list are therefore descriptions.
    """
    messages = [parse(commit.message) for commit in commits if commit.parents == 1]
    squashed = [message for message in messages if message.suffix]
    bodies = [message.body_text for message in squashed if message.body]
    if len(bodies) >= _FEWEST and not any(body.startswith("* ") and "\n\n* " in body for body in bodies):
        return Habit(len(commits), len(squashed), "pr-body")
    is_blank = len(squashed) >= _FEWEST_BLANK and not bodies
    return Habit(len(commits), len(squashed), "blank" if is_blank else "commit-messages")


def squash_commit(landing: Landing, proposal: Proposal, commits: Sequence[Commit], template: str = "") -> Commit:
    """Return the commit that the merge button would offer. It has a `sha` only if it is one of `commits`."""
    own = own_commits(commits)
    if len(own) == 1 and not landing.always_title:
        return own[0]
    if landing.message == "pr-body":
        body = squash_body(proposal.body, template)
    else:
        body = "" if landing.message == "blank" else _joined(own, proposal.title)
    text = f"{proposal.title.strip()}\n\n{body.strip()}".strip()
    return Commit(text, parents=1, author=proposal.author, bot=proposal.bot)


def own_commits(commits: Sequence[Commit]) -> list[Commit]:
    """Leave out merges, such as those that the Update branch button makes."""
    return [commit for commit in commits if (commit.parents or 0) < 2]


def _method(
    config: Merge, settings: MergeSettings, ruleset_methods: Callable[[], frozenset[str]], habit: Callable[[], Habit]
) -> tuple[bool, Basis]:
    if config.method != "auto":
        return config.method == "squash", "config"
    allowed = {
        "merge": settings.allow_merge_commit,
        "rebase": settings.allow_rebase_merge,
        "squash": settings.allow_squash_merge,
    }
    methods = {method for method, is_allowed in allowed.items() if is_allowed is not False}
    if methods == {"squash"} or "squash" not in methods:
        return "squash" in methods, "settings"
    methods &= ruleset_methods()
    if methods == {"squash"} or "squash" not in methods:
        return "squash" in methods, "rulesets"
    merged, squashed, _ = habit()
    if merged < _FEWEST:
        return False, "nothing"
    return squashed >= _SQUASHED_SHARE * merged, "history"


def _joined(commits: Sequence[Commit], title: str) -> str:
    messages = [parse(commit.message) for commit in commits]
    if len(messages) == 1 and messages[0].subject == title.strip():
        parts = [messages[0].body_text]
    else:
        bullet = "* " if len(messages) > 1 else ""
        parts = [part for message in messages for part in (bullet + message.subject, message.body_text)]
    trailers = dict.fromkeys(line.text for message in messages for line in message.trailers)
    return "\n\n".join(filter(None, [*parts, "\n".join(trailers)]))


def _opening(text: str) -> str:
    """Return enough of a text to recognise it after GitHub has wrapped it."""
    return " ".join(HTML_COMMENT.sub("", text).split())[:80]
