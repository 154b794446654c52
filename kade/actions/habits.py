"""Habits and their log."""

from typing import Annotated, Literal

from pydantic import Field

from kade.actions.arguments import Clearable, TimeOfDay
from kade.actions.base import Action
from kade.actions.repeats import Repeat, changed
from kade.actions.turn import Turn
from kade.domain.reminders import habits
from kade.models.choices import Progress
from kade.models.recurrence import Day, Recurrence
from kade.models.reminders import Habit, HabitEntry


class _HabitFields(Action):
    tool = "save_habit"

    details: str | None = None
    repeat: Repeat | None = None
    times: tuple[TimeOfDay, ...] = ()
    days_a_week: Clearable[Annotated[int, Field(ge=1, le=7)]] = None


class AddHabit(_HabitFields):
    """Create, update or delete a habit, whose progress is tracked (daily by default)."""

    title: str

    def run(self, turn: Turn) -> Habit:
        repeat = changed(turn.scope.clock, None, self.repeat, self.times)
        return habits.add(turn.scope, self.title, repeat or Recurrence(), self.details or "", self.days_a_week)


class EditHabit(_HabitFields):
    id: int
    title: str | None = None
    status: Literal["active", "paused"] | None = None
    resumes_on: Day | None = None
    delete: bool = False

    def removes(self) -> bool:
        return self.delete

    def run(self, turn: Turn) -> Habit:
        scope = turn.scope
        habit = habits.get(scope, self.id)
        if self.delete:
            habits.delete(scope, habit)
            return habit
        if self.given("title", "details", "repeat", "times", "days_a_week"):
            repeat = changed(scope.clock, habit.repeat, self.repeat, self.times)
            aim = self.days_a_week if self.given("days_a_week") else habit.weekly_aim
            habits.update(scope, habit, title=self.title, details=self.details, repeat=repeat, weekly_aim=aim)
        if self.status == "active":
            habits.resume(scope, habit)
        elif self.status or self.resumes_on:
            habits.pause(scope, habit, self.resumes_on)
        return habit


class LogHabit(Action):
    """Record habit progress. Logging a day again corrects it."""

    tool = "log_habit"

    id: int
    status: Progress = Progress.DONE
    note: str = ""
    day: Day | None = None

    def run(self, turn: Turn) -> HabitEntry:
        return habits.log(turn.scope, habits.get(turn.scope, self.id), self.status, self.note, self.day)


class EditHabitEntry(Action):
    id: int
    status: Progress | None = None
    note: str | None = None
    day: Day | None = None
    delete: bool = False

    def removes(self) -> bool:
        return self.delete

    def run(self, turn: Turn) -> HabitEntry | None:
        entry = turn.scope.get(HabitEntry, self.id)
        if self.delete:
            habits.erase(turn.scope, entry)
            return None
        note = entry.note if self.note is None else self.note
        habits.correct(turn.scope, entry, self.status or entry.status, note, self.day or entry.day)
        return entry
