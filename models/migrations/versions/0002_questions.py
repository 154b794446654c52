"""Questions hold actions, and a spoken med edit is a question rather than a journal entry. Habits get an aim."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # An open question lapses within minutes anyway.
    op.execute("UPDATE users SET question = NULL")
    # A read-back changed nothing, so undo must go on passing over it.
    op.execute("UPDATE change SET undone_at = at WHERE undone_at IS NULL AND CAST(proposal AS TEXT) <> 'null'")
    op.drop_column("change", "proposal")
    op.add_column("habit", sa.Column("weekly_aim", sa.Integer(), nullable=True))
