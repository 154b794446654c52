"""Named lists, and a todo's details, estimate and shelf."""

from typing import TypeVar

from kade.actions.asking import Ask, numbered, option
from kade.actions.lists import SaveList
from kade.actions.perform import perform
from kade.actions.todos import AddTodo, EditProject, EditTodo
from kade.actions.turn import Turn
from kade.chat import finding, phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.todos import named_lists, todo_lists, todos
from kade.language import list_intents as intents
from kade.models.todos import Project, Routine, Shelf, Todo

Row = TypeVar("Row", Project, Routine, Todo)
_NO_LIST = "You have no {name} list."
_NOT_ON_IT = "“{item}” is not on the {title}."
_SHELVES = {
    Shelf.WAITING: ("Waiting", "You're not waiting on anything."),
    Shelf.SOMEDAY: ("Someday", "Nothing is parked for someday."),
}


def list_called(scope: Scope, name: str) -> Project | None:
    """The list or project of that name, else of one that means the same, else the only one with it in its name."""
    if project := named_lists.meant_by(scope, name):
        return project
    fitting = names.best(name, todo_lists.projects(scope), lambda project: project.name)
    # "Grandma's packing" is a packing list, but "work trip packing" is not the work list.
    fitting = [one for one in fitting if not one.is_list or names.words(one.name)[-1:] == names.words(name)[-1:]]
    return fitting[0] if len(fitting) == 1 else None


def just_edited(scope: Scope, table: type[Row]) -> list[Row]:
    """The rows of this table in the user's last change, if that was minutes ago."""
    change = finding.last_change(scope)
    if change is None or not scope.is_recent(change.at):
        return []
    ids = [int(edit.row_id) for edit in change.edits if edit.table == table.__name__.lower()]
    return [row for row_id in ids if (row := scope.find(table, row_id))]


def _list_at_hand(scope: Scope) -> Project | None:
    of_items = [scope.find(Project, todo.project_id) for todo in just_edited(scope, Todo)]
    return next((project for project in [*just_edited(scope, Project), *of_items] if project and project.is_list), None)


def _list(scope: Scope, name: str) -> Project:
    if project := list_called(scope, name):
        return project
    others = f"\n{named_lists.overview(scope)}" if named_lists.every(scope) else ""
    raise Ask(_NO_LIST.format(name=describe.shortened(name)) + others)


@handles
def add_to_list(turn: Turn, intent: intents.AddToList) -> None:
    scope = turn.scope
    project = named_lists.named(scope, intent.name) if intent.name else _list_at_hand(scope)
    if project is None and intent.guessed:
        raise Unread
    if project is None and intent.items and (alike := list_called(scope, intent.name)) and alike.is_list:
        project = alike
    perform(turn, SaveList(name=project.name if project else intent.name, add=intent.items))


def _list_holding(scope: Scope, item: str) -> Project:
    lists = named_lists.every(scope)
    holding = [one for one in lists if names.best(item, todo_lists.in_project(scope, one), finding.name_of)]
    if len(holding) != 1:
        raise Unread
    return holding[0]


@handles
def take_off_list(turn: Turn, intent: intents.TakeOffList) -> None:
    project = _list(turn.scope, intent.name) if intent.name else _list_holding(turn.scope, intent.items[0])
    present = todo_lists.in_project(turn.scope, project)
    edits: list[EditTodo] = []
    for item in intent.items:
        fitting = names.best(item, present, finding.name_of)
        choices = {row.title: EditTodo(id=row.id, status="done" if intent.done else "deleted") for row in fitting}
        if not choices:
            raise Refusal(Reason.NOT_FOUND, _NOT_ON_IT.format(item=item, title=named_lists.title(project)))
        if len(choices) > 1:
            rest = intent.but(items=[other for other in intent.items if other != item])
            options = [option(describe.shortened(title), edit, rest) for title, edit in choices.items()]
            raise Ask(numbered(phrases.WHICH, options), *options)
        edits += choices.values()
    perform(turn, *edits)


@handles
def show_list(turn: Turn, intent: intents.ShowList) -> Reply:
    scope = turn.scope
    return Reply(
        named_lists.read_back(scope, _list(scope, intent.name)) if intent.name else named_lists.overview(scope)
    )


@handles
def clear_list(turn: Turn, intent: intents.ClearList) -> None:
    project = _list(turn.scope, intent.name)
    perform(turn, EditProject(id=project.id, delete=True) if intent.remove else SaveList(name=project.name, clear=True))


@handles
def shelve(turn: Turn, intent: intents.Shelve) -> None:
    if intent.or_add and intent.name and not (intent.ids or todo_lists.search(turn.scope, intent.name)):
        perform(turn, AddTodo(title=intent.name, shelf=intent.shelf))
    else:
        perform(turn, *(_shelving(todo, intent) for todo in finding.find(turn, intent, Todo)))


def _shelving(todo: Todo, intent: intents.Shelve) -> EditTodo:
    edit = EditTodo(id=todo.id, shelf=intent.shelf)
    return edit.but(details=f"{todo.details}\nWaiting for: {intent.waits_for}") if intent.waits_for else edit


@handles
def show_shelf(turn: Turn, intent: intents.ShowShelf) -> Reply:
    heading, nothing = _SHELVES[intent.shelf]
    titles = [todo.title for todo in todo_lists.shelved(turn.scope, intent.shelf)]
    return Reply(named_lists.bulleted(heading, titles) if titles else nothing)


@handles
def estimate(turn: Turn, intent: intents.Estimate) -> None:
    perform(turn, *(EditTodo(id=todo.id, estimate_minutes=intent.minutes) for todo in finding.find(turn, intent, Todo)))


@handles
def add_details(turn: Turn, intent: intents.AddDetails) -> None:
    rows = finding.find(turn, intent, Todo)
    perform(turn, *(EditTodo(id=todo.id, details=f"{todo.details}\n{intent.text}") for todo in rows))


@handles
def show_details(turn: Turn, intent: intents.ShowDetails) -> Reply:
    return Reply("\n".join(todos.in_full(turn.scope, todo) for todo in finding.find(turn, intent, Todo)))
