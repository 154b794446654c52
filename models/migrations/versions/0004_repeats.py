"""A reminder's count, pause, pace and importance; written openers; todo keys that tell "C#" from "C++"."""

import re
import unicodedata
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_TODO = sa.table("todo", sa.column("id"), sa.column("title"), sa.column("key"))
_CHANGE = sa.table("change", sa.column("id"), sa.column("edits", sa.JSON))
_LETTERED = "".join(f"(?<!{noun} )" for noun in ("vitamin", "plan", "part", "type", "section", "room", "hep"))


def upgrade() -> None:
    for flag in ("important", "from_done", "paused"):
        op.add_column("reminder", sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("reminder", sa.Column("resumes_on", sa.Date(), nullable=True))
    op.add_column("reminder", sa.Column("times_left", sa.Integer(), nullable=True))
    op.add_column("reminder", sa.Column("nag_minutes", sa.Integer(), nullable=True))
    op.add_column("review", sa.Column("openers", sa.JSON(none_as_null=True), nullable=True))
    connection = op.get_bind()
    for todo in connection.execute(sa.select(_TODO)).all():
        connection.execute(_TODO.update().where(_TODO.c.id == todo.id).values(key=_key(todo.title)))
    # Undo puts these images back, so they need the new keys too.
    for change in connection.execute(
        sa.select(_CHANGE).where(sa.cast(_CHANGE.c.edits, sa.Text).contains("title"))
    ).all():
        edits = [_rekeyed(edit) if edit["table"] == "todo" else edit for edit in change.edits]
        connection.execute(_CHANGE.update().where(_CHANGE.c.id == change.id).values(edits=edits))


def _rekeyed(edit: dict[str, Any]) -> dict[str, Any]:
    titled = [side for side in ("before", "after") if "title" in (edit[side] or {})]
    return edit | {side: edit[side] | {"key": _key(edit[side]["title"])} for side in titled}


def _key(title: str) -> str:
    """A copy of `names.key` as it is in this format, so that a later change to it cannot alter this upgrade."""
    plain = unicodedata.normalize("NFKC", title).casefold().translate(str.maketrans("’‘“”", "''\"\"", "\ufe0f"))
    plain = " ".join(plain.split()).rstrip(" .,;:!?") or plain
    plain = re.sub(rf"(?<!\S)(?:the|an|{_LETTERED}a) ", "", plain)
    plain = re.sub(r"(?<!\d) | (?!\d)|(?<=[^\W\d])-(?=[^\W\d])", "", plain)
    return sha256(plain.encode()).hexdigest()[:24]
