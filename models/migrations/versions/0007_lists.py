"""A todo's details, estimate and shelf; named lists; routines; imports."""

import sqlalchemy as sa
from alembic import op

from kade.models.migrations.parts import owned

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("project", sa.Column("is_list", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("todo", sa.Column("shelf", sa.String(length=20), nullable=False, server_default="active"))
    op.add_column("todo", sa.Column("details", sa.String(), nullable=False, server_default=""))
    op.add_column("todo", sa.Column("estimate_minutes", sa.Integer(), nullable=True))
    op.add_column("todo", sa.Column("origin", sa.String(), nullable=True))
    op.create_table(
        "routine",
        *owned(),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("open_for", sa.DateTime(timezone=True), nullable=True),
        sa.Column("prompted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("snoozed_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("steps", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("repeat", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("position", sa.Integer(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_routine_user_id_due_at"), "routine", ["user_id", "due_at"])
    op.create_index(op.f("ix_routine_user_id_snoozed_until"), "routine", ["user_id", "snoozed_until"])
    op.create_table(
        "import",
        *owned(),
        sa.Column("status", sa.String(length=20), nullable=False),
        sa.Column("files", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("folder", sa.String(), nullable=False),
        sa.Column("inbound_id", sa.Integer(), nullable=True),
        sa.Column("address", sa.String(), nullable=True),
        sa.Column("in_chat", sa.Boolean(), nullable=False),
        sa.Column("summary", sa.String(), nullable=False),
        sa.Column("left_out", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("meds", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("rows_done", sa.Integer(), nullable=False),
        sa.Column("rows_total", sa.Integer(), nullable=False),
        sa.Column("added", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_import_status"), "import", ["status"])
    op.create_index(op.f("ix_import_user_id_id"), "import", ["user_id", "id"])
