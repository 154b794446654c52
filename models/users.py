"""People, and where they can be reached."""

from datetime import datetime
from typing import Any

from pydantic import AwareDatetime
from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from kade.models.choices import ChannelName
from kade.models.columns import Row, choice, stored, table_args
from kade.models.preferences import Preferences
from kade.models.recurrence import Value

OWNER = "me"


class Option(Value):
    """One answer to a question: the phrases that pick it, and the stored actions or intents that it then performs."""

    phrases: tuple[str, ...]
    requests: tuple[dict[str, Any], ...] = ()


class Question(Value):
    """One with nothing to pick from was asked by the model, which gets the answer too."""

    asked_at: AwareDatetime
    options: tuple[Option, ...] = ()
    incomplete: dict[str, Any] | None = None
    """A request that a bare number, time or title completes."""
    text: str = ""
    medical: bool = False
    repeated: bool = False
    """It has been asked a second time, and will not be a third."""


class User(SQLModel, table=True):
    __tablename__ = "users"

    id: str = Field(primary_key=True)
    token: str = Field(unique=True, repr=False)
    timezone: str
    med_timezone: str
    """Differs from `timezone` while a traveller keeps their meds on home time."""
    preferences: Preferences = stored(Preferences, Preferences())
    question: Question | None = stored(Question)
    quiet_from: datetime | None = None
    quiet_until: datetime | None = None
    quiet_meds: bool = False
    report_name: str = ""
    """Printed on the report for a prescriber."""
    briefing_at: datetime | None = None
    deadlines_at: datetime | None = None
    """When the todos that are due are next raised. Each write transaction works it out afresh."""
    planned_until: datetime
    """Every scheduled dose up to here has its row."""
    wake_at: datetime = Field(index=True)
    """Nothing of this user's comes due before this. Each write transaction works it out afresh."""
    resumed_at: datetime | None = None
    """When Kade came back from a downtime that it has not mentioned yet."""
    clock_reached: datetime | None = None
    """The latest time at which anything of theirs was written."""
    budget_ceiling: float | None = None
    """The most that a member may spend in a month. Only the owner sets it."""
    used_links: tuple[str, ...] = stored(tuple[str, ...], ())
    """The sign-in links that have been opened and have not expired yet."""
    last_seen_at: datetime
    created_at: datetime


class Address(Row, table=True):
    """One outside channel of one user. The lowest `position` is their first channel."""

    __table_args__ = table_args(UniqueConstraint("user_id", "channel"))

    channel: ChannelName = choice(ChannelName)
    address: str = Field(repr=False)
    position: int = 0
    active: bool = True
    """False while the channel is not set up. The address is kept for its return."""
    added_at: datetime
    """What was said on the channel before this was not said to this Kade."""
    read_until: datetime
    """How far the channel's history has been read."""
    resting_until: datetime | None = None
    """The service asked not to be called before this."""
    error: str | None = None
    """Why the last try failed, fit to show."""
    error_reported: bool = False
    last_ok_at: datetime | None = None
