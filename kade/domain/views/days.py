"""Any day or range of days: what is on, and what is due."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import islice, takewhile

from sqlmodel import col

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.events import calendars, occurrences, wording
from kade.domain.events.occurrences import DAY, Occurrence
from kade.domain.meds import doses
from kade.domain.reminders import reminders
from kade.domain.todos import todo_lists
from kade.domain.views.sections import SHOWN, joined, section, todo_line
from kade.models.choices import DoseStatus
from kade.models.recurrence import Recurrence, Unit
from kade.models.reminders import Reminder
from kade.models.todos import Todo

LONGEST = timedelta(days=366)
_ROUTINE = 4
"""What comes at one time of day this often in a range is said once, and not under each day."""
_A_DAY = 4
EventLine = Callable[[Clock, Occurrence, date], str]


@dataclass
class Agenda:
    """One calendar day. An event of several days is in each of them."""

    day: date
    events: list[Occurrence] = field(default_factory=list)
    reminders: list[tuple[datetime, Reminder]] = field(default_factory=list)
    due: list[Todo] = field(default_factory=list)

    def in_order(self) -> list[tuple[datetime, Occurrence | None, Reminder | None]]:
        """Its events and reminders together, by time."""
        events = [(one.start, one, None) for one in self.events]
        return sorted([*events, *((at, None, row) for at, row in self.reminders)], key=lambda entry: entry[0])


def check_range(first: date, last: date) -> None:
    if last < first:
        raise Refusal(Reason.INVALID, "That range ends before it starts.", "to")
    if last - first > LONGEST:
        raise Refusal(Reason.INVALID, "I can show a year at a time at most.", "to")


def due_between(scope: Scope, first: date, last: date, limit: int | None = None) -> list[Todo]:
    """Unfinished todos, the soonest first."""
    query = scope.select(Todo, todo_lists.UNFINISHED, col(Todo.due_on).between(first, last))
    return scope.all(query.order_by(col(Todo.due_on), col(Todo.id)).limit(limit))


def agendas(scope: Scope, first: date, last: date, events: list[Occurrence] | None = None) -> list[Agenda]:
    check_range(first, last)
    clock = scope.clock
    days = {first + timedelta(n): Agenda(first + timedelta(n)) for n in range((last - first).days + 1)}
    for one in occurrences.on_days(scope, first, last) if events is None else events:
        begins, ends = one.days(clock)
        for offset in range((min(ends, last) - max(begins, first)).days + 1):
            days[max(begins, first) + timedelta(offset)].events.append(one)
    start, end = occurrences.midnight(clock, first), occurrences.midnight(clock, last + DAY)
    coming = [(at, row) for row in reminders.upcoming(scope, 2000) for at in _times(clock, row, start, end)]
    for at, row in sorted(coming, key=lambda pair: pair[0]):
        days[clock.local(at).date()].reminders.append((at, row))
    for todo in due_between(scope, first, last):
        days[todo.due_on or first].due.append(todo)
    return [*days.values()]


def _times(clock: Clock, row: Reminder, start: datetime, end: datetime) -> Iterator[datetime]:
    """When a reminder comes in the span. One that comes many times a day is given once a day."""
    if row.snoozed_until and start <= row.snoozed_until < end:
        yield row.snoozed_until
    coming = islice(_occurrences(clock, row.repeat, row.due_at), row.times_left)
    yield from (at for at in takewhile(lambda at: at < end, coming) if at >= start)


def _occurrences(clock: Clock, repeat: Recurrence | None, at: datetime | None) -> Iterator[datetime]:
    while at:
        yield at
        if repeat is None:
            return
        frequent = repeat.every < 24 * 60 if repeat.unit is Unit.MINUTE else len(repeat.times) > _A_DAY
        at = clock.next_prompt(repeat, clock.start_of(clock.local(at).date() + DAY) if frequent else at)


def name_of(clock: Clock, first: date, last: date) -> str:
    return " to ".join(describe.day(clock, day) for day in sorted({first, last}))


def text(scope: Scope, first: date, last: date, page: int = 0) -> str:
    found, name = agendas(scope, first, last), name_of(scope.clock, first, last)
    body = _one_day(scope, found[0], page) if first == last else _many_days(scope, found, page)
    unread = [one.name for one in calendars.every(scope) if not calendars.covers(one, first, last)]
    note = f"That is beyond what I keep of {describe.listed(unread)}. The console's Week page has it." if unread else ""
    return joined(body or ("" if page else f"Nothing on {name}."), "" if page else note)


def reminder_line(clock: Clock, at: datetime, row: Reminder) -> str:
    return f"{describe.hour(clock, at)} ⏰ {describe.shortened(row.text)}"


def timetable(clock: Clock, agenda: Agenda, event_line: EventLine = wording.in_its_day) -> list[str]:
    """A line for each event and reminder, by time."""
    lines = [(one.start, event_line(clock, one, agenda.day)) for one in agenda.events]
    lines += [(at, reminder_line(clock, at, row)) for at, row in agenda.reminders]
    return [line for _, line in sorted(lines, key=lambda pair: pair[0])]


def _one_day(scope: Scope, agenda: Agenda, page: int) -> str:
    clock = scope.clock
    day = describe.day(clock, agenda.day)
    on = section(day, timetable(clock, agenda), page=page)
    due = section("Due" if on else f"Due {day}", (todo_line(scope, t, dated=False) for t in agenda.due), page=page)
    planned = [dose for dose in doses.between(scope, *clock.span_of(agenda.day)) if dose.status is DoseStatus.PENDING]
    if page or not planned:
        return joined(on, due)
    meds = describe.listed(f"{describe.dose_name(dose)} {describe.hour(clock, dose.due_at)}" for dose in planned)
    return joined(on, due) + f"\nDoses: {meds}" if on or due else f"Nothing on {day} but doses: {meds}"


def _many_days(scope: Scope, found: list[Agenda], page: int) -> str:
    """A line a day, so that a week of forty meetings still fits on a screen."""
    clock = scope.clock
    lines = {agenda.day: timetable(clock, agenda, _briefly) for agenda in found}
    often = Counter(line for day in lines.values() for line in dict.fromkeys(day))
    routine = [line for line, times in often.items() if times >= _ROUTINE and len(found) < 3 * times]
    rows = [f"Most days: {'; '.join(routine)}"] if routine else []
    for agenda in found:
        parts = [line for line in lines[agenda.day] if line not in routine]
        parts += [f"due: {describe.shortened(todo.title, 60)}" for todo in agenda.due]
        for start in range(0, len(parts), SHOWN):
            rows.append(f"{describe.day(clock, agenda.day)}: {'; '.join(parts[start : start + SHOWN])}")
    return section(name_of(clock, found[0].day, found[-1].day), rows, 10, page=page)


def _briefly(clock: Clock, one: Occurrence, day: date) -> str:
    first, last = one.days(clock)
    title = describe.shortened(one.event.title, 60)
    if not one.event.all_day and first == day:
        return f"{describe.hour(clock, one.start)} {title}"
    return title if first == last else f"{title} ({name_of(clock, first, last)})"
