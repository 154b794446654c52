"""What the hourly review has already looked at, and already said. Neither table holds the user's words."""

from datetime import datetime

from sqlalchemy import Index, UniqueConstraint

from kade.models.columns import Row, stored, table_args
from kade.models.recurrence import Value


class Openers(Value):
    """Opening lines that the model wrote ahead of time."""

    at: datetime
    doses: tuple[str, ...] = ()
    habits: tuple[str, ...] = ()


class Review(Row, table=True):
    """How things stood when the model was last asked. A user has one row at most."""

    __table_args__ = table_args(UniqueConstraint("user_id"))

    change_id: int = 0
    topics: tuple[str, ...] = stored(tuple[str, ...], ())
    openers: Openers | None = stored(Openers)


class Nudge(Row, table=True):
    __table_args__ = table_args(Index(None, "user_id", "at"), Index(None, "user_id", "topic"))

    topic: str
    at: datetime
