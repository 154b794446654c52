"""One search over todos, events, reminders and notes, which finds parts of words.

The matching is done here and not in SQL, so that SQLite and PostgreSQL agree on case, accents and punctuation.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sqlmodel import col, select

from kade.domain.core import describe, names
from kade.domain.core.errors import checked
from kade.domain.core.scope import Scope
from kade.domain.events import events, occurrences, wording
from kade.domain.events.occurrences import Occurrence
from kade.domain.notes import notes
from kade.domain.todos import todo_lists
from kade.domain.views.sections import joined, section, todo_line
from kade.models.events import Event
from kade.models.notes import Note
from kade.models.reminders import Reminder
from kade.models.todos import Todo

MAX_QUERY = 300
MOST = 200
"""Of each kind."""
_SHOWN = 6
_TERMS = 8
_IGNORED = re.compile("[\u0300-\u036f'’._/()#-]")
Test = Callable[[str], bool]


@dataclass(frozen=True)
class Found:
    """What is still to come or to do is first in each."""

    todos: list[Todo]
    events: list[Occurrence]
    reminders: list[Reminder]
    notes: list[Note]

    def __bool__(self) -> bool:
        return bool(self.todos or self.events or self.reminders or self.notes)


def _folded(text: str) -> str:
    """Without case, accents or joining punctuation: "Wi-Fi" and "wifi" are the same."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text.casefold()))


def _test_for(query: str) -> Test:
    """A text passes if it holds each word of the query, or the word's stem, anywhere."""
    words = [word.strip('?!,:;"“”') for word in query.split()]
    telling = [word for word in words if not names.is_filler(word)] or words
    spellings = [{_folded(word) or word, _stem(word)} for word in telling[:_TERMS] if word]

    def test(text: str) -> bool:
        both = f"{_folded(text)} {text}"
        return bool(spellings) and all(any(one in both for one in ways) for ways in spellings)

    return test


def _stem(word: str) -> str:
    """ "Paid" finds "pay", and "passports" finds "passport"."""
    folded = _folded(word) or word
    plain = names.terms(folded)[0] if folded.isalpha() else folded
    return re.sub(r"(?<=[a-z]{4})(ing|ed|es|s)$", "", plain)


def everything(scope: Scope, query: str) -> Found:
    query = checked(query, "search", MAX_QUERY)
    test = _test_for(query)
    todos = _rows(scope, Todo, [Todo.title, Todo.details], test, todo_lists.UNFINISHED)
    todos += _rows(scope, Todo, [Todo.title, Todo.details], test, ~todo_lists.UNFINISHED)
    live = col(Reminder.due_at).is_not(None) | col(Reminder.open_for).is_not(None)
    reminders = _rows(scope, Reminder, [Reminder.text], test, live)
    reminders += _rows(scope, Reminder, [Reminder.text], test, ~live, Reminder.active)
    found = Found(todos[:MOST], _events(scope, test), reminders[:MOST], _rows(scope, Note, [Note.text], test))
    return found or Found(todo_lists.search(scope, query), [], [], notes.matching(scope, query))


def _ids(scope: Scope, query: Any, test: Test) -> Iterator[int]:
    with scope.session.exec(query.execution_options(yield_per=2000)) as rows:
        for row_id, *texts in rows:
            if test(" ".join(texts)):
                yield row_id


def _rows(scope: Scope, table: Any, columns: list[Any], test: Test, *where: Any) -> list[Any]:
    query = select(table.id, *columns).where(table.user_id == scope.user.id, *where).order_by(table.id.desc())
    ids = [*islice(_ids(scope, query, test), MOST)]
    return scope.all(scope.select(table, table.id.in_(ids)).order_by(table.id.desc())) if ids else []


def _events(scope: Scope, test: Test) -> list[Occurrence]:
    """The coming ones, soonest first, then the past ones, latest first."""
    start = col(Event.starts_at)
    query = select(Event.id, Event.title, Event.place).where(Event.user_id == scope.user.id)
    to_come = (start >= scope.now) | col(Event.lasting)
    ids = [
        row_id
        for part in (query.where(to_come).order_by(start), query.where(~to_come).order_by(start.desc()))
        for row_id in islice(_ids(scope, part, test), MOST)
    ]
    rows = scope.all(scope.select(Event, col(Event.id).in_(ids))) if ids else []
    found = occurrences.in_order(events.shown(scope, row) for row in rows)
    coming = [one for one in found if one.over_at > scope.now]
    return [*coming, *reversed([one for one in found if one.over_at <= scope.now])][:MOST]


def todo_found(scope: Scope, todo: Todo) -> str:
    if todo.done_at:
        return f"{describe.shortened(todo.title, 120)} ({describe.done(scope.clock, todo.done_at)})"
    return todo_line(scope, todo) + (f" — {describe.shortened(todo.details, 120)}" if todo.details else "")


def reminder_found(scope: Scope, row: Reminder) -> str:
    if row.due_at or row.open_for:
        return describe.reminder(scope.clock, row)
    return f"{describe.shortened(row.text, 120)} ({row.outcome or 'past'})"


def text(scope: Scope, query: str, page: int = 0) -> str:
    found, clock = everything(scope, query), scope.clock
    if not (found or page):
        return f"I have nothing about “{describe.shortened(query)}” in your todos, events, reminders or notes."
    kinds = {
        "Events": (wording.whole(clock, one) + wording.how_soon(clock, one) for one in found.events),
        "Todos": (todo_found(scope, todo) for todo in found.todos),
        "Reminders": (reminder_found(scope, row) for row in found.reminders),
        "Notes": (notes.line(scope, note) for note in found.notes),
    }
    return joined(*(section(heading, lines, _SHOWN, page=page) for heading, lines in kinds.items()))
