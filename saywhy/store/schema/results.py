"""The tables of checks, their verdicts, and what maintainers decided."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from saywhy.core.fates import MEASURES
from saywhy.store.schema.base import RowId, metadata

verdicts = Table(
    "verdicts",
    metadata,
    Column("id", RowId, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("repository_id", BigInteger, nullable=False),
    Column("repository", String, nullable=False),
    Column("subject", String, nullable=False),  # the job's subject
    Column("sha", String, nullable=False),  # empty for a predicted squash message
    Column("digest", String, nullable=False),  # the message's digest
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
    Column("number", Integer, nullable=False),  # the pull request's number
    Column("digest", String, nullable=False),
    Column("decision", String, nullable=False),  # accept, reject or override
    Column("marks", String, nullable=False, server_default=""),  # the marks that a reject named
    Column("decided_by", String, nullable=False),
    Column("decided_at", Double, nullable=False),
    # This identifies the comment or delivery, which may arrive twice.
    Column("source", String, nullable=False, server_default=""),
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
    Column("number", Integer),  # the pull request whose check the status follows
    Column("state", String, nullable=False),  # one of GitHub's states, owed or unsure
    Column("description", String, nullable=False),
    Column("updated_at", Double, nullable=False),
    Column("branch", String),  # of the push that queued it
    Column("queued_at", Double),  # null once it has been written
    Index("ix_statuses_queued", "repository_id", "queued_at"),
    Index("ix_statuses_installation", "installation_id"),
    Index("ix_statuses_updated", "updated_at"),
)
