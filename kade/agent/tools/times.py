"""Times as the model gives them, on the user's own clock. All zone arithmetic happens here."""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, TypeAdapter

from kade.agent.tools.base import Arguments
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.walltime import Clock, instant, zone_named
from kade.models.recurrence import EVERY_DAY, Day, Recurrence, Unit

FORMATS = (
    "A day is YYYY-MM-DD and a time of day HH:MM (24h). A moment (at, until, first_at) is local YYYY-MM-DDTHH:MM, "
    "plus a space and an IANA zone if the user named one, or an offset from now: +45m, +1h30m, -20m. "
    "Never convert zones yourself. A bare hour is its next occurrence if within 3 hours, else its next from 07:00 "
    'to 22:59. save_ tools create without an id; with one, what you leave out stays and "" clears. repeat is '
    "every N units (minute too), on weekdays, a month_day or the nth weekday (-1: last)."
)
_OFFSET = re.compile(r"([+-])(?=\d)(?:(\d{1,4})d)?(?:(\d{1,5})h)?(?:(\d{1,6})m)?(?:(\d{1,6})s)?")
_LOCAL = re.compile(r"((?:19|20|21)\d\d-\d\d-\d\d)(?:[T ](\d\d:\d\d\S*))?(?: (\S+))?")

Weekday = Literal["sun", "mon", "tue", "wed", "thu", "fri", "sat"]
DayOrNone = Day | Literal[""]


def _time_of_day(value: object) -> str:
    """Left alone, pydantic would read 8 as eight seconds past midnight."""
    if isinstance(value, str) and re.fullmatch(r"\d?\d:\d\d(:00)?", value):
        return value.zfill(5)
    raise ValueError("a time of day is HH:MM")


TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]


def bare_day(text: str | None) -> date | None:
    """The day, if the text gives no more than that."""
    parts = _LOCAL.fullmatch((text or "").strip())
    return TypeAdapter(Day).validate_python(parts[1]) if parts and not parts[2] else None


def moment(clock: Clock, text: str, field: str) -> datetime:
    try:
        return _moment(clock, text.strip())
    except ValueError:
        raise Refusal(Reason.INVALID, f"That is not a moment. {FORMATS}", field) from None


def _moment(clock: Clock, text: str) -> datetime:
    if offset := _OFFSET.fullmatch(text):
        days, hours, minutes, seconds = (int(offset[1] + (part or "0")) for part in offset.groups()[1:])
        local = clock.local()
        start = clock.at(local.date() + timedelta(days), local.time()) if days else clock.now
        return start + timedelta(hours=hours, minutes=minutes, seconds=seconds)
    parts = _LOCAL.fullmatch(text)
    name = parts and zone_named(parts[3] or clock.zone.key)
    if not (parts and name):
        raise ValueError
    at = time.fromisoformat(parts[2]) if parts[2] else clock.preferences.default_time
    result = instant(date.fromisoformat(parts[1]), at.replace(tzinfo=None), ZoneInfo(name))
    if at.tzinfo and at.utcoffset() != result.astimezone(ZoneInfo(name)).utcoffset():
        raise ValueError
    return result


def mask(weekdays: list[Weekday] | None) -> int:
    return sum(1 << get_args(Weekday).index(day) for day in set(weekdays or ())) or EVERY_DAY


class Repeat(Arguments):
    unit: Unit = Unit.DAY
    every: int = 1
    weekdays: list[Weekday] | None = None
    month_day: int | None = None
    nth: int | None = None
    starts_on: Day | None = None
    ends_on: DayOrNone | None = None

    def recurrence(self, clock: Clock, old: Recurrence | None = None, **more: object) -> Recurrence:
        """A new pattern keeps the old one's dates, so "weekdays only" cannot prolong a course."""
        old = old or Recurrence()
        ends_on = old.ends_on if self.ends_on is None else self.ends_on or None
        if self.model_fields_set and self.model_fields_set <= {"starts_on", "ends_on"}:
            return old.but(starts_on=self.starts_on or old.starts_on, ends_on=ends_on, **more)
        if self.nth and len(set(self.weekdays or ())) != 1:
            raise Refusal(Reason.INVALID, "nth needs exactly one weekday.", "repeat.nth")
        still_to_come = old.starts_on if old.starts_on and old.starts_on > clock.local().date() + timedelta(1) else None
        return Recurrence(
            unit=Unit.MONTH if (self.month_day or self.nth) and self.unit is Unit.DAY else self.unit,
            every=self.every,
            weekdays_mask=mask(self.weekdays),
            month_day=self.month_day,
            nth=self.nth,
            starts_on=self.starts_on or still_to_come,
            ends_on=ends_on,
        ).but(**more)
