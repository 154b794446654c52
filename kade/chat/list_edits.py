"""Named lists, and a todo's details, estimate and shelf."""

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
from kade.models.todos import Project, Shelf, Todo

_NO_LIST = "You have no {name} list."
_NOT_ON_IT = "“{item}” is not on the {title}."
_SHELVES = {
    Shelf.WAITING: ("Waiting", "You're not waiting on anything."),
    Shelf.SOMEDAY: ("Someday", "Nothing is parked for someday."),
}


def _list(scope: Scope, name: str) -> Project:
    if project := named_lists.named(scope, name):
        return project
    others = f"\n{named_lists.overview(scope)}" if named_lists.every(scope) else ""
    raise Ask(_NO_LIST.format(name=describe.shortened(name)) + others)


@handles
def add_to_list(turn: Turn, intent: intents.AddToList) -> None:
    if intent.guessed and named_lists.named(turn.scope, intent.name) is None:
        raise Unread
    perform(turn, SaveList(name=intent.name, add=intent.items))


@handles
def take_off_list(turn: Turn, intent: intents.TakeOffList) -> None:
    project = _list(turn.scope, intent.name)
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
        perform(turn, *(EditTodo(id=todo.id, shelf=intent.shelf) for todo in finding.find(turn, intent, Todo)))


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
