"""Times as callers write them: ISO 8601, or words."""

import re
from datetime import UTC, date, datetime, time
from typing import Annotated

from pydantic import BeforeValidator, Field, PlainSerializer

from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.language.reader import read_when
from kade.language.times.moments import When
from kade.models.recurrence import Recurrence

_YEARS = range(1990, 2201)

Moment = Annotated[
    str,
    Field(
        max_length=200,
        description="ISO 8601 (the user's zone if it has no offset), or words such as `tomorrow at 9`",
    ),
]
_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)T00:00[:.0]*(?:Z|\+00:00)")
"""How JavaScript writes a plain date. As an instant it would be the day before, west of Greenwich."""
_CLOCK = re.compile(r"(\d\d?)(?:[:.]?(\d\d))?(?::\d\d)? ?(?:([ap])\.?m?\.?)?")


def _time_of_day(value: object) -> time:
    if isinstance(value, time):
        return value
    text = " ".join(value.lower().split()) if isinstance(value, str) else ""
    found = _CLOCK.fullmatch({"noon": "12:00", "midnight": "00:00"}.get(text, text))
    if not found or not (found[2] or found[3]) or (found[3] and not 1 <= int(found[1]) <= 12):
        raise ValueError("give a time such as 20:30 or 8:30pm")
    hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1])
    return time(hour, int(found[2] or 0))


TimeOfDay = Annotated[
    time,
    BeforeValidator(_time_of_day, json_schema_input_type=str),
    PlainSerializer(lambda at: f"{at:%H:%M}", return_type=str, when_used="json"),
    Field(examples=["20:30", "8:30pm"]),
]


def is_iso(text: str) -> bool:
    try:
        return bool(datetime.fromisoformat(text))
    except ValueError:
        return False


def is_a_date(text: str) -> bool:
    """Whether it is ISO 8601 with no time of day."""
    return is_iso(text) and len(text) <= len("2030-01-31")


def when(scope: Scope, text: str, field: str) -> When:
    """Read ISO 8601 or words. Words always mean a time to come, and may repeat."""
    if not is_iso(text):
        if said := read_when(text, scope.clock):
            return said
        hint = "That isn't a time I can read. Try “tomorrow at 9am”, “in 20 min” or 2030-01-31T09:00."
        raise Refusal(Reason.INVALID, hint, field)
    written = datetime.fromisoformat(text)
    if written.year not in _YEARS:
        raise Refusal(Reason.INVALID, f"The year must be from {_YEARS[0]} to {_YEARS[-1]}.", field)
    if written.tzinfo:
        return When(at=written.astimezone(UTC))
    at = scope.preferences.default_time if is_a_date(text) else written.time()
    return When(at=scope.clock.at(written.date(), at))


def moment(scope: Scope, text: str, field: str) -> datetime:
    found = when(scope, text, field)
    if found.repeat:
        raise Refusal(Reason.INVALID, "That repeats, and this takes a single time.", field)
    return found.at


def past(scope: Scope, text: str, field: str) -> datetime:
    """Read a time that has passed. Words are refused, since they would be read as a time to come."""
    if not is_iso(text):
        raise Refusal(Reason.INVALID, "Give a time such as 2030-01-31T09:00.", field)
    return moment(scope, text, field)


def day(scope: Scope, text: str, field: str) -> date:
    if text.lower() == "today":
        return scope.clock.today
    if midnight := _MIDNIGHT.fullmatch(text):
        text = midnight[1]
    found = when(scope, text, field)
    return found.day or scope.clock.local(found.at).date()


def cadence(scope: Scope, text: str, field: str) -> Recurrence:
    """Read a repeat such as "weekly" or "weekdays at 9am". It has times of day only if they were said."""
    said = read_when(text, scope.clock)
    if said is None or said.repeat is None:
        hint = "That isn't a cadence I can read. Try “daily”, “weekdays”, “weekly” or “every Monday at 7pm”."
        raise Refusal(Reason.INVALID, hint, field)
    return said.repeat if said.times else said.repeat.but(times=())
