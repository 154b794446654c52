"""Making, renaming, reading back and closing a project or a whole list."""

from kade.actions.lists import SaveList
from kade.actions.perform import perform
from kade.actions.todos import AddProject, EditProject, EditTodo, FinishProject
from kade.actions.turn import Turn
from kade.chat import finding, todo_edits
from kade.chat.handlers import Reply, Unread, handle, handles
from kade.chat.list_edits import list_called
from kade.domain.core import describe, names
from kade.domain.core.scope import Scope
from kade.domain.todos import named_lists, todo_lists
from kade.domain.views import views
from kade.language import project_intents as intents
from kade.language.cues import listed_names
from kade.language.intents import Cancel, Done, Rename
from kade.models.todos import Project, Todo

_NO_PROJECT = "You have no project or list called “{name}”, so nothing changed."
_WHICH_LIST = "On which list? Say “got everything on the shopping list”."
_NOTHING_LEFT = "Nothing is left in {name}."


def _project(scope: Scope, name: str) -> Project:
    if project := list_called(scope, name):
        return project
    others = f"\n{views.projects(scope)}" if todo_lists.projects(scope) else ""
    raise Unread(Reply(_NO_PROJECT.format(name=describe.shortened(name)) + others))


def _todo_so_called(scope: Scope, name: str) -> str | None:
    """ "The science project" may be a todo, where no project has that name."""
    whole = f"{name} project"
    return whole if list_called(scope, name) is None and todo_lists.search(scope, whole) else None


def _what_is_left(scope: Scope, project: Project) -> str:
    if project.is_list:
        return named_lists.read_back(scope, project)
    lines = [
        todo.title + (f" (due {describe.day(scope.clock, todo.due_on)})" if todo.due_on else "")
        for todo in todo_lists.in_project(scope, project)
    ]
    return named_lists.bulleted(f"Left in {project.name}", lines) if lines else _NOTHING_LEFT.format(name=project.name)


@handles
def new_project(turn: Turn, intent: intents.NewProject) -> None:
    perform(turn, AddProject(name=intent.name))


@handles
def rename_project(turn: Turn, intent: intents.RenameProject) -> Reply | None:
    if name := _todo_so_called(turn.scope, intent.name):
        return handle(turn, Rename(name=name, title=intent.title))
    perform(turn, EditProject(id=_project(turn.scope, intent.name).id, name=intent.title))
    return None


@handles
def close_project(turn: Turn, intent: intents.CloseProject) -> Reply | None:
    if name := _todo_so_called(turn.scope, intent.name):
        return handle(turn, Done(name=name) if intent.finished else Cancel(name=name))
    project = _project(turn.scope, intent.name)
    perform(turn, FinishProject(id=project.id) if intent.finished else EditProject(id=project.id, delete=True))
    return None


@handles
def show_project(turn: Turn, intent: intents.ShowProject) -> Reply:
    if project := list_called(turn.scope, intent.name):
        return Reply(_what_is_left(turn.scope, project))
    match todo_lists.search(turn.scope, intent.name):
        case [todo] if todo.steps:
            return todo_edits.next_step(todo)
    raise Unread


def _any_todo(scope: Scope, name: str) -> bool:
    return any(todo_lists.search(scope, each) for each in listed_names(name))


@handles
def file_under(turn: Turn, intent: intents.FileUnder) -> None:
    project = list_called(turn.scope, intent.project)
    if intent.is_list and intent.name and not (intent.ids or _any_todo(turn.scope, intent.name)):
        perform(turn, SaveList(name=project.name if project else intent.project, add=tuple(listed_names(intent.name))))
        return
    rows = finding.find(turn, intent, Todo)
    if project is None and intent.is_list:
        project = perform(turn, SaveList(name=intent.project))
    perform(turn, *(EditTodo(id=todo.id, project=project.name if project else intent.project) for todo in rows))


@handles
def got_everything(turn: Turn, intent: intents.GotEverything) -> None:
    """With no list named, the things that are left must show which is meant."""
    scope = turn.scope
    named = [list_called(scope, intent.name)] if intent.name else named_lists.every(scope)
    lists = [items for project in named if project and (items := todo_lists.in_project(scope, project))]
    fitting = [items for items in lists if all(names.best(one, items, finding.name_of) for one in intent.left)]
    if len(fitting) != 1:
        raise Unread(Reply(_WHICH_LIST) if fitting else None)
    left = [item for one in intent.left for item in names.best(one, fitting[0], finding.name_of)]
    perform(turn, *(EditTodo(id=item.id, status="done") for item in fitting[0] if item not in left))
