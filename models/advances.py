"""How rows stood before each round of due work, so that they can be put back if the clock was ahead."""

from datetime import datetime

from sqlalchemy import Index

from kade.models.columns import Row, stored, table_args
from kade.models.journal import Edit


class Advance(Row, table=True):
    __table_args__ = table_args(Index(None, "user_id", "at"))

    at: datetime
    edits: tuple[Edit, ...] = stored(tuple[Edit, ...], ())
    """Only `before` is kept."""
    last_change_id: int = 0
    """The journal's newest entry at the time. Later ones are what the user has done since."""
