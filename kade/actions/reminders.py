"""Reminders and focus sessions."""

from datetime import datetime
from typing import Literal, cast

from kade.actions.arguments import Clearable, Moment, TimeOfDay
from kade.actions.base import Action
from kade.actions.repeats import Repeat, changed
from kade.actions.turn import Turn
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.reminders import reminders
from kade.models.recurrence import Day, Recurrence, Unit
from kade.models.reminders import Reminder
from kade.models.todos import Todo

_DONE_EARLY = "Nothing is waiting on “{text}” until {when}. Count that one as done early?"


class _ReminderFields(Action):
    tool = "save_reminder"

    at: Moment | None = None
    repeat: Repeat | None = None
    times: tuple[TimeOfDay, ...] = ()
    nag: bool | None = None
    nag_minutes: Clearable[int] = None
    important: bool | None = None
    count: Clearable[int] = None
    from_done: bool | None = None

    def _options(self) -> reminders.Options:
        """Those that were given. A count or pace of 0 takes it off."""
        flags = {name: flag for name, flag in self.given("nag", "important", "from_done").items() if flag is not None}
        columns = {"count": "times_left", "nag_minutes": "nag_minutes"}
        numbers = {columns[name]: number or None for name, number in self.given(*columns).items()}
        return cast(reminders.Options, flags | numbers)

    def _recurrence(self, scope: Scope, old: Recurrence | None) -> Recurrence | None:
        """None when the recurrence is left alone."""
        if self.times and not (self.repeat or old):
            raise Refusal(Reason.INVALID, "times needs repeat. For one time only, give at.", "times")
        return changed(scope.clock, old, self.repeat, self.times)


class AddReminder(_ReminderFields):
    """Set, move, answer or cancel a reminder. at: once, or moves only the next one. repeat with times: recurring.
    nag: until answered. important: ignores quiet. count: times left. With no time, make a todo instead."""

    text: str

    def run(self, turn: Turn) -> Reminder:
        return reminders.add(turn.scope, self.text, self.at, self._recurrence(turn.scope, None), **self._options())


class EditReminder(_ReminderFields):
    id: int
    text: str | None = None
    status: Literal["done", "skipped", "cancelled", "paused", "active"] | None = None
    resumes_on: Day | None = None
    skip_from: Day | None = None
    skip_to: Day | None = None

    def removes(self) -> bool:
        return self.status == "cancelled"

    def run(self, turn: Turn) -> Reminder:
        scope = turn.scope
        row = scope.get(Reminder, self.id)
        if repeat := self._recurrence(scope, row.repeat):
            self._change_repeat(scope, row, repeat)
        elif self.at:
            reminders.move(scope, row, self.at)
        reminders.update(scope, row, text=self.text, **self._options())
        if first := self.skip_from or (self.skip_to and scope.clock.today):
            reminders.skip_days(scope, row, first, self.skip_to or first)
        self._change_status(turn, row)
        return row

    def _change_status(self, turn: Turn, row: Reminder) -> None:
        scope = turn.scope
        match self.status or ("paused" if self.resumes_on else None):
            case "cancelled":
                reminders.cancel(scope, row)
            case "paused":
                reminders.pause(scope, row, self.resumes_on)
            case "active":
                reminders.resume(scope, row)
            case "skipped":
                reminders.answer(scope, row, done=False)
            case "done":
                if row.due_at and reminders.is_far_off(scope.clock, row):
                    when = describe.moment(scope.clock, row.due_at)
                    self.confirm(turn, "early", _DONE_EARLY.format(text=describe.shortened(row.text), when=when))
                reminders.answer(scope, row, done=True)

    def _change_repeat(self, scope: Scope, row: Reminder, repeat: Recurrence) -> None:
        if row.repeat is None and self.repeat and self.repeat.given().keys() == {"ends_on"}:
            raise Refusal(Reason.INVALID, f"That one doesn't repeat, so it has no end to set: {row.text}.", "repeat")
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
