"""The gaps between events."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.events import occurrences, wording
from kade.domain.events.occurrences import DAY, Occurrence
from kade.domain.views import days
from kade.domain.views.sections import joined, section

Gap = tuple[datetime, datetime]
_USEFUL = timedelta(minutes=15)
_LONGEST_ANSWER = 14


def gaps(events: Iterable[Occurrence], start: datetime, end: datetime) -> list[Gap]:
    """The free stretches of a quarter of an hour or more. Getting to an event is not free time."""
    found, free_from = [], start
    for one in sorted((one for one in events if one.takes_time), key=lambda one: one.leave_at):
        found.append((free_from, min(one.leave_at, end)))
        free_from = max(free_from, one.over_at)
    return [(begins, ends) for begins, ends in [*found, (free_from, end)] if ends - begins >= _USEFUL]


def text(scope: Scope, start: datetime, end: datetime) -> str:
    """The answer to "am I free?". A span of several days is answered for the waking hours of each."""
    clock = scope.clock
    if end <= scope.now:
        return f"{describe.moment(clock, start)} has already passed."
    start = max(start, scope.now)
    first, last = clock.local(start).date(), clock.local(end - timedelta(seconds=1)).date()
    days.check_range(first, last)
    if end - start <= DAY:
        return _one_span(scope, start, end)
    lines = []
    for offset in range(min((last - first).days + 1, _LONGEST_ANSWER)):
        begins, ends = waking_hours(clock, first + timedelta(offset))
        if (begins := max(begins, start)) < ends:
            lines.append(f"{describe.day(clock, first + timedelta(offset))}: {_in_brief(scope, begins, ends)}")
    return section("When you're free", lines)


def waking_hours(clock: Clock, day: date) -> Gap:
    preferences = clock.preferences
    up, down = preferences.quiet_hours_end, preferences.quiet_hours_start
    return (clock.at(day, up), clock.at(day, down)) if up < down else (clock.at(day, up), clock.start_of(day + DAY))


def _around(scope: Scope, start: datetime, end: datetime) -> list[Occurrence]:
    """Also those with no end that may still be on, and those that the user must leave for in the span."""
    near = occurrences.between(scope, start - occurrences.ASSUMED_LENGTH, end + DAY)
    return [one for one in near if one.leave_at < end and one.over_at > start]


def _span(clock: Clock, gap: Gap) -> str:
    return f"{describe.hour(clock, gap[0])}–{describe.hour(clock, gap[1])}"


def _in_brief(scope: Scope, start: datetime, end: datetime) -> str:
    events = _around(scope, start, end)
    free = gaps(events, start, end)
    said = "free" if free == [(start, end)] else ", ".join(_span(scope.clock, gap) for gap in free) or "booked"
    whole_days = [wording.title(one) for one in events if not one.takes_time]
    return said + (f" (also on: {describe.listed(whole_days)})" if whole_days else "")


def _one_span(scope: Scope, start: datetime, end: datetime) -> str:
    clock, events = scope.clock, _around(scope, start, end)
    day = clock.local(start).date()
    name = f"{describe.day(clock, day)}, {_span(clock, (start, end))}"
    lines = [wording.in_its_day(clock, one, day) for one in events]
    (agenda,) = days.agendas(scope, day, day, [])
    lines += [days.reminder_line(clock, at, row) for at, row in agenda.reminders if start <= at < end]
    if not any(one.takes_time for one in events):
        return section(f"No appointments {name}, but there is:", lines) or f"Yes, you're free {name}."
    if free := ", ".join(_span(clock, gap) for gap in gaps(events, start, end)):
        return joined(section(f"Partly. On {name}:", lines), f"Free: {free}")
    return section(f"No. On {name}:", lines)
