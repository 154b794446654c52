"""Setting, moving and answering reminders."""

from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.todos import todos
from kade.models.recurrence import Recurrence, Unit
from kade.models.reminders import Reminder
from kade.models.todos import Todo

MAX_TEXT = 2000
_SETTLED: dict[str, Any] = {"open_for": None, "prompted_at": None, "snoozed_until": None, "follow_up_at": None}


def upcoming(scope: Scope, limit: int = 200) -> list[Reminder]:
    """Those with an occurrence or a snooze's end still to come, soonest first."""
    found = {
        row.id: row
        for column in (col(Reminder.due_at), col(Reminder.snoozed_until))
        for row in scope.all(scope.select(Reminder, column.is_not(None)).order_by(column).limit(limit))
    }
    return sorted(found.values(), key=lambda row: row.snoozed_until or row.due_at or scope.now)[:limit]


def unanswered(scope: Scope, limit: int = 200) -> list[Reminder]:
    """Sent and still open, snoozed ones included, newest first."""
    query = scope.select(Reminder, col(Reminder.open_for).is_not(None))
    return scope.all(query.order_by(col(Reminder.open_for).desc()).limit(limit))


def live(scope: Scope) -> list[Reminder]:
    return [*{row.id: row for row in unanswered(scope) + upcoming(scope, 2000)}.values()]


def first_occurrence(clock: Clock, repeat: Recurrence, at: datetime | None) -> tuple[Recurrence, datetime]:
    """Pin a recurrence to the day and time it starts, from which "every other week" and "monthly" count."""
    if at and not repeat.times and repeat.unit is not Unit.MINUTE:
        repeat = repeat.but(times=[clock.local(at).time()])
    if repeat.unit is Unit.MINUTE:
        chosen = at and at != clock.next_occurrence(repeat, clock.now)
        first = at if chosen else clock.next_prompt(repeat, clock.now)
        repeat = repeat if chosen else repeat.but(starts_on=repeat.starts_on or clock.local().date())
    else:
        start = repeat.starts_on or clock.local(at).date()
        probe = repeat.model_copy(update={"starts_on": start, "every": repeat.every if repeat.starts_on else 1})
        first = clock.next_occurrence(probe, max(clock.now, at - timedelta(seconds=60)) if at else clock.now)
    if first is None:
        raise Refusal(Reason.INVALID, "That schedule has no time left in it.", "repeat")
    return repeat.but(starts_on=repeat.starts_on or clock.local(first).date()), first


def _timing(scope: Scope, at: datetime | None, repeat: Recurrence | None) -> tuple[Recurrence | None, datetime]:
    if repeat:
        return first_occurrence(scope.clock, repeat, at if (at and at > scope.now) or not repeat.times else None)
    if at is None:
        raise Refusal(Reason.INVALID, "A reminder needs a time.", "due_at")
    scope.require_future(at, "due_at")
    return None, at


def add(scope: Scope, text: str, at: datetime | None, repeat: Recurrence | None = None, nag: bool = False) -> Reminder:
    text = checked(text, "text", MAX_TEXT)
    repeat, at = _timing(scope, at, repeat)
    for twin in scope.all(scope.select(Reminder, Reminder.due_at == at)):
        if names.key(twin.text) == names.key(text) and (twin.repeat, twin.nag) == (repeat, nag):
            raise Refusal(Reason.DUPLICATE, f"Already set: {describe.reminder(scope.clock, twin)}.", "text", [twin])
    row = Reminder(user_id=scope.user.id, text=text, due_at=at, repeat=repeat, nag=nag, created_at=scope.now)
    Draft(scope).add(row).record(f"⏰ Reminder set: {describe.reminder(scope.clock, row)}")
    return row


def focus(scope: Scope, text: str, minutes: int, todo: Todo | None = None) -> Reminder:
    if not 1 <= minutes <= 480:
        raise Refusal(Reason.INVALID, "A focus session runs from 1 minute to 8 hours.", "minutes")
    end = scope.now + timedelta(minutes=minutes)
    text = checked(describe.shortened(todo.title, 200) if todo else text, "text", MAX_TEXT)
    row = Reminder(
        user_id=scope.user.id,
        text=text,
        due_at=end,
        focus=True,
        todo_id=todo.id if todo else None,
        created_at=scope.now,
    )
    Draft(scope).add(row).record(f"🎯 Focus: {text} — I'll check in {describe.moment(scope.clock, end)}")
    return row


def move(scope: Scope, row: Reminder, at: datetime | None, repeat: Recurrence | None = None) -> None:
    """Without `repeat` only the next occurrence moves, and a recurring reminder then carries on as before."""
    repeat, at = _timing(scope, at, repeat)
    changes = {**_SETTLED, "due_at": at, "repeat": repeat or row.repeat}
    if not repeat and row.repeat and row.due_at and _brings_forward(scope, row.repeat, row.due_at, at):
        following = scope.clock.next_occurrence(row.repeat, row.due_at)
        changes |= {"open_for": row.due_at, "snoozed_until": at, "due_at": following}
    draft = Draft(scope).set(row, active=True, outcome="moved", **changes)
    draft.record(f"⏰ Reminder moved: {describe.reminder(scope.clock, row)}")


def _brings_forward(scope: Scope, repeat: Recurrence, due_at: datetime, at: datetime) -> bool:
    """Whether `at` is the day's one occurrence, earlier. It must not then come at its usual time as well."""
    return len(repeat.times) == 1 and at < due_at and scope.clock.day_of(at) == scope.clock.day_of(due_at)


def update(scope: Scope, row: Reminder, *, text: str | None = None, nag: bool | None = None) -> None:
    draft = Draft(scope)
    if text is not None:
        draft.set(row, text=checked(text, "text", MAX_TEXT))
    if nag is not None and nag != row.nag:
        again = scope.now + timedelta(minutes=scope.preferences.reminder_follow_up_minutes)
        awaited = nag and row.open_for and not row.snoozed_until
        draft.set(row, nag=nag, follow_up_at=(row.follow_up_at or again) if awaited else None)
    draft.record(f"⏰ Reminder updated: {describe.reminder(scope.clock, row)}")


def cancel(scope: Scope, row: Reminder) -> None:
    if row.due_at or row.open_for:
        was = describe.reminder(scope.clock, row)
        draft = Draft(scope).set(row, active=False, due_at=None, outcome="cancelled", **_SETTLED)
        draft.record(f"🗑️ Reminder cancelled: {was}")


def snooze(scope: Scope, row: Reminder, until: datetime) -> None:
    scope.require_future(until, "until")
    if row.open_for is None:
        if row.due_at and until <= row.due_at and not row.repeat:
            message = f"That isn't due before then: {describe.reminder(scope.clock, row)}."
            raise Refusal(Reason.INVALID, message, "until")
        return move(scope, row, until)
    draft = Draft(scope).set(row, snoozed_until=until, follow_up_at=None)
    if row.repeat and row.due_at and row.due_at <= until:
        draft.set(row, due_at=scope.clock.next_prompt(row.repeat, until))
    draft.record(f"😴 Snoozed: {row.text} — back {describe.moment(scope.clock, until)}")
    return None


def answer(scope: Scope, row: Reminder, *, done: bool) -> None:
    """Settle the open occurrence or, with none open, the coming one."""
    due_at = row.due_at
    if row.open_for is None:
        if due_at is None or (done and row.repeat and scope.clock.day_of(due_at) > scope.clock.today):
            raise Refusal(Reason.CONFLICT, f"Nothing is waiting on {row.text} right now.", "id")
        due_at = scope.clock.catch_up(row.repeat, due_at)[1] if row.repeat else None
    following = f" — next {describe.moment(scope.clock, due_at)}" if due_at else ""
    draft = Draft(scope).set(row, due_at=due_at, outcome="done" if done else "skipped", **_SETTLED)
    if done and (todo := scope.find(Todo, row.todo_id)):
        draft.record(f"🎯 Focus session over{following}")
        todos.complete(scope, todo)
    else:
        draft.record(f"{'✅ Done' if done else '⏭️ Skipped'}: {row.text}{following}")
