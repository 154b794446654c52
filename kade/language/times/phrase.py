"""What a time phrase spells out, before any clock or calendar is applied."""

from dataclasses import dataclass, replace
from datetime import time
from typing import NamedTuple

from kade.language.times.length import Length
from kade.language.times.moments import SaidTime
from kade.models.recurrence import Unit


class Daypart(NamedTuple):
    """The `hours` that it covers, counted on past midnight; when a reminder comes; and the word for it on a dose."""

    hours: range
    usual: time
    plain: str


DAYPARTS = {
    "morning": Daypart(range(12), time(9), "morning"),
    "earlymorning": Daypart(range(12), time(7), "morning"),
    "midmorning": Daypart(range(8, 12), time(10), "morning"),
    "latemorning": Daypart(range(12), time(11), "morning"),
    "breakfast": Daypart(range(4, 12), time(8), "breakfast"),
    "lunch": Daypart(range(11, 16), time(12), "lunch"),
    "afternoon": Daypart(range(12, 20), time(14), "afternoon"),
    "earlyafternoon": Daypart(range(12, 20), time(13), "afternoon"),
    "midafternoon": Daypart(range(13, 18), time(14), "afternoon"),
    "lateafternoon": Daypart(range(12, 20), time(16), "afternoon"),
    "dinner": Daypart(range(15, 24), time(18), "dinner"),
    "evening": Daypart(range(15, 25), time(18), "evening"),
    "earlyevening": Daypart(range(15, 25), time(17), "evening"),
    "lateevening": Daypart(range(15, 25), time(21), "evening"),
    "night": Daypart(range(17, 29), time(20), "night"),
    "bedtime": Daypart(range(18, 29), time(21, 30), "bedtime"),
    "before breakfast": Daypart(range(4, 12), time(7), "breakfast"),
    "after breakfast": Daypart(range(4, 12), time(9), "breakfast"),
    "before work": Daypart(range(4, 12), time(7, 30), "morning"),
    "before school": Daypart(range(4, 12), time(7, 30), "morning"),
    "before lunch": Daypart(range(9, 15), time(11, 30), "lunch"),
    "after lunch": Daypart(range(12, 17), time(13), "lunch"),
    "after school": Daypart(range(13, 20), time(15, 30), "afternoon"),
    "after work": Daypart(range(13, 24), time(17, 30), "evening"),
    "before dinner": Daypart(range(15, 22), time(17, 30), "dinner"),
    "after dinner": Daypart(range(17, 24), time(19), "dinner"),
    "before bed": Daypart(range(18, 29), time(21, 30), "bedtime"),
    "before bedtime": Daypart(range(18, 29), time(21, 30), "bedtime"),
    "after bedtime": Daypart(range(18, 29), time(20, 30), "evening"),  # The children's.
}
MEALS = frozenset({"breakfast", "lunch", "dinner"})
LAST_DAY = -1  # As a `month_day`.


@dataclass(frozen=True)
class Phrase:
    """Weekdays count from Monday, 0.

    `week`, `months_on` and `years_on` are 1 for "next", 0 for "this" and -1 for "last".

    `window` is a range of hours: how long a thing lasts or, with an interval, the part of each day in which it repeats.
    """

    times: tuple[SaidTime, ...] | None = None
    loose: bool | None = None  # A number with nothing to mark it as a time.
    daypart: str | None = None
    days_on: int | None = None
    weekdays: tuple[int, ...] | None = None
    week: int | None = None
    weekend: bool | None = None
    months_on: int | None = None
    years_on: int | None = None
    year: int | None = None
    month: int | None = None
    month_day: int | None = None
    second_month_day: int | None = None  # The 15 of "the 1st and 15th".
    before_end: int | None = None  # Days before the last of a month.
    slashed: tuple[int, int] | None = None
    ahead: Length | None = None
    ago: Length | None = None
    working_days: int | None = None
    shift: Length | None = None
    unit: Unit | None = None
    every: int | None = None
    recurs: bool | None = None
    nth: int | None = None
    per_day: int | None = None
    excepted: tuple[int, ...] | None = None
    window: tuple[SaidTime, SaidTime] | None = None
    starts: "Phrase | None" = None
    ends: "Phrase | None" = None
    length: Length | None = None
    stops: "Phrase | None" = None  # The end of "every hour until 5".

    @property
    def said(self) -> set[str]:
        """The names of the fields that the words gave."""
        return {name for name, value in vars(self).items() if value is not None} - {"loose"}

    @property
    def repeats(self) -> bool:
        return bool(self.unit or self.recurs or len(self.weekdays or ()) > 2)

    @property
    def is_now(self) -> bool:
        """As the start of a recurrence, "today" is "now" too."""
        return self in (Phrase(ahead=Length()), Phrase(days_on=0))

    @property
    def is_a_landmark(self) -> bool:
        """As "after lunch" is, with nothing else said."""
        return self.said == {"daypart"} and " " in (self.daypart or "")

    @property
    def is_exact(self) -> bool:
        """Whether it fixes the time of day."""
        return bool(self.times or (self.window and not self.repeats) or (self.ahead and self.ahead.seconds))

    def __add__(self, other: "Phrase") -> "Phrase":
        """Both at once. Raises ValueError where they disagree."""
        for name in self.said & other.said:
            if getattr(self, name) != getattr(other, name) or name in ("ahead", "ago", "shift"):
                raise ValueError(f"two values for {name}")
        return replace(self, loose=self.loose or other.loose, **{name: getattr(other, name) for name in other.said})

    def without_hours(self) -> "Phrase":
        """Only what it says of the days."""
        return replace(self, times=None, daypart=None, loose=None)

    def settled_times(self) -> tuple[SaidTime, ...]:
        """The times, with a word like "morning" from elsewhere in the phrase applied."""
        return tuple(settle(said, self.daypart) if self.daypart else said for said in self.times or ())


def readings(said: SaidTime) -> tuple[time, ...]:
    return (said.at,) if said.certain else (said.at, said.at.replace(hour=said.at.hour + 12))


def plain_part(daypart: str) -> str:
    """Return "morning" for "earlymorning" or "before work"."""
    return DAYPARTS[daypart].plain if daypart else ""


def likely(said: SaidTime, daypart: str) -> SaidTime:
    """The time as that part of the day suggests, if it leaves am or pm open and can fall there."""
    try:
        return settle(said, daypart) if daypart and not said.certain else said
    except ValueError:
        return said


def settle(said: SaidTime, daypart: str) -> SaidTime:
    """Raises ValueError for "8pm in the morning"."""
    hours, _, plain = DAYPARTS[daypart]
    for at in readings(said):
        if at.hour in hours or at.hour + 24 in hours:
            return said.but(at=at, certain=True, label=plain)
    raise ValueError("the time is not in that part of the day")


def window_of(first: SaidTime, last: SaidTime) -> tuple[SaidTime, SaidTime]:
    """In "2-3pm" and "11-1pm", the end says which half of the day the start is in."""
    if first.certain or not last.certain:
        return first, last
    earlier = [at for at in readings(first) if at < last.at]
    return first.but(at=(earlier or readings(first))[-1], certain=True), last
