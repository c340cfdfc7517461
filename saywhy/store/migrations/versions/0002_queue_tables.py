"""Move locks, sessions and coordination state out of the cache, and add what write budgets and transfers need."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

# The cache held these as NAME:REPOSITORY_ID or NAME:REPOSITORY_ID:DETAIL.
_ABOUT_A_REPOSITORY = ("checked", "enforces", "merge-settings", "reviewing", "sharing")


def upgrade() -> None:
    op.create_table(
        "locks",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("holder", sa.String(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_locks")),
    )
    sessions = op.create_table(
        "sessions",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("notice", sa.Text()),
        sa.Column("expires_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_sessions")),
    )
    coordination = op.create_table(
        "coordination",
        sa.Column("repository_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("installation_id", sa.BigInteger(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("repository_id", "key", name=op.f("pk_coordination")),
    )
    op.create_index("ix_coordination_expires", "coordination", ["expires_at"])
    _move_out_of_the_cache(sessions, coordination)

    op.create_table(
        "repositories",
        sa.Column("repository_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("installation_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("verify_at", sa.Double()),
        sa.Column("removed_at", sa.Double()),
        sa.PrimaryKeyConstraint("repository_id", "installation_id", name=op.f("pk_repositories")),
    )
    op.create_index("ix_repositories_verify", "repositories", ["verify_at"])
    # Earlier versions ignored transfers and removals, so each known repository is verified once.
    known = " UNION ".join(
        f"SELECT repository_id, installation_id, 0 FROM {table}"
        for table in ("jobs", "verdicts", "decisions", "statuses")
    )
    op.execute(f"INSERT INTO repositories (repository_id, installation_id, verify_at) {known}")

    op.create_table(
        "writes",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("installation_id", sa.BigInteger(), nullable=False),
        sa.Column("is_status", sa.Boolean(), nullable=False),
        sa.Column("sent_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_writes")),
    )
    op.create_index("ix_writes_installation", "writes", ["installation_id", "sent_at"])

    op.add_column("installations", sa.Column("pause_cause", sa.String()))
    op.add_column("installations", sa.Column("pause_reason", sa.Text()))
    op.add_column("installations", sa.Column("pauses", sa.Integer(), server_default="0", nullable=False))
    op.add_column("installations", sa.Column("verify_at", sa.Double()))
    op.execute("UPDATE installations SET verify_at = 0 WHERE suspended")
    op.add_column("jobs", sa.Column("priority", sa.Integer(), server_default="0", nullable=False))
    op.add_column("statuses", sa.Column("branch", sa.String()))
    op.add_column("statuses", sa.Column("queued_at", sa.Double()))
    op.create_index("ix_statuses_queued", "statuses", ["repository_id", "queued_at"])


def _move_out_of_the_cache(sessions: sa.Table, coordination: sa.Table) -> None:
    signed_in, shared = [], {}
    rows = op.get_bind().execute(sa.text("SELECT installation_id, key, value, expires_at FROM cache ORDER BY 4"))
    for installation_id, key, value, expires_at in rows.all():
        name, *rest = key.split(":")
        values = {"installation_id": installation_id, "value": value, "expires_at": expires_at}
        if name == "session":
            signed_in.append({"key": key, "expires_at": expires_at})
        elif name == "missed-deliveries":
            shared[0, key] = values
        elif name in _ABOUT_A_REPOSITORY:
            shared[int(rest[0]), ":".join([name, *filter(None, rest[1:])])] = values
    op.bulk_insert(sessions, signed_in)
    op.bulk_insert(coordination, [{"repository_id": i, "key": key, **values} for (i, key), values in shared.items()])
    op.execute("DELETE FROM cache")
