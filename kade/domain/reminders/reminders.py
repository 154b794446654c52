"""Setting, moving and answering reminders."""

from datetime import date, datetime, timedelta
from typing import Any, TypedDict, Unpack

from sqlmodel import col

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.reminders import series
from kade.domain.todos import todos
from kade.models.recurrence import Recurrence, Unit
from kade.models.reminders import PROMPT_STATE, Reminder
from kade.models.todos import Todo

MAX_TEXT = 2000
MOST_TIMES = 1000
SLOWEST_NAG = 7 * 24 * 60
_NEEDS_A_REPEAT = "Only a repeating reminder can have a count, or count from when it was done."
_SETTLED: dict[str, Any] = dict.fromkeys(sorted(PROMPT_STATE))


class Options(TypedDict, total=False):
    """What can be set on a reminder besides its text and time. Each is the column of that name."""

    nag: bool
    nag_minutes: int | None
    important: bool
    times_left: int | None
    from_done: bool


def upcoming(scope: Scope, limit: int = 200) -> list[Reminder]:
    """Those with an occurrence or a snooze's end still to come, soonest first."""
    found = {
        row.id: row
        for column in (col(Reminder.due_at), col(Reminder.snoozed_until))
        for row in scope.all(scope.select(Reminder, column.is_not(None)).order_by(column).limit(limit))
    }
    return sorted(found.values(), key=lambda row: row.comes_at or scope.now)[:limit]


def unanswered(scope: Scope, limit: int = 200) -> list[Reminder]:
    """Sent and still open, snoozed ones included, newest first."""
    query = scope.select(Reminder, col(Reminder.open_for).is_not(None))
    return scope.all(query.order_by(col(Reminder.open_for).desc()).limit(limit))


def paused(scope: Scope) -> list[Reminder]:
    """Those paused until further notice."""
    return scope.all(scope.select(Reminder, Reminder.paused).order_by(col(Reminder.id)))


def live(scope: Scope) -> list[Reminder]:
    """All that can still be answered, moved or resumed."""
    return [*{row.id: row for row in unanswered(scope) + upcoming(scope, 2000) + paused(scope)}.values()]


def first_occurrence(clock: Clock, repeat: Recurrence, at: datetime | None) -> tuple[Recurrence, datetime]:
    """Pin a recurrence to the day and time it starts, from which "every other week" and "monthly" count."""
    if repeat.unit is not Unit.MINUTE:
        repeat = repeat.but(times=[clock.local(at).time()]) if at and not repeat.times else repeat
        first = _first_on_its_days(clock, repeat, at)
    elif at and at != clock.next_occurrence(repeat, clock.now):
        first = at  # They chose this start, so it stands in quiet hours too.
    else:
        first = clock.next_prompt(repeat, clock.now)
        repeat = repeat.but(starts_on=repeat.starts_on or clock.local().date())
    if first is None:
        raise Refusal(Reason.INVALID, "That repeat would be over before it ever came.", "repeat")
    return repeat.but(starts_on=repeat.starts_on or clock.local(first).date()), first


def starting(clock: Clock, repeat: Recurrence) -> tuple[Recurrence, datetime]:
    """Start a habit's or routine's repeat from now, at the default time if it has none."""
    if repeat.unit is not Unit.MINUTE and not repeat.times:
        repeat = repeat.but(times=[clock.preferences.default_time])
    return first_occurrence(clock, repeat, None)


def _first_on_its_days(clock: Clock, repeat: Recurrence, at: datetime | None) -> datetime | None:
    """Return the first occurrence. With no start yet, "every other Friday" begins on the next Friday."""
    if repeat.starts_on is None:
        repeat = repeat.model_copy(update={"starts_on": clock.local(at).date(), "every": 1})
    return clock.next_occurrence(repeat, max(clock.now, at - timedelta(minutes=1)) if at else clock.now)


def _timing(
    scope: Scope, row: Reminder, at: datetime | None, repeat: Recurrence | None
) -> tuple[Recurrence | None, datetime]:
    if repeat:
        start = at if (at and at > scope.now) or not repeat.times else None
        return first_occurrence(series.clock_for(scope.clock, row), repeat, start)
    if at is None:
        raise Refusal(Reason.INVALID, "A reminder needs a time.", "due_at")
    scope.require_future(at, "due_at")
    return None, at


def add(
    scope: Scope, text: str, at: datetime | None, repeat: Recurrence | None = None, **options: Unpack[Options]
) -> Reminder:
    text = checked(text, "text", MAX_TEXT)
    row = Reminder(user_id=scope.user.id, text=text, created_at=scope.now, **_columns(options, repeat))
    row.repeat, row.due_at = _timing(scope, row, at, repeat)
    for twin in scope.all(scope.select(Reminder, Reminder.due_at == row.due_at)):
        if names.key(twin.text) == names.key(text) and twin.repeat == row.repeat:
            return _add_again(scope, twin, options)
    Draft(scope).add(row).record(f"⏰ Reminder set: {describe.reminder(scope.clock, row)}")
    return row


def _add_again(scope: Scope, twin: Reminder, options: Options) -> Reminder:
    """Give a reminder that was asked for twice any new options, such as "important". With none, refuse."""
    gained = {name: value for name, value in _columns(options, twin.repeat).items() if value}
    if not Draft(scope).set(twin, **gained).record(f"⏰ Reminder updated: {describe.reminder(scope.clock, twin)}"):
        raise Refusal(Reason.DUPLICATE, f"Already set: {describe.reminder(scope.clock, twin)}.", "text", [twin])
    return twin


def _columns(options: Options, repeat: Recurrence | None) -> dict[str, Any]:
    """Check the options, and return them with what they imply: a pace is nagging, and no nagging has no pace."""
    values: dict[str, Any] = {**options}
    for name in ("times_left", "from_done"):
        if values.get(name) and not repeat:
            raise Refusal(Reason.INVALID, _NEEDS_A_REPEAT, name)
    if values.get("from_done") and repeat and not series.is_plain_period(repeat):
        message = "To count from when it was done, it needs a plain gap, such as every 3 days."
        raise Refusal(Reason.INVALID, message, "from_done")
    if values.get("times_left") is not None and not 1 <= values["times_left"] <= MOST_TIMES:
        raise Refusal(Reason.INVALID, f"A count runs from 1 to {MOST_TIMES}.", "count")
    if values.get("nag_minutes") is not None:
        if not 1 <= values["nag_minutes"] <= SLOWEST_NAG:
            raise Refusal(Reason.INVALID, "I can nag from every minute to once a week.", "nag_minutes")
        return values | {"nag": True}
    return values | {"nag_minutes": None} if values.get("nag") is False else values


def focus(scope: Scope, text: str, minutes: int, todo: Todo | None = None) -> Reminder:
    if not 1 <= minutes <= 480:
        raise Refusal(Reason.INVALID, "A focus session runs from 1 minute to 8 hours.", "minutes")
    end = scope.now + timedelta(minutes=minutes)
    text = checked(describe.shortened(todo.title, 200) if todo else text, "text", MAX_TEXT)
    todo_id = todo.id if todo else None
    row = Reminder(user_id=scope.user.id, text=text, due_at=end, focus=True, todo_id=todo_id, created_at=scope.now)
    Draft(scope).add(row).record(f"🎯 Focus: {text} — I'll check in {describe.moment(scope.clock, end)}")
    return row


def move(scope: Scope, row: Reminder, at: datetime | None, repeat: Recurrence | None = None) -> None:
    """Move the next occurrence or, given `repeat`, replace the whole schedule."""
    if repeat:
        changes = _rescheduled(scope, row, at, repeat)
    else:
        changes = _next_moved(scope, row, _timing(scope, row, at, None)[1])
    verb = "updated" if repeat and changes["due_at"] == row.due_at else "moved"
    draft = Draft(scope).set(row, **_SETTLED | changes, active=True, outcome="moved")
    draft.record(f"⏰ Reminder {verb}: {describe.reminder(scope.clock, row)}")


def _rescheduled(scope: Scope, row: Reminder, at: datetime | None, repeat: Recurrence) -> dict[str, Any]:
    """Return the columns for a new schedule, which keeps the old one's pause and count."""
    pinned, first = _timing(scope, row, at, repeat)
    repeat = pinned or repeat
    return {
        "repeat": repeat,
        "due_at": series.unless_paused(scope.clock, row, repeat, first),
        "times_left": row.times_left or None,
        "from_done": row.from_done and series.is_plain_period(repeat),
    }


def _next_moved(scope: Scope, row: Reminder, at: datetime) -> dict[str, Any]:
    changes: dict[str, Any] = {"due_at": at, "paused": False, "resumes_on": None}
    if row.repeat and row.due_at and _brings_forward(scope.clock, row, row.repeat, row.due_at, at):
        # It is opened now and snoozed until then, so that it does not come at its usual time as well.
        opened = {"open_for": row.due_at, "snoozed_until": at}
        return changes | series.past_next(scope.clock, row, counted=True) | opened
    if row.times_left is not None and (row.open_for or not row.times_left):
        changes["times_left"] = row.times_left + 1  # This one was counted when it was first sent.
    return changes


def _brings_forward(clock: Clock, row: Reminder, repeat: Recurrence, due_at: datetime, at: datetime) -> bool:
    """Whether `at` stands in for the coming occurrence, rather than being an extra one before it."""
    if not repeat.times or at >= due_at:
        return False
    if len(repeat.times) > 1:
        return row.open_for is None and due_at - at < series.shortest_gap(repeat) / 2
    same_day = clock.day_of(at) == clock.day_of(due_at)
    return same_day or (row.open_for is None and series.is_near(clock, repeat, due_at, at))


def update(scope: Scope, row: Reminder, *, text: str | None = None, **options: Unpack[Options]) -> None:
    """Change what is given, and leave the rest."""
    pace = row.nag, row.nag_minutes
    draft = Draft(scope).set(row, **_columns(options, row.repeat))
    if text is not None:
        draft.set(row, text=checked(text, "text", MAX_TEXT))
    if pace != (row.nag, row.nag_minutes):
        draft.set(row, follow_up_at=_next_nag(scope, row))
    if "times_left" in options and row.repeat and row.active and not (row.due_at or row.paused):
        draft.set(row, due_at=_next_from_now(scope, row, row.repeat))  # Its old count had run out.
    draft.record(f"⏰ Reminder updated: {describe.reminder(scope.clock, row)}")


def _next_from_now(scope: Scope, row: Reminder, repeat: Recurrence) -> datetime | None:
    return series.clock_for(scope.clock, row).next_prompt(repeat, scope.now)


def follow_up_gap(scope: Scope, row: Reminder) -> timedelta:
    return timedelta(minutes=row.nag_minutes or scope.preferences.reminder_follow_up_minutes)


def _next_nag(scope: Scope, row: Reminder) -> datetime | None:
    if not (row.nag and row.open_for) or row.snoozed_until:
        return None
    at_its_pace = scope.now + follow_up_gap(scope, row)
    return at_its_pace if row.nag_minutes else row.follow_up_at or at_its_pace


def cancel(scope: Scope, row: Reminder) -> None:
    if row.due_at or row.open_for or row.paused:
        was = describe.reminder(scope.clock, row)
        draft = Draft(scope).set(row, active=False, due_at=None, paused=False, outcome="cancelled", **_SETTLED)
        draft.record(f"🗑️ Reminder cancelled: {was}")


def pause(scope: Scope, row: Reminder, resumes_on: date | None = None) -> None:
    """Stop a repeat from coming, until further notice or until the morning of `resumes_on`."""
    repeat = _repeat_of(row, "pause")
    if resumes_on and resumes_on <= scope.clock.today:
        raise Refusal(Reason.INVALID, "A pause has to end after today.", "resumes_on")
    due_at = series.first_from(scope.clock, repeat, resumes_on) if resumes_on else None
    if resumes_on and not due_at:
        raise Refusal(Reason.INVALID, f"It ends before then: {describe.reminder(scope.clock, row)}.", "resumes_on")
    draft = Draft(scope).set(row, paused=not resumes_on, resumes_on=resumes_on, due_at=due_at, **_SETTLED)
    draft.set(row, outcome="paused").record(f"⏸️ Reminder paused: {describe.reminder(scope.clock, row)}")


def resume(scope: Scope, row: Reminder) -> None:
    if not (row.repeat and series.is_paused(scope.clock, row)):
        return
    if (due_at := _next_from_now(scope, row, row.repeat)) is None:
        raise Refusal(Reason.CONFLICT, f"That repeat ended while it was paused: {row.text}.", "id")
    draft = Draft(scope).set(row, paused=False, resumes_on=None, due_at=due_at)
    draft.record(f"▶️ Reminder resumed: {describe.reminder(scope.clock, row)}")


def skip_days(scope: Scope, row: Reminder, first: date, last: date) -> None:
    """Leave out whatever a repeat has from `first` to `last`, and carry on afterwards."""
    clock, repeat = scope.clock, _repeat_of(row, "skip a day of")
    if not timedelta(0) <= last - first < timedelta(366):
        raise Refusal(Reason.INVALID, "I can skip up to a year at a time.", "skip_days")
    days = series.days_to_come(clock, row, repeat, first, last)
    is_open = row.open_for and first <= clock.day_of(row.open_for) <= last
    if not (days or is_open):
        raise Refusal(Reason.CONFLICT, f"There's none to skip then: {describe.reminder(clock, row)}.", "skip_days")
    repeat = series.without(clock, repeat, days)
    draft = Draft(scope).set(row, repeat=repeat)
    if row.due_at and clock.local(row.due_at).date() in days:
        draft.set(row, due_at=series.first_from(clock, repeat, last + timedelta(1)))
    if is_open:
        draft.set(row, outcome="skipped", **_SETTLED)
    skipped = " to ".join(describe.day(clock, day) for day in sorted({*days[:1], *days[-1:]}))
    draft.record(f"⏭️ Skipped: {row.text}{f' ({skipped})' if skipped else ''}{_what_follows(clock, row)}")


def _repeat_of(row: Reminder, verb: str) -> Recurrence:
    if not (row.repeat and (row.due_at or row.paused)):
        message = f"I can only {verb} a reminder that still repeats. This one can be moved or cancelled: {row.text}."
        raise Refusal(Reason.INVALID, message, "id")
    return row.repeat


def _what_follows(clock: Clock, row: Reminder) -> str:
    if row.due_at:
        return f" — next {describe.moment(clock, row.due_at)}"
    return " — that was the last one" if row.repeat and not row.paused else ""


def snooze(scope: Scope, row: Reminder, until: datetime) -> None:
    scope.require_future(until, "until")
    if row.open_for is None:
        if row.due_at and until <= row.due_at and not row.repeat:
            message = f"That isn't due before then: {describe.reminder(scope.clock, row)}."
            raise Refusal(Reason.INVALID, message, "until")
        move(scope, row, until)
        return
    draft = Draft(scope).set(row, snoozed_until=until, follow_up_at=None)
    if row.repeat and row.due_at and row.due_at <= until:
        draft.set(row, due_at=series.clock_for(scope.clock, row).next_prompt(row.repeat, until))
    draft.record(describe.snoozed(scope.clock, row.text, until))


def answer(scope: Scope, row: Reminder, *, done: bool) -> None:
    """Settle the open occurrence or, with none open, the coming one."""
    if not (row.open_for or row.due_at):
        raise Refusal(Reason.CONFLICT, f"Nothing is waiting on {row.text} right now.", "id")
    clock = series.clock_for(scope.clock, row)
    changes = series.after_answer(clock, row, done=done)
    draft = Draft(scope).set(row, outcome="done" if done else "skipped", **_SETTLED, **changes)
    if done and (todo := scope.find(Todo, row.todo_id)) and (row.focus or todo.done_at is None):
        draft.record("🎯 Focus session over" if row.focus else f"⏰ Reminder answered{_what_follows(clock, row)}")
        todos.complete(scope, todo)
    else:
        draft.record(f"{'✅ Done' if done else '⏭️ Skipped'}: {row.text}{_what_follows(clock, row)}")


def is_far_off(clock: Clock, row: Reminder) -> bool:
    """Whether a "done" now is more likely about a repeat's last occurrence than its next."""
    if row.open_for or row.from_done or not (row.repeat and row.due_at):
        return False
    return clock.day_of(row.due_at) > clock.today and not series.is_near(clock, row.repeat, row.due_at, clock.now)
