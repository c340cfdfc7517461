"""Record the reason of `/saywhy why`, or the message of `/saywhy reword`, for the next check to show."""

import re
from collections.abc import Sequence

from saywhy.core.rewrite.answers import credits_in
from saywhy.render.findings import MAX_SUGGESTION_LENGTH
from saywhy.render.markdown import UNPRINTABLE
from saywhy.store.verdicts import Stored
from worker.handlers.command import deciding
from worker.handlers.command.parsing import Declined, Instruction
from worker.handlers.command.request import CommandRequest
from worker.reports import replies
from worker.steps import answers, offers
from worker.steps.answers import Answer

_QUESTION = re.compile(r"[^.\n]*\?")


def record(request: CommandRequest, instructions: Sequence[Instruction]) -> None:
    work, number = request.work, request.pull.number
    held = deciding.held_by_commit(request, request.decisions())
    flagged = [stored for stored in request.judged() if deciding.is_flagged(stored, held[stored.sha])]
    known = answers.load(work, number)
    for instruction in instructions:
        if not (text := UNPRINTABLE.sub("", instruction.text).strip()):
            raise Declined(replies.NO_REASON if instruction.verb == "why" else replies.NO_MESSAGE)
        if instruction.verb == "why" and _QUESTION.fullmatch(text):
            raise Declined(replies.NOT_A_REASON)
        target = _target(request, instruction, flagged)
        key = answers.key_of(target.message, target.sha, target.patch_id)
        earlier = known.get(key, Answer(request.sender, request.at))
        if earlier.at > request.at:
            continue  # its webhook came after that of a later comment
        answer = Answer(request.sender, request.at, message=text)
        if instruction.verb == "why":
            answer = answer._replace(message=earlier.message, reason=text)
        _require_usable(answer, target)
        known[key] = answer
    work.context.guard()
    offers.withdraw(work, number)
    answers.save(work, number, known)


def _target(request: CommandRequest, instruction: Instruction, flagged: list[Stored]) -> Stored:
    if instruction.shas:
        if (target := request.named(instruction.shas[0])) not in flagged:
            raise Declined(replies.not_flagged(target.sha))
        return target
    if not flagged:
        raise Declined(replies.NOTHING_TO_ANSWER)
    asked = [stored for stored in flagged if stored.rules & {"what", "why"}] or flagged
    if len(asked) > 1:
        raise Declined(replies.which_commit(instruction.verb, [stored.sha for stored in asked if stored.sha]))
    return asked[0]


def _require_usable(answer: Answer, target: Stored) -> None:
    written = "\n\n".join(filter(None, [answer.message, answer.reason]))
    if credits_in(written) - credits_in(target.message):
        raise Declined(replies.CHANGES_CREDITS)
    if len(written) + (len(target.message) if target.sha and not answer.message else 0) > MAX_SUGGESTION_LENGTH:
        raise Declined(replies.TOO_LONG)
