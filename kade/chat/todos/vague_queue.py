"""The vague queue: keeping what is unclear, and sorting it in one pass with a new reading of each thing."""

from dataclasses import replace
from typing import NamedTuple

from kade.actions.asking import option
from kade.actions.base import Action
from kade.actions.perform import perform
from kade.actions.todos import AddTodo, EditTodo
from kade.actions.turn import Turn
from kade.actions.vague import SortVague
from kade.chat import finding
from kade.chat.handlers import Reply, handle, handles
from kade.chat.todos import todo_edits
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.meds import meds
from kade.domain.todos import todo_lists, todos
from kade.language.cues import names_nothing
from kade.language.distress import distress_in
from kade.language.intents import common as intents
from kade.language.intents.common import Intent
from kade.language.intents.events import AddEvent
from kade.language.intents.lists import AddToList
from kade.language.loose import kinds, parts
from kade.language.loose.intents import KeepUnclear, MakeItA, SortQueue
from kade.models.choices import Kind
from kade.models.todos import Todo

_NOT_SURE = "I'm not sure what that is"
_WHAT_IS_IT = "so it's in your vague queue. Is it a todo, a note, a reminder or nothing?"
_KEPT_BEFORE = "It is already on your list. No changes."
_WORTH_SORTING = 4
_SORT_THEM = "(Several are waiting. “Sort my vague todos” goes through them all.)"
_EMPTY = "Nothing vague. Crystal clear, you."
_HEADING = "Still vague, and how I'd read each now:"
_TAKE_THEM = "Take my readings? Say yes, or use the buttons."
_USE_THE_BUTTONS = "Use the buttons, or say “rename … to …”."
_MORE = "There are more. Say “sort” again after these."
_HARD_MOMENT = "something from a hard moment"
_AT_ONCE = 10


class NewReading(NamedTuple):
    """With no `requests`, it is as unclear as it was."""

    said: str
    requests: tuple[Intent | Action, ...] = ()
    is_to_do: bool = False


@handles
def keep_unclear(turn: Turn, intent: KeepUnclear) -> Reply:
    return keep(turn, intent.text)


def keep(turn: Turn, text: str, why: str = _NOT_SURE) -> Reply:
    """Keep the text whole, and offer what it might be."""
    try:
        todo: Todo = perform(turn, AddTodo(title=text, vague=True))
    except Refusal as refusal:
        return Reply(f"{why}. {_KEPT_BEFORE}" if refusal.reason is Reason.DUPLICATE else refusal.message)
    options = [
        option(("todo", "a todo", "to do"), SortVague(id=todo.id, into="todo")),
        option("note", SortVague(id=todo.id, into="note")),
        option(("reminder", "remind me"), finding.aimed(MakeItA(into=Kind.REMINDER), todo)),
        option(("nothing", "neither", "drop it"), SortVague(id=todo.id, into="nothing")),
        option(("leave it", "ok", "no")),
    ]
    piling_up = len(todo_lists.vague(turn.scope, _WORTH_SORTING)) == _WORTH_SORTING
    said = f"{why}, {_WHAT_IS_IT} {_SORT_THEM if piling_up else ''}".strip()
    return Reply(said, options, todo_edits.clarifying(todo), about=[todo])


def is_kept(reply: Reply) -> bool:
    return _WHAT_IS_IT in reply.text


@handles
def sort_queue(turn: Turn, intent: SortQueue) -> Reply:
    waiting = todo_lists.vague(turn.scope, _AT_ONCE + 1)
    if not waiting:
        return Reply(_EMPTY)
    lines, shown = [_HEADING], []
    requests: list[Intent | Action] = []
    for todo in waiting[:_AT_ONCE]:
        if distress_in(todo.title, turn.scope.clock):
            # An older Kade kept such messages. It is not quoted, so it has no buttons and no receipt that would.
            lines.append(f"• {_HARD_MOMENT} → let it go")
            requests.append(SortVague(id=todo.id, into="nothing", unquoted=True))
            continue
        reading = new_reading(turn.scope, todo)
        lines.append(f"• “{describe.shortened(todo.title)}” → {reading.said}")
        shown.append(todo)
        requests += reading.requests
    if len(waiting) > _AT_ONCE:
        lines.append(_MORE)
    lines.append(_TAKE_THEM if requests else _USE_THE_BUTTONS)
    options = [option("yes", *requests), option("no")] if requests else []
    return Reply("\n".join(lines), options, about=shown)


def as_a_thing_to_do(turn: Turn, todo: Todo) -> None:
    """What the "Todo" button does: the new reading if that is a todo, a reminder or an event, else a plain todo."""
    reading = new_reading(turn.scope, todo)
    for request in reading.requests if reading.is_to_do else [SortVague(id=todo.id, into="todo")]:
        if isinstance(request, Intent):
            handle(turn, request)
        else:
            perform(turn, request)


def new_reading(scope: Scope, todo: Todo) -> NewReading:
    """It is read as of when it was said, so that "tomorrow" is the day that was meant."""
    then = replace(scope.clock, now=todo.created_at)
    guesses = parts.guesses(todo.title, then, [med.name for med in meds.every(scope)])
    things = [guess for guess in guesses if guess.kind in kinds.ADDING]
    if guesses and all(guess.is_sure and guess.kind in kinds.ASKING | kinds.CHATTING for guess in guesses):
        return NewReading("just talk, so let it go", (SortVague(id=todo.id, into="nothing"),))
    added = [next(filter(_is_an_addition, guess.readings()), None) for guess in things]
    firsts = [reading[0] for reading in added if reading]
    left_out = any(guess.has_substance for guess in guesses if guess.kind not in kinds.ADDING)
    if not firsts or None in added or left_out:
        return NewReading("still unclear to me")
    return _replacing(scope, todo, [_if_still_to_come(scope, one) for one in firsts])


def _replacing(scope: Scope, todo: Todo, firsts: list[Intent]) -> NewReading:
    """A single todo takes over the vague one's row. Anything else is added in its place."""
    said = "; ".join(_described(scope.clock, one) for one in firsts)
    is_to_do = not any(isinstance(one, intents.AddNote) for one in firsts)
    match firsts:
        case [intents.AddTodo() as one] if todos.twin_of(scope, one.title, None) in (None, todo):
            edit = EditTodo(id=todo.id, title=one.title, vague=False)
            return NewReading(said, (edit.but(due_on=one.due_on) if one.due_on else edit,), is_to_do)
    new = [one for one in firsts if not _is_there_already(scope, one, todo)]
    return NewReading(said, (SortVague(id=todo.id, into="nothing"), *new), is_to_do)


def _is_an_addition(reading: tuple[Intent, ...]) -> bool:
    first = reading[0]
    if isinstance(first, AddToList):
        return not first.guessed
    if isinstance(first, intents.AddTodo):
        return not names_nothing(first.title)
    return isinstance(first, intents.AddNote | AddEvent) or (isinstance(first, intents.Remind) and bool(first.text))


def _is_there_already(scope: Scope, intent: Intent, but: Todo) -> bool:
    return isinstance(intent, intents.AddTodo) and todos.twin_of(scope, intent.title, None) not in (None, but)


def _if_still_to_come(scope: Scope, intent: Intent) -> Intent:
    """A time that has gone by leaves a todo that was due that day."""
    if isinstance(intent, intents.Remind) and intent.when.at <= scope.now:
        if intent.when.repeat and (at := scope.clock.next_occurrence(intent.when.repeat, scope.now)):
            return intent.but(when=intent.when.but(at=at))
        return intents.AddTodo(title=intent.text, due_on=scope.clock.day_of(intent.when.at))
    if isinstance(intent, AddEvent) and intent.starts_at <= scope.now and not intent.repeat:
        return intents.AddTodo(title=intent.title, due_on=scope.clock.local(intent.starts_at).date())
    return intent


def _described(clock: Clock, intent: Intent) -> str:
    match intent:
        case intents.AddTodo():
            due = f", due {describe.day(clock, intent.due_on)}" if intent.due_on else ""
            return f"todo: {describe.shortened(intent.title)}{due}"
        case intents.Remind():
            return f"reminder: {describe.shortened(intent.text)}, {describe.moment(clock, intent.when.at)}"
        case AddEvent():
            day = describe.day(clock, clock.local(intent.starts_at).date())
            when = day if intent.all_day else describe.moment(clock, intent.starts_at)
            return f"event: {describe.shortened(intent.title)}, {when}"
        case AddToList():
            return f"{intent.name} list: {describe.shortened(describe.listed(intent.items))}"
    return "a note"
