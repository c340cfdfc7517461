"""Store the team's models, and which of them is active. The shipped model is always available, and has no row."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from sqlalchemy import Connection, Engine, delete, insert, select, update

from saywhy.classifier import load_scorer
from saywhy.classifier.active import bundle_folder, point_to
from saywhy.classifier.bundle import SHIPPED, read_manifest, verify
from saywhy.errors import SaywhyError
from saywhy.service.settings import Settings
from saywhy.store import bundles
from saywhy.store.database import storable
from saywhy.store.schema import activations, model_parts, models

SHIPPED_NAME = "shipped"
KEPT_ACTIVATIONS = 5
"""How many activations keep their files: the active model, and those that a rollback can reach."""
KEPT_OTHERS = 3

State = Literal["shipped", "passed", "rejected", "added"]


class Measure(NamedTuple):
    """A share from 0 to 1, for a model and for the one that it was retrained from."""

    name: str
    before: float | None
    after: float


class StoredModel(NamedTuple):
    name: str
    state: State
    reason: str
    measures: tuple[Measure, ...]
    parent: str | None
    created_at: float | None
    active: bool
    available: bool
    """This is False once the model's files have been deleted."""


def active_name(database: Engine) -> str | None:
    """Return the active model's name, or None for the shipped model."""
    with database.connect() as connection:
        return next(iter(_stack(connection)), (0, None))[1]


def active_bundle(settings: Settings, database: Engine) -> Path | None:
    """Return this machine's copy of the active model, and fetch it if needed. None means the shipped model."""
    name = active_name(database)
    folder = bundle_folder(settings, name) if name else None
    if name and folder and not folder.is_dir():
        bundles.unpack(settings, database, name)
    point_to(settings, name)
    return folder


def listed(database: Engine) -> list[StoredModel]:
    """Return the models, newest first, with the shipped model last."""
    active = active_name(database)
    with database.connect() as connection:
        rows = connection.execute(select(models).order_by(models.c.created_at.desc())).all()
    stored = [
        StoredModel(
            row.name,
            row.state,
            row.reason,
            tuple(Measure(*measure) for measure in row.measures),
            row.parent,
            row.created_at,
            row.name == active,
            row.available,
        )
        for row in rows
    ]
    manifest = read_manifest(SHIPPED)
    measures = _own_measures(SHIPPED)
    return [*stored, StoredModel(manifest.name, "shipped", "", measures, None, None, active is None, True)]


def add(
    database: Engine,
    folder: Path,
    state: State = "added",
    reason: str = "",
    measures: Sequence[Measure] = (),
    parent: str | None = None,
) -> str:
    """Store a bundle that is intact and can judge commits, and return its name. It is not activated."""
    manifest = verify(folder)
    load_scorer(folder).score(["Check that the model runs"])
    if manifest.checksum == read_manifest(SHIPPED).checksum:
        return manifest.name
    with database.begin() as connection:
        connection.execute(delete(model_parts).filter_by(model=manifest.name))
        connection.execute(delete(models).filter_by(name=manifest.name))
        connection.execute(
            insert(models).values(
                name=manifest.name,
                checksum=manifest.checksum,
                parent=parent,
                state=state,
                reason=storable(reason),
                measures=list(measures or _own_measures(folder)),
                available=True,
                created_at=time.time(),
            )
        )
        bundles.pack(connection, manifest.name, folder)
        _prune(connection)
    return manifest.name


def activate(settings: Settings, database: Engine, name: str) -> StoredModel:
    """Verify a model's checksum, then make it the one that every worker uses."""
    model = _named(database, name)
    stored = _verified(settings, database, model)
    if stored != active_name(database):
        with database.begin() as connection:
            connection.execute(insert(activations).values(model=stored))
            _prune(connection)
    point_to(settings, stored)
    return model._replace(active=True)


def previous(database: Engine) -> StoredModel | None:
    """Return the model that a rollback would activate, or None if there is nothing to roll back."""
    with database.connect() as connection:
        stack = _stack(connection)
    return _at_depth(database, stack, 1) if stack else None


def rollback(settings: Settings, database: Engine, to: str | None = None) -> StoredModel:
    """Undo the last activation, and return the model that is active now.

    `to` is the model that the caller expects to reach. With it, a repeated request changes nothing.
    """
    with database.connect() as connection:
        stack = _stack(connection)
    if to and (active := _at_depth(database, stack, 0)).name == to:
        return active
    if not stack:
        raise SaywhyError("there is nothing to roll back: the shipped model is active")
    model = _at_depth(database, stack, 1)
    if to and model.name != to:
        raise SaywhyError(f"the active model has changed, so a rollback would not reach {to}; nothing was done")
    stored = _verified(settings, database, model)
    with database.begin() as connection:
        connection.execute(delete(activations).filter_by(id=stack[0][0]))
    point_to(settings, stored)
    return model._replace(active=True)


def _at_depth(database: Engine, stack: Sequence[tuple[int, str | None]], depth: int) -> StoredModel:
    return _named(database, (stack[depth][1] if depth < len(stack) else None) or SHIPPED_NAME)


def _named(database: Engine, name: str) -> StoredModel:
    known = listed(database)
    if name == SHIPPED_NAME:
        return known[-1]
    for model in known:
        if model.name == name:
            return model
    raise SaywhyError(f"no model is called {name!r}; see `saywhy model list`")


def _verified(settings: Settings, database: Engine, model: StoredModel) -> str | None:
    """Verify a model's files, and return its name in the `activations` table."""
    if model.state == "shipped":
        verify(SHIPPED)
        return None
    if not model.available:
        raise SaywhyError(f"the files of {model.name} are no longer kept; retrain, or activate a newer model")
    bundles.unpack(settings, database, model.name)
    return model.name


def _stack(connection: Connection) -> list[tuple[int, str | None]]:
    """Return the activations, latest first."""
    return [(row.id, row.model) for row in connection.execute(select(activations).order_by(activations.c.id.desc()))]


def _prune(connection: Connection) -> None:
    """Delete the files of old models. Each keeps its row, with its scores and why it passed or was rejected."""
    stack = _stack(connection)
    connection.execute(delete(activations).where(activations.c.id.in_([key for key, _ in stack[KEPT_ACTIVATIONS:]])))
    reachable = {name for _, name in stack[:KEPT_ACTIVATIONS]}
    stored = connection.execute(select(models.c.name).filter_by(available=True).order_by(models.c.created_at.desc()))
    pruned = [name for name in stored.scalars() if name not in reachable][KEPT_OTHERS:]
    connection.execute(update(models).where(models.c.name.in_(pruned)).values(available=False))
    connection.execute(delete(model_parts).where(model_parts.c.model.in_(pruned)))


def _own_measures(folder: Path) -> tuple[Measure, ...]:
    """Return what `saywhy train` measured when it made the bundle."""
    scores = read_manifest(folder).scores.get("validation", {})
    found = {
        "strict macro-F1 on its validation set": scores.get("macro_f1"),
        "false alarms on its validation set": scores.get("balanced", {}).get("false_alarms"),
    }
    return tuple(Measure(name, None, value) for name, value in found.items() if value is not None)
