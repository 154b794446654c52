"""Adding, promoting, reopening and working through todos."""

from typing import Any

from kade.actions import todos
from kade.actions.asking import option
from kade.actions.perform import perform
from kade.actions.reminders import StartFocus
from kade.actions.todos import EditTodo
from kade.actions.turn import Turn
from kade.chat import finding, phrases
from kade.chat.handlers import Reply, handles
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.todos import todo_lists
from kade.domain.todos.todos import twin_of
from kade.language.cues import is_awaited, names_nothing
from kade.language.held.mentions import without_project
from kade.language.intents.common import About, AddTodo, Done, Focus, FreshStart, Promote, Rename, Reopen
from kade.models.choices import Clarity
from kade.models.todos import Shelf, Todo


class FinishStep(About):
    index: int


@handles
def add_todo(turn: Turn, intent: AddTodo) -> Reply | None:
    intent = intent if intent.project else _in_its_project(turn.scope, intent)
    vague = names_nothing(intent.title)
    details = intent.model_dump(exclude={"title", "bucket"} if vague else {"title"}, exclude_defaults=True)
    if details and (twin := twin_of(turn.scope, intent.title, None)):
        # "Add milk to today", with milk already on the list, is about that todo.
        return _edit(turn, [twin], **details)
    if is_awaited(intent.title) and not details:
        details["shelf"] = Shelf.WAITING
    todo = perform(turn, todos.AddTodo(title=intent.title, vague=vague, **details))
    return Reply(phrases.CLARIFY, incomplete=clarifying(todo)) if vague else None


def _in_its_project(scope: Scope, intent: AddTodo) -> AddTodo:
    for project in todo_lists.projects(scope):
        if not project.is_list and (title := without_project(intent.title, project.name)):
            return intent.but(title=title, project=project.name)
    return intent


def clarifying(todo: Todo) -> Rename:
    """For "I meant ..." to complete."""
    return finding.aimed(Rename(title=""), todo)


def _edit(turn: Turn, rows: list[Todo], **changes: Any) -> Reply | None:
    try:
        perform(turn, *(EditTodo(id=todo.id, **changes) for todo in rows))
    except Refusal as refusal:
        if refusal.reason is not Reason.VAGUE:
            raise
        vague = next(todo for todo in rows if todo.clarity is Clarity.VAGUE)
        question = phrases.CLARIFY_NAMED.format(title=describe.shortened(vague.title))
        return Reply(f"{refusal.message} {question}", incomplete=clarifying(vague))
    return None


@handles
def promote(turn: Turn, intent: Promote) -> Reply | None:
    return _edit(turn, finding.find(turn, intent, Todo), bucket=intent.bucket)


@handles
def finish_step(turn: Turn, intent: FinishStep) -> Reply:
    (todo,) = finding.find(turn, intent, Todo)
    return next_step(perform(turn, EditTodo(id=todo.id, steps_done=(intent.index + 1,))))


def open_step(todo: Todo) -> FinishStep | None:
    return next((finding.aimed(FinishStep(index=i), todo) for i, step in enumerate(todo.steps) if not step.done), None)


def next_step(todo: Todo) -> Reply:
    title = describe.shortened(todo.title, 200)
    if finish := open_step(todo):
        text = phrases.NEXT_STEP.format(step=todo.steps[finish.index].text, title=title)
        return Reply(text, [option(("done", "did it", "finished"), finish)])
    whole = option(("yes", "done"), finding.aimed(Done(), todo))
    return Reply(phrases.ALL_STEPS.format(title=title), [whole, option("no")])


@handles
def reopen(turn: Turn, intent: Reopen) -> None:
    scope = turn.scope
    finished = todo_lists.search(scope, intent.name, finished=True) if intent.name else []
    if finished and not todo_lists.search(scope, intent.name):
        finished = [*{todo.key: todo for todo in reversed(finished)}.values()]
        if len(finished) > 1:
            raise finding.which(turn, intent.but(name=""), finished)
        intent = finding.aimed(intent, *finished)
    _edit(turn, finding.find(turn, intent, Todo), status="open")


@handles
def focus(turn: Turn, intent: Focus) -> None:
    is_of_a_todo = (intent.name or intent.ids) and finding.names_a_todo(turn.scope, intent)
    todo = finding.find(turn, intent, Todo)[0] if is_of_a_todo else None
    perform(turn, StartFocus(text=intent.name, minutes=intent.minutes, todo_id=todo.id if todo else None))


@handles
def fresh_start(turn: Turn, intent: FreshStart) -> None:
    perform(turn, todos.FreshStart())
