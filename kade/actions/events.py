"""Events and calendars."""

from dataclasses import replace
from datetime import date, datetime, time
from typing import Annotated

from pydantic import Field

from kade.actions.answers import snooze_end
from kade.actions.arguments import Clearable, Hidden, Moment
from kade.actions.asking import Ask, option
from kade.actions.base import Action, Stakes
from kade.actions.repeats import Repeat
from kade.actions.turn import Turn
from kade.domain.core.scope import Scope
from kade.domain.events import calendars, events, wording
from kade.domain.events.events import Timing
from kade.domain.events.occurrences import DAY, Occurrence
from kade.models.events import Calendar, Event
from kade.models.recurrence import Day, Recurrence, Unit, weekday_bit

_ONCE_OR_ALL = "{title} repeats. Just the one on {when}, or all of them?"
_ONCE = ("just this once", "once", "just that one", "just this one", "just the one", "that one", "this one")
_REMOVE_CALENDAR = "Remove the calendar {name} and its events from Kade? This can't be undone."


class _EventFields(Action):
    tool = "save_event"

    until: Clearable[Moment] = None
    all_day: bool = False
    place: str = ""
    travel_minutes: int = Field(default=0, ge=0, le=24 * 60)
    leads: tuple[Annotated[int, Field(ge=0, le=366 * 24 * 60)], ...] = ()
    repeat: Clearable[Repeat] = None


class AddEvent(_EventFields):
    """Something that happens at a time; Kade gives a heads-up. leads: more heads-ups, in minutes before.
    day: change or cancel only that occurrence."""

    title: str
    at: Moment

    def run(self, turn: Turn) -> Event:
        repeat = self.repeat.applied(turn.scope.clock, None) if self.repeat else None
        timing = Timing(self.at, self.until, self.all_day, repeat)
        return events.add(turn.scope, self.title, timing, **self.given("place", "travel_minutes", "leads"))


class EditEvent(_EventFields):
    id: int
    title: str = ""
    at: Moment | None = None
    day: Day | None = None
    cancel: bool = False
    every_one: Hidden[bool] = False
    """Of a repeat. With neither this nor `day`, a move or a cancellation asks which is meant."""

    def removes(self) -> bool:
        return self.cancel

    def run(self, turn: Turn) -> Event | None:
        scope = turn.scope
        event = scope.get(Event, self.id)
        one = events.on_day(scope, event, self.day) if self.day else events.shown(scope, event)
        just_one = bool(event.repeat and self.day)
        if event.repeat and (self.cancel or self.at) and not (just_one or self.every_one or self.given("repeat")):
            raise self._once_or_all(scope, one)
        if not self.cancel:
            return self._edit(scope, one, just_one=just_one)
        if just_one:
            events.skip(scope, one)
        else:
            events.cancel(scope, event)
        return None

    def _edit(self, scope: Scope, one: Occurrence, *, just_one: bool) -> Event:
        event = one.event
        details = self.given("title", "place", "travel_minutes", "leads")
        timing = self._timing(scope, one, None if just_one else event.repeat)
        if just_one and (timing or details):
            event, timing = events.move_one(scope, one, timing or Timing(one.start, one.end, event.all_day)), None
        events.update(scope, event, timing=timing, **details)
        return event

    def _once_or_all(self, scope: Scope, one: Occurrence) -> Ask:
        clock, day = scope.clock, one.days(scope.clock)[0]
        once = [*_ONCE, "this time", *(["just today", "today"] if day == clock.today else [])]
        return Ask(
            _ONCE_OR_ALL.format(title=wording.title(one), when=wording.when(clock, one)),
            option(once, self.but(day=day)),
            option(("all of them", "all", "from now on", "always", "for good"), self.but(every_one=True)),
        )

    def _timing(self, scope: Scope, one: Occurrence, repeat: Recurrence | None) -> Timing | None:
        """None if the edit leaves the time alone. A move keeps the length."""
        if not self.given("at", "until", "all_day", "repeat"):
            return None
        clock, start = scope.clock, self.at or one.start
        all_day = self.all_day if self.given("all_day") else one.event.all_day
        end = self.until if self.given("until") or all_day != one.event.all_day else _end_after_move(scope, one, start)
        new_day = clock.local(start).date()
        if self.given("repeat"):
            repeat = self.repeat.applied(clock, repeat) if self.repeat and not self.day else None
        elif repeat and any(repeat.days(new_day, new_day)):
            return _from_its_first_day(scope, Timing(start, end, all_day, repeat))
        elif repeat:
            repeat = _shifted(repeat, one.days(clock)[0], new_day)
        return Timing(start, end, all_day, repeat)


def _end_after_move(scope: Scope, one: Occurrence, start: datetime) -> datetime | None:
    if not one.event.all_day:
        return one.end and start + (one.end - one.start)
    first, last = one.days(scope.clock)
    return scope.clock.at(scope.clock.local(start).date() + (last - first) + DAY, time())


def _from_its_first_day(scope: Scope, timing: Timing) -> Timing:
    """Apply a series' new hours from its first day, so that the days before the one given are kept."""
    clock, local = scope.clock, scope.clock.local(timing.starts_at)
    back = local.date() - ((timing.repeat and timing.repeat.starts_on) or local.date())
    end = timing.ends_at and clock.local(timing.ends_at)
    return replace(
        timing,
        starts_at=clock.at(local.date() - back, local.time()),
        ends_at=end and clock.at(end.date() - back, end.time()),
    )


def _shifted(repeat: Recurrence, was: date, now: date) -> Recurrence:
    """The repeat of a series whose next occurrence moves to another day, as Tuesdays become Wednesdays."""
    if was == now:
        return repeat
    if repeat.nth or repeat.weekdays_mask.bit_count() == 1:
        nth = repeat.nth and (-1 if now.day > 28 else (now.day + 6) // 7)  # A fifth weekday is the month's last.
        return repeat.but(weekdays_mask=weekday_bit(now), nth=nth)
    return repeat.but(month_day=now.day) if repeat.month_day and repeat.unit is not Unit.DAY else repeat


class SnoozeHeadsUp(Action):
    id: int
    until: Moment | None = None

    def run(self, turn: Turn) -> Event:
        scope, event = turn.scope, turn.scope.get(Event, self.id)
        events.snooze(scope, event, snooze_end(scope, self.until))
        return event


class Subscribe(Action):
    """The model has no tool for this, since the address is a secret. The next sync reads the calendar."""

    stakes = Stakes.SETTING

    url: str = Field(repr=False)
    name: str = ""

    def run(self, turn: Turn) -> Calendar:
        return calendars.subscribe(turn.scope, self.url, self.name or calendars.UNNAMED)


class EditCalendar(Action):
    """Mute or remove a calendar."""

    tool = "save_calendar"
    stakes = Stakes.SETTING

    id: int
    name: Hidden[str | None] = None
    heads_ups: bool | None = None
    delete: bool = False

    def run(self, turn: Turn) -> Calendar | None:
        calendar = turn.scope.get(Calendar, self.id)
        if not self.delete:
            calendars.update(turn.scope, calendar, name=self.name, announced=self.heads_ups)
            return calendar
        self.confirm(turn, "remove", _REMOVE_CALENDAR.format(name=calendar.name))
        calendars.remove(turn.scope, calendar)
        return None
