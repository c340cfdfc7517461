"""Replies to commands. A decision or an answer that worked gets none, because the check and the review show it."""

import shlex
from collections.abc import Mapping, Sequence

from saywhy.render.findings import MAX_SUGGESTION_LENGTH, short
from saywhy.render.markdown import code, fence, paragraphs, plain
from worker.offer import PullEdit
from worker.reports.by_hand import by_hand
from worker.reports.wording import DESCRIPTION_IS_DROPPED, count, fitted

HELP = """\
Start a line of a comment with one of these. `SHA` is the start of a commit's hash, and is optional.

The pull request's author, and anyone with write access:

- `/saywhy why SHA your reason` answers the question why. The review then shows the finished message.
- `/saywhy reword SHA`, with a whole message on the next lines, makes that the suggestion.
- `/saywhy apply` takes every suggestion that has no open question.

Anyone with write access:

- `/saywhy accept SHA your remark` passes that message, or every flagged one.
- `/saywhy reject SHA what why` flags that message, or the newest one. Name `what`, `why`, both or neither.

Anyone:

- `/saywhy recheck` checks the pull request again."""

NOTHING_TO_ACCEPT = "No message is flagged, so there is nothing to accept."
NOTHING_TO_REJECT = "No message was judged in this pull request, so there is nothing to reject."
MOVED_ON = "The pull request has new commits since that check, so nothing was overridden. See the newest check."
COMMIT_COMES_FIRST = (
    "Nothing was decided, because it is not clear which commits you mean. "
    "Name them right after the command, as in `/saywhy accept 1a2b3c4 your remark`."
)

NOTHING_TO_ANSWER = "No message is flagged, so there is no question to answer."
NO_REASON = "Write the reason after the command, as in `/saywhy why Uploads timed out on slow links.`"
NOT_A_REASON = (
    "`/saywhy why` takes the reason for a change, and that is a question. The `saywhy` check says why each message "
    "was flagged, and a maintainer who disagrees can comment `/saywhy accept`."
)
NO_MESSAGE = "Write the whole new message on the lines after `/saywhy reword`."
CHANGES_CREDITS = "saywhy never adds or changes a `Signed-off-by` or `Co-authored-by` line. Send it again without that."
TOO_LONG = (
    f"The message would be over the limit of {MAX_SUGGESTION_LENGTH:,} characters, so it has to be edited by hand."
)

READ_FIRST = "The rest of that comment was carried out. Read the updated suggestion, then comment `/saywhy apply`."
BRANCH_MOVED = (
    "Nothing was applied, because the branch has moved since that suggestion was shown. See the newest check."
)
TITLE_CHANGED = (
    "Nothing was applied, because the title was edited after that suggestion was shown. See the newest check."
)
SUGGESTIONS_CHANGED = (
    "Nothing was applied, because the suggestions have changed in the meantime. "
    "Read them in the `saywhy` check, then comment `/saywhy apply` again."
)


def may_not_decide(login: str) -> str:
    return (
        f"Sorry, {plain(login)}: accepting, rejecting and overriding need write access to this repository. "
        "`/saywhy help` lists the other commands."
    )


def may_not_edit(login: str) -> str:
    return f"Sorry, {plain(login)}: that is for the pull request's author, and for people with write access."


def may_not_push(login: str) -> str:
    return f"Sorry, {plain(login)}: rewording commits needs push access to the repository that holds the branch."


def not_understood(line: str) -> str:
    return paragraphs(f"{code(f'/saywhy {line}', 80)} is not a command.", HELP)


def unknown_commit(sha: str) -> str:
    return f"{code(sha)} does not name one of the commits in the `saywhy` check. A rebase gives them new hashes."


def not_flagged(sha: str) -> str:
    return f"{f'The message of {short(sha)}' if sha else 'That message'} is not flagged, so it needs no answer."


def which_commit(verb: str, shas: Sequence[str]) -> str:
    choices = ", ".join(f"`/saywhy {verb} {short(sha)} …`" for sha in shas[:10])
    return f"More than one message is flagged, so name the commit: {choices}."


def failed(reason: str) -> str:
    return f"That command could not be carried out. If the check does not change soon, send it again. {plain(reason)}"


def nothing_to_apply(obstacle: str | None) -> str:
    if obstacle:
        return f"There is no finished suggestion to apply, and saywhy cannot reword these commits. {obstacle}"
    return (
        "There is no finished suggestion to apply. If one still asks a question, answer it with "
        "`/saywhy why your reason`, or write `/saywhy reword` and the whole message."
    )


def edit_refused(error: str) -> str:
    return f"The pull request could not be edited. {plain(error)}"


def edited(edit: PullEdit, login: str) -> str:
    done = [f"changed the title from {code(edit.old_title, 256)}"] if edit.title != edit.old_title else []
    done += ["added to the description"] if edit.paragraphs else []
    warning = DESCRIPTION_IS_DROPPED if edit.paragraphs and edit.is_description_dropped else None
    return paragraphs(f"As {plain(login)} asked, saywhy {' and '.join(done)}.", warning)


def cannot_reword(obstacle: str, head: str, messages: Mapping[str, str]) -> str:
    """Return the reply for commits that Apply cannot reword. `obstacle` is Markdown."""
    items = list(messages.items())
    return fitted(
        lambda most: paragraphs(f"No commit was reworded. {obstacle}", by_hand(head, dict(items[:most]))), len(items)
    )


def reworded(number: int, login: str, branch: str, old: str, new: str) -> str:
    return paragraphs(
        f"As {plain(login)} asked, saywhy reworded {count(number, 'commit')}. No file changed. "
        f"The branch was at {old}, and is now at {new}.",
        "To update your clone, run this on the branch:",
        fence(f"git pull --rebase --autostash origin {shlex.quote(branch)}", "sh"),
    )
