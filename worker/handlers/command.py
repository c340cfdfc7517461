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
    if not pull.is_open:
        return
    may_write = functools.cache(lambda: work.repository.can_write(command.sender))
    rulings: list[Order] = []
    try:
        orders = [parse_order(line) for line in command.lines]
        if rulings := [order for order in orders if order.verb != "recheck"]:
            if not may_write():
                raise Declined(replies.not_allowed(command.sender))
            _record(work, command, pull, rulings)
    except Declined as reply:
        # A stranger gets each answer once, and so cannot spend the installation's writes.
        key = _source(work, command) if may_write() else f"{'access' if rulings else 'usage'}:{command.sender}"
        work.publisher.reply(pull.number, key, str(reply))
        return
    if len(rulings) < len(orders):
        rerun.check_afresh(work, pull)
    else:
        work.follow_with(PullRequest(pull.number, pull.head.sha))


def give_up(work: Work, command: Command, reason: str) -> None:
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
    made = decisions.current(work.database, repository_id, pull.number)
    new: list[Decision] = []
    for order in orders:
        ruling = Decision("", cast(Kind, order.verb), command.sender, command.at or time.time())
        if order.verb == "override":
            new.append(ruling._replace(key=decisions.head_key(pull.head.sha)))
        for target in _targets(order, judged, made, pull.head.sha):
            marks = _marks(order, target, made.get(target.digest))
            made[target.digest] = ruling._replace(key=target.digest, marks=marks, message=target.message)
            new.append(made[target.digest])
            if not target.sha:
                new.append(ruling._replace(key=decisions.title_key(target.message)))
    work.context.guard()
    decisions.record(work.database, work.job, pull.number, source, new)


def _targets(order: Order, judged: Sequence[Stored], made: dict[str, Decision], head: str) -> list[Stored]:
    def is_flagged(stored: Stored) -> bool:
        decision = made.get(stored.digest)
        # An accept after an override still has something to teach.
        undecided = decision is None or (decision.kind, order.verb) == ("override", "accept")
        return stored.outcome == "flagged" if undecided else bool(decision and decision.kind == "reject")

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
    return list({stored.digest: stored for stored in targets}.values())


def _marks(order: Order, target: Stored, earlier: Decision | None) -> frozenset[str]:
    denied = earlier.marks if earlier and earlier.kind == "reject" else frozenset()
    if order.verb == "override":
        return frozenset()
    return denied | (order.marks if order.verb == "reject" else target.rules & MARKS)


def _source(work: Work, command: Command) -> str:
    return f"comment:{command.comment_id}" if command.comment_id else f"delivery:{work.job.delivery_id}"
