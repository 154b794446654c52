"""Which of the habits found, and which of their days, are new."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from sqlmodel import col

from kade.admin.importing.found import MAX_ROWS, Found, FoundHabit, HabitDay
from kade.admin.importing.plan import Added, Piece, Plan, saved
from kade.domain.core import describe, names
from kade.domain.core.scope import Scope
from kade.domain.reminders import habits
from kade.domain.reminders.reminders import first_occurrence
from kade.models.recurrence import Recurrence, Unit
from kade.models.reminders import Habit, HabitEntry

_LONGEST_TITLE = 200
_LONGEST_TEXT = 2000


def add_to(plan: Plan, scope: Scope, contents: Sequence[Found]) -> None:
    """A habit that Kade has already gets the days that it lacks."""
    known, met = _by_key(scope), set()
    room = habits.MAX_HABITS - len(habits.active(scope))
    for found, habit in ((file, one) for file in contents for one in file.habits):
        habit.title = habit.title[:_LONGEST_TITLE]
        key = names.key(habit.title)
        if not habit.title or key in met:
            found.leave_out(habit.row, "it has no name of its own")
            continue
        if key not in known and habit.active and (room := room - 1) < 0:
            found.leave_out(habit.row, f"{habits.MAX_HABITS} habits is the limit")
            continue
        met.add(key)
        if key in known:
            plan.known += 1
        else:
            _add_habit(plan, found, habit)
        days = _new_days(scope, habit, known.get(key))
        plan.new["habit check-in"] += len(days)
        plan.in_batches(days, partial(_store_days, key))


def _by_key(scope: Scope) -> dict[str, Habit]:
    """Of two with one title, the active one."""
    return {names.key(row.title): row for row in scope.all(scope.select(Habit).order_by(col(Habit.active)))}


def _new_days(scope: Scope, habit: FoundHabit, known: Habit | None) -> list[tuple[date, HabitDay]]:
    logged = {entry.day for entry in habits.history(scope, known, MAX_ROWS)} if known else set()
    return [pair for pair in sorted(habit.history.items()) if pair[0] not in logged]


def _add_habit(plan: Plan, found: Found, habit: FoundHabit) -> None:
    repeat, weekly_aim = _cadence(found, habit)
    repeat, first = first_occurrence(found.clock, repeat.but(times=[found.clock.preferences.default_time]), None)
    began = min(habit.history, default=None)
    if began and (repeat.unit, repeat.every) == (Unit.DAY, 1):
        repeat = repeat.but(starts_on=min(began, found.clock.today))  # Its strength counts from here.

    def store(scope: Scope) -> Added:
        row = Habit(
            user_id=scope.user.id,
            title=habit.title,
            details=habit.details[:_LONGEST_TEXT],
            repeat=repeat,
            weekly_aim=weekly_aim,
            active=habit.active,
            due_at=first if habit.active else None,
            created_at=min(scope.clock.start_of(began), scope.now) if began else scope.now,
        )
        return [("habit", scope.add(row).id)]

    plan.pieces.append(Piece(1, store))
    plan.new["habit" if habit.active else "archived habit"] += 1
    if habit.active:
        cadence = f"{weekly_aim} times a week" if weekly_aim else describe.recurrence(found.clock, repeat)
        plan.examples.append(f"{describe.shortened(habit.title)} (habit, {cadence})")


def _cadence(found: Found, habit: FoundHabit) -> tuple[Recurrence, int | None]:
    """Its repeat, and its weekly aim if it has one."""
    times, days = habit.times, habit.days
    if times >= days:
        return Recurrence(), None
    if times == 1 and days != 7:
        return Recurrence(unit=Unit.MONTH) if days in (30, 31) else Recurrence(every=min(days, 366)), None
    aim = round(times * 7 / days)
    if days != 7:
        nearest = f"{aim} a week" if aim else f"every {days // times} days"
        found.leave_out(habit.row, f"its aim of {times} times in {days} days became {nearest}")
    return (Recurrence(), aim) if aim else (Recurrence(every=min(days // times, 366)), None)


def _store_days(key: str, days: Sequence[tuple[date, HabitDay]], scope: Scope) -> Added:
    clock, habit = scope.clock, {"habit_id": _by_key(scope)[key].id}
    entries = [
        habit | {"day": day, "status": one.status, "note": one.note[:_LONGEST_TEXT], "at": clock.start_of(day)}
        for day, one in days
    ]
    return saved(scope, HabitEntry, entries)
