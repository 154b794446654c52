"""When events happen: one event's occurrences, and everything in a span of time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from sqlalchemy import bindparam, union_all
from sqlmodel import col, select

from kade.domain.core.scope import USER, Scope
from kade.domain.core.walltime import LOOKAHEAD, Clock, instant
from kade.models.events import Event

DAY = timedelta(days=1)
ASSUMED_LENGTH = timedelta(hours=1)
"""How long an event with no end is taken to last."""
_LONGEST_DAY = timedelta(hours=25)
_MOST = 100_000
_FEW = 4

_OWN = select(Event.id).where(Event.user_id == USER)
_start, _end = col(Event.starts_at), col(Event.ends_at)
_BRIEF = _OWN.where(col(Event.lasting).is_(False), _start >= bindparam("earliest"))
_TIMED = (
    _BRIEF.where(~col(Event.all_day), _start < bindparam("end"))
    .where((_start >= bindparam("lately")) | (_end > bindparam("start")))
    .order_by(_start)
    .limit(bindparam("limit"))
    .subquery()
)
_ALL_DAY = (
    _BRIEF.where(col(Event.all_day), _start < bindparam("latest")).order_by(_start).limit(bindparam("limit")).subquery()
)
_LASTING = _OWN.where(col(Event.lasting).is_(True), _start < bindparam("latest")).where(
    col(Event.repeat).is_not(None) | (_end > bindparam("earliest"))
)
_NEAR = select(Event).where(col(Event.id).in_(union_all(select(_TIMED.c.id), select(_ALL_DAY.c.id), _LASTING)))


@dataclass(frozen=True)
class Occurrence:
    """One time that an event happens. An all-day one runs from midnight to midnight in the user's zone."""

    event: Event
    start: datetime
    end: datetime | None

    @property
    def over_at(self) -> datetime:
        return self.end or self.start + ASSUMED_LENGTH

    @property
    def leave_at(self) -> datetime:
        return self.start - timedelta(minutes=self.event.travel_minutes)

    @property
    def takes_time(self) -> bool:
        """Whether the user is occupied during it. A birthday, or a week's conference, leaves the hours free."""
        return self.event.busy and not self.event.all_day and self.over_at - self.start < DAY

    def days(self, clock: Clock) -> tuple[date, date]:
        """Its first and last calendar day."""
        last = max(self.start, self.end - timedelta(seconds=1)) if self.end else self.start
        return clock.local(self.start).date(), clock.local(last).date()

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.start < end and (self.start >= start or (self.end or self.start) > start)


def is_lasting(starts_at: datetime, ends_at: datetime | None, *, repeats: bool = False) -> bool:
    return repeats or (ends_at is not None and ends_at - starts_at > _LONGEST_DAY)


def midnight(clock: Clock, day: date) -> datetime:
    return clock.at(day, time())


def own_day(occurrence: Occurrence, clock: Clock) -> date:
    """Return the occurrence's date in its event's own zone, which is the date that its repeat uses."""
    zone = clock.zone if occurrence.event.all_day else ZoneInfo(occurrence.event.zone)
    return occurrence.start.astimezone(zone).date()


def first_of(clock: Clock, event: Event) -> Occurrence:
    if event.all_day:
        return _on(clock, event, event.starts_at.astimezone(ZoneInfo(event.zone)).date())
    return Occurrence(event, event.starts_at, event.ends_at)


def of(clock: Clock, event: Event, since: datetime) -> Iterator[Occurrence]:
    """The event's occurrences that are not over by `since`, in order."""
    found: Iterable[Occurrence]
    if event.repeat is None:
        found = [first_of(clock, event)]
    else:
        length = event.ends_at - event.starts_at if event.ends_at else DAY
        first = (since - length - DAY).date()
        found = (_on(clock, event, day) for day in event.repeat.days(first, first + LOOKAHEAD))
    return (one for one in found if one.over_at > since or one.start >= since)


def coming(clock: Clock, event: Event) -> Occurrence | None:
    """The occurrence under way, or else the next."""
    return next(of(clock, event, clock.now), None)


def _on(clock: Clock, event: Event, day: date) -> Occurrence:
    zone = ZoneInfo(event.zone)
    start = event.starts_at.astimezone(zone)
    if event.all_day:
        length = event.ends_at.astimezone(zone).date() - start.date() if event.ends_at else DAY
        return Occurrence(event, midnight(clock, day), midnight(clock, day + length))
    at = instant(day, start.time(), zone)
    return Occurrence(event, at, event.ends_at and at + (event.ends_at - event.starts_at))


def _rows(scope: Scope, start: datetime, end: datetime, limit: int) -> list[Event]:
    # The margins are for all-day events that were stored in another zone.
    margins = {"lately": start - ASSUMED_LENGTH, "earliest": start - 2 * DAY, "latest": end + DAY}
    return scope.all(_NEAR, limit=limit, start=start, end=end, **margins)


def _near(scope: Scope, start: datetime, end: datetime, limit: int) -> list[Occurrence]:
    clock, rows = scope.clock, _rows(scope, start, end, limit)
    return [one for row in rows for one in takewhile(lambda one: one.start < end, of(clock, row, start))]


def each_next(scope: Scope, limit: int) -> list[Occurrence]:
    """The events that come soonest, each once, however far off they are."""
    clock, rows = scope.clock, _rows(scope, scope.now, scope.now + LOOKAHEAD, 2 * limit + _FEW)
    return in_order(filter(None, (coming(clock, row) for row in rows)))[:limit]


def between(scope: Scope, start: datetime, end: datetime) -> list[Occurrence]:
    """Whatever falls in the span, even in part."""
    return in_order(one for one in _near(scope, start, end, _MOST) if one.overlaps(start, end))


def on_days(scope: Scope, first: date, last: date) -> list[Occurrence]:
    return between(scope, midnight(scope.clock, first), midnight(scope.clock, last + DAY))


def meetings_on(scope: Scope, day: date) -> list[Occurrence]:
    return [one for one in between(scope, *scope.clock.span_of(day)) if one.takes_time]


def ahead(scope: Scope, end: datetime, limit: int = _MOST) -> list[Occurrence]:
    """What is under way now, or starts before `end`. Of those that do not repeat, about `limit` at most."""
    return in_order(_near(scope, scope.now, end, limit))


def in_order(found: Iterable[Occurrence]) -> list[Occurrence]:
    """By start. A meeting that is in two calendars, or was also typed in, is given once."""
    distinct: dict[tuple[datetime, bool, str], Occurrence] = {}
    for one in sorted(found, key=lambda one: (one.start, not one.event.all_day, one.event.calendar_id or 0)):
        distinct.setdefault((one.start, one.event.all_day, one.event.title.casefold()), one)
    return [*distinct.values()]
