"""Tools for todos and projects."""

from typing import Annotated, Literal

from pydantic import Field
from sqlmodel import col

from kade.agent import lines
from kade.agent.tools.base import Result, given, needed, or_none
from kade.agent.tools.times import DayOrNone
from kade.domain.core.scope import Scope
from kade.domain.todos import todo_lists, todos
from kade.models.choices import Bucket, Clarity
from kade.models.todos import Project, Todo

_FOUND = 200
"""More than fit in a result, so that a cut is always marked."""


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
    """Create or update a todo. Set bucket only when asked. vague: unclear what to do; save it, then ask one
    question. steps: a few concrete ones, replacing all; the first takes 2 minutes. steps_done: numbers, from 1."""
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
    """Find todos not shown, with their steps, by a word or two of the title or by project. include_done
    alone lists the latest finished."""
    if project_id is not None:
        wanted = [Todo.project_id == scope.get(Project, project_id).id, *[todo_lists.UNFINISHED] * (not include_done)]
        found = scope.all(scope.select(Todo, *wanted).order_by(col(Todo.id).desc()).limit(_FOUND))
    elif words.strip():
        found = todo_lists.search(scope, words[:200], finished=include_done, limit=_FOUND)
    elif include_done:
        done_at = col(Todo.done_at)
        found = scope.all(scope.select(Todo, done_at.is_not(None)).order_by(done_at.desc()).limit(_FOUND))
    else:
        found = todo_lists.top(scope, _FOUND)
    return or_none([lines.todo(scope, todo, whole=True) for todo in found])


def create_project(scope: Scope, name: str) -> Result:
    """Add an empty project. save_todo makes one by name as needed."""
    return todos.add_project(scope, name)


def fresh_start(scope: Scope) -> None:
    """Move all of top3 and today back to the list."""
    todos.fresh_start(scope)
