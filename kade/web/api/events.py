"""Events: the user's own, and those from their calendars."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any, Self

from fastapi import APIRouter, Query
from pydantic import AliasChoices, Field

from kade.actions.events import AddEvent, EditEvent
from kade.actions.repeats import Repeat
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.events import events
from kade.domain.events.occurrences import DAY, Occurrence
from kade.language.times.event_times import read_times
from kade.language.times.leads import minutes_in
from kade.language.words import split
from kade.models.events import Event
from kade.models.recurrence import Day, Recurrence
from kade.steps import calendars
from kade.web.access import Me
from kade.web.api import times
from kade.web.api.bodies import Body, OneOrMore, also
from kade.web.api.responses import Done, Page, View, do
from kade.web.api.times import Moment, is_a_date, is_iso

router = APIRouter(prefix="/users/{user_id}/events", tags=["Events"])
_YEAR = timedelta(days=366)
_LONGEST_YEARS = 40


class EventView(View):
    """One occurrence. Those of a repeat share an id, and one read from beyond a calendar's stored year has none."""

    id: int | None
    title: str
    starts_at: datetime
    ends_at: datetime | None = Field(description="All-day, the midnight after its last day")
    all_day: bool
    place: str
    repeat: Recurrence | None
    travel_minutes: int
    leads: list[int]
    calendar_id: int | None

    @classmethod
    def of(cls, scope: Scope, one: Occurrence) -> Self:
        return cls.showing(scope, one.event, starts_at=one.start, ends_at=one.end)


class _Fields(Body):
    ends_at: Moment | None = also("ends_at", "end", "end_at", "until")
    all_day: bool | None = Field(default=None, description="True by default if `starts_at` has no time of day")
    place: str | None = also("place", "location")
    repeat: Recurrence | Moment | None = also("repeat", "recurrence", "cadence")
    travel_minutes: int | None = None
    leads: Annotated[list[int | Moment] | None, OneOrMore] = Field(
        default=None, description="Further heads-ups before the start, in minutes or as in `3 days`"
    )

    def details(self, scope: Scope) -> dict[str, Any]:
        """Return the action's arguments for the place, travel, leads and repeat that were sent. Null clears one."""
        empty = {"place": "", "travel_minutes": 0, "leads": ()}
        details = {name: value or empty[name] for name, value in self.sent(*empty).items()}
        if self.leads:
            details["leads"] = [_minutes(lead) for lead in self.leads]
        if self.sent("repeat"):
            repeat = times.cadence(scope, self.repeat, "repeat") if isinstance(self.repeat, str) else self.repeat
            details["repeat"] = repeat and Repeat.exactly(repeat)
        return details


def _minutes(lead: int | str) -> int:
    if isinstance(lead, int) or lead.strip().isdecimal():
        return int(lead)
    if minutes := minutes_in(split(lead)):
        return minutes
    raise Refusal(Reason.INVALID, "A heads-up is a length of time, such as “3 days” or “2 hours”.", "leads")


class NewEvent(_Fields):
    """`starts_at` may say it all, as in `every Tuesday 4-5pm`. A date as `ends_at` is the last day."""

    title: str = Field(validation_alias=AliasChoices("title", "summary", "name", "text"))
    starts_at: Moment = Field(validation_alias=AliasChoices("starts_at", "start", "start_at", "at", "when", "date"))


class EventEdit(_Fields):
    shown_as = EventView

    title: str | None = also("title", "summary", "name", "text")
    starts_at: Moment | None = also("starts_at", "start", "start_at", "at", "when", "date")


def _start(scope: Scope, text: str, all_day: bool | None) -> dict[str, Any]:
    """The action's arguments for a start, which in words may bring an end and a repeat with it."""
    if said := None if is_iso(text) else read_times(text, scope.clock):
        found = {"at": said.starts_at, "until": said.ends_at, "repeat": said.repeat and Repeat.like(said.repeat)}
        return {name: value for name, value in found.items() if value} | {"all_day": said.all_day or bool(all_day)}
    if all_day or (all_day is None and is_a_date(text)):
        return {"at": scope.clock.at(_day(scope, text, "starts_at"), time()), "all_day": True}
    return {"at": times.moment(scope, text, "starts_at"), "all_day": False}


def _end(scope: Scope, text: str, start: datetime, all_day: bool) -> datetime:
    """Return the instant at which the event ends. Words such as "3pm" count from its start."""
    scope = replace(scope, now=start)
    if is_iso(text) and not is_a_date(text):
        if all_day:
            return scope.clock.at(_day(scope, text, "ends_at"), datetime.fromisoformat(text).time())
        return times.moment(scope, text, "ends_at")
    if all_day or is_iso(text):
        return scope.clock.at(_day(scope, text, "ends_at") + DAY, time())
    return times.moment(scope, text, "ends_at")


def _day(scope: Scope, text: str, field: str) -> date:
    """The date as written, whatever offset comes with it."""
    found = times.day(scope, text, field)
    return datetime.fromisoformat(text).date() if is_iso(text) else found


def asked_days(scope: Scope, first: str | None, last: str | None, length: timedelta) -> tuple[date, date]:
    """Return the first and last day that the query asks for: by default, `length` from today."""
    end = _day(scope, last, "to") if last else None
    start = _day(scope, first, "from") if first else min(scope.clock.today, end or date.max)
    end = end or start + length
    if not timedelta(0) <= end - start <= _LONGEST_YEARS * _YEAR:
        raise Refusal(Reason.INVALID, f"The range runs forward, for {_LONGEST_YEARS} years at most.", "to")
    return start, end


From = Annotated[str | None, Query(alias="from", max_length=40, description="A date; today by default")]
To = Annotated[str | None, Query(alias="to", max_length=40, description="A date, inclusive")]
Which = Annotated[Day | None, Query(description="Of a repeat, only the occurrence on this date")]


@router.get("")
def list_events(me: Me, page: Page, first: From = None, last: To = None) -> list[EventView]:
    """Each occurrence that touches those days, in order. With no `to`, a year of them."""
    with me.reading() as scope:
        found = calendars.on_days(scope, *asked_days(scope, first, last, _YEAR))
        return [EventView.of(scope, one) for one in page.slice(found)]


@router.post("", status_code=201)
def add_event(me: Me, body: NewEvent) -> EventView:
    with me.writing() as scope:
        arguments = _start(scope, body.starts_at, body.all_day)
        arguments |= {name: value for name, value in body.details(scope).items() if value}
        if body.ends_at:
            arguments["until"] = _end(scope, body.ends_at, arguments["at"], arguments["all_day"])
        event = me.perform(scope, AddEvent(title=body.title, **arguments))
        return EventView.of(scope, events.shown(scope, event)).saved(scope)


@router.get("/{event_id}")
def get_event(me: Me, event_id: int) -> EventView:
    """Its next occurrence or, if it is past, its first."""
    with me.reading() as scope:
        return EventView.of(scope, events.shown(scope, scope.get(Event, event_id)))


@router.put("/{event_id}")
@router.patch("/{event_id}")
def edit_event(me: Me, event_id: int, body: EventEdit, day: Which = None) -> EventView:
    """A move keeps its length. Of a calendar's event, only `travel_minutes` and `leads` can change."""
    with me.writing() as scope:
        was = events.shown(scope, scope.get(Event, event_id))
        sent = body.given("title") | _new_times(scope, was, body) | body.details(scope)
        changes = _changed(was, sent, keep_times=bool(day))
        event = me.perform(scope, EditEvent(id=event_id, day=day, every_one=True, **changes))
        return EventView.of(scope, events.shown(scope, event)).saved(scope)


def _new_times(scope: Scope, was: Occurrence, body: EventEdit) -> dict[str, Any]:
    arguments = _start(scope, body.starts_at, body.all_day) if body.starts_at else body.given("all_day")
    if body.sent("ends_at"):
        start, all_day = arguments.get("at", was.start), arguments.get("all_day", was.event.all_day)
        arguments["until"] = _end(scope, body.ends_at, start, all_day) if body.ends_at else None
    return arguments


def _changed(was: Occurrence, arguments: dict[str, Any], *, keep_times: bool) -> dict[str, Any]:
    """Drop the arguments that were only sent back as shown. The times go together: all, or none."""
    event = was.event
    repeat = event.repeat and Repeat.exactly(event.repeat)
    shown: dict[str, Any] = {"title": event.title, "place": event.place, "repeat": repeat}
    timing = {"at": was.start, "until": was.end, "all_day": event.all_day}
    if not keep_times and all(arguments.get(name, value) == value for name, value in timing.items()):
        shown |= timing
    return {name: value for name, value in arguments.items() if name not in shown or shown[name] != value}


@router.delete("/{event_id}")
def cancel_event(me: Me, event_id: int, day: Which = None) -> Done:
    return do(me, EditEvent(id=event_id, cancel=True, day=day, every_one=True))
