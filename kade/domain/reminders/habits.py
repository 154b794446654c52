"""Habits, their progress and their strength."""

from datetime import date, datetime

from sqlmodel import col

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.reminders.habit_progress import done_in_week, is_once_a_day
from kade.domain.reminders.reminders import starting
from kade.models.choices import Progress
from kade.models.recurrence import Recurrence, Unit
from kade.models.reminders import Habit, HabitEntry

MAX_HABITS = 100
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
    """Whether a nudge at that time is needless: the day is logged, or the week's aim is met."""
    day = scope.clock.day_of(at)
    if habit.weekly_aim and done_in_week(scope, habit, day) >= habit.weekly_aim:
        return True
    return is_once_a_day(repeat) and bool(entries_on(scope, habit, day))


def rhythm(scope: Scope, habit: Habit) -> str:
    """As in "daily at 9:00am", or "3 days a week, nudged daily at 9:00am until that is met"."""
    nudges = describe.recurrence(scope.clock, habit.repeat)
    if habit.weekly_aim:
        nudges = f"{describe.count(habit.weekly_aim, 'day')} a week, nudged {nudges} until that is met"
    return f"{nudges}, paused" if is_paused(scope, habit) else nudges


def _summary(scope: Scope, habit: Habit) -> str:
    following = f", next nudge {describe.moment(scope.clock, habit.due_at)}" if habit.due_at else ""
    return f"{habit.title} — {rhythm(scope, habit)}{following}"


def _check_new(scope: Scope, title: str, habit: Habit | None = None) -> str:
    title = checked(title, "title", 200)
    others = [other for other in active(scope) if other is not habit]
    if twin := names.same(title, others, lambda other: other.title):
        raise Refusal(Reason.DUPLICATE, f"You already have that habit: {_summary(scope, twin)}.", "title", [twin])
    if len(others) >= MAX_HABITS:
        raise Refusal(Reason.INVALID, f"{MAX_HABITS} habits is the limit.", "title")
    return title


def add(scope: Scope, title: str, repeat: Recurrence, details: str = "", weekly_aim: int | None = None) -> Habit:
    repeat, first = starting(scope.clock, repeat)
    habit = Habit(
        user_id=scope.user.id,
        title=_check_new(scope, title),
        details=checked(details, "details", 2000, required=False),
        repeat=repeat,
        weekly_aim=weekly_aim,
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
    weekly_aim: int | None,
) -> None:
    title = habit.title if title is None else _check_new(scope, title, habit)
    details = habit.details if details is None else checked(details, "details", 2000, required=False)
    unchanged = habit.repeat, habit.due_at
    repeat, due_at = starting(scope.clock, repeat) if repeat and repeat != habit.repeat else unchanged
    if due_at and is_settled(scope, habit, repeat, due_at):
        due_at = scope.clock.next_occurrence(repeat, due_at)
    draft = Draft(scope).set(habit, title=title, details=details, repeat=repeat, weekly_aim=weekly_aim, due_at=due_at)
    draft.record(f"🌱 Habit updated: {_summary(scope, habit)}")


def pause(scope: Scope, habit: Habit, resumes_on: date | None) -> None:
    """No nudge comes before that day or, with none, until it is resumed."""
    clock = scope.clock
    if resumes_on and resumes_on <= clock.today:
        raise Refusal(Reason.INVALID, "A pause ends on a day that is still to come.", "resumes_on")
    due_at = clock.next_occurrence(habit.repeat, clock.start_of(resumes_on)) if resumes_on else None
    until = f", next nudge {describe.moment(clock, due_at)}" if due_at else f", until you say “resume {habit.title}”"
    draft = Draft(scope).set(habit, due_at=due_at, open_for=None, snoozed_until=None)
    draft.record(f"⏸️ Habit paused: {habit.title}{until}")


def resume(scope: Scope, habit: Habit) -> None:
    if is_paused(scope, habit):
        draft = Draft(scope).set(habit, due_at=scope.clock.next_prompt(habit.repeat, scope.now))
        draft.record(f"🌱 Habit resumed: {_summary(scope, habit)}")


def is_paused(scope: Scope, habit: Habit) -> bool:
    """Whether a nudge of tomorrow or later is being left out."""
    clock = scope.clock
    usual = clock.next_occurrence(habit.repeat, clock.span_of(clock.today)[1])
    return usual is not None and (habit.due_at is None or clock.day_of(habit.due_at) > clock.day_of(usual))


def delete(scope: Scope, habit: Habit) -> None:
    draft = Draft(scope).set(habit, active=False, due_at=None, open_for=None, snoozed_until=None)
    draft.record(f"🗑️ Habit deleted: {habit.title}")


def log(scope: Scope, habit: Habit, status: Progress, note: str = "", day: date | None = None) -> HabitEntry:
    """Log progress. With no `day`, it credits the day of the nudge that is open, or else today."""
    clock, note = scope.clock, checked(note, "note", 2000, required=False)
    open_day = clock.day_of(habit.open_for) if habit.open_for else None
    held_day = _day_of_held_nudge(scope, habit)
    day = _not_ahead(scope, day or held_day or open_day or clock.today)
    if day != open_day:
        _check_not_repeated(scope, habit, day, status, note)
    entry = HabitEntry(user_id=scope.user.id, habit_id=habit.id, day=day, status=status, note=note, at=scope.now)
    draft = Draft(scope).add(entry)
    if open_day and (day == open_day or (held_day and day > open_day)):
        draft.set(habit, open_for=None, snoozed_until=None)
    draft.record(_entry_receipt(scope, habit, entry))
    return entry


def correct(scope: Scope, entry: HabitEntry, status: Progress, note: str, day: date) -> None:
    note = checked(note, "note", 2000, required=False)
    draft = Draft(scope).set(entry, status=status, note=note, day=_not_ahead(scope, day))
    draft.record(_entry_receipt(scope, scope.get(Habit, entry.habit_id), entry))


def erase(scope: Scope, entry: HabitEntry) -> None:
    title = scope.get(Habit, entry.habit_id).title
    Draft(scope).delete(entry).record(f"🗑️ Habit entry removed: {title}, {describe.day(scope.clock, entry.day)}")


def _day_of_held_nudge(scope: Scope, habit: Habit) -> date | None:
    """Return the day of a newer nudge that downtime or quiet is holding. An answer then belongs to that day."""
    if habit.due_at is None or habit.due_at > scope.now:
        return None
    return scope.clock.day_of(scope.clock.catch_up(habit.repeat, habit.due_at)[0])


def _not_ahead(scope: Scope, day: date) -> date:
    if day > scope.clock.today:
        raise Refusal(Reason.INVALID, "That day is still to come.", "day")
    return day


def _check_not_repeated(scope: Scope, habit: Habit, day: date, status: Progress, note: str) -> None:
    """Refuse the same entry more often in a day than the habit has times."""
    times = len(habit.repeat.times) or 1
    latest = sorted(entries_on(scope, habit, day), key=lambda entry: entry.id)[-times:]
    same = [entry for entry in latest if (entry.status, entry.note) == (status, note)]
    if len(same) >= times and habit.repeat.unit is not Unit.MINUTE:
        message = f"{habit.title} is already logged for {describe.day(scope.clock, day)}."
        raise Refusal(Reason.DUPLICATE, message, "status", same)


def _entry_receipt(scope: Scope, habit: Habit, entry: HabitEntry) -> str:
    receipt = f"{_ICONS[entry.status]}: {habit.title}, {describe.day(scope.clock, entry.day)}"
    if habit.weekly_aim:
        receipt += f" ({done_in_week(scope, habit, entry.day)} of {habit.weekly_aim} that week)"
    return receipt


def snooze(scope: Scope, habit: Habit, until: datetime) -> None:
    scope.require_future(until, "until")
    put_off = {"snoozed_until": until} if habit.open_for else {"due_at": max(until, habit.due_at or until)}
    draft = Draft(scope).set(habit, **put_off)
    back = min(filter(None, [habit.snoozed_until, habit.due_at]))
    draft.record(describe.snoozed(scope.clock, habit.title, back))
