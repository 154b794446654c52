"""Renaming and removing a project. One is made on the fly, by `todos`."""

from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.todos import todo_lists, todos
from kade.models.todos import Project, Shelf, Todo


def rename(scope: Scope, project: Project, name: str) -> None:
    name, was = checked(name, "name", todos.MAX_PROJECT_NAME), project.name
    if (other := todo_lists.project_named(scope, name)) and other is not project:
        raise Refusal(Reason.DUPLICATE, f"You already have a project called {other.name}.", "name", [other])
    kind = "List" if project.is_list else "Project"
    Draft(scope).set(project, name=name).record(f"📁 {kind} renamed: {was} is now {name}")


def delete(scope: Scope, project: Project) -> None:
    """A project's todos stay. A list's items go with it."""
    draft = Draft(scope)
    for todo in scope.all(scope.select(Todo, Todo.project_id == project.id, Todo.shelf == Shelf.ITEM)):
        draft.delete(todo)
    scope.session.flush()
    receipt = f"List removed: {project.name}" if project.is_list else f"Project removed: {project.name}. Its todos stay"
    draft.delete(project).record(f"🗑️ {receipt}")
