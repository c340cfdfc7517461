"""Answers to a command that did nothing. One that worked shows in the check and the review, with no comment."""

from saywhy.render.markdown import code, plain

NOTHING_FLAGGED = "No message is flagged, so there is nothing to accept."
NOTHING_JUDGED = "No message was judged in this pull request, so there is nothing to reject."
MOVED_ON = "The pull request has new commits since that check, so nothing was overridden. See the newest check."


def not_allowed(login: str) -> str:
    return (
        f"Sorry, {plain(login)}: accepting, rejecting and overriding need write access to this repository. "
        "Anyone can ask for `/saywhy recheck`."
    )


def not_understood(line: str) -> str:
    return (
        f"{code(f'/saywhy {line}', 80)} is not a command. These are: `/saywhy recheck`, "
        "`/saywhy accept [sha]`, `/saywhy reject [sha] [what] [why]`."
    )


def unknown_commit(sha: str) -> str:
    return f"{code(sha)} does not name one of the commits in the `saywhy` check. A rebase gives them new names."


def failed(reason: str) -> str:
    return f"That command could not be carried out. If the check does not change soon, send it again. {plain(reason)}"
