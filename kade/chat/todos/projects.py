"""Making, renaming, reading back and closing a project or a whole list."""

from typing import Literal

from sqlmodel import col

from kade.actions.base import Action
from kade.actions.lists import SaveList
from kade.actions.perform import perform
from kade.actions.todos import AddProject, EditProject, EditTodo, FinishProject
from kade.actions.turn import Turn
from kade.chat import finding
from kade.chat.handlers import Reply, Unread, handle, handles
from kade.chat.todos.list_edits import list_called
from kade.domain.core import describe, names
from kade.domain.core.scope import Scope
from kade.domain.todos import named_lists, todo_lists, todos
from kade.domain.views import views
from kade.language.cues import listed_names
from kade.language.fetching import list_gone_through, things_to_buy
from kade.language.intents import projects as intents
from kade.language.intents.common import Cancel, Done, Rename
from kade.language.loose.intents import Perhaps
from kade.models.todos import Project, Shelf, Todo

_NO_PROJECT = "You have no project or list called “{name}”, so nothing changed."
_WHICH_LIST = "On which list? Say “got everything on the shopping list”."
_WHAT_IS_IN_IT = "What needs doing in it?"


def _project(scope: Scope, intent: intents.AboutProject) -> Project:
    if project := named_lists.meant_by(scope, intent.name) if intent.guessed else list_called(scope, intent.name):
        return project
    if intent.guessed:
        raise Unread
    others = f"\n{views.projects(scope)}" if todo_lists.projects(scope) else ""
    raise Unread(Reply(_NO_PROJECT.format(name=describe.shortened(intent.name)) + others))


def _todo_so_called(scope: Scope, intent: intents.AboutProject) -> str | None:
    """ "The science project" may be a todo, where no project has that name."""
    whole = f"{intent.name} project"
    is_no_project = not intent.guessed and list_called(scope, intent.name) is None
    return whole if is_no_project and todo_lists.search(scope, whole) else None


@handles
def new_project(turn: Turn, intent: intents.NewProject) -> Reply | None:
    project = named_lists.named(turn.scope, intent.name) or perform(turn, AddProject(name=intent.name))
    if intent.todos:
        perform(turn, SaveList(name=project.name, add=intent.todos))
        return None
    if todo_lists.in_project(turn.scope, project):
        return Reply(named_lists.read_back(turn.scope, project))
    return Reply(_WHAT_IS_IN_IT, incomplete=intent)


@handles
def rename_project(turn: Turn, intent: intents.RenameProject) -> Reply | None:
    if name := _todo_so_called(turn.scope, intent):
        return handle(turn, Rename(name=name, title=intent.title))
    perform(turn, EditProject(id=_project(turn.scope, intent).id, name=intent.title))
    return None


@handles
def close_project(turn: Turn, intent: intents.CloseProject) -> Reply | None:
    if name := _todo_so_called(turn.scope, intent):
        return handle(turn, Done(name=name) if intent.finished else Cancel(name=name))
    project = _project(turn.scope, intent)
    if intent.finished and project.is_list:  # A list is used again.
        return handle(turn, Perhaps.of(intents.GotEverything(name=project.name)))
    perform(turn, FinishProject(id=project.id) if intent.finished else EditProject(id=project.id, delete=True))
    return None


@handles
def shelve_project(turn: Turn, intent: intents.ShelveProject) -> None:
    project = _project(turn.scope, intent)
    if project.is_list:
        raise Unread
    shelf: Literal[Shelf.ACTIVE, Shelf.WAITING] = Shelf.ACTIVE if intent.resumed else Shelf.WAITING
    left = [todo for todo in todo_lists.in_project(turn.scope, project) if todo.shelf is not Shelf.SOMEDAY]
    perform(turn, *(EditTodo(id=todo.id, shelf=shelf) for todo in left))


@handles
def reuse_list(turn: Turn, intent: intents.ReuseList) -> None:
    """Each thing that was ever ticked off it comes back, once."""
    scope, project = turn.scope, _project(turn.scope, intent)
    latest = scope.select(Todo, Todo.project_id == project.id).order_by(col(Todo.id).desc())
    titles = {todo.key: todo.title for todo in scope.all(latest.limit(named_lists.MAX_AT_ONCE))}
    perform(turn, SaveList(name=project.name, add=tuple(reversed(titles.values()))))


@handles
def show_project(turn: Turn, intent: intents.ShowProject) -> Reply:
    scope = turn.scope
    project = _project(scope, intent) if intent.guessed else list_called(scope, intent.name)
    if project and intent.guessed and not (project.is_list or todo_lists.in_project(scope, project)):
        raise Unread  # "Garden" alone is then more likely a thing to do.
    if project:
        return Reply(named_lists.read_back(scope, project))
    match todo_lists.search(scope, intent.name):
        case [todo] if todo.steps:
            return Reply(todos.in_full(scope, todo))
    raise Unread


@handles
def file_under(turn: Turn, intent: intents.FileUnder) -> None:
    project = list_called(turn.scope, intent.project) if intent.project else None
    if intent.only_if_known and project is None:
        raise Unread
    name = project.name if project else intent.project
    if not intent.is_list:
        perform(turn, *(EditTodo(id=todo.id, project=name) for todo in finding.find(turn, intent, Todo)))
        return
    is_one_name = finding.names_a_todo(turn.scope, intent)
    for one in [intent] if is_one_name else [intent.but(name=part) for part in listed_names(intent.name)]:
        is_known = finding.names_a_todo(turn.scope, one)
        rows = finding.find(turn, one, Todo) if is_known else _run_together(turn.scope, one.name)
        if not (rows and list_called(turn.scope, name)):
            perform(turn, SaveList(name=name, add=() if rows else (one.name,)))
        perform(turn, *(action for todo in rows for action in _onto_a_list(todo, name)))


def _run_together(scope: Scope, name: str) -> list[Todo]:
    """The todos in "oat milk eggs", dictated with no comma: the only one for each word."""
    fits = [todo_lists.search(scope, word) for word in names.terms(name)]
    rows = {fit[0].id: fit[0] for fit in fits if len(fit) == 1}
    return [*rows.values()] if all(any(todo.id in rows for todo in fit) for fit in fits) else []


def _onto_a_list(todo: Todo, name: str) -> list[Action]:
    """The todo "buy soap and towels" becomes two items."""
    if (things := things_to_buy(todo.title)) and not (todo.details or todo.steps):
        return [EditTodo(id=todo.id, status="deleted"), SaveList(name=name, add=things)]
    return [EditTodo(id=todo.id, project=name)]


@handles
def got_everything(turn: Turn, intent: intents.GotEverything) -> None:
    items = todo_lists.in_project(turn.scope, _list_got(turn, intent))
    left = [item for one in intent.left for item in names.best(one, items, finding.name_of)]
    perform(turn, *(EditTodo(id=item.id, status="done") for item in items if item not in left))


def _list_got(turn: Turn, intent: intents.GotEverything) -> Project:
    """With no list named, the things that are left, or else the verb, must show which is meant."""
    scope = turn.scope

    def could_be(project: Project) -> bool:
        items = todo_lists.in_project(scope, project)
        return bool(items) and all(names.best(one, items, finding.name_of) for one in intent.left)

    named = [list_called(scope, intent.name)] if intent.name else named_lists.every(scope)
    fitting = [project for project in named if project and could_be(project)]
    if (usual := named_lists.meant_by(scope, list_gone_through(turn.inbound.text))) and usual in fitting:
        return usual
    if len(fitting) != 1:
        raise Unread(Reply(_WHICH_LIST) if fitting else None)
    return fitting[0]
