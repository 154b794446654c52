"""Named lists, such as the grocery list. A list is a project whose todos are single items."""

import re
from collections.abc import Sequence

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.todos import todo_lists, todos
from kade.models.todos import Project, Shelf, Todo

MAX_AT_ONCE = 100
_SHOWN = 100
_FOR_SHOPPING = ("grocery", "shopping")


def _key(name: str) -> list[str]:
    """Equal for "Groceries" and "the grocery list"."""
    words = [word for word in names.words(name) if word not in ("the", "my", "our", "list")] or names.words(name)
    return [re.sub(r"ies$", "y", word).removesuffix("s") for word in words]


def title(project: Project) -> str:
    noun = "list" if project.is_list else "project"
    return project.name if project.name.lower().endswith(noun) else f"{project.name} {noun}"


def every(scope: Scope) -> list[Project]:
    return [project for project in todo_lists.projects(scope) if project.is_list]


def named(scope: Scope, name: str) -> Project | None:
    """The list of that name, or else the project: people call both a list."""
    fitting = [project for project in todo_lists.projects(scope) if _key(project.name) == _key(name)]
    return max(fitting, key=lambda one: (names.key(one.name) == names.key(name), one.is_list), default=None)


def is_for_shopping(name: str) -> bool:
    return _key(name) in map(_key, _FOR_SHOPPING)


def meant_by(scope: Scope, name: str) -> Project | None:
    """As `named`, but the shopping list and the grocery list are one, unless there are both."""
    spellings = [name, *_FOR_SHOPPING] if is_for_shopping(name) else [name]
    return next(filter(None, (named(scope, each) for each in spellings)), None)


def add_items(scope: Scope, name: str, titles: Sequence[str]) -> list[Todo]:
    """Put items on a list, which is made if it is new. Those already on it are named in the receipt, not copied."""
    if len(titles) > MAX_AT_ONCE:
        raise Refusal(Reason.INVALID, f"{MAX_AT_ONCE} items at a time is the limit.", "items")
    name = checked(name, "list", todos.MAX_PROJECT_NAME)
    wanted = {names.key(text): checked(text, "item", todos.MAX_TITLE) for text in titles}
    draft = Draft(scope)
    project = named(scope, name)
    if project is None:
        draft.add(project := Project(user_id=scope.user.id, name=name, is_list=True))
    present = [todo for todo in todo_lists.in_project(scope, project) if wanted.pop(todo.key, None)]
    if present and not wanted:
        raise Refusal(Reason.DUPLICATE, f"Already on the {title(project)}: {_listed(present)}.", "items", present)

    shelf = Shelf.ITEM if project.is_list else Shelf.ACTIVE
    added = [
        Todo(user_id=scope.user.id, title=text, key=key, shelf=shelf, project_id=project.id, created_at=scope.now)
        for key, text in wanted.items()
    ]
    for item in added:
        draft.add(item)
    draft.record(_receipt(project, added, present))
    return added


def _receipt(project: Project, added: list[Todo], present: list[Todo]) -> str:
    if not added:
        return f"🛒 Started the {title(project)}"
    receipt = f"{'🛒' if project.is_list else '📁'} Added to the {title(project)}: {_listed(added)}"
    return f"{receipt}\n  Already on it: {_listed(present)}" if present else receipt


def clear(scope: Scope, project: Project) -> None:
    """Take everything unfinished off it. The list itself stays."""
    items = todo_lists.in_project(scope, project)
    if not items:
        raise Refusal(Reason.CONFLICT, f"The {title(project)} is already empty.")
    draft = Draft(scope)
    for item in items:
        draft.delete(item)
    draft.record(f"🧹 Cleared the {title(project)}: {describe.shortened(_listed(items), 300)}")


def read_back(scope: Scope, project: Project) -> str:
    items = todo_lists.in_project(scope, project)
    if not items:
        return f"The {title(project)} is empty."
    lines = [one.title + (f" (due {describe.day(scope.clock, one.due_on)})" if one.due_on else "") for one in items]
    return bulleted(f"{'On' if project.is_list else 'Left in'} the {title(project)}", lines)


def overview(scope: Scope) -> str:
    lines = [f"{row.name}: {describe.count(len(todo_lists.in_project(scope, row)), 'item')}" for row in every(scope)]
    return bulleted("Your lists", lines) if lines else "No lists yet. Try “add milk and eggs to the grocery list”."


def bulleted(heading: str, lines: Sequence[str]) -> str:
    bullets = [f"• {describe.shortened(line, 200)}" for line in lines]
    return "\n".join([heading, *describe.first_few(bullets, _SHOWN, "…and {} more, in the console")])


def _listed(items: Sequence[Todo]) -> str:
    return describe.listed(describe.shortened(item.title) for item in items)
