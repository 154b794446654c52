"""A todo's steps: making, reading back, ticking and changing them. A routine's steps are changed the same way."""

from collections.abc import Sequence

from kade.actions.asking import Ask, numbered, option
from kade.actions.perform import perform
from kade.actions.todos import AddTodo, EditTodo
from kade.actions.turn import Turn
from kade.chat import finding, lately, phrases
from kade.chat.handlers import Reply, Unread, handle, handles
from kade.chat.todos import todo_edits
from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.todos import named_lists, tiny_steps, todo_lists, todos
from kade.language.intents.common import About, BreakDown
from kade.language.intents.lists import ChangeTodoSteps, ShowSteps, StepChanges, TickSteps
from kade.language.intents.projects import NewProject
from kade.language.positions import picked, positions_named
from kade.models.todos import Todo

_NO_SUCH_STEP = "There is no step “{step}” in {title}."
_OWN_STEPS = "Only the first one matters for now. Rather have your own steps? Just list them."
_MOST_LOOKED_AT = 100


@handles
def break_down(turn: Turn, intent: BreakDown) -> Reply | None:
    if not intent.steps and turn.has_model:
        raise Unread
    if intent.name and (project := named_lists.named(turn.scope, intent.name)) and not project.is_list:
        return handle(turn, NewProject(name=project.name, todos=intent.steps))
    is_known = intent.guessed or finding.names_a_todo(turn.scope, intent)
    todo: Todo = finding.find(turn, intent, Todo)[0] if is_known else perform(turn, AddTodo(title=intent.name))
    if todo.steps and not intent.steps:
        return Reply(todos.in_full(turn.scope, todo))
    perform(turn, EditTodo(id=todo.id, steps=intent.steps or tiny_steps.starters(todo.title)))
    return None if intent.steps else Reply(_OWN_STEPS, incomplete=finding.aimed(BreakDown(), todo))


def _todo_meant(turn: Turn, intent: About, step: str = "") -> Todo:
    """With no name: the one just changed or offered, else the only one with steps left. A guess needs the `step`."""
    if intent.name or intent.ids:
        return finding.find(turn, intent, Todo)[0]
    rows = [todo for todo in todo_lists.top(turn.scope, _MOST_LOOKED_AT) if _open_steps(todo)]
    if step and intent.guessed:
        rows = [todo for todo in rows if names.best(step, _open_steps(todo), str)]
    else:
        rows = _just_touched(turn, intent) or rows
    if not rows:
        raise Unread(Reply(phrases.WHICH_IS_IT))
    if rows[1:]:
        raise finding.which(turn, intent, rows)
    return rows[0]


def _open_steps(todo: Todo) -> list[str]:
    return [step.text for step in todo.steps if not step.done]


def _just_touched(turn: Turn, intent: About) -> list[Todo]:
    """One with no steps counts only if it is to get some."""
    only_adds = isinstance(intent, ChangeTodoSteps) and not intent.drop
    touched = [row for row in lately.pointed_at(turn) if isinstance(row, Todo) and not row.done_at]
    return [todo for todo in touched if todo.steps or only_adds]


@handles
def show_steps(turn: Turn, intent: ShowSteps) -> Reply | None:
    todo = _todo_meant(turn, intent)
    if not todo.steps:
        return break_down(turn, finding.aimed(BreakDown(), todo))
    return todo_edits.next_step(todo) if intent.next_only else Reply(todos.in_full(turn.scope, todo))


@handles
def tick_steps(turn: Turn, intent: TickSteps) -> Reply:
    todo = _todo_meant(turn, intent, intent.step)
    indexes = _named([step.text for step in todo.steps], intent.step or _current(todo), todo.title)
    return todo_edits.next_step(perform(turn, EditTodo(id=todo.id, steps_done=tuple(at + 1 for at in indexes))))


@handles
def change_todo_steps(turn: Turn, intent: ChangeTodoSteps) -> None:
    todo = _todo_meant(turn, intent, *intent.drop[:1])
    intent = intent.but(drop=[step or _current(todo) for step in intent.drop])
    steps = changed([step.text for step in todo.steps], finding.aimed(intent, todo), todo.title)
    perform(turn, EditTodo(id=todo.id, steps=steps))


def _current(todo: Todo) -> str:
    return next((f"step {number}" for number, step in enumerate(todo.steps, 1) if not step.done), "next")


def changed(steps: Sequence[str], changes: StepChanges, title: str) -> tuple[str, ...]:
    """The steps after these changes. A step that is there already is moved, if it is given a place."""
    dropped = [at for said in changes.drop for at in _one_of(steps, said, changes, title)]
    place, added = min(dropped, default=len(steps)), [*changes.add]
    if anchor := changes.after or changes.before:
        place = _named(steps, anchor, title)[0] + bool(changes.after)
        for index, said in enumerate(added):
            if len(known := _fitting(steps, said)) == 1:
                added[index] = steps[known[0]]
                dropped += known
    before, after = (
        [steps[at] for at in part if at not in dropped] for part in (range(place), range(place, len(steps)))
    )
    return (*before, *added, *after)


def _one_of(steps: Sequence[str], said: str, changes: StepChanges, title: str) -> list[int]:
    """As `_named`, but where the words fit several steps it asks."""
    indexes = _named(steps, said, title)
    if len(indexes) == 1 or positions_named(said):
        return indexes
    others = [other for other in changes.drop if other != said]
    options = [option(steps[at], changes.but(drop=[f"step {at + 1}", *others])) for at in indexes]
    raise Ask(numbered(phrases.WHICH, options), *options)


def _named(steps: Sequence[str], said: str, title: str) -> list[int]:
    if indexes := _fitting(steps, said):
        return indexes
    raise Refusal(Reason.NOT_FOUND, _NO_SUCH_STEP.format(title=describe.shortened(title), step=said))


def _fitting(steps: Sequence[str], said: str) -> list[int]:
    if positions := positions_named(said):
        return picked(positions, len(steps))
    return names.best(said, range(len(steps)), steps.__getitem__)
