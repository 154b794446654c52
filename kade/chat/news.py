"""Requests that lean on an event, a due date or a habit that Kade already holds."""

from datetime import datetime, time, timedelta

from kade.actions.habits import EditHabit
from kade.actions.perform import perform
from kade.actions.reminders import AddReminder, EditReminder
from kade.actions.todos import AddTodo
from kade.actions.turn import Turn
from kade.chat import event_edits, finding
from kade.chat.handlers import Unread, handles
from kade.domain.core.scope import Scope
from kade.domain.events import events, occurrences
from kade.language import news_intents as intents
from kade.language.moments import When
from kade.models.events import Event
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_EVENING = time(19)


@handles
def not_on(turn: Turn, intent: intents.NotOn) -> None:
    event = finding.find(turn, intent, Event, Reminder)[0]
    if isinstance(event, Reminder) and event.repeat:
        perform(turn, EditReminder(id=event.id, skip_from=intent.first, skip_to=intent.last))
        return
    happens = any(one.event is event for one in occurrences.on_days(turn.scope, intent.first, intent.last))
    if not (isinstance(event, Event) and event.repeat and happens):
        raise Unread
    event_edits.skip_between(turn, event, intent.first, intent.last)


def _event_just_changed(scope: Scope) -> Event:
    match finding.last_changed(scope):
        case [Event() as event]:
            return event
    raise Unread


@handles
def also_on(turn: Turn, intent: intents.AlsoOn) -> None:
    on_that_day = When(at=turn.scope.clock.start_of(intent.day), day=intent.day)
    perform(turn, event_edits.copied(turn.scope, _event_just_changed(turn.scope), on_that_day))


@handles
def do_before(turn: Turn, intent: intents.DoBefore) -> None:
    scope = turn.scope
    event = finding.find(turn, intent, Event)[0] if intent.name else _event_just_changed(scope)
    day = max(scope.clock.today, events.shown(scope, event).days(scope.clock)[0] - timedelta(intent.days))
    perform(turn, AddTodo(title=intent.title, due_on=day))


@handles
def remind_before(turn: Turn, intent: intents.RemindBefore) -> None:
    rows: list[Event | Todo] = finding.find(turn, intent, Event, Todo)
    clock, start = turn.scope.clock, _start_of(turn.scope, rows[0])
    if intent.minutes:
        at = start - timedelta(minutes=intent.minutes)
    else:
        at = clock.at(clock.local(start).date() - timedelta(1), _EVENING)
    perform(turn, AddReminder(text=intent.text, at=at))


def _start_of(scope: Scope, row: Event | Todo) -> datetime:
    """What has only a day starts at the usual time for a reminder."""
    if isinstance(row, Event) and not row.all_day:
        return events.shown(scope, row).start
    day = events.shown(scope, row).days(scope.clock)[0] if isinstance(row, Event) else row.due_on
    if day is None:
        raise Unread
    return scope.clock.at(day, scope.preferences.default_time)


@handles
def set_aim(turn: Turn, intent: intents.SetAim) -> None:
    rows = finding.find(turn, intent, Habit)
    perform(turn, *(EditHabit(id=habit.id, days_a_week=intent.days_a_week) for habit in rows))
