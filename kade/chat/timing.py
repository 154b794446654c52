"""Setting and moving reminders and habits."""

from datetime import datetime, timedelta

from kade.chat import answering, finding, med_edits, once_or_always, phrases, said_times
from kade.chat.turn import Turn, Unread, handles
from kade.domain.core.scope import Scope
from kade.domain.outbox import buttons
from kade.domain.reminders import habits, reminders
from kade.domain.todos import todos
from kade.language.intents import AddHabit, Move, Nag, Remind, Snooze
from kade.language.moments import When
from kade.models.choices import Verb
from kade.models.meds import Med
from kade.models.recurrence import Recurrence, Unit
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_JUST_RAISED = timedelta(hours=1)


@handles
def remind(turn: Turn, intent: Remind) -> None:
    scope, text = turn.scope, intent.text
    if not text:
        raised, change = buttons.still_open(scope), finding.last_change(scope)
        moved_on = raised and change and change.at > raised[0][0] and finding.adds(change, Todo, Reminder)
        just_raised = raised and scope.now - raised[0][0] < _JUST_RAISED and not moved_on
        if not intent.when.repeat and (turn.inbound.reply_to or just_raised):
            return answering.snooze(turn, Snooze(until=intent.when.at))
        touched = [row for row in finding.last_touched(scope) if isinstance(row, Todo) and not row.done_at]
        text = touched[0].title[: reminders.MAX_TEXT] if len(touched) == 1 else phrases.BARE_REMINDER
    reminders.add(scope, text, intent.when.at, intent.when.repeat, intent.nag)
    return None


@handles
def nag(turn: Turn, intent: Nag) -> None:
    for row in finding.find(turn, intent, Reminder):
        reminders.update(turn.scope, row, nag=intent.on)


@handles
def add_habit(turn: Turn, intent: AddHabit) -> None:
    habits.add(turn.scope, intent.title, intent.repeat)


@handles
def move(turn: Turn, intent: Move) -> None:
    scope, when = turn.scope, intent.when
    rows: list[Todo | Reminder | Habit | Med] = once_or_always.find(turn, intent, Todo, Reminder, Habit, Med)
    for row in rows:
        if isinstance(row, Med):
            med_edits.move_med(turn, row, intent)
        elif isinstance(row, Reminder):
            _move_reminder(scope, row, when)
        elif isinstance(row, Habit) and (repeat := _repeat(row.repeat, when)):
            habits.update(scope, row, repeat=repeat)
        elif isinstance(row, Todo) and when.day and not (when.times or when.repeat):
            todos.update(scope, row, due_on=when.day)
        elif not when.repeat:
            buttons.answer(scope, row, Verb.SNOOZE, when.at)
        else:
            raise Unread


def _repeat(old: Recurrence | None, when: When) -> Recurrence | None:
    """The recurrence after a move, keeping whatever the user did not mention. None if it is one occurrence's move."""
    if old and when.repeat and not when.times and when.repeat.unit is not Unit.MINUTE:
        return when.repeat.but(times=old.times)
    if not (old and old.times and when.times and (when.repeat or not when.day)):
        return when.repeat
    if len(when.times) < len(old.times) and not when.repeat:
        raise Unread
    pairs = zip(when.times, old.times + old.times[-1:] * len(when.times), strict=False)
    return (when.repeat or old).but(times=[said_times.nearest(said, was) for said, was in pairs])


def _move_reminder(scope: Scope, row: Reminder, when: When) -> None:
    was = scope.clock.local(row.snoozed_until or row.due_at or row.open_for)
    if repeat := _repeat(row.repeat, when):
        keeps_time = not (when.times or row.repeat or repeat.unit is Unit.MINUTE)
        return reminders.move(scope, row, None, repeat.but(times=[was.time()]) if keeps_time else repeat)
    return reminders.move(scope, row, _instant(scope, was, when))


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
