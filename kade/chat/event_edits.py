"""Adding, moving and calling off events, and looking after calendars."""

from datetime import UTC, date, datetime, timedelta

from kade.actions import events as actions
from kade.actions.asking import Ask, numbered, option
from kade.actions.base import Action
from kade.actions.events import EditCalendar, EditEvent
from kade.actions.perform import perform
from kade.actions.reminders import AddReminder, EditReminder
from kade.actions.repeats import Repeat
from kade.actions.todos import EditTodo
from kade.actions.turn import Turn
from kade.chat import finding, said_times
from kade.chat.handlers import Reply, Unread, handles
from kade.domain.core import describe, names
from kade.domain.core.scope import Scope
from kade.domain.events import announcing, calendars, events, occurrences, wording
from kade.domain.meds import doses
from kade.domain.views.sections import section
from kade.language.event_intents import AddEvent, CallOff, ChangeCalendar, Prepare, Shift, ShowCalendars, Subscribe
from kade.language.intents import Cue, Move, Skip
from kade.models.events import Calendar, Event
from kade.models.meds import Med
from kade.models.recurrence import EVERY_DAY
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_HOW_TO_ADD = "To add one, paste its private ICS address on the console's Week page, or run “kade setup calendar”."
_READING_IT = "I'll read it within a minute, and say so if I can't. The address is a secret, so delete your message."
_HIDDEN = "(a calendar's address)"
_WHICH_CALENDAR = "Which calendar?"


@handles
def add_event(turn: Turn, intent: AddEvent) -> None:
    details = intent.model_dump(include={"all_day", "place", "travel_minutes", "leads"}, exclude_defaults=True)
    if twin := _same_event(turn.scope, intent) if {"place", "travel_minutes", "leads"} & details.keys() else None:
        # Said again with more to it, it is the same event.
        details.pop("all_day", None)
        perform(turn, EditEvent(id=twin.id, **details))
        return
    repeat = Repeat.like(intent.repeat) if intent.repeat else None
    perform(
        turn, actions.AddEvent(title=intent.title, at=intent.starts_at, until=intent.ends_at, repeat=repeat, **details)
    )


def _same_event(scope: Scope, intent: AddEvent) -> Event | None:
    then = occurrences.between(scope, intent.starts_at, intent.starts_at + timedelta(seconds=1))
    same = (one.event for one in then if one.start == intent.starts_at)
    return next((event for event in same if names.key(event.title) == names.key(intent.title)), None)


@handles
def prepare(turn: Turn, intent: Prepare) -> None:
    rows: list[Event | Todo] = (
        finding.find(turn, intent, Event, Todo) if intent.lead else [*finding.find(turn, intent, Event)]
    )
    perform(turn, *(_preparing(turn.scope, row, intent) for row in rows))


def _preparing(scope: Scope, row: Event | Todo, intent: Prepare) -> Action:
    if isinstance(row, Event) and intent.lead:
        return EditEvent(id=row.id, leads=(*row.leads, intent.lead))
    if isinstance(row, Event):
        return EditEvent(id=row.id, travel_minutes=intent.travel_minutes or 0)
    lead, clock = timedelta(minutes=intent.lead or 0), scope.clock
    if row.due_on is None or lead.seconds:
        raise Unread
    text = f"{describe.shortened(row.title, 200)} (due {describe.day(clock, row.due_on)})"
    return AddReminder(text=text, at=clock.at(row.due_on - lead, scope.preferences.default_time))


@handles
def call_off(turn: Turn, intent: CallOff) -> None:
    perform(turn, *(EditEvent(id=row.id, cancel=True, day=intent.day) for row in finding.find(turn, intent, Event)))


def skipped(turn: Turn, intent: Skip) -> bool:
    """Skip a repeating event's next occurrence, if the name fits that better than anything that can be answered."""
    scope = turn.scope
    if not intent.name or intent.kind or not names.best(intent.name, events.candidates(scope), finding.name_of):
        return False
    match finding.fitting(scope, intent.name, (Todo, Reminder, Habit, Med, Event)):
        case [Event() as event] if event.repeat:
            perform(turn, EditEvent(id=event.id, cancel=True, day=events.shown(scope, event).days(scope.clock)[0]))
            return True
    return False


def skip_between(turn: Turn, event: Event, first: date, last: date) -> None:
    clock = turn.scope.clock
    days = [one.days(clock)[0] for one in occurrences.on_days(turn.scope, first, last) if one.event is event]
    perform(turn, *(EditEvent(id=event.id, cancel=True, day=day) for day in days or [first]))


def snoozed(turn: Turn, until: datetime | None) -> bool:
    """Snooze the heads-up that has just gone out, unless a dose is open, which a bare "snooze" may as well mean."""
    event = None if turn.inbound.reply_to or doses.awaiting(turn.scope) else announcing.just_announced(turn.scope)
    if event:
        perform(turn, actions.SnoozeHeadsUp(id=event.id, until=until))
    return event is not None


@handles
def shift(turn: Turn, intent: Shift) -> None:
    rows: list[Event | Reminder | Todo] = finding.find(turn, intent, Event, Reminder, Todo)
    perform(turn, *(_shifting(turn.scope, row, timedelta(minutes=intent.minutes)) for row in rows))


def _shifting(scope: Scope, row: Event | Reminder | Todo, by: timedelta) -> Action:
    """Only the next occurrence of a repeat moves, by the wall clock."""
    clock = scope.clock
    if isinstance(row, Todo):
        if row.due_on is None or by.seconds:
            raise Unread
        return EditTodo(id=row.id, due_on=row.due_on + by)
    if isinstance(row, Reminder):
        was = row.snoozed_until or (None if row.open_for else row.due_at)
        return EditReminder(id=row.id, at=(clock.local(was) + by).astimezone(UTC))
    one = events.shown(scope, row)
    return EditEvent(id=row.id, at=(clock.local(one.start) + by).astimezone(UTC), day=one.days(clock)[0])


def moving(scope: Scope, event: Event, intent: Move) -> EditEvent:
    """ "To Friday" keeps the time of day, and "to 3" the day. A day that is named means that one occurrence."""
    clock, when, one = scope.clock, intent.when, events.shown(scope, event)
    edit = EditEvent(id=event.id, at=_new_start(scope, clock.local(one.start), event.all_day, intent))
    if when.times:
        edit = edit.but(all_day=False)
    if when.until:
        edit = edit.but(at=when.at, until=when.until)
    if when.repeat:
        return edit.but(repeat=Repeat.like(when.repeat))
    if Cue.FOR_GOOD in intent.cues:
        return edit.but(every_one=True)
    return edit.but(day=one.days(clock)[0]) if when.day and event.repeat else edit


def _new_start(scope: Scope, was: datetime, all_day: bool, intent: Move) -> datetime:
    clock, when = scope.clock, intent.when
    said = clock.local(when.at)
    repeat = when.repeat
    names_its_days = repeat and (repeat.weekdays_mask != EVERY_DAY or repeat.month_day or repeat.starts_on)
    day = said.date() if when.day or names_its_days else was.date()
    if when.times:
        return clock.at(day, said.time() if all_day else said_times.nearest(when.times[0], was.time()))
    only_a_day = said.time() in (scope.preferences.default_time, clock.local().time())
    return clock.at(day, was.time()) if (when.day or when.repeat) and only_a_day else when.at


def _calendar_list(scope: Scope) -> str:
    lines = (wording.calendar(scope.clock, calendar) for calendar in calendars.every(scope))
    return f"{section('Your calendars', lines) or 'No calendars yet.'}\n{_HOW_TO_ADD}"


@handles
def show_calendars(turn: Turn, intent: ShowCalendars) -> Reply:
    return Reply(_calendar_list(turn.scope))


@handles
def subscribe(turn: Turn, intent: Subscribe) -> Reply:
    """The stored message loses the address, or the model and exports would see it."""
    known = any(calendar.url == intent.url for calendar in calendars.every(turn.scope))
    if not known:
        perform(turn, actions.Subscribe(url=intent.url))
    turn.inbound.text = turn.inbound.text.replace(intent.url, _HIDDEN)
    return Reply("I follow that calendar already." if known else _READING_IT)


@handles
def change_calendar(turn: Turn, intent: ChangeCalendar) -> None:
    def edit(calendar: Calendar) -> EditCalendar:
        return EditCalendar(id=calendar.id, heads_ups=intent.heads_ups, delete=intent.heads_ups is None)

    every = calendars.every(turn.scope)
    if not every:
        raise Unread(Reply(_calendar_list(turn.scope)))
    named = names.best(intent.name, every, lambda calendar: calendar.name) if intent.name else every
    if len(named) != 1:
        options = [option(calendar.name, edit(calendar)) for calendar in named or every]
        raise Ask(numbered(_WHICH_CALENDAR, options), *options)
    perform(turn, edit(named[0]))
