"""Each message's run, and the runs that Prefect has yet to be told of."""

import sqlalchemy as sa
from alembic import op

from kade.models.migrations.parts import owned

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("message", sa.Column("run", sa.String(), nullable=True))
    op.create_index(op.f("ix_message_run"), "message", ["run"])
    op.create_table(
        "pendingrun",
        *owned(),
        sa.Column("run", sa.String(), nullable=False),
        sa.Column("job", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("inbound_id", sa.Integer(), nullable=True),
        sa.Column("ending", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("steps", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("shown", sa.Boolean(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_pendingrun_run"), "pendingrun", ["run"])
