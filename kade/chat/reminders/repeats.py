"""Pausing, resuming and skipping what repeats, and changing a reminder's terms."""

from datetime import timedelta

from kade.actions import meds
from kade.actions.base import Action
from kade.actions.doses import SkipDoses
from kade.actions.events import EditEvent
from kade.actions.habits import EditHabit
from kade.actions.perform import perform
from kade.actions.reminders import EditReminder
from kade.actions.repeats import Repeat
from kade.actions.turn import Turn
from kade.chat import finding
from kade.chat.events import event_edits
from kade.chat.handlers import Reply, Unread, handle, handles
from kade.chat.reminders import once_or_always
from kade.domain.reminders import reminders
from kade.language.intents.common import EditMed, Pause, Resume, Skip
from kade.language.intents.repeats import ClearReminders, SetAim, SetTerms, SkipDays
from kade.language.times.repeat_days import mask_of
from kade.models.events import Event
from kade.models.meds import Med
from kade.models.reminders import Habit, Reminder

Pausable = Reminder | Med | Habit
_NONE_THEN = "You have no reminders then, so nothing changed."
_NOT_AHEAD = (
    "I don't log a skip ahead of time, so nothing changed. Say “skip” when I ask about {name}. "
    "For a day that has passed, say “skipped {name} on Monday”."
)


@handles
def set_terms(turn: Turn, intent: SetTerms) -> Reply | None:
    """A med that is called important is marked critical, which is the same thing."""
    if intent.ends_on and intent.name and not intent.kind and (series := _series_called(turn, intent.name)):
        perform(turn, EditEvent(id=series.id, repeat=Repeat(ends_on=intent.ends_on)))
        return None
    only_importance = intent.important is not None
    rows: list[Reminder | Med] = finding.find(turn, intent, *((Reminder, Med) if only_importance else (Reminder,)))
    if isinstance(rows[0], Med):
        if intent.guessed or rows[1:]:
            raise Unread
        return handle(turn, finding.aimed(EditMed(critical=intent.important), rows[0]))
    terms = intent.model_dump(include={"important", "count", "from_done"}, exclude_none=True)
    if intent.ends_on:
        terms["repeat"] = Repeat(ends_on=intent.ends_on)
    for row in rows:
        if intent.days_off and isinstance(row, Reminder):
            terms["repeat"] = _without_weekdays(row, intent.days_off)
        perform(turn, EditReminder(id=row.id, **terms))
    return None


def _series_called(turn: Turn, name: str) -> Event | None:
    match finding.fitting(turn.scope, name, (Reminder, Event)):
        case [Event() as event] if event.repeat:
            return event
    return None


def _without_weekdays(reminder: Reminder, weekdays: tuple[int, ...]) -> Repeat:
    repeat = reminder.repeat
    if not (repeat and (left := repeat.weekdays_mask & ~mask_of(weekdays))):
        raise Unread
    return Repeat.like(repeat.but(weekdays_mask=left))


@handles
def clear_reminders(turn: Turn, intent: ClearReminders) -> Reply:
    clock = turn.scope.clock
    last_day = clock.day_of(intent.end - timedelta(seconds=1))
    edits = []
    for row in reminders.upcoming(turn.scope):
        at = row.comes_at
        if not (at and at < intent.end):
            continue
        if not row.repeat:
            edits += [EditReminder(id=row.id, status="cancelled")] if at >= intent.start else []
            continue
        comes = at if at >= intent.start else clock.next_occurrence(row.repeat, intent.start)
        if comes and comes < intent.end:
            edits.append(EditReminder(id=row.id, skip_from=clock.day_of(comes), skip_to=last_day))
    perform(turn, *edits)
    return Reply("" if edits else _NONE_THEN)


@handles
def skip_days(turn: Turn, intent: SkipDays) -> Reply | None:
    rows: list[Reminder | Habit | Med | Event] = finding.find(turn, intent, Reminder, Habit, Med, Event)
    if intent.guessed and not all(_comes_then(turn, row, intent) for row in rows):
        raise Unread
    if all(isinstance(row, Reminder) for row in rows):
        perform(turn, *(EditReminder(id=row.id, skip_from=intent.first, skip_to=intent.last) for row in rows))
        return None
    if isinstance(rows[0], Habit) and intent.first == intent.last == turn.scope.clock.today:
        return handle(turn, finding.aimed(Skip(), *rows))
    if isinstance(rows[0], Event) and not rows[1:]:
        event_edits.skip_between(turn, rows[0], intent.first, intent.last)
        return None
    if all(isinstance(row, Med) for row in rows):
        perform(turn, *(SkipDoses(med_id=row.id, first=intent.first, last=intent.last) for row in rows))
        return None
    if intent.first <= turn.scope.clock.today:
        return handle(turn, finding.aimed(Pause(resumes_on=intent.last + timedelta(1)), rows[0]))
    return Reply(_NOT_AHEAD.format(name=finding.name_of(rows[0])))


def _comes_then(turn: Turn, row: Reminder | Habit | Med | Event, intent: SkipDays) -> bool:
    """ "No soccer next week" skips only what repeats, and is otherwise news of its own."""
    if isinstance(row, Event):
        return bool(row.repeat and event_edits.occurrences_in(turn.scope, row, intent.first, intent.last))
    return isinstance(row, Reminder) and row.repeat is not None


@handles
def set_aim(turn: Turn, intent: SetAim) -> None:
    rows = finding.find(turn, intent, Habit)
    perform(turn, *(EditHabit(id=habit.id, days_a_week=intent.days_a_week) for habit in rows))


@handles
def pause(turn: Turn, intent: Pause) -> None:
    rows: list[Pausable] = once_or_always.find(turn, intent, Reminder, Med, Habit)
    perform(turn, *(_editing(row).but(status="paused", resumes_on=intent.resumes_on) for row in rows))


@handles
def resume(turn: Turn, intent: Resume) -> None:
    rows: list[Pausable] = finding.find(turn, intent, Reminder, Med, Habit)
    perform(turn, *(_editing(row).but(status="active") for row in rows))


def _editing(row: Pausable) -> Action:
    if isinstance(row, Habit):
        return EditHabit(id=row.id)
    return meds.EditMed(id=row.id) if isinstance(row, Med) else EditReminder(id=row.id)
