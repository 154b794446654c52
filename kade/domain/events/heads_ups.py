"""When an event is announced. Each event holds only its next heads-up, so they move and vanish with it."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlmodel import col

from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.events import occurrences
from kade.domain.events.occurrences import DAY, Occurrence
from kade.models.events import Calendar, Event

_TIME_TO_GET_READY = timedelta(hours=4)
"""A heads-up this near its event goes with it at any hour, as before an early flight."""
_MINUTE = timedelta(minutes=1)


def is_announced(scope: Scope, event: Event) -> bool:
    """Whether it gets the usual heads-up. Those that the user asked for come regardless."""
    return event.calendar_id is None or (not event.all_day and scope.get(Calendar, event.calendar_id).heads_ups)


def usual(clock: Clock, one: Occurrence) -> datetime:
    if one.event.all_day:
        return clock.at(one.days(clock)[0] - DAY, clock.preferences.all_day_heads_up_time)
    return one.leave_at - timedelta(minutes=clock.preferences.heads_up_minutes)


def asked_for(clock: Clock, one: Occurrence, minutes: int) -> datetime:
    """Return when a lead falls. Whole days keep the event's hour, unless it has none or that is in quiet hours."""
    lead, start = timedelta(minutes=minutes), clock.local(one.start)
    if lead % DAY or (not minutes and not one.event.all_day):
        return one.start - lead
    asleep = one.event.all_day or clock.quiet_hours_around(one.start)
    return clock.at(start.date() - lead, clock.preferences.default_time if asleep else start.time())


def lead_after_move(clock: Clock, minutes: int, was: Occurrence, now: Occurrence) -> int:
    """Return a moved event's lead. One that would move into quiet hours keeps its time of day, or is an hour."""
    before, after = asked_for(clock, was, minutes), asked_for(clock, now, minutes)
    would_wake = clock.quiet_hours_around(after) and not clock.quiet_hours_around(before)
    if not would_wake or minutes * _MINUTE <= _TIME_TO_GET_READY:
        return minutes
    local = clock.local(before)
    kept = clock.at(local.date() + (now.days(clock)[0] - was.days(clock)[0]), local.time())
    return max((now.start - kept) // _MINUTE, 60)


def moments(clock: Clock, one: Occurrence, *, announced: bool) -> Iterator[datetime]:
    if announced:
        yield usual(clock, one)
    yield from (asked_for(clock, one, minutes) for minutes in one.event.leads)


def reach(event: Event) -> timedelta:
    """Return the longest that a heads-up of this event can come before its occurrence."""
    return timedelta(minutes=max([*event.leads, event.travel_minutes])) + 2 * DAY


def following(scope: Scope, event: Event) -> datetime | None:
    """The event's first heads-up later than now."""
    clock, announced = scope.clock, is_announced(scope, event)
    if not (announced or event.leads):
        return None
    best: datetime | None = None
    for one in occurrences.of(clock, event, scope.now):
        if best and one.start - reach(event) > best:
            break
        later = [at for at in moments(clock, one, announced=announced) if at > scope.now]
        best = min([*later, best] if best else later, default=None)
    return best


def first(scope: Scope, event: Event) -> datetime | None:
    """Return the heads-up of a new or moved event, which may be too near for the usual one."""
    planned, clock = following(scope, event), scope.clock
    one = next((one for one in occurrences.of(clock, event, scope.now) if one.start > scope.now), None)
    if one is None or event.all_day or usual(clock, one) > scope.now or not is_announced(scope, event):
        return planned
    if event.calendar_id:
        return scope.now
    # They have only just told Kade of it, so it waits for the moment to go.
    last_call = one.leave_at if one.leave_at > scope.now else one.start
    return min(last_call, planned or last_call)


def revised(scope: Scope, event: Event) -> datetime | None:
    """Return the heads-up of an edited event. One that is still owed stays, if its usual time has passed."""
    planned, owed = following(scope, event), event.heads_up_at
    if owed is None or not is_announced(scope, event):
        return planned
    one = next((one for one in occurrences.of(scope.clock, event, owed) if one.start >= owed), None)
    return min(owed, planned or owed) if one and usual(scope.clock, one) <= scope.now else planned


def soonest(scope: Scope, limit: int) -> list[Event]:
    """Return the events whose heads-ups come next."""
    at = col(Event.heads_up_at)
    return scope.all(scope.select(Event, at.is_not(None)).order_by(at).limit(limit))


def rearm(scope: Scope, calendar: Calendar | None = None) -> None:
    """Work the heads-ups out again, after a change of preferences or of one calendar's setting."""
    which = Event.calendar_id == calendar.id if calendar else col(Event.heads_up_at) > scope.now
    for event in scope.all(scope.select(Event, which)):
        event.heads_up_at = revised(scope, event)


def rearm_all_day(scope: Scope) -> None:
    """Move the heads-ups of all-day events to the evening in the user's new zone."""
    for event in scope.all(scope.select(Event, col(Event.heads_up_at) > scope.now, Event.all_day)):
        event.heads_up_at = revised(scope, event) or scope.now
