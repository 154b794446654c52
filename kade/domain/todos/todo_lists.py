"""Looking todos up. Each query follows an index, so years of finished ones cost nothing."""

from sqlmodel import col, select

from kade.domain.core import names
from kade.domain.core.scope import Scope
from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.todos import Project, Shelf, Todo

UNFINISHED = col(Todo.status).in_([TodoStatus.OPEN, TodoStatus.SNOOZED])
ACTIVE = Todo.shelf == Shelf.ACTIVE
"""Leaves out list items, and todos that are waiting or for someday."""
_OPEN = Todo.status == TodoStatus.OPEN
_NEWEST_FIRST = col(Todo.id).desc()
_CANDIDATES = 300


def in_bucket(scope: Scope, bucket: Bucket) -> list[Todo]:
    """Top 3 or Today, oldest first. A snoozed todo keeps its place, so its return cannot overfill the bucket."""
    return sorted(scope.all(scope.select(Todo, UNFINISHED, Todo.bucket == bucket)), key=lambda todo: todo.id)


def open_in(scope: Scope, bucket: Bucket, limit: int = 50) -> list[Todo]:
    """The newest `limit` active todos, oldest first."""
    query = scope.select(Todo, _OPEN, ACTIVE, Todo.bucket == bucket)
    return scope.all(query.order_by(_NEWEST_FIRST).limit(limit))[::-1]


def shelved(scope: Scope, shelf: Shelf) -> list[Todo]:
    """The todos that are waiting, or for someday, oldest first."""
    return scope.all(scope.select(Todo, UNFINISHED, Todo.shelf == shelf).order_by(col(Todo.id)))


def in_project(scope: Scope, project: Project) -> list[Todo]:
    """What is unfinished in a project or on a named list, oldest first."""
    return scope.all(scope.select(Todo, UNFINISHED, Todo.project_id == project.id).order_by(col(Todo.id)))


def top(scope: Scope, limit: int = 20) -> list[Todo]:
    """Top 3, then Today, then the newest of the list."""
    chosen = (open_in(scope, Bucket.TOP3) + open_in(scope, Bucket.TODAY))[:limit]
    return chosen + open_in(scope, Bucket.LIST, limit - len(chosen))


def vague(scope: Scope, limit: int = 20) -> list[Todo]:
    return scope.all(scope.select(Todo, _OPEN, Todo.clarity == Clarity.VAGUE).order_by(_NEWEST_FIRST).limit(limit))


def snoozed(scope: Scope, limit: int = 50) -> list[Todo]:
    waiting = scope.select(Todo, col(Todo.snoozed_until).is_not(None))
    return scope.all(waiting.order_by(col(Todo.snoozed_until)).limit(limit))


def count_open(scope: Scope) -> int:
    return scope.count(Todo, _OPEN, ACTIVE)


def projects(scope: Scope) -> list[Project]:
    return scope.all(scope.select(Project).order_by(col(Project.name)))


def project_named(scope: Scope, name: str) -> Project | None:
    return names.same(name, projects(scope), lambda project: project.name)


def candidates(scope: Scope, name: str) -> list[Todo]:
    """The unfinished todos worth comparing with a name: all of them, unless there are hundreds."""
    unfinished = scope.select(Todo, UNFINISHED)
    if scope.first(select(Todo.id).where(Todo.user_id == scope.user.id, UNFINISHED).offset(_CANDIDATES)) is None:
        return scope.all(unfinished)
    if same := [t for t in scope.all(scope.select(Todo, Todo.key == names.key(name))) if t.done_at is None]:
        return same
    stems = [col(Todo.title).icontains(term[:3], autoescape=True) for term in names.terms(name)[:8]]
    return scope.all(unfinished.where(*stems).limit(_CANDIDATES))


def search(scope: Scope, text: str, *, finished: bool = False, limit: int = 20) -> list[Todo]:
    if finished:
        wanted = [col(Todo.title).icontains(term, autoescape=True) for term in names.terms(text)[:8]]
        return scope.all(scope.select(Todo, *wanted).order_by(_NEWEST_FIRST).limit(limit))
    return names.best(text, candidates(scope, text), lambda todo: todo.title)[:limit]
