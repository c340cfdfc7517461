"""The tables that running processes share: the cache, coordination state, locks, sessions and metrics."""

from sqlalchemy import BigInteger, Column, Double, Index, String, Table, Text

from saywhy.store.schema.base import metadata

cache = Table(
    "cache",
    metadata,
    Column("installation_id", BigInteger, primary_key=True, autoincrement=False),
    Column("key", String, primary_key=True),
    Column("value", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
    Index("ix_cache_expires", "expires_at"),
)

coordination = Table(
    "coordination",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),  # 0: the service as a whole
    Column("key", String, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("value", Text, nullable=False),
    Column("expires_at", Double, nullable=False),
    Index("ix_coordination_expires", "expires_at"),
)

locks = Table(
    "locks",
    metadata,
    Column("name", String, primary_key=True),
    Column("holder", String, nullable=False),
    Column("expires_at", Double, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("key", String, primary_key=True),
    Column("notice", Text),
    Column("expires_at", Double, nullable=False),
)

workers = Table(
    "workers",
    metadata,
    Column("name", String, primary_key=True),
    Column("model", String),
    Column("problem", Text),
    Column("seen_at", Double, nullable=False),
)

counters = Table(
    "counters",
    metadata,
    Column("name", String, primary_key=True),
    Column("label", String, primary_key=True),
    Column("value", Double, nullable=False),
)
