"""Keep the remark that a maintainer makes with a decision."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("decisions", sa.Column("remark", sa.String(), nullable=True))
