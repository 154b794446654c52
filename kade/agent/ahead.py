"""Events and what is due soonest, as the model reads them, and its tool for any day or search."""

from collections.abc import Iterator
from datetime import timedelta

from kade.actions.base import Action
from kade.actions.turn import Turn
from kade.agent import lines
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import calendars, occurrences, wording
from kade.domain.events.occurrences import Occurrence
from kade.domain.views import days, finished, search
from kade.domain.views.today import Today
from kade.models.recurrence import Day
from kade.models.todos import Todo

_COMING = 4
_OVERDUE = 2
_EVENTS = 8
_FURTHEST = timedelta(days=400)
_EACH_KIND = 6


def event(scope: Scope, one: Occurrence) -> str:
    row = one.event
    text = wording.whole(scope.clock, one).replace(wording.title(one), lines.clipped(row.title, 50), 1)
    return f"#{row.id} {lines.clipped(text, 170)}" + (f" leads {list(row.leads)}" if row.leads else "")


def next_events(scope: Scope) -> Iterator[str]:
    return (event(scope, one) for one in occurrences.each_next(scope, _EVENTS))


def due_soonest(scope: Scope, day: Today) -> list[Todo]:
    """However long the list, and however much of it is overdue."""
    today = scope.clock.today
    return days.due_between(scope, today, today + 100 * _FURTHEST, _COMING) + day.overdue_todos[:_OVERDUE]


def calendar_lines(scope: Scope) -> list[str]:
    return [f"#{row.id} {wording.calendar(scope.clock, row)}" for row in calendars.every(scope)]


class Agenda(Action):
    """Events, reminders and due todos on any days; done: what got done."""

    tool = "look"
    read_only = True

    first: Day
    last: Day | None = None
    done: bool = False

    def run(self, turn: Turn) -> list[str]:
        scope, last = turn.scope, self.last or self.first
        if self.done:
            return finished.text(scope, self.first, last).splitlines()
        return [line for agenda in days.agendas(scope, self.first, last) for line in _day(scope, agenda)]


def _day(scope: Scope, agenda: days.Agenda) -> Iterator[str]:
    clock = scope.clock
    if agenda.events or agenda.reminders or agenda.due:
        yield f"{describe.day(clock, agenda.day)}:"
    yield from (f"due todo #{todo.id} {lines.clipped(todo.title, 60)}" for todo in agenda.due)
    yield from (f"#{one.event.id} {wording.in_its_day(clock, one, agenda.day)}" for one in agenda.events)
    yield from (f"reminder #{row.id} {days.reminder_line(clock, at, row)}" for at, row in agenda.reminders)


class SearchEverything(Action):
    """words: search everything."""

    tool = "look"
    read_only = True

    words: str

    def run(self, turn: Turn) -> list[str]:
        scope = turn.scope
        found = search.everything(scope, self.words)
        kinds = {
            "event": [event(scope, one) for one in found.events[: _EACH_KIND + 1]],
            "todo": [lines.todo(scope, todo) for todo in found.todos[: _EACH_KIND + 1]],
            "reminder": [f"#{row.id} {search.reminder_found(scope, row)}" for row in found.reminders[: _EACH_KIND + 1]],
            "note": [lines.note(scope, note, 300) for note in found.notes[: _EACH_KIND + 1]],
        }
        return [
            f"{kind} {line}" if index < _EACH_KIND else f"(more {kind}s: narrow the search)"
            for kind, rows in kinds.items()
            for index, line in enumerate(rows)
        ]
