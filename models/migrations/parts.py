"""What migrations share. Old ones call it, so it never changes: add a new function instead."""

import sqlalchemy as sa


def owned() -> list[sa.Column[int] | sa.Column[str]]:
    """The first two columns of a table whose rows belong to a user."""
    return [
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("user_id", sa.String(), sa.ForeignKey("users.id", ondelete="CASCADE"), nullable=False),
    ]
