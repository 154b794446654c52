"""What a time phrase spells out, before any clock or calendar is applied."""

from dataclasses import dataclass, replace
from datetime import time

from kade.language.length import Length
from kade.language.moments import SaidTime
from kade.models.recurrence import Unit

# The hours that each word covers, counted on past midnight.
DAYPARTS = {
    "morning": range(0, 12),
    "midmorning": range(8, 12),
    "breakfast": range(4, 12),
    "lunch": range(11, 16),
    "afternoon": range(12, 20),
    "midafternoon": range(13, 18),
    "dinner": range(15, 24),
    "evening": range(15, 25),
    "night": range(17, 29),
    "bedtime": range(18, 29),
}
_PLAIN_PARTS = {shade + part: part for shade in ("early", "late") for part in ("morning", "afternoon", "evening")}
DAYPARTS |= {shaded: DAYPARTS[part] for shaded, part in _PLAIN_PARTS.items()}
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
    def is_exact(self) -> bool:
        """Whether it fixes the time of day."""
        return bool(self.times or (self.window and not self.repeats) or (self.ahead and self.ahead.seconds))

    def __add__(self, other: "Phrase") -> "Phrase":
        """Both at once. Raises ValueError where they disagree."""
        for name in self.said & other.said:
            if getattr(self, name) != getattr(other, name) or name in ("ahead", "ago", "shift"):
                raise ValueError(f"two values for {name}")
        return replace(self, loose=self.loose or other.loose, **{name: getattr(other, name) for name in other.said})

    def settled_times(self) -> tuple[SaidTime, ...]:
        """The times, with a word like "morning" from elsewhere in the phrase applied."""
        return tuple(settle(said, self.daypart) if self.daypart else said for said in self.times or ())


def readings(said: SaidTime) -> tuple[time, ...]:
    return (said.at,) if said.certain else (said.at, said.at.replace(hour=said.at.hour + 12))


def plain_part(daypart: str) -> str:
    """Return "morning" for "earlymorning" or "midmorning"."""
    return _PLAIN_PARTS.get(daypart, daypart.removeprefix("mid"))


def settle(said: SaidTime, daypart: str) -> SaidTime:
    """Raises ValueError for "8pm in the morning"."""
    hours = DAYPARTS[daypart]
    for at in readings(said):
        if at.hour in hours or at.hour + 24 in hours:
            return said.but(at=at, certain=True, label=plain_part(daypart))
    raise ValueError("the time is not in that part of the day")


def likely(said: SaidTime, daypart: str) -> SaidTime:
    """The time as that part of the day suggests, if it leaves am or pm open and can fall there."""
    try:
        return settle(said, daypart) if daypart and not said.certain else said
    except ValueError:
        return said


def window_of(first: SaidTime, last: SaidTime) -> tuple[SaidTime, SaidTime]:
    """In "2-3pm" and "11-1pm", the end says which half of the day the start is in."""
    if first.certain or not last.certain:
        return first, last
    earlier = [at for at in readings(first) if at < last.at]
    return first.but(at=(earlier or readings(first))[-1], certain=True), last
