"""Changes that a typed undo passes over."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("change", sa.Column("passed_over_at", sa.DateTime(timezone=True)))
