"""Add the record of checks and of findings' fates, keep replaced verdicts, and keep a label of each origin."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_MEASURES = (
    *("judged", "flagged", "reworded", "applied", "accepted", "overridden", "merged", "unseen", "dropped", "open"),
    *("pulls", "pulls_blockable", "pulls_merged_blockable"),
)


def upgrade() -> None:
    _alter_verdicts_and_labels()
    _create_checks()
    _create_counts()
    _derive_checks()


def _alter_verdicts_and_labels() -> None:
    op.drop_index("ix_verdicts_outcome")
    op.drop_index("ix_verdicts_repository")
    with op.batch_alter_table("verdicts") as verdicts:
        verdicts.drop_constraint("uq_verdicts_subject_sha", type_="unique")
        verdicts.add_column(sa.Column("is_title", sa.Boolean(), server_default=sa.false(), nullable=False))
        verdicts.add_column(sa.Column("note", sa.Text()))
        verdicts.add_column(sa.Column("decision", sa.String()))
        verdicts.add_column(sa.Column("decided_by", sa.String()))
        verdicts.add_column(sa.Column("replaced_at", sa.Double()))
    op.create_index("ix_verdicts_subject", "verdicts", ["subject"])
    op.create_index("ix_verdicts_sha", "verdicts", ["sha"])
    with op.batch_alter_table("labels") as labels:
        labels.drop_constraint("uq_labels_mark", type_="unique")
        labels.create_unique_constraint("uq_labels_mark", ["installation_id", "digest", "mark", "origin"])


def _create_checks() -> None:
    op.create_table(
        "repository_names",
        sa.Column("repository_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("installation_id", sa.BigInteger(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("mode", sa.String()),
        sa.PrimaryKeyConstraint("repository_id", name=op.f("pk_repository_names")),
    )
    op.create_table(
        "checks",
        sa.Column("id", _ROW_ID, nullable=False),
        sa.Column("installation_id", sa.BigInteger(), nullable=False),
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("head_sha", sa.String(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("outcome", sa.String(), nullable=False),
        sa.Column("has_decision", sa.Boolean(), nullable=False),
        *(sa.Column(name, sa.String()) for name in ("conclusion", "mode", "model", "waived_by", "ending")),
        sa.Column("ignored", sa.Text()),
        sa.Column("problem", sa.Text()),
        sa.Column("checked_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_checks")),
        sa.UniqueConstraint("subject", name="uq_checks_subject"),
    )
    op.create_index("ix_checks_installation", "checks", ["installation_id"])
    op.create_index("ix_checks_repository", "checks", ["repository_id", "id"])
    op.create_index("ix_checks_head", "checks", ["head_sha"])
    op.create_index("ix_checks_checked", "checks", ["checked_at"])


def _create_counts() -> None:
    op.create_table(
        "tracked_messages",
        sa.Column("id", _ROW_ID, nullable=False),
        sa.Column("installation_id", sa.BigInteger(), nullable=False),
        sa.Column("repository_id", sa.BigInteger(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("closed_at", sa.Double()),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tracked_messages")),
    )
    op.create_index("ix_tracked_messages_installation", "tracked_messages", ["installation_id"])
    op.create_index("ix_tracked_messages_subject", "tracked_messages", ["subject"])
    op.create_index("ix_tracked_messages_digest", "tracked_messages", ["repository_id", "digest"])
    op.create_index("ix_tracked_messages_closed", "tracked_messages", ["closed_at"])
    op.create_table(
        "daily_counts",
        sa.Column("rule", sa.String(), nullable=False),
        sa.Column("day", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("repository_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("installation_id", sa.BigInteger(), nullable=False),
        *(sa.Column(measure, sa.Integer(), nullable=False) for measure in _MEASURES),
        sa.PrimaryKeyConstraint("rule", "day", "repository_id", name=op.f("pk_daily_counts")),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_daily_counts_installation", "daily_counts", ["installation_id"])


def _derive_checks() -> None:
    """Earlier versions stored only verdicts and decisions, so these checks have no title and no conclusion."""
    latest = """
        SELECT 'pull_request:' || repository_id || ':' || number AS subject, digest, decision, decided_by, ROW_NUMBER()
        OVER (PARTITION BY repository_id, number, digest ORDER BY decided_at DESC, id DESC) AS place FROM decisions
    """
    op.execute(f"""
        UPDATE verdicts SET decision = latest.decision, decided_by = latest.decided_by FROM ({latest}) AS latest
        WHERE latest.place = 1 AND latest.subject = verdicts.subject AND latest.digest = verdicts.digest
    """)
    op.execute("""
        INSERT INTO repository_names (repository_id, installation_id, name)
        SELECT repository_id, installation_id, repository FROM verdicts
        WHERE id IN (SELECT MAX(id) FROM verdicts GROUP BY repository_id)
    """)
    op.execute("""
        INSERT INTO checks
            (installation_id, repository_id, subject, head_sha, title, outcome, has_decision, model, checked_at)
        SELECT MAX(installation_id), MAX(repository_id), subject, '', '',
            CASE MIN(CASE WHEN decision = 'reject' OR (decision IS NULL AND outcome = 'flagged') THEN 0
                          WHEN decision IS NULL AND outcome = 'skipped' THEN 2 ELSE 1 END)
                WHEN 0 THEN 'flagged' WHEN 1 THEN 'pass' ELSE 'skipped' END,
            COUNT(decision) > 0, MAX(model), MAX(created_at)
        FROM verdicts GROUP BY subject ORDER BY MAX(id)
    """)
