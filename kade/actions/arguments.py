"""The types of actions' arguments. Each also takes the plain spelling that a model or a program sends."""

import re
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Self, TypeVar
from zoneinfo import ZoneInfo

from pydantic import AwareDatetime, BeforeValidator, ConfigDict, ValidationInfo, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from kade.domain.core.walltime import Clock, instant, zone_named
from kade.models.recurrence import EVERY_DAY, Value, WeekdaysMask

FORMATS = (
    "An untyped argument is a string. "
    "A day is YYYY-MM-DD and a time of day HH:MM (24h). A moment (at, until, first_at) is local YYYY-MM-DDTHH:MM, "
    "plus a space and an IANA zone if the user named one, or an offset from now: +45m, +1h30m, -20m. "
    "Never convert zones yourself. A bare hour is its next occurrence if within 3 hours, else its next from 07:00 "
    'to 22:59. save_ tools create without an id; with one, what you leave out stays and "" clears. repeat is '
    "every N units (minute too), on weekdays, a month_day or the nth weekday (-1: last)."
)
_OFFSET = re.compile(r"([+-])(?=\d)(?:(\d{1,4})d)?(?:(\d{1,5})h)?(?:(\d{1,6})m)?(?:(\d{1,6})s)?")
_LOCAL = re.compile(r"((?:19|20|21)\d\d-\d\d-\d\d)(?:[T ](\d\d:\d\d\S*))?(?: (\S+))?")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
T = TypeVar("T")


class Arguments(Value):
    """A value that remembers which fields were given, so that an edit carries only what changed."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)

    def given(self, *names: str) -> dict[str, Any]:
        """The fields that were given, of these or of all. None among them means "clear it"."""
        return {name: value for name, value in self if name in self.model_fields_set and name in (names or [name])}

    def but(self, **changes: object) -> Self:
        return self.model_validate(self.given() | changes)

    def without(self, *names: str) -> Self:
        return self.model_validate({name: value for name, value in self.given().items() if name not in names})


def _moment(value: object, info: ValidationInfo) -> object:
    """Text is read on the user's clock, which is the context of the validation."""
    if not (isinstance(value, str) and isinstance(info.context, Clock)):
        return value
    text = value.strip()
    if offset := _OFFSET.fullmatch(text):
        return _from_now(info.context, offset)
    if local := _LOCAL.fullmatch(text):
        return _on_the_clock(info.context, *local.groups())
    raise ValueError("not a moment, such as 2030-01-31T09:00 or +45m")


def _from_now(clock: Clock, offset: re.Match[str]) -> datetime:
    days, hours, minutes, seconds = (int(offset[1] + (part or "0")) for part in offset.groups()[1:])
    local = clock.local()
    start = clock.at(local.date() + timedelta(days), local.time()) if days else clock.now
    return start + timedelta(hours=hours, minutes=minutes, seconds=seconds)


def _on_the_clock(clock: Clock, day: str, hour: str | None, zone_name: str | None) -> datetime:
    name = zone_named(zone_name or clock.zone.key)
    if name is None:
        raise ValueError("not a time zone name such as Asia/Tokyo")
    zone = ZoneInfo(name)
    at = time.fromisoformat(hour) if hour else clock.preferences.default_time
    result = instant(date.fromisoformat(day), at.replace(tzinfo=None), zone)
    if at.tzinfo and at.utcoffset() != result.astimezone(zone).utcoffset():
        raise ValueError("give the user's local time, with no offset")
    return result


def _time_of_day(value: object) -> object:
    """Left alone, pydantic would read 8 as eight seconds past midnight."""
    if isinstance(value, time):
        return value
    if isinstance(value, str) and re.fullmatch(r"\d?\d:\d\d(:00)?", value):
        return value.zfill(5)
    raise ValueError("a time of day is HH:MM")


def _mask(value: object) -> object:
    if not isinstance(value, list):
        return value
    if not all(day in _WEEKDAYS for day in value):
        raise ValueError(f"a weekday is one of {', '.join(_WEEKDAYS)}")
    return sum(1 << _WEEKDAYS.index(day) for day in set(value)) or EVERY_DAY


Moment = Annotated[AwareDatetime, BeforeValidator(_moment)]
TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]
Weekdays = Annotated[
    WeekdaysMask,
    BeforeValidator(_mask),
    WithJsonSchema({"type": "array", "items": {"type": "string", "enum": [*_WEEKDAYS]}}),
]
Clearable = Annotated[T | None, BeforeValidator(lambda value: None if value in ("", "off") else value)]
"""Left out, it stays as it is. None or "" clears it."""
Hidden = Annotated[T, SkipJsonSchema()]
"""The model neither sees it nor may send it."""
