"""Tie decisions to patches, and record which commits have landed."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("verdicts", sa.Column("patch_id", sa.String(), nullable=True))
    op.add_column("decisions", sa.Column("patch_id", sa.String(), nullable=True))
    op.add_column("decisions", sa.Column("sha", sa.String(), nullable=True))
    op.create_table(
        "landed_commits",
        sa.Column("repository_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("sha", sa.String(), nullable=False),
        sa.Column("installation_id", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("repository_id", "sha", name=op.f("pk_landed_commits")),
    )
    op.create_index("ix_landed_commits_installation", "landed_commits", ["installation_id"], unique=False)
    op.create_index("ix_landed_commits_created", "landed_commits", ["created_at"], unique=False)
