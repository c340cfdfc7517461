"""The tables of installations, their repositories and their jobs."""

from sqlalchemy import BigInteger, Boolean, Column, Double, Index, Integer, String, Table, Text, false

from saywhy.store.schema.base import RowId, metadata

installations = Table(
    "installations",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("account", String, nullable=False, server_default=""),
    Column("suspended", Boolean, nullable=False, server_default=false()),
    Column("shares_corrections", Boolean, nullable=False, server_default=false()),
    Column("removed_at", Double),
    Column("served_at", Double, nullable=False, server_default="0"),  # when one of its jobs last started
    Column("paused_until", Double, nullable=False, server_default="0"),
    Column("pause_cause", String),  # rate_limit or access_denied
    Column("pause_reason", Text),
    Column("pauses", Integer, nullable=False, server_default="0"),  # since one of its jobs last finished
    Column("verify_at", Double),  # when to ask GitHub whether it is suspended
)

repositories = Table(
    "repositories",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    Column("installation_id", BigInteger, primary_key=True, autoincrement=False),
    Column("verify_at", Double),  # when to ask GitHub whether the installation has this repository
    Column("removed_at", Double),  # when GitHub first said that it does not
    Index("ix_repositories_verify", "verify_at"),
)

# The last hour's writes to GitHub.
writes = Table(
    "writes",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("is_status", Boolean, nullable=False),
    Column("sent_at", Double, nullable=False),
    Index("ix_writes_installation", "installation_id", "sent_at"),
)

jobs = Table(
    "jobs",
    metadata,
    Column("subject", String, primary_key=True),
    Column("kind", String, nullable=False),
    Column("installation_id", BigInteger, nullable=False),
    Column("repository_id", BigInteger, nullable=False),
    Column("repository", String, nullable=False),
    Column("delivery_id", String, nullable=False),
    Column("payload", Text, nullable=False),
    Column("state", String, nullable=False),  # queued, running, done or failed
    # This is when a queued job may start, or when a running job's lease ends. It is null once the job has finished.
    Column("due_at", Double),
    Column("lease", String),
    # Whether a delivery has come in since the running attempt began.
    Column("again", Boolean, nullable=False, server_default=false()),
    Column("attempts", Integer, nullable=False, server_default="0"),
    Column("crashes", Integer, nullable=False, server_default="0"),
    Column("error", Text),
    Column("received_at", Double, nullable=False),
    Column("finished_at", Double),
    Column("priority", Integer, nullable=False, server_default="0"),  # within an installation, the lowest runs first
    Index("ix_jobs_due", "due_at"),
    Index("ix_jobs_installation_due", "installation_id", "due_at"),
    Index("ix_jobs_state_finished", "state", "finished_at"),
)
