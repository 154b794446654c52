"""Habits, their progress and their strength."""

from datetime import date, datetime, timedelta

from sqlmodel import col

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.reminders.reminders import first_occurrence
from kade.models.choices import Progress
from kade.models.recurrence import Recurrence, Unit
from kade.models.reminders import Habit, HabitEntry

MAX_HABITS = 100
_CREDIT = {Progress.DONE: 1.0, Progress.PARTIAL: 0.5}
_MEMORY = 0.85
"""How much of a habit's strength survives one occurrence: a miss costs 15% of it."""
_HISTORY = timedelta(days=200)
_ICONS = {Progress.DONE: "✅ Habit done", Progress.PARTIAL: "🌗 Habit partly done", Progress.SKIPPED: "⏭️ Habit skipped"}


def active(scope: Scope) -> list[Habit]:
    return scope.all(scope.select(Habit, Habit.active).order_by(col(Habit.id)))


def get(scope: Scope, habit_id: int) -> Habit:
    habit = scope.get(Habit, habit_id)
    if not habit.active:
        raise Refusal(Reason.NOT_FOUND, f"There is no habit {habit_id}.", "id")
    return habit


def history(scope: Scope, habit: Habit, limit: int = 30) -> list[HabitEntry]:
    """Newest first."""
    query = scope.select(HabitEntry, HabitEntry.habit_id == habit.id)
    return scope.all(query.order_by(col(HabitEntry.day).desc(), col(HabitEntry.id).desc()).limit(limit))


def entries_on(scope: Scope, habit: Habit, day: date) -> list[HabitEntry]:
    return scope.all(scope.select(HabitEntry, HabitEntry.habit_id == habit.id, HabitEntry.day == day))


def is_settled(scope: Scope, habit: Habit, repeat: Recurrence, at: datetime) -> bool:
    """A once-a-day habit that is already logged for the day needs no nudge."""
    once_a_day = repeat.unit is not Unit.MINUTE and len(repeat.times) < 2
    return once_a_day and bool(entries_on(scope, habit, scope.clock.day_of(at)))


def strength(scope: Scope, habit: Habit) -> float:
    """From 0 to 1. Each scheduled day pulls it toward 1 if done before the next, else toward 0; a skip is neutral."""
    clock = scope.clock
    first = max(clock.day_of(habit.created_at), clock.today - _HISTORY)
    entries = scope.all(scope.select(HabitEntry, HabitEntry.habit_id == habit.id, HabitEntry.day >= first))
    days = sorted({*habit.repeat.days(first, clock.today), *(entry.day for entry in entries if entry.day == first)})
    score = 0.0
    for day, following in zip(days, [*days[1:], None], strict=False):
        statuses = {entry.status for entry in entries if day <= entry.day < (following or date.max)}
        credit = max((_CREDIT.get(status, 0.0) for status in statuses), default=0.0)
        if credit or not (statuses or day == clock.today):
            score = score * _MEMORY + credit * (1 - _MEMORY)
    return score


def _summary(scope: Scope, habit: Habit) -> str:
    at = habit.due_at
    following = f", next nudge {describe.moment(scope.clock, at)}" if at else ""
    return f"{habit.title} — {describe.recurrence(scope.clock, habit.repeat)}{following}"


def _check_new(scope: Scope, title: str, habit: Habit | None = None) -> str:
    title = checked(title, "title", 200)
    others = [other for other in active(scope) if other is not habit]
    if twin := next((other for other in others if names.key(other.title) == names.key(title)), None):
        raise Refusal(Reason.DUPLICATE, f"You already have that habit: {_summary(scope, twin)}.", "title", [twin])
    if len(others) >= MAX_HABITS:
        raise Refusal(Reason.INVALID, f"{MAX_HABITS} habits is the limit.", "title")
    return title


def _timing(scope: Scope, repeat: Recurrence) -> tuple[Recurrence, datetime]:
    if repeat.unit is not Unit.MINUTE and not repeat.times:
        repeat = repeat.but(times=[scope.preferences.default_time])
    return first_occurrence(scope.clock, repeat, None)


def add(scope: Scope, title: str, repeat: Recurrence, details: str = "") -> Habit:
    repeat, first = _timing(scope, repeat)
    habit = Habit(
        user_id=scope.user.id,
        title=_check_new(scope, title),
        details=checked(details, "details", 2000, required=False),
        repeat=repeat,
        due_at=first,
        created_at=scope.now,
    )
    Draft(scope).add(habit).record(f"🌱 Habit added: {_summary(scope, habit)}")
    return habit


def update(
    scope: Scope,
    habit: Habit,
    *,
    title: str | None = None,
    details: str | None = None,
    repeat: Recurrence | None = None,
) -> None:
    title = habit.title if title is None else _check_new(scope, title, habit)
    details = habit.details if details is None else checked(details, "details", 2000, required=False)
    repeat, due_at = _timing(scope, repeat) if repeat and repeat != habit.repeat else (habit.repeat, habit.due_at)
    if due_at and is_settled(scope, habit, repeat, due_at):
        due_at = scope.clock.next_occurrence(repeat, due_at)
    draft = Draft(scope).set(habit, title=title, details=details, repeat=repeat, due_at=due_at)
    draft.record(f"🌱 Habit updated: {_summary(scope, habit)}")


def delete(scope: Scope, habit: Habit) -> None:
    draft = Draft(scope).set(habit, active=False, due_at=None, open_for=None, snoozed_until=None)
    draft.record(f"🗑️ Habit deleted: {habit.title}")


def log(scope: Scope, habit: Habit, status: Progress, note: str = "", day: date | None = None) -> HabitEntry:
    """With no `day`, it credits the day of the nudge that is open, or else today."""
    note = checked(note, "note", 2000, required=False)
    open_day = habit.open_for and scope.clock.day_of(habit.open_for)
    # A downtime or quiet may be holding a newer nudge, and the open one can be answered only until the next.
    held = habit.due_at and habit.due_at <= scope.now and scope.clock.catch_up(habit.repeat, habit.due_at)[0]
    day = day or (scope.clock.day_of(held) if held else open_day) or scope.clock.today
    if day > scope.clock.today:
        raise Refusal(Reason.INVALID, "That day is still to come.", "day")
    same = [entry for entry in entries_on(scope, habit, day) if (entry.status, entry.note) == (status, note)]
    if same and habit.repeat.unit is not Unit.MINUTE and day != open_day:
        message = f"{habit.title} is already logged for {describe.day(scope.clock, day)}."
        raise Refusal(Reason.DUPLICATE, message, "status", same)
    entry = HabitEntry(user_id=scope.user.id, habit_id=habit.id, day=day, status=status, note=note, at=scope.now)
    draft = Draft(scope).add(entry)
    if open_day and (day == open_day or (held and day > open_day)):
        draft.set(habit, open_for=None, snoozed_until=None)
    draft.record(f"{_ICONS[status]}: {habit.title}, {describe.day(scope.clock, day)}")
    return entry


def snooze(scope: Scope, habit: Habit, until: datetime) -> None:
    scope.require_future(until, "until")
    draft = Draft(scope)
    if habit.open_for is None:
        draft.set(habit, due_at=max(until, habit.due_at or until))
    else:
        draft.set(habit, snoozed_until=until)
    back = min(filter(None, [habit.snoozed_until, habit.due_at]))
    draft.record(f"😴 Snoozed: {habit.title} — back {describe.moment(scope.clock, back)}")
