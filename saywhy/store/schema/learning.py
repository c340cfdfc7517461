"""The tables of labels, models and retrains."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from saywhy.store.schema.base import RowId, metadata

labels = Table(
    "labels",
    metadata,
    Column("id", RowId, primary_key=True),
    # This is 0 for a label that belongs to no installation, such as an imported one.
    Column("installation_id", BigInteger, nullable=False),
    Column("digest", String, nullable=False),
    Column("message", Text, nullable=False),
    Column("mark", String, nullable=False),  # what, why or routine; from a maintainer, what, why or match
    Column("value", Boolean, nullable=False),  # from a maintainer, true for an accept and false for a reject
    Column("origin", String, nullable=False),  # maintainer, admin or import
    Column("created_at", Double, nullable=False),
    Column("change_scores", JSON),  # of the verdict that a maintainer decided on
    UniqueConstraint("installation_id", "digest", "mark", "origin", name="uq_labels_mark"),
    Index("ix_labels_digest", "digest"),
)

models = Table(
    "models",
    metadata,
    Column("name", String, primary_key=True),
    Column("checksum", String, nullable=False),
    Column("parent", String),  # the model that it was retrained from
    Column("state", String, nullable=False),  # passed, rejected or added
    Column("reason", Text, nullable=False),
    Column("measures", JSON, nullable=False),
    Column("available", Boolean, nullable=False),  # whether all its parts are stored
    Column("created_at", Double, nullable=False),
)

model_parts = Table(
    "model_parts",
    metadata,
    Column("model", String, primary_key=True),
    Column("file", String, primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("data", LargeBinary, nullable=False),
)

# This table is a stack. The last row names the active model, and a rollback removes that row.
activations = Table(
    "activations",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("model", String),  # Null means the shipped model, also after an upgrade replaces it.
)

retrains = Table(
    "retrains",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("origin", String, nullable=False),  # admin, command or schedule
    Column("state", String, nullable=False),  # queued, running, promoted, rejected or failed
    # This is true until the retrain has finished, and then null. It is unique, so only one retrain can run at a time.
    Column("under_way", Boolean),
    Column("lease_ends_at", Double, nullable=False),
    Column("labels", Integer, nullable=False),  # how many messages had usable labels
    Column("stage", String, nullable=False, server_default=""),
    Column("fraction", Double, nullable=False, server_default="0"),
    Column("message", Text, nullable=False, server_default=""),
    Column("model", String),
    Column("asked_at", Double, nullable=False),
    Column("finished_at", Double),
    UniqueConstraint("under_way", name="uq_retrains_under_way"),
)
