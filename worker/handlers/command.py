"""Carry out `/saywhy` comments and the Override button.

A decision is about the messages in the check that the maintainer saw, so it is made from the stored verdicts.
The pull request's own job then shows it.
"""

import functools
import re
import time
from collections.abc import Sequence
from typing import NamedTuple, cast

from saywhy.github.payloads import Pull
from saywhy.service.jobs import Command, PullRequest, RetryLater
from saywhy.store import decisions, verdicts
from saywhy.store.decisions import MARKS, Decision, Kind
from saywhy.store.verdicts import Stored
from worker.handlers import pull_request, rerun
from worker.reports import replies
from worker.steps import configs, rulings
from worker.steps.work import Work

_SHA = re.compile(r"[0-9a-f]{4,64}")


class Order(NamedTuple):
    verb: str
    shas: tuple[str, ...] = ()
    marks: frozenset[str] = frozenset()


class Declined(Exception):
    """Its text is the reply."""


def parse_order(line: str) -> Order:
    """Words that are neither a commit nor a mark are refused: a mistyped sha must not accept every commit."""
    verb, *words = line.lower().replace(",", " ").replace("`", "").rstrip(".!").split() or [""]
    words = [word.rpartition("/")[2] for word in words if word != "and"]  # a commit's link will do
    shas = tuple(word for word in words if _SHA.fullmatch(word))
    marks = MARKS.intersection(words) if verb == "reject" else frozenset()
    is_bare = verb in ("recheck", "override") and not words
    if not (is_bare or (verb in ("accept", "reject") and {*shas, *marks} == {*words})):
        raise Declined(replies.not_understood(line))
    return Order(verb, shas, marks)


def handle(work: Work, command: Command) -> None:
    pull = work.pull(command.number)
    if not pull.is_open or configs.best_known(work).observes:
        return
    may_write = functools.cache(lambda: work.repository.can_write(command.sender))
    deciding: list[Order] = []
    try:
        orders = [parse_order(line) for line in command.lines]
        if deciding := [order for order in orders if order.verb != "recheck"]:
            if not may_write():
                raise Declined(replies.not_allowed(command.sender))
            _record(work, command, pull, deciding)
    except Declined as reply:
        # A stranger gets each answer once, and so cannot spend the installation's writes.
        key = _source(work, command) if may_write() else f"{'access' if deciding else 'usage'}:{command.sender}"
        work.publisher.reply(pull.number, key, str(reply))
        return
    if len(deciding) < len(orders):
        rerun.check_afresh(work, pull)
    else:
        work.follow_with(PullRequest(pull.number, pull.head.sha))


def give_up(work: Work, command: Command, reason: str) -> None:
    if not configs.best_known(work).observes:
        work.publisher.reply(command.number, _source(work, command), replies.failed(reason))


def _record(work: Work, command: Command, pull: Pull, orders: Sequence[Order]) -> None:
    source, repository_id = _source(work, command), work.job.repository_id
    if decisions.is_recorded(work.database, repository_id, pull.number, source):
        return
    if command.head_sha not in (None, pull.head.sha):
        raise Declined(replies.MOVED_ON)
    pull_job = work.job.then(PullRequest(pull.number, pull.head.sha))
    if pull_request.checked_for(work, pull.number) is None:
        work.context.enqueue(pull_job)
        raise RetryLater("the pull request has not been checked yet")
    judged = verdicts.of_subject(work.database, pull_job.subject)
    made = decisions.about(work.database, repository_id, {stored.digest for stored in judged})
    new: list[Decision] = []
    for order in orders:
        ruling = Decision("", cast(Kind, order.verb), command.sender, command.at or time.time(), number=pull.number)
        if order.verb == "override":
            new.append(ruling._replace(key=decisions.head_key(pull.head.sha)))
        held = _held_by_commit(judged, [*made, *new], pull.number)
        for target in _targets(order, judged, held, pull.head.sha):
            on_target = ruling._replace(sha=target.sha or None, patch_id=target.patch_id)
            marks = _marks(order, target, held[target.sha][-1] if held[target.sha] else None)
            new.append(on_target._replace(key=target.digest, marks=marks, message=target.message))
            if not target.sha:
                new.append(on_target._replace(key=decisions.title_key(target.message)))
    work.context.guard()
    decisions.record(work.database, work.job, pull.number, source, new)


def _held_by_commit(judged: Sequence[Stored], made: Sequence[Decision], number: int) -> dict[str, list[Decision]]:
    by_digest = rulings.by_key(made)
    return {
        stored.sha: [
            item for item in by_digest[stored.digest] if rulings.holds(item, stored.sha, stored.patch_id, number)
        ]
        for stored in judged
    }


def _targets(order: Order, judged: Sequence[Stored], held: dict[str, list[Decision]], head: str) -> list[Stored]:
    def is_flagged(stored: Stored) -> bool:
        made = held[stored.sha]
        # An accept after an override still has something to teach.
        if not made or (made[-1].kind, order.verb) == ("override", "accept"):
            return stored.outcome == "flagged"
        return made[-1].kind == "reject" or bool(rulings.open_rules(made, stored.rules, stored.patch_id))

    targets = []
    for sha in order.shas:
        named = [stored for stored in judged if (stored.sha or head).startswith(sha)]
        if len(named) != 1:
            raise Declined(replies.unknown_commit(sha))
        targets += named
    if order.verb == "reject":
        targets = targets or [stored for stored in judged if stored.outcome != "skipped"][-1:]
    else:
        targets = [stored for stored in targets or judged if is_flagged(stored)]
    if not targets and order.verb != "override":
        raise Declined(replies.NOTHING_FLAGGED if order.verb == "accept" else replies.NOTHING_JUDGED)
    return list({stored.sha: stored for stored in targets}.values())


def _marks(order: Order, target: Stored, earlier: Decision | None) -> frozenset[str]:
    denied = earlier.marks if earlier and earlier.kind == "reject" else frozenset()
    if order.verb == "override":
        return frozenset()
    return denied | (order.marks if order.verb == "reject" else target.rules & MARKS)


def _source(work: Work, command: Command) -> str:
    return f"comment:{command.comment_id}" if command.comment_id else f"delivery:{work.job.delivery_id}"
