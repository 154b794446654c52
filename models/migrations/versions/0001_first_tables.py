"""First tables."""

import sqlalchemy as sa
from alembic import op

from kade.models.migrations.parts import owned
from kade.models.notes import create_search_index

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "users",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("token", sa.String(), nullable=False),
        sa.Column("timezone", sa.String(), nullable=False),
        sa.Column("med_timezone", sa.String(), nullable=False),
        sa.Column("preferences", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("question", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("quiet_from", sa.DateTime(timezone=True), nullable=True),
        sa.Column("quiet_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("quiet_meds", sa.Boolean(), nullable=False),
        sa.Column("briefing_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("planned_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("wake_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("resumed_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("last_seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_users")),
        sa.UniqueConstraint("token", name=op.f("uq_users_token")),
    )
    op.create_index(op.f("ix_users_wake_at"), "users", ["wake_at"])
    op.create_table(
        "address",
        *owned(),
        sa.Column("channel", sa.String(length=20), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("added_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("read_until", sa.DateTime(timezone=True), nullable=False),
        sa.Column("resting_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("error", sa.String(), nullable=True),
        sa.Column("error_reported", sa.Boolean(), nullable=False),
        sa.Column("last_ok_at", sa.DateTime(timezone=True), nullable=True),
        sa.UniqueConstraint("user_id", "channel", name=op.f("uq_address_user_id_channel")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "change",
        *owned(),
        sa.Column("turn", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("receipt", sa.String(), nullable=False),
        sa.Column("edits", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("proposal", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("undone_at", sa.DateTime(timezone=True), nullable=True),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_change_user_id_id"), "change", ["user_id", "id"])
    op.create_index(op.f("ix_change_user_id_turn"), "change", ["user_id", "turn"])
    op.create_table(
        "habit",
        *owned(),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("open_for", sa.DateTime(timezone=True), nullable=True),
        sa.Column("prompted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("snoozed_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("details", sa.String(), nullable=False),
        sa.Column("repeat", sa.JSON(none_as_null=True), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_habit_user_id_due_at"), "habit", ["user_id", "due_at"])
    op.create_index(op.f("ix_habit_user_id_open_for"), "habit", ["user_id", "open_for"])
    op.create_index(op.f("ix_habit_user_id_snoozed_until"), "habit", ["user_id", "snoozed_until"])
    op.create_table(
        "inbound",
        *owned(),
        sa.Column("channel", sa.String(length=20), nullable=False),
        sa.Column("external_id", sa.String(), nullable=False),
        sa.Column("kind", sa.String(length=20), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("audio", sa.String(), nullable=True),
        sa.Column("reply_to", sa.Integer(), nullable=True),
        sa.Column("steering", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("sent_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("received_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("done_at", sa.DateTime(timezone=True), nullable=True),
        sa.UniqueConstraint("user_id", "channel", "external_id", name=op.f("uq_inbound_user_id_channel_external_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_inbound_done_at_user_id"), "inbound", ["done_at", "user_id"])
    op.create_index(op.f("ix_inbound_user_id_id"), "inbound", ["user_id", "id"])
    op.create_table(
        "med",
        *owned(),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("amount", sa.String(), nullable=False),
        sa.Column("notes", sa.String(), nullable=False),
        sa.Column("schedule", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("critical", sa.Boolean(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("paused", sa.Boolean(), nullable=False),
        sa.Column("resumes_on", sa.Date(), nullable=True),
        sa.Column("running_since", sa.DateTime(timezone=True), nullable=False),
        sa.Column("stock_counted", sa.Float(), nullable=True),
        sa.Column("stock_counted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("refill_todo_id", sa.Integer(), nullable=True),
        sa.Column("refill_at", sa.DateTime(timezone=True), nullable=True),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_med_user_id"), "med", ["user_id"])
    op.create_table(
        "message",
        *owned(),
        sa.Column("kind", sa.String(length=20), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("sent_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("inbound_id", sa.Integer(), nullable=True),
        sa.Column("why", sa.String(), nullable=False),
        sa.Column("medical", sa.Boolean(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_message_inbound_id"), "message", ["inbound_id"])
    op.create_index(op.f("ix_message_user_id_id"), "message", ["user_id", "id"])
    op.create_index(op.f("ix_message_user_id_kind_at"), "message", ["user_id", "kind", "at"])
    op.create_table(
        "modelcall",
        *owned(),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("purpose", sa.String(length=20), nullable=False),
        sa.Column("model", sa.String(), nullable=False),
        sa.Column("input_tokens", sa.Integer(), nullable=False),
        sa.Column("cache_write_tokens", sa.Integer(), nullable=False),
        sa.Column("cache_read_tokens", sa.Integer(), nullable=False),
        sa.Column("output_tokens", sa.Integer(), nullable=False),
        sa.Column("cost", sa.Float(), nullable=False),
        sa.Column("guessed", sa.Boolean(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_modelcall_user_id_at"), "modelcall", ["user_id", "at"])
    op.create_table(
        "note",
        *owned(),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("details", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("words", sa.String(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_note_user_id_id"), "note", ["user_id", "id"])
    op.create_table(
        "nudge",
        *owned(),
        sa.Column("topic", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_nudge_user_id_at"), "nudge", ["user_id", "at"])
    op.create_index(op.f("ix_nudge_user_id_topic"), "nudge", ["user_id", "topic"])
    op.create_table("project", *owned(), sa.Column("name", sa.String(), nullable=False), sqlite_autoincrement=True)
    op.create_index(op.f("ix_project_user_id"), "project", ["user_id"])
    op.create_table(
        "reminder",
        *owned(),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("open_for", sa.DateTime(timezone=True), nullable=True),
        sa.Column("prompted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("snoozed_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("repeat", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("nag", sa.Boolean(), nullable=False),
        sa.Column("follow_up_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("focus", sa.Boolean(), nullable=False),
        sa.Column("todo_id", sa.Integer(), nullable=True),
        sa.Column("outcome", sa.String(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_reminder_user_id_due_at"), "reminder", ["user_id", "due_at"])
    op.create_index(op.f("ix_reminder_user_id_follow_up_at"), "reminder", ["user_id", "follow_up_at"])
    op.create_index(op.f("ix_reminder_user_id_open_for"), "reminder", ["user_id", "open_for"])
    op.create_index(op.f("ix_reminder_user_id_snoozed_until"), "reminder", ["user_id", "snoozed_until"])
    op.create_table(
        "review",
        *owned(),
        sa.Column("change_id", sa.Integer(), nullable=False),
        sa.Column("topics", sa.JSON(none_as_null=True), nullable=False),
        sa.UniqueConstraint("user_id", name=op.f("uq_review_user_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "summary",
        *owned(),
        sa.Column("first_day", sa.Date(), nullable=False),
        sa.Column("last_day", sa.Date(), nullable=False),
        sa.Column("through_id", sa.Integer(), nullable=False),
        sa.Column("messages", sa.Integer(), nullable=False),
        sa.Column("excerpts", sa.JSON(none_as_null=True), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_summary_user_id_through_id"), "summary", ["user_id", "through_id"])
    op.create_table(
        "delivery",
        *owned(),
        sa.Column("message_id", sa.Integer(), nullable=False),
        sa.Column("channel", sa.String(length=20), nullable=False),
        sa.Column("status", sa.String(length=20), nullable=False),
        sa.Column("mirror", sa.Boolean(), nullable=False),
        sa.Column("next_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("claim", sa.String(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("maybe_sent", sa.Boolean(), nullable=False),
        sa.Column("late", sa.Boolean(), nullable=False),
        sa.Column("parts", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("external_id", sa.String(), nullable=True),
        sa.Column("error", sa.String(), nullable=True),
        sa.Column("refused", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["message_id"], ["message.id"], name=op.f("fk_delivery_message_id"), ondelete="CASCADE"
        ),
        sa.UniqueConstraint("message_id", "channel", name=op.f("uq_delivery_message_id_channel")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_delivery_next_at"), "delivery", ["next_at"])
    op.create_index(op.f("ix_delivery_user_id_channel_external_id"), "delivery", ["user_id", "channel", "external_id"])
    op.create_index(op.f("ix_delivery_user_id_channel_next_at"), "delivery", ["user_id", "channel", "next_at"])
    op.create_table(
        "dose",
        *owned(),
        sa.Column("med_id", sa.Integer(), nullable=False),
        sa.Column("slot", sa.Integer(), nullable=True),
        sa.Column("occurrence", sa.Integer(), nullable=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("amount", sa.String(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("units", sa.Float(), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("status", sa.String(length=20), nullable=False),
        sa.Column("taken_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("phase", sa.String(length=20), nullable=False),
        sa.Column("prompt_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("sent_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("follow_ups", sa.Integer(), nullable=False),
        sa.Column("next_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["med_id"], ["med.id"], name=op.f("fk_dose_med_id"), ondelete="CASCADE"),
        sa.UniqueConstraint("med_id", "slot", "occurrence", name=op.f("uq_dose_med_id_slot_occurrence")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_dose_med_id_due_at"), "dose", ["med_id", "due_at"])
    op.create_index(op.f("ix_dose_med_id_taken_at"), "dose", ["med_id", "taken_at"])
    op.create_index(op.f("ix_dose_user_id_due_at"), "dose", ["user_id", "due_at"])
    op.create_index(op.f("ix_dose_user_id_next_at"), "dose", ["user_id", "next_at"])
    op.create_table(
        "exchange",
        *owned(),
        sa.Column("inbound_id", sa.Integer(), nullable=False),
        sa.Column("system", sa.String(), nullable=False),
        sa.Column("messages", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("calls", sa.Integer(), nullable=False),
        sa.Column("stop_reason", sa.String(), nullable=True),
        sa.Column("asked", sa.JSON(none_as_null=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["inbound_id"], ["inbound.id"], name=op.f("fk_exchange_inbound_id"), ondelete="CASCADE"
        ),
        sa.UniqueConstraint("inbound_id", name=op.f("uq_exchange_inbound_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "habitentry",
        *owned(),
        sa.Column("habit_id", sa.Integer(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("status", sa.String(length=20), nullable=False),
        sa.Column("note", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["habit_id"], ["habit.id"], name=op.f("fk_habitentry_habit_id"), ondelete="CASCADE"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_habitentry_habit_id_day"), "habitentry", ["habit_id", "day"])
    op.create_index(op.f("ix_habitentry_user_id_at"), "habitentry", ["user_id", "at"])
    op.create_table(
        "subject",
        *owned(),
        sa.Column("message_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(length=20), nullable=False),
        sa.Column("row_id", sa.Integer(), nullable=False),
        sa.Column("occurrence", sa.DateTime(timezone=True), nullable=True),
        sa.Column("label", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["message_id"], ["message.id"], name=op.f("fk_subject_message_id"), ondelete="CASCADE"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_subject_kind_row_id"), "subject", ["kind", "row_id"])
    op.create_index(op.f("ix_subject_message_id"), "subject", ["message_id"])
    op.create_table(
        "todo",
        *owned(),
        sa.Column("title", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("bucket", sa.String(length=20), nullable=False),
        sa.Column("status", sa.String(length=20), nullable=False),
        sa.Column("clarity", sa.String(length=20), nullable=False),
        sa.Column("due_on", sa.Date(), nullable=True),
        sa.Column("project_id", sa.Integer(), nullable=True),
        sa.Column("steps", sa.JSON(none_as_null=True), nullable=False),
        sa.Column("snoozed_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("woke_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("done_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["project_id"], ["project.id"], name=op.f("fk_todo_project_id"), ondelete="SET NULL"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_todo_project_id"), "todo", ["project_id"])
    op.create_index(op.f("ix_todo_user_id_done_at"), "todo", ["user_id", "done_at"])
    op.create_index(op.f("ix_todo_user_id_key"), "todo", ["user_id", "key"])
    op.create_index(op.f("ix_todo_user_id_snoozed_until"), "todo", ["user_id", "snoozed_until"])
    op.create_index(op.f("ix_todo_user_id_status_bucket_id"), "todo", ["user_id", "status", "bucket", "id"])
    op.create_index(op.f("ix_todo_user_id_status_clarity_id"), "todo", ["user_id", "status", "clarity", "id"])
    op.create_index(op.f("ix_todo_user_id_status_due_on"), "todo", ["user_id", "status", "due_on"])
    op.create_index(op.f("ix_todo_user_id_woke_at"), "todo", ["user_id", "woke_at"])
    create_search_index(op.get_bind())
