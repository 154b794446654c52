"""Medication: the stock ledger, refill steps, planned changes, cut-offs and side effects."""

import sqlalchemy as sa
from alembic import op

from kade.models.migrations.parts import owned

revision = "0003"
down_revision = "0002"

_INSTANT = sa.DateTime(timezone=True)


def upgrade() -> None:
    entries = op.create_table(
        "stockentry",
        *owned(),
        sa.Column("med_id", sa.Integer(), nullable=False),
        sa.Column("at", _INSTANT, nullable=False),
        sa.Column("is_refill", sa.Boolean(), nullable=False),
        sa.Column("quantity", sa.Float(), nullable=True),
        sa.ForeignKeyConstraint(["med_id"], ["med.id"], name=op.f("fk_stockentry_med_id"), ondelete="CASCADE"),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_stockentry_med_id_at"), "stockentry", ["med_id", "at"])
    op.create_table(
        "effect",
        *owned(),
        sa.Column("at", _INSTANT, nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_effect_user_id_at"), "effect", ["user_id", "at"])
    for column in (
        sa.Column("upcoming", sa.JSON(), nullable=False, server_default="[]"),
        sa.Column("changes_at", _INSTANT, nullable=True),
        sa.Column("stock_unit", sa.String(), nullable=False, server_default=""),
        sa.Column("portion", sa.JSON(), nullable=True),
        sa.Column("portion_asked", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("refill_plan", sa.JSON(), nullable=False, server_default="{}"),
        sa.Column("refill_step", sa.String(length=20), nullable=False, server_default="none"),
    ):
        op.add_column("med", column)
    op.add_column("dose", sa.Column("recall", sa.String(length=20), nullable=False, server_default="none"))
    op.add_column("dose", sa.Column("cut_off_at", _INSTANT, nullable=True))
    op.add_column("dose", sa.Column("usual_amount", sa.String(), nullable=True))
    op.add_column("users", sa.Column("report_name", sa.String(), nullable=False, server_default=""))
    _move_counts(entries)
    op.execute("UPDATE med SET refill_step = 'refill' WHERE refill_todo_id IS NOT NULL AND refill_at IS NOT NULL")
    # Each counted med is looked at once: its forecast may have run down, or its amount be unclear.
    op.execute("UPDATE med SET refill_at = stock_counted_at WHERE refill_at IS NULL AND stock_counted IS NOT NULL")
    with op.batch_alter_table("med", table_kwargs={"sqlite_autoincrement": True}) as med:
        med.drop_column("stock_counted")


def _move_counts(entries: sa.Table) -> None:
    """Make each med's count the first entry of its ledger. Counts made until now can no longer be undone."""
    med = sa.table("med", *map(sa.column, ("id", "user_id", "stock_counted", "stock_counted_at")))
    counts = sa.select(med.c.id, med.c.user_id, med.c.stock_counted, med.c.stock_counted_at, sa.false())
    names = ["med_id", "user_id", "quantity", "at", "is_refill"]
    op.execute(entries.insert().from_select(names, counts.where(med.c.stock_counted.is_not(None))))
    op.execute("""UPDATE change SET edits = '[]' WHERE CAST(edits AS TEXT) LIKE '%"stock_counted%'""")
