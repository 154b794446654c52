"""Named lists, and a todo's details, estimate and shelf."""

from kade.actions.asking import Ask, numbered, option
from kade.actions.lists import SaveList
from kade.actions.perform import perform
from kade.actions.todos import AddTodo, CompleteTodos, EditProject, EditTodo
from kade.actions.turn import Turn
from kade.chat import at_hand, finding, phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.todos import named_lists, todo_lists, todos
from kade.language.held.intents import IsListed
from kade.language.intents import lists as intents
from kade.language.intents.projects import Fetched
from kade.models.todos import Project, Shelf, Todo

_NO_LIST = "You have no {name} list."
_NOT_ON_IT = "“{item}” is not on the {title}."
_WHAT_GOES_ON_IT = "What goes on it?"
_WHICH_NAME = "What is it for? Say it like “start a packing list”."
_IS_ON = "Yes, it's there: {items}."
_STAYS_ON = "Then it stays for next time: {items}."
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


def _list(scope: Scope, name: str) -> Project:
    if project := list_called(scope, name):
        return project
    others = f"\n{named_lists.overview(scope)}" if named_lists.every(scope) else ""
    raise Ask(_NO_LIST.format(name=describe.shortened(name)) + others)


@handles
def add_to_list(turn: Turn, intent: intents.AddToList) -> Reply | None:
    scope = turn.scope
    if not (intent.items or intent.name):
        return Reply(_WHICH_NAME)
    if not intent.items:
        project = perform(turn, SaveList(name=intent.name))
        is_empty = not todo_lists.in_project(scope, project)
        return Reply(_WHAT_GOES_ON_IT, incomplete=intent) if is_empty else Reply(named_lists.read_back(scope, project))
    project = named_lists.meant_by(scope, intent.name) if intent.name else at_hand.project(turn)
    if intent.guessed and (project is None or intent.is_list not in (None, project.is_list)):
        raise Unread
    if project is None and (alike := list_called(scope, intent.name)) and alike.is_list:
        project = alike
    perform(turn, SaveList(name=project.name if project else intent.name, add=intent.items))
    return None


def _list_holding(turn: Turn, item: str) -> Project:
    scope = turn.scope
    lists = named_lists.every(scope)
    holding = [one for one in lists if names.best(item, todo_lists.in_project(scope, one), finding.name_of)]
    if (project := at_hand.project(turn)) and project in holding:
        return project
    if len(holding) != 1:
        raise Unread
    return holding[0]


@handles
def take_off_list(turn: Turn, intent: intents.TakeOffList) -> None:
    project = _list(turn.scope, intent.name) if intent.name else _list_holding(turn, intent.items[0])
    present = todo_lists.in_project(turn.scope, project)
    edits: list[EditTodo] = []
    for item in intent.items:
        fitting = names.best(item, present, finding.name_of)
        choices = {row.title: EditTodo(id=row.id, status="done" if intent.done else "deleted") for row in fitting}
        if not choices:
            raise Refusal(Reason.NOT_FOUND, _NOT_ON_IT.format(item=item, title=named_lists.title(project)))
        if len(choices) > 1:
            rest = intent.but(name=project.name, items=[other for other in intent.items if other != item])
            options = [option(describe.shortened(title), edit, rest) for title, edit in choices.items()]
            raise Ask(numbered(phrases.WHICH, options), *options)
        edits += choices.values()
    perform(turn, *edits)


@handles
def fetched(turn: Turn, intent: Fetched) -> None:
    """Every word must belong to an item: first to those that are named in full, the longest first."""
    scope = turn.scope
    items = [item for one in named_lists.every(scope) for item in todo_lists.in_project(scope, one)]
    words, got = [*intent.words], []
    for item in sorted(items, key=lambda item: -len(names.terms(item.title))):
        if words and names.best(item.title, [" ".join(words)], str):
            words = [word for word in words if not names.best(word, [item.title], str)]
            got.append(item)
    partly_named = [names.best(word, items, finding.name_of) for word in words]
    if not (got or words) or any(len(fitting) != 1 for fitting in partly_named):
        raise Unread
    ids = dict.fromkeys(item.id for item in [*got, *(fitting[0] for fitting in partly_named)])
    perform(turn, CompleteTodos(ids=tuple(sorted(ids))))


@handles
def is_listed(turn: Turn, intent: IsListed) -> Reply:
    found = [todo for todo in todo_lists.search(turn.scope, intent.item) if todo.shelf is Shelf.ITEM]
    if not found:
        raise Unread
    labels = describe.listed(finding.label(turn.scope, item) for item in found)
    return Reply((_STAYS_ON if intent.as_news else _IS_ON).format(items=labels))


@handles
def show_list(turn: Turn, intent: intents.ShowList) -> Reply:
    if not intent.name:
        return Reply(named_lists.overview(turn.scope))
    return Reply(named_lists.read_back(turn.scope, _list(turn.scope, intent.name)))


@handles
def clear_list(turn: Turn, intent: intents.ClearList) -> None:
    if intent.guessed and not ((known := named_lists.meant_by(turn.scope, intent.name)) and known.is_list):
        raise Unread
    project = _list(turn.scope, intent.name)
    perform(turn, EditProject(id=project.id, delete=True) if intent.remove else SaveList(name=project.name, clear=True))


@handles
def shelve(turn: Turn, intent: intents.Shelve) -> None:
    if intent.or_add and not finding.names_a_todo(turn.scope, intent):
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
