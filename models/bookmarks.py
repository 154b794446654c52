"""Where a user has got to in a list that was cut short, for "more" and "something else"."""

from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import UniqueConstraint

from kade.models.columns import Row, stored, table_args
from kade.models.recurrence import Value


class Topic(StrEnum):
    TODAY = "today"
    TODOS = "todos"
    VAGUE = "vague"
    SNOOZED = "snoozed"
    REMINDERS = "reminders"
    OVERDUE = "overdue"
    DUE = "due"
    DAYS = "days"
    DONE = "done"
    SEARCH = "search"
    NEXT = "next"


class Listing(Value):
    """A list as it was asked for. It is worked out afresh for each page."""

    topic: Topic = Topic.TODAY
    first: date | None = None
    last: date | None = None
    query: str = ""
    minutes: int | None = None
    page: int = 0
    offered: int | None = None
    """The todo that "what now?" last suggested."""


class Bookmark(Row, table=True):
    __table_args__ = table_args(UniqueConstraint("user_id"))

    listing: Listing = stored(Listing, Listing())
    at: datetime
