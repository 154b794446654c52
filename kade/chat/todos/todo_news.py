"""News of a todo and questions about one: that it was done or started, when it was, and what could be dropped."""

import re
from datetime import datetime

from sqlmodel import col

from kade.actions.perform import perform
from kade.actions.todos import AddTodo, EditTodo
from kade.actions.turn import Turn
from kade.chat import at_hand, finding, lately
from kade.chat.handlers import Reply, Unread, handle, handle_each, handles
from kade.domain.core import describe, names
from kade.domain.core.scope import Scope
from kade.domain.todos import todo_lists
from kade.domain.views.sections import section
from kade.language.cues import listed_names
from kade.language.held import intents
from kade.language.held.verbs import finishes, tells_of_a_part
from kade.language.intents.common import Done, Promote, Rename
from kade.language.listing import is_an_errand
from kade.language.loose.intents import Perhaps
from kade.models.choices import Bucket, Clarity, Kind
from kade.models.journal import Change
from kade.models.reminders import Reminder
from kade.models.todos import Shelf, Todo

_STARTED = "Starting is the hard part. 💪 “{title}” stays open until you say it's done."
_NOT_YET = "No rush. “{title}” is still on your list."
_DONE_ON = "You last ticked off “{title}” on {when}."
_STILL_OPEN = "“{title}” isn't ticked off."
_OLDEST = "These have waited longest, and have no due date"
_LET_GO = "Say “delete 2” or “move 2 to someday”. Letting go counts as progress."
_NOTHING_TO_DROP = "Nothing on your list is without a due date or a place in your day."
_ALREADY_HIDDEN = "Finished ones are off your list already. I keep them only for “what did I get done”."
_OFFERED = 5
_MOST_READ = 500


@handles
def did(turn: Turn, intent: intents.Did) -> Reply:
    scope, name = turn.scope, intent.name or intent.verb
    parts = [name] if _todos_and_reminders(scope, name) else listed_names(name)
    return handle_each(turn, (_finishing(turn, intent.verb, part) for part in parts))


def _finishing(turn: Turn, verb: str, name: str) -> Done:
    """One that is not sure goes by its title, so that it is asked about."""
    rows = _todos_and_reminders(turn.scope, name)
    finished = [row for row in rows if finishes(verb, finding.name_of(row)) and _is_open(row)]
    if len({(*names.terms(finding.name_of(row)),) for row in finished}) != 1:
        raise Unread
    title = finding.name_of(finished[0])
    is_sure = len(finished) == 1 and not tells_of_a_part(turn.inbound.text, title)
    return finding.aimed(Done(), *finished) if is_sure else Done(name=title)


def _todos_and_reminders(scope: Scope, name: str) -> list[Todo | Reminder]:
    tables: tuple[type[Todo | Reminder], ...] = (Todo, Reminder)
    return finding.fitting(scope, name, tables)


def _is_open(row: Todo | Reminder) -> bool:
    return row.clarity is Clarity.CLEAR if isinstance(row, Todo) else bool(row.open_for or not row.repeat)


@handles
def not_finished(turn: Turn, intent: intents.NotFinished) -> Reply:
    title = describe.shortened(finding.find(turn, intent, Todo)[0].title)
    return Reply((_STARTED if intent.started else _NOT_YET).format(title=title))


@handles
def when_done(turn: Turn, intent: intents.WhenDone) -> Reply:
    scope = turn.scope
    done = names.best(intent.name, _done_lately(scope, intent.name), lambda pair: pair[1])
    rows = _todos_and_reminders(scope, intent.name)
    lines = [
        _DONE_ON.format(title=describe.shortened(title), when=describe.moment(scope.clock, at))
        for at, title in sorted(done)[-1:]
    ]
    for row in rows[:_OFFERED]:
        if isinstance(row, Reminder) and row.due_at and not row.open_for and done:
            lines.append(f"Next: {describe.moment(scope.clock, row.due_at)}.")
        else:
            lines.append(_STILL_OPEN.format(title=describe.shortened(finding.name_of(row))))
    if not lines:
        raise Unread
    return Reply("\n".join(lines))


def _done_lately(scope: Scope, name: str) -> list[tuple[datetime, str]]:
    """When each todo or reminder like this was ticked off. A reminder keeps no such time, so it is in the journal."""
    stem = max(names.terms(name), key=len)[:3]
    todos = scope.select(Todo, col(Todo.done_at).is_not(None), col(Todo.title).icontains(stem, autoescape=True))
    found = [
        (todo.done_at or scope.now, todo.title)
        for todo in scope.all(todos.order_by(col(Todo.done_at).desc()).limit(_MOST_READ))
    ]
    receipt = col(Change.receipt)
    ticks = scope.select(Change, receipt.startswith("✅"), receipt.icontains(stem, autoescape=True))
    for change in scope.all(
        ticks.where(col(Change.undone_at).is_(None)).order_by(col(Change.id).desc()).limit(_MOST_READ)
    ):
        found += [(change.at, row.text) for row in lately.changed(scope, change) if isinstance(row, Reminder)]
    return found


@handles
def reword(turn: Turn, intent: intents.Reword) -> Reply:
    """Part of a todo's title waits for a yes, as "change the sheets to flannel" may be an errand."""
    todo = finding.find(turn, intent, Todo)[0] if intent.name or intent.ids else _item_just_added(turn, intent.new)
    title = intent.new
    if intent.name and not is_an_errand(title):
        title, count = re.subn(rf"\b{re.escape(intent.name)}\b", lambda _: title, todo.title, count=1, flags=re.I)
        title = title if count else intent.new
    rename = finding.aimed(Rename(title=title), todo)
    is_sure = todo.shelf is Shelf.ITEM or (is_an_errand(intent.name) and is_an_errand(intent.new))
    return handle(turn, rename if is_sure else Perhaps.of(rename))


def _item_just_added(turn: Turn, new: str) -> Todo:
    """The one that shares a word with its new name, or else the only one."""
    rows = (turn.scope.find(Todo, row_id) for row_id in at_hand.edited(turn, Todo))
    items = [row for row in rows if row and not row.done_at]
    alike = [item for item in items if set(names.terms(item.title)) & set(names.terms(new))] or items
    if len(alike) != 1:
        raise Unread
    return alike[0]


@handles
def clear_due_date(turn: Turn, intent: intents.ClearDueDate) -> None:
    perform(turn, *(EditTodo(id=todo.id, due_on=None) for todo in finding.find(turn, intent, Todo)))


@handles
def pick(turn: Turn, intent: intents.Pick) -> None:
    for title in intent.titles:
        promotion = Promote(name=title, kind=Kind.TODO, bucket=intent.bucket)
        if len(known := todo_lists.search(turn.scope, title)) == 1:
            handle(turn, finding.aimed(promotion, *known))
        else:
            perform(turn, AddTodo(title=title, bucket=intent.bucket))


@handles
def what_to_drop(turn: Turn, intent: intents.WhatToDrop) -> Reply:
    scope = turn.scope
    undated = [todo for todo in todo_lists.open_in(scope, Bucket.LIST, _MOST_READ) if todo.due_on is None]
    lines = [
        f"{describe.shortened(todo.title)} (since {describe.day(scope.clock, scope.clock.day_of(todo.created_at))})"
        for todo in undated[:_OFFERED]
    ]
    return Reply(f"{section(_OLDEST, lines)}\n{_LET_GO}" if lines else _NOTHING_TO_DROP)


@handles
def clear_finished(turn: Turn, intent: intents.ClearFinished) -> Reply:
    return Reply(_ALREADY_HIDDEN)
