"""Tools for todos and projects."""

from typing import Annotated, Literal

from pydantic import Field

from kade.agent import lines
from kade.agent.tools.base import Result, given, needed, or_none
from kade.agent.tools.times import DayOrNone
from kade.domain import todo_lists, todos
from kade.domain.scope import Scope
from kade.models.choices import Bucket, Clarity
from kade.models.todos import Todo


def save_todo(
    scope: Scope,
    id: int | None = None,
    title: str | None = None,
    bucket: Bucket | None = None,
    vague: bool | None = None,
    due_on: DayOrNone | None = None,
    project: str | None = None,
    steps: list[str] | None = None,
    steps_done: list[int] | None = None,
    status: Literal["open", "deleted"] | None = None,
) -> Result:
    """Create or update a todo. Set bucket only when asked. vague: unclear what to do; then ask one question.
    steps replaces all; the first takes 2 minutes. steps_done: their numbers, from 1."""
    changes = given(title=title, bucket=bucket)
    if vague is not None:
        changes["clarity"] = Clarity.VAGUE if vague else Clarity.CLEAR
    changes |= {name: value or None for name, value in given(due_on=due_on, project=project).items()}
    if id is None:
        todo = todos.add(scope, needed("title", changes.pop("title", None)), **changes)
    else:
        todo = scope.get(Todo, id)
        if status == "deleted":
            todos.delete(scope, todo)
            return None
        if status == "open":
            todos.reopen(scope, todo)
        todos.update(scope, todo, **changes)
    if steps is not None:
        todos.set_steps(scope, todo, steps)
    for number in steps_done or ():
        todos.tick_step(scope, todo, number - 1)
    return todo


def complete_todos(scope: Scope, ids: Annotated[list[int], Field(min_length=1, max_length=100)]) -> None:
    """Mark todos done."""
    for todo_id in ids:
        todos.complete(scope, scope.get(Todo, todo_id))


def search_todos(scope: Scope, words: str = "", project_id: int | None = None, include_done: bool = False) -> Result:
    """Find todos not shown, with their steps, by a word or two of the title or by project."""
    if project_id is not None:
        found = todo_lists.in_project(scope, project_id, finished=include_done)
    elif words.strip():
        found = todo_lists.search(scope, words[:200], finished=include_done)
    else:
        found = todo_lists.recently_done(scope) if include_done else todo_lists.top(scope, 50)
    return or_none([lines.todo(scope, todo, whole=True) for todo in found])


def create_project(scope: Scope, name: str) -> Result:
    """Add an empty project. save_todo makes one by name as needed."""
    return todos.add_project(scope, name)


def fresh_start(scope: Scope) -> None:
    """Move all of top3 and today back to the list."""
    todos.fresh_start(scope)
