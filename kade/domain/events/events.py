"""Adding, changing and cancelling events."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import takewhile
from typing import Any

from sqlmodel import col, select

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import LOOKAHEAD
from kade.domain.events import heads_ups, occurrences, wording
from kade.domain.events.occurrences import DAY, Occurrence
from kade.models.events import Calendar, Event
from kade.models.recurrence import Recurrence, Unit

MAX_TITLE = 500
MAX_PLACE = 300
MAX_LEADS = 8
LONGEST = timedelta(days=366)
_ANY_EVENT = ("appointment", "appt", "meeting", "event", "visit", "session")
_OFFERED = 8
_MOST_SKIPPED = 366
_YEARS = range(1990, 2200)


@dataclass(frozen=True)
class Timing:
    """When an event is. An all-day one covers each day that it touches, and an end at midnight adds none."""

    starts_at: datetime
    ends_at: datetime | None = None
    all_day: bool = False
    repeat: Recurrence | None = None


def add(
    scope: Scope, title: str, timing: Timing, *, place: str = "", travel_minutes: int = 0, leads: Collection[int] = ()
) -> Event:
    event = Event(
        user_id=scope.user.id,
        title=checked(title, "title", MAX_TITLE),
        place=checked(place, "place", MAX_PLACE, required=False),
        travel_minutes=travel_minutes,
        leads=_leads(leads),
        **_columns(scope, timing),
    )
    _check_new(scope, event)
    event.heads_up_at = heads_ups.first(scope, event)
    clash = _clash(scope, event)
    Draft(scope).add(event).record(f"📅 Event added: {summary(scope, event)}{clash}{_too_late(scope, event)}")
    return event


def update(
    scope: Scope,
    event: Event,
    *,
    title: str | None = None,
    place: str | None = None,
    timing: Timing | None = None,
    travel_minutes: int | None = None,
    leads: Collection[int] | None = None,
) -> None:
    """What is None stays as it is. Of a calendar's event, only the travel time and the heads-ups can change."""
    values: dict[str, Any] = _columns(scope, timing) if timing else {}
    if title is not None:
        values["title"] = checked(title, "title", MAX_TITLE)
    if place is not None:
        values["place"] = checked(place, "place", MAX_PLACE, required=False)
    if values:
        require_own(scope, event)
    if travel_minutes is not None:
        values["travel_minutes"] = travel_minutes
    if leads is not None:
        values["leads"] = _leads(leads)
    was, before = (event.starts_at, event.all_day), shown(scope, event)
    draft = Draft(scope).set(event, **values)
    moved = was != (event.starts_at, event.all_day)
    if moved and leads is None:
        draft.set(event, leads=_moved_leads(scope, before, event))
    if moved or travel_minutes is not None:
        draft.set(event, heads_up_at=heads_ups.first(scope, event))
    elif timing or leads is not None:
        draft.set(event, heads_up_at=heads_ups.revised(scope, event))
    if moved:
        draft.record(f"📅 Event moved: {summary(scope, event)}{_clash(scope, event)}")
    else:
        draft.record(f"📅 Event updated: {summary(scope, event)}{_too_late(scope, event) if leads else ''}")


def move_one(scope: Scope, one: Occurrence, timing: Timing) -> Event:
    """Move one occurrence of a repeat, which becomes an event of its own. The others stay."""
    series = one.event
    require_own(scope, series)
    kept = {name: getattr(series, name) for name in ("user_id", "title", "place", "travel_minutes", "leads")}
    event = Event(**kept, **_columns(scope, timing))
    event.leads = _moved_leads(scope, one, event)
    event.heads_up_at = heads_ups.first(scope, event)
    draft = _skipping(scope, one).add(event)
    was = wording.when(scope.clock, one)
    draft.record(f"📅 Event moved, this once: {summary(scope, event)}\n  It was {was}{_clash(scope, event)}")
    return event


def skip(scope: Scope, one: Occurrence) -> None:
    require_own(scope, one.event)
    draft, clock = _skipping(scope, one), scope.clock
    following = occurrences.coming(clock, one.event)
    rest = f". Next: {wording.when(clock, following)}" if following else ""
    draft.record(f"⏭️ Skipped, this once: {wording.title(one)} — {wording.when(clock, one)}{rest}")


def snooze(scope: Scope, event: Event, until: datetime) -> None:
    """Give the heads-up again."""
    scope.require_future(until, "until")
    one = shown(scope, event)
    if until >= one.over_at:
        raise Refusal(Reason.INVALID, f"It will be over by then: {wording.whole(scope.clock, one)}.", "until")
    Draft(scope).set(event, heads_up_at=until).record(describe.snoozed(scope.clock, wording.title(one), until))


def cancel(scope: Scope, event: Event) -> None:
    require_own(scope, event)
    was = wording.whole(scope.clock, shown(scope, event))
    Draft(scope).delete(event).record(f"🗑️ Event cancelled: {was}")


def candidates(scope: Scope) -> list[Event]:
    """The user's own events that are not over."""
    recent = (col(Event.starts_at) > scope.now - 2 * DAY) | col(Event.lasting)
    own = scope.all(scope.select(Event, col(Event.calendar_id).is_(None), recent))
    return [event for event in own if occurrences.coming(scope.clock, event)]


def loosely_named(scope: Scope, name: str) -> list[Event]:
    """Find events by a loose name such as "the dentist appointment": the user's own first, then calendars'."""
    plain = " ".join(word for word in names.words(name) if word not in _ANY_EVENT) or name
    return names.best(plain, candidates(scope), lambda event: event.title) or _from_calendars(scope, plain)


def _from_calendars(scope: Scope, name: str) -> list[Event]:
    """The next calendar event of each title that holds the name."""
    coming = select(Event.title, Event.id).where(Event.user_id == scope.user.id, col(Event.starts_at) > scope.now)
    soonest_last = coming.where(col(Event.calendar_id).is_not(None)).order_by(col(Event.starts_at).desc())
    next_of = dict(scope.session.exec(soonest_last).all())
    return [scope.get(Event, next_of[title]) for title in names.best(name, next_of, str)[:_OFFERED]]


def require_own(scope: Scope, event: Event) -> None:
    if calendar := scope.find(Calendar, event.calendar_id):
        title = describe.shortened(event.title)
        message = f"“{title}” comes from the calendar {calendar.name}, which I only read. Change it there."
        raise Refusal(Reason.CONFLICT, message, "id")


def shown(scope: Scope, event: Event) -> Occurrence:
    """The occurrence that stands for the event: the coming one, or else its first."""
    return occurrences.coming(scope.clock, event) or occurrences.first_of(scope.clock, event)


def on_day(scope: Scope, event: Event, day: date) -> Occurrence:
    clock = scope.clock
    near = occurrences.of(clock, event, occurrences.midnight(clock, day))
    begun = list(takewhile(lambda one: one.days(clock)[0] <= day, near))
    if not begun:
        message = f"{describe.shortened(event.title)} isn't on {describe.day(clock, day)}."
        raise Refusal(Reason.NOT_FOUND, message, "day")
    return begun[-1]


def summary(scope: Scope, event: Event) -> str:
    """The event and its heads-ups, for a receipt."""
    clock, one = scope.clock, shown(scope, event)
    text = wording.whole(clock, one)
    if event.heads_up_at is None:
        return text + (". That has passed" if one.over_at <= scope.now else "")
    planned = heads_ups.moments(clock, one, announced=heads_ups.is_announced(scope, event))
    times = sorted({event.heads_up_at, *(at for at in planned if at > scope.now)})
    all_that_day = all(clock.local(at).date() == one.days(clock)[0] for at in times)
    said = ((describe.hour if all_that_day else describe.moment)(clock, at) for at in times)
    return f"{text}. Heads-up {describe.listed(said)}"


def _skipping(scope: Scope, one: Occurrence) -> Draft:
    event = one.event
    assert event.repeat, "Only a repeat has occurrences to skip."
    left_out = sorted({*event.repeat.except_on, occurrences.own_day(one, scope.clock)})[-_MOST_SKIPPED:]
    draft = Draft(scope).set(event, repeat=event.repeat.but(except_on=left_out))
    return draft.set(event, heads_up_at=heads_ups.revised(scope, event))


def _leads(leads: Collection[int]) -> tuple[int, ...]:
    if len(set(leads)) > MAX_LEADS:
        raise Refusal(Reason.INVALID, f"An event takes {MAX_LEADS} extra heads-ups at most.", "leads")
    return tuple(sorted(set(leads), reverse=True))


def _moved_leads(scope: Scope, was: Occurrence, event: Event) -> tuple[int, ...]:
    now = shown(scope, event)
    return _leads([heads_ups.lead_after_move(scope.clock, lead, was, now) for lead in event.leads])


def _columns(scope: Scope, timing: Timing) -> dict[str, Any]:
    clock, start, end = scope.clock, timing.starts_at, timing.ends_at
    _check_span(start, end)
    local = clock.local(start)
    day, repeat = _pinned(timing.repeat, local.date()) if timing.repeat else (local.date(), None)
    if timing.all_day:
        last = clock.local(max(start, end - timedelta(seconds=1))).date() if end else local.date()
        start, end = clock.at(day, time()), clock.at(day + (last - local.date()) + DAY, time())
    elif day != local.date():
        moved = clock.at(day, local.time())
        start, end = moved, end and moved + (end - start)
    return {
        "starts_at": start,
        "ends_at": end,
        "all_day": timing.all_day,
        "repeat": repeat,
        "zone": scope.user.timezone,
        "lasting": occurrences.is_lasting(start, end, repeats=repeat is not None),
    }


def _check_span(start: datetime, end: datetime | None) -> None:
    if start.year not in _YEARS:
        raise Refusal(Reason.INVALID, f"An event starts between {_YEARS[0]} and {_YEARS[-1]}.", "starts_at")
    if end and end < start:
        raise Refusal(Reason.INVALID, "That ends before it starts.", "ends_at")
    if end and end - start > LONGEST:
        raise Refusal(Reason.INVALID, "An event lasts a year at most.", "ends_at")


def _pinned(repeat: Recurrence, start: date) -> tuple[date, Recurrence]:
    """The repeat's first day from `start`, and the repeat counting from that day."""
    if repeat.unit is Unit.MINUTE or len(repeat.times) > 1:
        raise Refusal(Reason.INVALID, "An event repeats once a day at most. A reminder can come more often.", "repeat")
    probe = repeat.model_copy(update={"starts_on": start, "every": 1, "except_on": ()})
    first = next(probe.days(start, start + LOOKAHEAD), None)
    if first is None:
        raise Refusal(Reason.INVALID, "That repeat has no day left in it.", "repeat")
    return first, repeat.but(starts_on=first, times=())


def _too_late(scope: Scope, event: Event) -> str:
    one = shown(scope, event)
    gone = [lead for lead in event.leads if heads_ups.asked_for(scope.clock, one, lead) <= scope.now]
    return f"\n  {describe.listed(map(wording.lead, gone))} before has already passed" if gone else ""


def _check_new(scope: Scope, event: Event) -> None:
    mine = occurrences.first_of(scope.clock, event)
    for other in occurrences.between(scope, mine.start, mine.start + timedelta(seconds=1)):
        same = other.start == mine.start and names.key(other.event.title) == names.key(event.title)
        if same and (other.event.repeat or not event.repeat):
            message = f"You already have that: {wording.whole(scope.clock, other)}."
            raise Refusal(Reason.DUPLICATE, message, "title", [other.event])


def _clash(scope: Scope, event: Event) -> str:
    mine = occurrences.coming(scope.clock, event)
    if mine is None or not mine.takes_time:
        return ""
    near = occurrences.between(scope, mine.leave_at, mine.end or mine.start + timedelta(minutes=1))
    others = [wording.in_its_day(scope.clock, one) for one in near if one.takes_time and one.event is not event]
    return f"\n  It overlaps {describe.listed(others[:3])}" if others else ""
