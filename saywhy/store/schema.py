"""Every table. Times are epoch seconds. A change here needs a migration in `migrations/versions`.

Rows with an `installation_id` are deleted when that installation is removed. Those that also have a `repository_id`
move to the new installation when the repository is transferred, and are deleted some days after it is removed.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from saywhy.core.fates import MEASURES

metadata = MetaData(naming_convention={"pk": "pk_%(table_name)s"})

# SQLite numbers rows by itself only for a key declared exactly INTEGER.
RowId = BigInteger().with_variant(Integer(), "sqlite")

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
    # When a queued job may start; when a running job's lease ends; null once finished.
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

verdicts = Table(
    "verdicts",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("repository_id", BigInteger, nullable=False),
    Column("repository", String, nullable=False),
    Column("subject", String, nullable=False),  # of the job
    Column("sha", String, nullable=False),  # empty for a predicted squash message
    Column("digest", String, nullable=False),  # of the message
    Column("message", Text, nullable=False),
    Column("outcome", String, nullable=False),
    Column("what", Double),
    Column("why", Double),
    Column("routine", Double),
    Column("findings", JSON, nullable=False),
    Column("model", String),
    Column("created_at", Double, nullable=False),
    Column("patch_id", String),  # a hash of the diff; null where the diff was not read
    Column("is_title", Boolean, nullable=False, server_default=false()),  # of a pull request
    Column("note", Text),
    Column("decision", String),  # the maintainer's decision that the check applied
    Column("decided_by", String),
    Column("replaced_at", Double),  # when a later check no longer had this message
    Column("change_scores", JSON),  # speak, need and mismatch, before any shift from retraining
    Index("ix_verdicts_subject", "subject"),
    Index("ix_verdicts_sha", "sha"),
    Index("ix_verdicts_created", "created_at"),
    Index("ix_verdicts_installation", "installation_id", "id"),
)

# The latest check of each pull request, push and merge group.
checks = Table(
    "checks",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("repository_id", BigInteger, nullable=False),
    Column("subject", String, nullable=False),
    Column("head_sha", String, nullable=False),
    Column("title", Text, nullable=False),
    Column("outcome", String, nullable=False),  # flagged, pass, skipped or unchecked, after maintainers' decisions
    Column("has_decision", Boolean, nullable=False),
    Column("conclusion", String),
    Column("mode", String),
    Column("model", String),
    Column("waived_by", String),
    Column("ending", String),  # merged or closed
    Column("ignored", Text),
    Column("problem", Text),
    Column("checked_at", Double, nullable=False),
    UniqueConstraint("subject", name="uq_checks_subject"),
    Index("ix_checks_installation", "installation_id"),
    Index("ix_checks_repository", "repository_id", "id"),
    Index("ix_checks_head", "head_sha"),
    Index("ix_checks_checked", "checked_at"),
)

# The name and mode of each repository at its latest check.
repository_names = Table(
    "repository_names",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    Column("installation_id", BigInteger, nullable=False),
    Column("name", String, nullable=False),
    Column("mode", String),
)

tracked_messages = Table(
    "tracked_messages",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("repository_id", BigInteger, nullable=False),
    Column("subject", String, nullable=False),
    Column("digest", String, nullable=False),
    Column("state", Text, nullable=False),  # a TrackedMessage, as JSON
    Column("closed_at", Double),  # null while its pull request is open
    Index("ix_tracked_messages_installation", "installation_id"),
    Index("ix_tracked_messages_subject", "subject"),
    Index("ix_tracked_messages_digest", "repository_id", "digest"),
    Index("ix_tracked_messages_closed", "closed_at"),
)

# The sums of tracked_messages. They hold no text, so they are kept past the retention period.
daily_counts = Table(
    "daily_counts",
    metadata,
    Column("rule", String, primary_key=True),  # empty for the counts over all rules
    Column("day", Integer, primary_key=True, autoincrement=False),  # since 1970, in UTC
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    Column("installation_id", BigInteger, nullable=False),
    *(Column(measure, Integer, nullable=False) for measure in MEASURES),
    Index("ix_daily_counts_installation", "installation_id"),
    sqlite_with_rowid=False,
)

decisions = Table(
    "decisions",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("repository_id", BigInteger, nullable=False),
    Column("number", Integer, nullable=False),  # of the pull request
    Column("digest", String, nullable=False),
    Column("decision", String, nullable=False),  # accept, reject or override
    Column("marks", String, nullable=False, server_default=""),  # those that a reject named
    Column("decided_by", String, nullable=False),
    Column("decided_at", Double, nullable=False),
    Column("source", String, nullable=False, server_default=""),  # the comment or delivery, which may repeat
    Column("patch_id", String),  # a hash of the diff; null where the diff was not read
    Column("sha", String),  # of the commit; null for a predicted squash message
    Column("remark", String),  # what the maintainer wrote after the command
    Index("ix_decisions_pull", "repository_id", "number"),
    Index("ix_decisions_message", "repository_id", "digest"),
    Index("ix_decisions_installation", "installation_id"),
)

landed_commits = Table(
    "landed_commits",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    Column("sha", String, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
    Index("ix_landed_commits_installation", "installation_id"),
    Index("ix_landed_commits_created", "created_at"),
)

statuses = Table(
    "statuses",
    metadata,
    Column("repository_id", BigInteger, primary_key=True, autoincrement=False),
    Column("sha", String, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("number", Integer),  # of the pull request whose check it follows
    Column("state", String, nullable=False),  # GitHub's, or owed, or unsure
    Column("description", String, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("branch", String),  # of the push that queued it
    Column("queued_at", Double),  # null once it has been written
    Index("ix_statuses_queued", "repository_id", "queued_at"),
    Index("ix_statuses_installation", "installation_id"),
    Index("ix_statuses_updated", "updated_at"),
)

labels = Table(
    "labels",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),  # 0: of no installation, such as an import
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

# A stack: the last row names the active model, and a rollback takes it off.
activations = Table(
    "activations",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("model", String),  # null: the shipped one, whichever that is after an upgrade
)

retrains = Table(
    "retrains",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("origin", String, nullable=False),  # admin, command or schedule
    Column("state", String, nullable=False),  # queued, running, promoted, rejected or failed
    # True until it has finished, then null. Being unique, it lets one run at a time.
    Column("under_way", Boolean),
    Column("lease_ends_at", Double, nullable=False),
    Column("labels", Integer, nullable=False),  # how many messages had usable ones
    Column("stage", String, nullable=False, server_default=""),
    Column("fraction", Double, nullable=False, server_default="0"),
    Column("message", Text, nullable=False, server_default=""),
    Column("model", String),
    Column("asked_at", Double, nullable=False),
    Column("finished_at", Double),
    UniqueConstraint("under_way", name="uq_retrains_under_way"),
)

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
