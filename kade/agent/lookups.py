"""The tools that only read: what the model can look up beyond its context. Each returns lines."""

from collections.abc import Callable, Iterator
from typing import Literal, TypeAlias

from sqlmodel import col

from kade.actions.base import Action
from kade.actions.turn import Turn
from kade.agent import lines
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.events import calendars, wording
from kade.domain.meds import doses, meds, report, stock
from kade.domain.notes import notes
from kade.domain.people import spend
from kade.domain.reminders import habits, reminders
from kade.domain.todos import routines, todo_lists
from kade.domain.views import days, finished, search, views
from kade.models.meds import Med
from kade.models.recurrence import Day
from kade.models.todos import Project, Shelf, Todo

_TODOS = 200
"""More than fit in a result, so that a cut is always marked."""
_DOSES = 40
_NOTES = 8
_EACH_KIND = 6


class _Lookup(Action):
    read_only = True


class SearchTodos(_Lookup):
    """Find todos not shown, with their steps, by a word or two of the title or by project. include_done
    alone lists the latest finished."""

    tool = "search_todos"

    words: str = ""
    project_id: int | None = None
    include_done: bool = False

    def run(self, turn: Turn) -> list[str]:
        return [lines.todo(turn.scope, todo, whole=True) for todo in self._found(turn.scope)]

    def _found(self, scope: Scope) -> list[Todo]:
        if self.project_id is not None:
            query = scope.select(Todo, Todo.project_id == scope.get(Project, self.project_id).id)
            query = query if self.include_done else query.where(todo_lists.UNFINISHED)
            return scope.all(query.order_by(col(Todo.id).desc()).limit(_TODOS))
        if self.words:
            return todo_lists.search(scope, self.words[:200], finished=self.include_done, limit=_TODOS)
        if self.include_done:
            done_at = col(Todo.done_at)
            return scope.all(scope.select(Todo, done_at.is_not(None)).order_by(done_at.desc()).limit(_TODOS))
        return todo_lists.top(scope, _TODOS)


class DoseHistory(_Lookup):
    """Adherence, and the doses with their ids, for these days (coming ones too)."""

    tool = "dose_history"

    first: Day
    last: Day
    med_id: int | None = None

    def run(self, turn: Turn) -> list[str]:
        scope = turn.scope
        med = None if self.med_id is None else scope.get(Med, self.med_id)
        summary = report.as_text(scope, self.first, self.last, med)
        latest = reversed(doses.between(scope, *scope.clock.span_of(self.first, self.last), med)[-_DOSES:])
        return [*summary.splitlines(), "Doses, latest first:", *(lines.dose(scope, dose) for dose in latest)]


class SearchNotes(_Lookup):
    """Full-text search of all notes; with no words, the latest."""

    tool = "search_notes"

    words: str = ""

    def run(self, turn: Turn) -> list[str]:
        scope = turn.scope
        found = notes.search(scope, self.words, _NOTES) if self.words else notes.recent(scope, _NOTES)
        return [lines.note(scope, note, 1100) for note in found]


_LISTS: dict[str, Callable[[Scope], list[str]]] = {
    "meds": lambda scope: [lines.med(scope, med) for med in sorted(meds.every(scope), key=lambda med: not med.active)],
    "stock": lambda scope: [stock.summary(scope, med) for med in meds.active(scope)],
    "reminders": lambda scope: [lines.reminder(scope, row, 300) for row in reminders.live(scope)],
    "habits": lambda scope: [lines.habit(scope, row, whole=True) for row in habits.active(scope)],
    "snoozed": lambda scope: [lines.todo(scope, todo) for todo in todo_lists.snoozed(scope, _TODOS)],
    "shelved": lambda scope: [
        lines.todo(scope, todo) for shelf in (Shelf.WAITING, Shelf.SOMEDAY) for todo in todo_lists.shelved(scope, shelf)
    ],
    "routines": lambda scope: [lines.routine(scope, row) for row in routines.every(scope)],
    "projects": lambda scope: [lines.project(row) for row in todo_lists.projects(scope)],
    "calendars": lambda scope: [f"#{row.id} {wording.calendar(scope.clock, row)}" for row in calendars.every(scope)],
    "preferences": lambda scope: views.preferences(scope).splitlines(),
}
Shown: TypeAlias = Literal[(*_LISTS, "cost")]  # type: ignore[valid-type]


class Show(_Lookup):
    """List what the context leaves out. cost: what the model has cost them."""

    tool = "show"

    what: Shown
    containing: str = ""

    def run(self, turn: Turn) -> list[str]:
        if self.what == "cost":
            found = spend.report(turn.scope, turn.default_budget).splitlines()
        else:
            found = _LISTS[self.what](turn.scope)
        return [line for line in found if self.containing.casefold() in line.casefold()]


class Agenda(_Lookup):
    """Events, reminders and due todos on any days; done: what got done."""

    tool = "look"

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


class SearchEverything(_Lookup):
    """words: search everything."""

    tool = "look"

    words: str

    def run(self, turn: Turn) -> list[str]:
        scope = turn.scope
        found = search.everything(scope, self.words)
        kinds = {
            "event": [lines.event(scope, one) for one in found.events[: _EACH_KIND + 1]],
            "todo": [lines.todo(scope, todo) for todo in found.todos[: _EACH_KIND + 1]],
            "reminder": [f"#{row.id} {search.reminder_found(scope, row)}" for row in found.reminders[: _EACH_KIND + 1]],
            "note": [lines.note(scope, note, 300) for note in found.notes[: _EACH_KIND + 1]],
        }
        return [
            f"{kind} {line}" if index < _EACH_KIND else f"(more {kind}s: narrow the search)"
            for kind, rows in kinds.items()
            for index, line in enumerate(rows)
        ]


LOOKUPS: tuple[type[Action], ...] = (SearchTodos, DoseHistory, SearchNotes, Show, Agenda, SearchEverything)
