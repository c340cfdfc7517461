"""An admin's changes to labels, each of which can be undone."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Engine, delete, select, tuple_

from saywhy.errors import SaywhyError
from saywhy.store.database import upsert
from saywhy.store.schema import installations, labels, verdicts


class MessageKey(NamedTuple):
    installation_id: int
    digest: str


class StoredLabel(NamedTuple):
    installation_id: int
    digest: str
    message: str
    mark: str
    value: bool
    origin: str
    created_at: float
    change_scores: list[float] | None = None


class Snapshot(NamedTuple):
    """The labels that an edit could remove, as they were before it."""

    messages: list[MessageKey]
    labels: list[StoredLabel]


class LabelEdit(NamedTuple):
    subject: str
    """The check that has the message's text. It is empty for a message that already has a label."""
    answers: Mapping[str, bool | None]
    """None removes the admin's label of that mark."""


def labels_of(database: Engine, messages: Collection[MessageKey]) -> defaultdict[MessageKey, list[StoredLabel]]:
    found = defaultdict(list)
    with database.connect() as connection:
        for label in _read(connection, _about(messages)):
            found[MessageKey(label.installation_id, label.digest)].append(label)
    return found


def withholding(database: Engine, installation_ids: Collection[int]) -> set[int]:
    """Return those of the installations whose labels retraining leaves out."""
    query = select(installations.c.id).filter_by(shares_corrections=False)
    with database.connect() as connection:
        return set(connection.scalars(query.where(installations.c.id.in_(installation_ids))))


def answer(database: Engine, edits: Mapping[MessageKey, LabelEdit]) -> Snapshot:
    """Set or remove the admin's labels. Those of maintainers and imports stay."""
    with database.begin() as connection:
        before = Snapshot([*edits], _read(connection, _about(edits) & (labels.c.origin == "admin")))
        for key, (subject, answers) in edits.items():
            own = {**key._asdict(), "origin": "admin"}
            message = _text(connection, key, subject)
            for mark, value in answers.items():
                if value is None:
                    connection.execute(delete(labels).filter_by(**own, mark=mark))
                    continue
                new = {"value": value, "created_at": time.time()}
                statement = upsert(connection, labels).values(**own, **new, mark=mark, message=message)
                connection.execute(statement.on_conflict_do_update(index_elements=[*own, "mark"], set_=new))
    return before


def delete_all(database: Engine, messages: Collection[MessageKey]) -> Snapshot:
    """Delete the messages' labels of every origin, and with them the copy of their text."""
    with database.begin() as connection:
        before = Snapshot([*messages], _read(connection, _about(messages)))
        connection.execute(delete(labels).where(_about(messages)))
    return before


def restore(database: Engine, before: Snapshot) -> None:
    """Undo an edit. A label that a maintainer has given since then stays."""
    with database.begin() as connection:
        connection.execute(delete(labels).where(_about(before.messages)).filter_by(origin="admin"))
        for label in before.labels:
            connection.execute(upsert(connection, labels).values(label._asdict()).on_conflict_do_nothing())


def _about(messages: Collection[MessageKey]) -> ColumnElement[bool]:
    by_index = labels.c.digest.in_([key.digest for key in messages])
    return by_index & tuple_(labels.c.installation_id, labels.c.digest).in_([*messages])


def _read(connection: Connection, which: ColumnElement[bool]) -> list[StoredLabel]:
    query = select(*(labels.c[name] for name in StoredLabel._fields)).where(which).order_by(labels.c.id)
    return [StoredLabel(*row) for row in connection.execute(query)]


def _text(connection: Connection, key: MessageKey, subject: str) -> str:
    for query in (select(labels.c.message), select(verdicts.c.message).filter_by(subject=subject)):
        if (message := connection.scalar(query.filter_by(**key._asdict()).limit(1))) is not None:
            return str(message)
    raise SaywhyError("one of the messages is no longer stored, so nothing was saved")
