"""Labels on messages, and which of them the shared model may learn from.

An admin's or an imported label is a mark on the text. A maintainer's is an accept or a reject of one rule.
"""

import time
from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from sqlalchemy import ColumnElement, Engine, delete, func, select

from saywhy.core.scoring import ChangeScores, Scores
from saywhy.service.retraining import LEAST_LABELS, Label
from saywhy.store.database import storable, upsert
from saywhy.store.schema import installations, labels, verdicts
from saywhy.store.verdicts import MAX_STORED_LENGTH, digest

LEAST = LEAST_LABELS
NO_INSTALLATION = 0
KEY = ("installation_id", "digest", "mark", "origin")
"""A mark has a label from each origin, so that removing an admin's label brings the maintainer's back."""

Origin = Literal["admin", "import"]
Marks = Mapping[str, bool | None]


class Counts(NamedTuple):
    """Numbers of labelled messages."""

    usable: int
    withheld: int
    """How many are labelled only in installations whose corrections the admin has not allowed."""


def store(database: Engine, installation_id: int, message: str, marks: Marks, origin: Origin = "admin") -> None:
    """Replace this origin's labels of these marks. One that is None or absent is left alone."""
    store_all(database, installation_id, [(message, marks)], origin)


def store_all(database: Engine, installation_id: int, labelled: Iterable[tuple[str, Marks]], origin: Origin) -> int:
    """Store all the labels or none, and return the number of messages. The later of two labels for a mark wins."""
    shared = {"installation_id": installation_id, "origin": origin, "created_at": time.time()}
    rows = {}
    for message, marks in labelled:
        about = {"digest": digest(message), "message": storable(message[:MAX_STORED_LENGTH])}
        for mark in Scores._fields:
            if (value := marks.get(mark)) is not None:
                rows[about["digest"], mark] = {**shared, **about, "mark": mark, "value": bool(value)}
    if rows:
        statement = upsert(database, labels)
        replaced = {name: statement.excluded[name] for name in ("value", "created_at")}
        statement = statement.on_conflict_do_update(index_elements=KEY, set_=replaced)
        with database.begin() as connection:
            connection.execute(statement, list(rows.values()))
    return len({key for key, _ in rows})


def forget_imported(database: Engine) -> None:
    with database.begin() as connection:
        connection.execute(delete(labels).filter_by(origin="import"))


def count(database: Engine) -> Counts:
    messages = select(func.count(labels.c.digest.distinct()))
    with database.connect() as connection:
        usable = connection.execute(messages.where(_is_usable())).scalar_one()
        return Counts(usable, connection.execute(messages).scalar_one() - usable)


def last_labelled_at(database: Engine) -> float:
    with database.connect() as connection:
        return connection.execute(select(func.max(labels.c.created_at)).where(_is_usable())).scalar() or 0.0


def corrections(database: Engine, most: int) -> list[Label]:
    """Return the newest usable labels, by message. An admin's or an imported label overrules a maintainer's."""
    newest = (
        select(labels.c.digest)
        .where(_is_usable())
        .group_by(labels.c.digest)
        .order_by(func.max(labels.c.created_at).desc(), labels.c.digest)
        .limit(most)
    )
    query = select(labels).where(_is_usable(), labels.c.digest.in_(newest))
    found: dict[str, Label] = {}
    with database.connect() as connection:
        for row in connection.execute(query.order_by(labels.c.created_at)):
            said, scores = {row.mark: row.value}, row.change_scores and ChangeScores(*row.change_scores)
            label = Label(row.message, {}, said, scores) if row.origin == "maintainer" else Label(row.message, said)
            found[row.digest] = found.get(row.digest, label).overruled_by(label)
    return [found[key] for key in sorted(found)]


def judged_messages(database: Engine, most: int) -> list[str]:
    """Return the latest messages that a model has read and nobody has labelled, each once."""
    removed = select(installations.c.id).where(installations.c.removed_at.is_not(None))
    latest = (
        select(func.max(verdicts.c.id))
        .where(verdicts.c.what.is_not(None), verdicts.c.installation_id.not_in(removed))
        .where(verdicts.c.digest.not_in(select(labels.c.digest)))
        .group_by(verdicts.c.digest)
        .order_by(func.max(verdicts.c.id).desc())
        .limit(most)
    )
    with database.connect() as connection:
        query = select(verdicts.c.message).where(verdicts.c.id.in_(latest)).order_by(verdicts.c.id)
        return list(connection.execute(query).scalars())


def _is_usable() -> ColumnElement[bool]:
    sharing = select(installations.c.id).where(installations.c.shares_corrections)
    return (labels.c.installation_id == NO_INSTALLATION) | labels.c.installation_id.in_(sharing)
