"""Changes to a reminder that leave its time alone."""

from datetime import date, datetime

from kade.language.intents.common import About, Intent


class SkipDays(About):
    """Leave out a repeat from `first` to `last`."""

    first: date
    last: date


class SetTerms(About):
    """Fields left as None stay as they are. A `count` of 0 takes the count off."""

    important: bool | None = None
    count: int | None = None
    from_done: bool | None = None
    ends_on: date | None = None
    days_off: tuple[int, ...] = ()
    """Weekdays to leave out from now on, counted from Monday, 0."""


class SetAim(About):
    """How many days a week a habit aims for."""

    days_a_week: int


class OtherHalf(About):
    """What was just set is at the right hour in the wrong half of the day."""

    pm: bool


class ClearReminders(Intent):
    """Drop the reminders that would come in a stretch of time. Repeats carry on after it."""

    start: datetime
    end: datetime


class AskForATime(Intent):
    """Own up that the time just set is only a guess."""
