"""Setting and moving reminders and habits."""

from datetime import date, datetime, timedelta
from typing import Any

from kade.actions import habits
from kade.actions.answers import answering as answer_with
from kade.actions.base import Action
from kade.actions.doses import unanswered
from kade.actions.perform import perform
from kade.actions.reminders import AddReminder, EditReminder
from kade.actions.repeats import Repeat, arguments_for
from kade.actions.todos import EditTodo
from kade.actions.turn import Turn
from kade.chat import answering, event_edits, finding, med_edits, once_or_always, phrases, said_times
from kade.chat.handlers import Unread, handles
from kade.domain.core.scope import Scope
from kade.domain.events import announcing, events
from kade.domain.outbox import buttons
from kade.domain.reminders import reminders
from kade.language.intents import AddHabit, Move, Nag, Remind, Snooze
from kade.language.moments import When
from kade.models.choices import Verb
from kade.models.events import Event
from kade.models.journal import Change
from kade.models.meds import Med
from kade.models.recurrence import Recurrence
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

Movable = Todo | Reminder | Habit | Med | Event
_JUST_RAISED = timedelta(hours=1)


@handles
def remind(turn: Turn, intent: Remind) -> None:
    scope, text = turn.scope, intent.text
    if not text:
        raised, change = buttons.still_open(scope), finding.last_change(scope)
        moved_on = raised and change and change.at > raised[0][0] and finding.adds(change, Todo, Reminder)
        just_raised = raised and scope.now - raised[0][0] < _JUST_RAISED and not moved_on
        if not intent.when.repeat and (turn.inbound.reply_to or just_raised or announcing.just_announced(scope)):
            return answering.snooze(turn, Snooze(until=intent.when.at))
        touched = [row for row in finding.last_touched(scope) if isinstance(row, Todo) and not row.done_at]
        text = touched[0].title[: reminders.MAX_TEXT] if len(touched) == 1 else phrases.BARE_REMINDER
    perform(turn, *(_setting(one.but(text=one.text or text)) for one in _with_its_others(intent)))
    return None


def _with_its_others(intent: Remind) -> list[Remind]:
    return [intent, *(one for other in intent.also for one in _with_its_others(other))]


def _setting(intent: Remind) -> AddReminder:
    terms = intent.model_dump(exclude={"when", "also"}, exclude_defaults=True)
    return AddReminder(at=intent.when.at, **terms, **arguments_for(intent.when.repeat))


@handles
def nag(turn: Turn, intent: Nag) -> None:
    pace: dict[str, Any] = {"nag_minutes": intent.minutes} if intent.minutes else {}
    perform(turn, *(EditReminder(id=row.id, nag=intent.on, **pace) for row in finding.find(turn, intent, Reminder)))


@handles
def add_habit(turn: Turn, intent: AddHabit) -> None:
    perform(turn, habits.AddHabit(title=intent.title, days_a_week=intent.days_a_week, **arguments_for(intent.repeat)))


@handles
def move(turn: Turn, intent: Move) -> None:
    if intent.was_on and not intent.ids:
        intent = finding.aimed(intent, _just_set_for(turn.scope, intent.was_on))
    rows: list[Movable] = once_or_always.find(turn, intent, Todo, Reminder, Habit, Med, Event)
    perform(turn, *(_later_today(turn.scope, row, intent) or _moving(turn.scope, row, intent) for row in rows))


def _just_set_for(scope: Scope, day: date) -> finding.Named:
    """The one thing that the last message put on that day."""
    last = finding.last_change(scope)
    changes = scope.all(scope.select(Change, Change.turn == last.turn)) if last else []
    match [row for change in changes for row in finding.changed(scope, change) if _day_of(scope, row) == day]:
        case [row]:
            return row
    raise Unread


def _day_of(scope: Scope, row: finding.Named) -> date | None:
    if isinstance(row, Event):
        return events.shown(scope, row).days(scope.clock)[0]
    if isinstance(row, Reminder):
        return scope.clock.local(row.due_at).date() if row.due_at else None
    return row.due_on if isinstance(row, Todo) else None


def _later_today(scope: Scope, row: Movable, intent: Move) -> Action | None:
    """ "Push the booster to 3 today" puts off one dose, and leaves the med as it is."""
    when = intent.when
    if not (isinstance(row, Med) and when.day == scope.clock.today and when.times) or when.repeat:
        return None
    match unanswered(scope, row, label=intent.label):
        case [dose] if when.at > max(dose.due_at, scope.now):
            return answer_with(dose, Verb.SNOOZE, when.at)
    return None


def _moving(scope: Scope, row: Movable, intent: Move) -> Action:
    when = intent.when
    if isinstance(row, Event):
        return event_edits.moving(scope, row, intent)
    if isinstance(row, Med):
        return med_edits.moving(row, intent)
    if isinstance(row, Reminder):
        was = scope.clock.local(row.snoozed_until or row.due_at or row.open_for)
        return EditReminder(id=row.id, **_new_repeat(row.repeat, when) or {"at": _instant(scope, was, when)})
    if isinstance(row, Habit) and (repeat := _new_repeat(row.repeat, when)):
        return habits.EditHabit(id=row.id, **repeat)
    if isinstance(row, Todo) and when.day and not (when.times or when.repeat):
        return EditTodo(id=row.id, due_on=when.day)
    if when.repeat:
        raise Unread
    return answer_with(row, Verb.SNOOZE, when.at)


def _new_repeat(old: Recurrence | None, when: When) -> dict[str, Any]:
    """What the user said of the pattern and the times, and no more. Empty if only one occurrence moves."""
    if when.repeat and not when.times:
        return {"repeat": Repeat.like(when.repeat)}
    if not (old and old.times and when.times and (when.repeat or not when.day)):
        return arguments_for(when.repeat)
    if len(when.times) < len(old.times) and not when.repeat:
        raise Unread
    pairs = zip(when.times, old.times + old.times[-1:] * len(when.times), strict=False)
    return arguments_for(when.repeat) | {"times": [said_times.nearest(said, was) for said, was in pairs]}


def _instant(scope: Scope, was: datetime, when: When) -> datetime:
    """ "To 4" keeps the day, and "to Friday" the time, unless that has passed."""
    if not (when.day or when.times):
        return when.at
    at = said_times.nearest(when.times[0], was.time()) if when.times else was.time()
    day = scope.clock.local(when.at).date() if when.day else was.date()
    unspoken = (scope.preferences.default_time, scope.clock.local().time().replace(second=0, microsecond=0))
    said_part_of_day = (
        not when.times and scope.clock.local(when.at).time().replace(second=0, microsecond=0) not in unspoken
    )
    kept = scope.clock.at(day, at)
    return kept if kept > scope.now and not said_part_of_day else when.at
