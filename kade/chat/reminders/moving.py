"""Moving anything that has a time: one occurrence, or its whole schedule."""

from datetime import date, datetime
from typing import Any

from kade.actions import habits
from kade.actions.answers import answering as answer_with
from kade.actions.base import Action
from kade.actions.perform import perform
from kade.actions.reminders import AddReminder, EditReminder
from kade.actions.repeats import Repeat, arguments_for
from kade.actions.todos import EditTodo
from kade.actions.turn import Turn
from kade.chat import answering, finding, lately
from kade.chat.events import event_edits
from kade.chat.handlers import Unread, handles
from kade.chat.lately import Named
from kade.chat.meds import med_edits
from kade.chat.reminders import once_or_always, said_times
from kade.domain.core.scope import Scope
from kade.domain.events import events
from kade.domain.meds import dose_fit
from kade.language.cues import adds_a_time
from kade.language.intents.common import Cue, Move
from kade.language.intents.repeats import OtherHalf
from kade.language.times.moments import SaidTime, When
from kade.models.choices import Bucket, Verb
from kade.models.events import Event
from kade.models.journal import Change
from kade.models.meds import Med
from kade.models.recurrence import Recurrence, weekday_bit
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

Movable = Todo | Reminder | Habit | Med | Event


@handles
def move(turn: Turn, intent: Move) -> None:
    if intent.was_on and not intent.ids:
        intent = finding.aimed(intent, _just_set_for(turn.scope, intent.was_on))
    if Cue.ONCE in intent.cues and not (intent.name or intent.ids) and (raised := answering.just_prompted(turn)):
        perform(turn, *(answer_with(row, Verb.SNOOZE, intent.when.at) for row in raised))
        return
    rows = _meant(turn, intent)
    if adds_a_time(turn.inbound.text) and (again := _once_more(turn.scope, rows[0], intent.when)):
        perform(turn, again)
        return
    perform(turn, *(_later_today(turn.scope, row, intent) or _moving(turn.scope, row, intent) for row in rows))


@handles
def other_half(turn: Turn, intent: OtherHalf) -> None:
    scope = turn.scope
    match lately.last_changed(scope):
        case [Reminder(due_at=datetime() as at)]:
            was = scope.clock.local(at)
        case [Event(all_day=False) as event]:
            was = scope.clock.local(events.shown(scope, event).start)
        case _:
            raise Unread
    said = SaidTime(at=was.time().replace(hour=was.hour % 12 + 12 * intent.pm))
    move(turn, Move(when=When(at=scope.clock.next_time(said.at), times=(said,)), cues=frozenset({Cue.FOR_GOOD})))


def _once_more(scope: Scope, row: Movable, when: When) -> Action | None:
    """Return what adds a second time to something just set, as "and again at 5" does."""
    if when.repeat or not isinstance(row, Reminder | Event):
        return None
    if isinstance(row, Event):
        return None if row.repeat else event_edits.copied(scope, row, when)
    if row.open_for or not row.due_at:
        return None
    if row.repeat and when.times and not when.day:
        return EditReminder(id=row.id, times=(*row.repeat.times, scope.clock.local(when.at).time()))
    return AddReminder(text=row.text, at=_instant(scope, scope.clock.local(row.due_at), when))


def _meant(turn: Turn, intent: Move) -> list[Movable]:
    """News that something "was moved" is of an event, if one has the name, and not of the todos about it."""
    if intent.guessed and intent.name and not intent.kind and finding.fitting(turn.scope, intent.name, [Event]):
        return [*finding.find(turn, intent, Event)]
    return once_or_always.find(turn, intent, Todo, Reminder, Habit, Med, Event)


def _just_set_for(scope: Scope, day: date) -> Named:
    """The one thing that the last message put on that day."""
    last = lately.last_change(scope)
    changes = scope.all(scope.select(Change, Change.turn == last.turn)) if last else []
    match [row for change in changes for row in lately.changed(scope, change) if _day_of(scope, row) == day]:
        case [row]:
            return row
    raise Unread


def _day_of(scope: Scope, row: Named) -> date | None:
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
    match dose_fit.unanswered(scope, row, label=intent.label):
        case [dose] if when.at > max(dose.due_at, scope.now):
            return answer_with(dose, Verb.SNOOZE, when.at)
    return None


def _moving(scope: Scope, row: Movable, intent: Move) -> Action:
    if isinstance(row, Event):
        return event_edits.moving(scope, row, intent)
    when = _only_then(scope, row, intent) if intent.during else _on_its_new_weekday(row, intent)
    if isinstance(row, Med):
        return med_edits.moving(row, intent)
    if isinstance(row, Reminder):
        was = scope.clock.local(row.comes_at or row.open_for)
        return EditReminder(id=row.id, **_new_repeat(row.repeat, when) or {"at": _instant(scope, was, when)})
    if isinstance(row, Habit) and (repeat := _new_repeat(row.repeat, when)):
        return habits.EditHabit(id=row.id, **repeat)
    if isinstance(row, Todo) and when.day and not when.repeat and (Cue.DUE in intent.cues or not when.times):
        return _dating(scope, row, when.day, intent)
    if when.repeat or (isinstance(row, Todo) and intent.guessed and not when.day):  # "Rent is 1450 now".
        raise Unread
    return answer_with(row, Verb.SNOOZE, when.at)


def _dating(scope: Scope, todo: Todo, day: date, intent: Move) -> EditTodo:
    """What is put off to another day is no longer picked for today. A deadline says nothing of that."""
    edit = EditTodo(id=todo.id, due_on=day)
    is_put_off = day > scope.clock.today and Cue.DUE not in intent.cues and todo.bucket is not Bucket.LIST
    return edit.but(bucket=Bucket.LIST) if is_put_off else edit


def _on_its_new_weekday(row: Movable, intent: Move) -> When:
    """ "Bin day is now Thursday" moves a weekly reminder for good, and not just the next one."""
    when, repeat = intent.when, row.repeat if isinstance(row, Reminder) else None
    if not (repeat and repeat.weekdays_mask.bit_count() == 1 and when.day and Cue.OF_THE_SCHEDULE in intent.cues):
        return when
    return when.but(repeat=when.repeat or repeat.but(weekdays_mask=weekday_bit(when.day), starts_on=None))


def _only_then(scope: Scope, row: Movable, intent: Move) -> When:
    """ "To 9, just for today" names the day of the next occurrence, which is the only one that can move alone."""
    next_at = (row.open_for or row.due_at) if isinstance(row, Reminder | Habit) else None
    if not (next_at and intent.during and intent.during[0] <= scope.clock.day_of(next_at) <= intent.during[1]):
        raise Unread
    day = intent.when.day or scope.clock.day_of(next_at)
    at = said_times.kept_where_unsaid(scope, intent.when.but(day=day), scope.clock.local(next_at))
    return intent.when.but(day=day, at=at)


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
    kept = said_times.kept_where_unsaid(scope, when, was)
    return kept if kept > scope.now else when.at
