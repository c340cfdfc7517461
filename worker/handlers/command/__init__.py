"""Carry out `/saywhy` comments, and the Override and Apply buttons.

A command is about the check that its sender saw, so it works from what that check stored. The pull request's own job
then shows the effect.
"""

from saywhy.service.jobs import Command, PullRequest
from worker.handlers import rerun
from worker.handlers.command import answering, applying, deciding
from worker.handlers.command.parsing import ANSWERS, DECISIONS, Declined, Instruction, parse_instruction
from worker.handlers.command.request import CommandRequest, source_of
from worker.reports import replies
from worker.steps import configs
from worker.steps.work import Work


def handle(work: Work, command: Command) -> None:
    pull = work.pull(command.number)
    if not pull.is_open or configs.best_known(work).observes:
        return
    request = CommandRequest(work, command, pull)
    # Two commands at once could overwrite each other's answers, or add the same text twice.
    with work.locked("commands", pull.number, "another command on this pull request is being carried out"):
        try:
            _carry_out(request, [parse_instruction(line, request.shas) for line in command.lines])
        except Declined as declined:
            request.reply(str(declined), declined.topic)


def give_up(work: Work, command: Command, reason: str) -> None:
    if not configs.best_known(work).observes:
        work.publisher.reply(command.number, source_of(work, command), replies.failed(reason))


def _carry_out(request: CommandRequest, instructions: list[Instruction]) -> None:
    work, pull = request.work, request.pull
    verbs = {instruction.verb for instruction in instructions}
    if verbs & DECISIONS and not request.may_write:
        raise Declined(replies.may_not_decide(request.sender), "access")
    if verbs & ANSWERS and not request.may_edit:
        raise Declined(replies.may_not_edit(request.sender), "editing")
    for kind, record in ((DECISIONS, deciding.record), (ANSWERS, answering.record)):
        if chosen := [instruction for instruction in instructions if instruction.verb in kind]:
            record(request, chosen)
            work.follow_with(PullRequest(pull.number, pull.head.sha))
    if "recheck" in verbs:
        rerun.check_afresh(work, pull)
    if "apply" in verbs:
        if verbs & (DECISIONS | ANSWERS):
            raise Declined(replies.READ_FIRST)
        applying.apply(request)
    if "help" in verbs:
        request.reply(replies.HELP, "help")
