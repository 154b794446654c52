"""Events, and the calendars that some of them come from."""

from datetime import date, datetime

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field

from kade.models.columns import Row, stored, table_args
from kade.models.recurrence import Recurrence


class Calendar(Row, table=True):
    """A subscription, or with no `url` an imported file. Kade only reads it."""

    __table_args__ = table_args(Index(None, "user_id"))

    name: str
    url: str | None = Field(default=None, repr=False)
    heads_ups: bool = True
    file_name: str = ""
    sole_event: str = ""
    """The key of the event, if a file holds just one, as an invitation does."""
    etag: str = Field(default="", repr=False)
    last_modified: str = ""
    digest: str = ""
    """Of the copy that its events were last read from."""
    first_day: date | None = None
    last_day: date | None = None
    """Each occurrence from `first_day` to here has an Event row."""
    zone: str = ""
    """The zone in which its floating and all-day times were read."""
    unreadable: int = 0
    """How many of its events are too damaged to read."""
    checked_at: datetime | None = None
    synced_at: datetime | None = None
    failing_since: datetime | None = None
    error: str | None = None
    """Why the last try failed, fit to show."""
    error_reported: bool = False
    created_at: datetime


class CalendarCopy(Row, table=True):
    """A calendar's last good file, compressed. Its repeats are unrolled from this as time moves on."""

    __table_args__ = table_args(UniqueConstraint("calendar_id"))

    calendar_id: int = Field(foreign_key="calendar.id", ondelete="CASCADE")
    data: bytes = Field(repr=False)


class Event(Row, table=True):
    """One of the user's own, which may repeat, or one occurrence from a calendar."""

    __table_args__ = table_args(
        Index(None, "user_id", "lasting", "starts_at"),
        Index(None, "user_id", "heads_up_at"),
        UniqueConstraint("calendar_id", "key"),
    )

    title: str
    place: str = ""
    starts_at: datetime
    ends_at: datetime | None = None
    """For an all-day event, the midnight after its last day."""
    all_day: bool = False
    zone: str
    """Where its wall time and its days are reckoned."""
    repeat: Recurrence | None = stored(Recurrence)
    lasting: bool = False
    """It repeats or is longer than a day, so a search by its start alone would miss it."""
    busy: bool = True
    travel_minutes: int = 0
    leads: tuple[int, ...] = stored(tuple[int, ...], ())
    """Further heads-ups, in minutes before the start."""
    heads_up_at: datetime | None = None
    calendar_id: int | None = Field(default=None, foreign_key="calendar.id", ondelete="CASCADE")
    key: str | None = None
    """Which occurrence of its calendar this is. It stays the same when the occurrence is moved."""
