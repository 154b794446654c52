"""What undo, a clock set back, members' budgets and one-use sign-in links need."""

import sqlalchemy as sa
from alembic import op

from kade.models.migrations.parts import owned

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("change", sa.Column("passed_over_at", sa.DateTime(timezone=True)))
    op.add_column("users", sa.Column("clock_reached", sa.DateTime(timezone=True)))
    op.add_column("users", sa.Column("budget_ceiling", sa.Float()))
    op.add_column("users", sa.Column("used_links", sa.JSON(), nullable=False, server_default="[]"))
    op.create_table(
        "advance",
        *owned(),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("edits", sa.JSON(), nullable=False),
        sa.Column("last_change_id", sa.Integer(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_advance_user_id_at", "advance", ["user_id", "at"])
