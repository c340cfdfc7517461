"""Keep the scores of a message beside its diff, so that retraining can learn from a decision without the diff."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for table in ("verdicts", "labels"):
        op.add_column(table, sa.Column("change_scores", sa.JSON(), nullable=True))
