"""Reminders and focus sessions."""

from datetime import datetime
from typing import Literal

from kade.actions.arguments import Moment, TimeOfDay
from kade.actions.base import Action
from kade.actions.repeats import Repeat, changed
from kade.actions.turn import Turn
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.reminders import reminders
from kade.models.recurrence import Recurrence, Unit
from kade.models.reminders import Reminder
from kade.models.todos import Todo


class _ReminderFields(Action):
    tool = "save_reminder"

    at: Moment | None = None
    repeat: Repeat | None = None
    times: tuple[TimeOfDay, ...] = ()
    nag: bool | None = None

    def _recurrence(self, scope: Scope, old: Recurrence | None) -> Recurrence | None:
        """None when the recurrence is left alone."""
        if self.times and not (self.repeat or old):
            raise Refusal(Reason.INVALID, "times needs repeat. For one time only, give at.", "times")
        return changed(scope.clock, old, self.repeat, self.times)


class AddReminder(_ReminderFields):
    """Set, move, answer or cancel a reminder. at: once, or moves only the next one. repeat with times: recurring.
    nag: until answered. With no time, make a todo instead."""

    text: str

    def run(self, turn: Turn) -> Reminder:
        return reminders.add(turn.scope, self.text, self.at, self._recurrence(turn.scope, None), bool(self.nag))


class EditReminder(_ReminderFields):
    id: int
    text: str | None = None
    status: Literal["done", "skipped", "cancelled"] | None = None

    def removes(self) -> bool:
        return self.status == "cancelled"

    def run(self, turn: Turn) -> Reminder:
        scope = turn.scope
        row = scope.get(Reminder, self.id)
        reminders.update(scope, row, text=self.text, nag=self.nag)
        if repeat := self._recurrence(scope, row.repeat):
            self._change_repeat(scope, row, repeat)
        elif self.at:
            reminders.move(scope, row, self.at)
        if self.status == "cancelled":
            reminders.cancel(scope, row)
        elif self.status:
            reminders.answer(scope, row, done=self.status == "done")
        return row

    def _change_repeat(self, scope: Scope, row: Reminder, repeat: Recurrence) -> None:
        start: datetime | None = self.at
        if start and not self.times:
            repeat = repeat.but(times=())  # The time of day is then that of `at`.
        elif not (start or repeat.times or repeat.unit is Unit.MINUTE):
            was = row.due_at or row.open_for
            repeat = repeat.but(times=[scope.clock.local(was).time()] if was else [])
            start = was if was and was > scope.now else None
        reminders.move(scope, row, start, repeat)


class StartFocus(Action):
    """Start a focus session; Kade checks in at its end."""

    tool = "focus"

    minutes: int
    text: str = ""
    todo_id: int | None = None

    def run(self, turn: Turn) -> Reminder:
        todo = None if self.todo_id is None else turn.scope.get(Todo, self.todo_id)
        return reminders.focus(turn.scope, self.text or "your focus session", self.minutes, todo)
