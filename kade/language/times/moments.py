"""Times, as the user said them."""

from datetime import date, datetime, time

from kade.models.recurrence import Recurrence, Value


class SaidTime(Value):
    """A time of day. Without am, pm or a word like "morning" it is not `certain`, and `at` is the am reading."""

    at: time
    certain: bool = True
    label: str = ""
    amount: str = ""


class When(Value):
    """A time phrase. `at` is its (first) instant as a reminder; the rest is only what the user spelled out."""

    at: datetime
    day: date | None = None
    times: tuple[SaidTime, ...] = ()
    daypart: str = ""
    repeat: Recurrence | None = None
    until: datetime | None = None
    """The end of a range such as "2-3pm"."""


class Past(Value):
    """When something happened: a stated instant, or a stretch such as "last night" from `start` to `end`.

    An hour with no am or pm has an `earlier` reading too. Unless the day was said, the later one is the likelier.
    """

    start: datetime
    end: datetime | None = None
    earlier: datetime | None = None
    day_said: bool = False
