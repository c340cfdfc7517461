"""Record a maintainer's accept, reject or override."""

from collections.abc import Sequence
from typing import cast

from saywhy.store import decisions
from saywhy.store.decisions import MARKS, Decision, Kind
from saywhy.store.verdicts import Stored
from worker.handlers.command.parsing import Declined, Instruction
from worker.handlers.command.request import CommandRequest
from worker.reports import replies
from worker.steps import rulings


def record(request: CommandRequest, instructions: Sequence[Instruction]) -> None:
    work, pull = request.work, request.pull
    if decisions.is_recorded(work.database, work.job.repository_id, pull.number, request.source):
        return
    if request.command.head_sha not in (None, pull.head.sha):
        raise Declined(replies.MOVED_ON)
    made = request.decisions()
    new: list[Decision] = []
    for instruction in instructions:
        kind = cast(Kind, instruction.verb)
        ruling = Decision("", kind, request.sender, request.at, number=pull.number, remark=instruction.text or None)
        if kind == "override":
            new.append(ruling._replace(key=decisions.head_key(pull.head.sha)))
        held = held_by_commit(request, [*made, *new])
        for target in _targets(request, instruction, held):
            on_target = ruling._replace(sha=target.sha or None, patch_id=target.patch_id)
            marks = _marks(instruction, target, held[target.sha][-1] if held[target.sha] else None)
            labelled = on_target._replace(marks=marks, message=target.message, change_scores=target.change_scores)
            new.append(labelled._replace(key=target.digest))
            if not target.sha:
                new.append(on_target._replace(key=decisions.title_key(target.message)))
    work.context.guard()
    decisions.record(work.database, work.job, pull.number, request.source, new)


def held_by_commit(request: CommandRequest, made: Sequence[Decision]) -> dict[str, list[Decision]]:
    """Return those of the decisions that hold for each judged commit."""
    by_digest, number = rulings.by_key(made), request.pull.number
    return {
        stored.sha: [
            item for item in by_digest[stored.digest] if rulings.holds(item, stored.sha, stored.patch_id, number)
        ]
        for stored in request.judged()
    }


def is_flagged(stored: Stored, held: Sequence[Decision]) -> bool:
    if not held:
        return stored.outcome == "flagged"
    return held[-1].kind == "reject" or bool(rulings.open_rules(held, stored.rules, stored.patch_id))


def _targets(request: CommandRequest, instruction: Instruction, held: dict[str, list[Decision]]) -> list[Stored]:
    def is_undecided(stored: Stored) -> bool:
        made = held[stored.sha]
        # An accept after an override is still recorded, because only an accept creates a label.
        return is_flagged(stored, [] if made and (made[-1].kind, instruction.verb) == ("override", "accept") else made)

    targets = [request.named(sha) for sha in instruction.shas]
    if instruction.verb == "reject":
        targets = targets or [stored for stored in request.judged() if stored.outcome != "skipped"][-1:]
    else:
        targets = [stored for stored in targets or request.judged() if is_undecided(stored)]
    if not targets and instruction.verb != "override":
        raise Declined(replies.NOTHING_TO_ACCEPT if instruction.verb == "accept" else replies.NOTHING_TO_REJECT)
    return list({stored.sha: stored for stored in targets}.values())


def _marks(instruction: Instruction, target: Stored, earlier: Decision | None) -> frozenset[str]:
    denied = earlier.marks if earlier and earlier.kind == "reject" else frozenset()
    if instruction.verb == "override":
        return frozenset()
    if instruction.verb == "reject":
        return denied | instruction.marks
    # Only a change model can learn anything from an accepted `match` finding.
    return denied | target.rules & (MARKS | {rulings.ABOUT_THE_PATCH} if target.change_scores else MARKS)
