"""What each change did, so that it can be shown and undone."""

from datetime import datetime
from typing import Any

from sqlalchemy import Index

from kade.models.columns import Row, stored, table_args
from kade.models.recurrence import Value


class Edit(Value):
    """The columns that changed in one row. A new row has no `before`, a deleted one no `after`."""

    table: str
    row_id: int | str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


class Change(Row, table=True):
    __table_args__ = table_args(Index(None, "user_id", "turn"), Index(None, "user_id", "id"))

    turn: str
    at: datetime
    receipt: str
    edits: tuple[Edit, ...] = stored(tuple[Edit, ...], ())
    """Empty when it cannot be undone."""
    undone_at: datetime | None = None
    passed_over_at: datetime | None = None
    """A typed "undo" was refused here, so the next one goes further back."""

    @property
    def headline(self) -> str:
        return self.receipt.partition("\n")[0]
