"""What maintainers decided about the messages of a repository, and the labels that their decisions leave."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import Connection, Engine, delete, insert, select

from saywhy.core.message import parse
from saywhy.core.scoring import ChangeScores
from saywhy.service.jobs import Job
from saywhy.store.database import storable, upsert
from saywhy.store.schema import decisions, labels
from saywhy.store.verdicts import digest

Kind = Literal["accept", "reject", "override"]
MARKS = frozenset({"what", "why"})
"""The rules that a reject can name."""


class Decision(NamedTuple):
    key: str
    """The digest of a message, or the result of `head_key` or `title_key`."""
    kind: Kind
    by: str
    at: float
    marks: frozenset[str] = frozenset()
    """The rules whose findings an accept dismisses, or that a reject names. Each becomes a label."""
    message: str = ""
    """This is needed only to record labels."""
    number: int = 0
    """The pull request in which it was made."""
    sha: str | None = None
    patch_id: str | None = None
    remark: str | None = None
    change_scores: ChangeScores | None = None
    """This is needed only to record labels."""


def head_key(sha: str) -> str:
    """Return the key for overriding a check that could not be made."""
    return f"head:{sha}"


def title_key(message: str) -> str:
    """Return the key of a predicted squash message, which still matches after GitHub has written its own body."""
    return f"title:{digest(parse(message).subject)}"


def about(database: Engine, repository_id: int, keys: Collection[str]) -> list[Decision]:
    """Return the repository's decisions on any of the keys, oldest first."""
    query = select(decisions).filter_by(repository_id=repository_id).where(decisions.c.digest.in_(keys))
    with database.connect() as connection:
        return [
            Decision(
                row.digest,
                row.decision,
                row.decided_by,
                row.decided_at,
                frozenset(row.marks.split()),
                number=row.number,
                sha=row.sha,
                patch_id=row.patch_id,
                remark=row.remark,
            )
            for row in connection.execute(query.order_by(decisions.c.decided_at, decisions.c.id))
        ]


def is_recorded(database: Engine, repository_id: int, number: int, source: str) -> bool:
    query = select(decisions.c.id).filter_by(repository_id=repository_id, number=number, source=source)
    with database.connect() as connection:
        return connection.execute(query).first() is not None


def record(database: Engine, job: Job, number: int, source: str, new: Sequence[Decision]) -> None:
    earlier = {item.key: item for item in about(database, job.repository_id, [decision.key for decision in new])}
    place = {"installation_id": job.installation_id, "repository_id": job.repository_id, "number": number}
    with database.begin() as connection:
        for decision in new:
            connection.execute(
                insert(decisions).values(
                    **place,
                    digest=decision.key,
                    decision=decision.kind,
                    marks=" ".join(sorted(decision.marks)),
                    decided_by=decision.by,
                    decided_at=decision.at,
                    source=source,
                    sha=decision.sha,
                    patch_id=decision.patch_id,
                    remark=decision.remark and storable(decision.remark),
                )
            )
            is_late = decision.key in earlier and earlier[decision.key].at > decision.at
            if decision.kind != "override" and not is_late:
                _store_labels(connection, job.installation_id, decision)


def _store_labels(connection: Connection, installation_id: int, decision: Decision) -> None:
    value = decision.kind == "accept"
    own = {"installation_id": installation_id, "digest": decision.key, "origin": "maintainer"}
    # A reject removes the labels of an accept, even if it names no mark.
    connection.execute(delete(labels).filter_by(**own, value=not value))
    for mark in sorted(decision.marks):
        row = {**own, "message": decision.message, "mark": mark, "value": value, "created_at": decision.at}
        statement = upsert(connection, labels).values(**row, change_scores=decision.change_scores)
        connection.execute(statement.on_conflict_do_nothing())
