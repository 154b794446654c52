"""Events, calendars, bookmarks in lists, and the time at which deadlines are next raised."""

import sqlalchemy as sa
from alembic import op

from kade.models.migrations.parts import owned

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("users", sa.Column("deadlines_at", sa.DateTime(timezone=True), nullable=True))
    op.create_table(
        "calendar",
        *owned(),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("url", sa.String(), nullable=True),
        sa.Column("heads_ups", sa.Boolean(), nullable=False),
        sa.Column("file_name", sa.String(), nullable=False),
        sa.Column("sole_event", sa.String(), nullable=False),
        sa.Column("etag", sa.String(), nullable=False),
        sa.Column("last_modified", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=True),
        sa.Column("last_day", sa.Date(), nullable=True),
        sa.Column("zone", sa.String(), nullable=False),
        sa.Column("unreadable", sa.Integer(), nullable=False),
        sa.Column("checked_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("synced_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("failing_since", sa.DateTime(timezone=True), nullable=True),
        sa.Column("error", sa.String(), nullable=True),
        sa.Column("error_reported", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_calendar_user_id"), "calendar", ["user_id"])
    op.create_table(
        "calendarcopy",
        *owned(),
        sa.Column("calendar_id", sa.Integer(), sa.ForeignKey("calendar.id", ondelete="CASCADE"), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.UniqueConstraint("calendar_id", name=op.f("uq_calendarcopy_calendar_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "event",
        *owned(),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("place", sa.String(), nullable=False),
        sa.Column("starts_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("ends_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("all_day", sa.Boolean(), nullable=False),
        sa.Column("zone", sa.String(), nullable=False),
        sa.Column("repeat", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("lasting", sa.Boolean(), nullable=False),
        sa.Column("busy", sa.Boolean(), nullable=False),
        sa.Column("travel_minutes", sa.Integer(), nullable=False),
        sa.Column("leads", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("heads_up_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("calendar_id", sa.Integer(), sa.ForeignKey("calendar.id", ondelete="CASCADE"), nullable=True),
        sa.Column("key", sa.String(), nullable=True),
        sa.UniqueConstraint("calendar_id", "key", name=op.f("uq_event_calendar_id_key")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_event_user_id_lasting_starts_at"), "event", ["user_id", "lasting", "starts_at"])
    op.create_index(op.f("ix_event_user_id_heads_up_at"), "event", ["user_id", "heads_up_at"])
    op.create_table(
        "bookmark",
        *owned(),
        sa.Column("listing", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.UniqueConstraint("user_id", name=op.f("uq_bookmark_user_id")),
        sqlite_autoincrement=True,
    )
