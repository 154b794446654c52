"""Todos and projects."""

from typing import Any, Literal

from pydantic import Field

from kade.actions.arguments import Clearable, Hidden
from kade.actions.asking import Ask, numbered, option
from kade.actions.base import Action
from kade.actions.lists import confirm_emptying
from kade.actions.turn import Turn
from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.todos import projects, todo_lists, todos
from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.recurrence import Day
from kade.models.todos import Project, Shelf, Todo

_PROMOTE_IT = "{twin} Move it up to {bucket}?"
_MAKE_ROOM = "{full} Which one goes back to your list?"
_STILL_OPEN = "{name} still has {todos}. Tick that all off, and close it?"
_DELETE_IT = "Delete the todo “{title}”? Or is “{said}” a new todo?"


class _TodoFields(Action):
    tool = "save_todo"

    bucket: Bucket = Bucket.LIST
    vague: bool = False
    shelf: Literal[Shelf.ACTIVE, Shelf.WAITING, Shelf.SOMEDAY] = Shelf.ACTIVE
    details: str = ""
    estimate_minutes: Clearable[int] = None
    due_on: Clearable[Day] = None
    project: Clearable[str] = None
    steps: tuple[str, ...] = ()
    steps_done: tuple[int, ...] = ()
    steps_open: Hidden[tuple[int, ...]] = ()

    def _columns(self) -> dict[str, Any]:
        columns = self.given("title", "bucket", "shelf", "details", "estimate_minutes", "due_on", "project")
        if self.given("vague"):
            columns["clarity"] = Clarity.VAGUE if self.vague else Clarity.CLEAR
        return columns

    def _set_steps(self, scope: Scope, todo: Todo) -> None:
        if self.given("steps"):
            todos.set_steps(scope, todo, self.steps)
        for number in (*self.steps_done, *self.steps_open):
            todos.tick_step(scope, todo, number - 1, number in self.steps_done)


class AddTodo(_TodoFields):
    """Create or update a todo. Set bucket only when asked. vague: unclear what to do; save it, then ask one
    question. steps: a few concrete ones, replacing all; the first takes 2 minutes. steps_done: numbers, from 1."""

    title: str

    def run(self, turn: Turn) -> Todo:
        try:
            todo = todos.add(turn.scope, **self._columns())
        except Refusal as refusal:
            if refusal.reason is Reason.BUCKET_FULL:
                return self._into_a_full_bucket(turn, refusal)
            if refusal.reason is Reason.DUPLICATE and isinstance(twin := refusal.rows[0], Todo):
                raise _offer_to_promote(refusal, twin) from None
            raise
        self._set_steps(turn.scope, todo)
        return todo

    def _into_a_full_bucket(self, turn: Turn, full: Refusal) -> Todo:
        if turn.message is None:
            raise _make_room(full, self, otherwise=self.without("bucket"))
        # A question in chat may never be answered, so the todo waits on the list.
        todo = self.without("bucket").run(turn)
        turn.questions.append(_make_room(full, EditTodo(id=todo.id, bucket=self.bucket)))
        return todo


class EditTodo(_TodoFields):
    id: int
    title: str = ""
    status: Literal["open", "done", "deleted"] | None = None

    def removes(self) -> bool:
        return self.status == "deleted"

    def run(self, turn: Turn) -> Todo | None:
        todo = turn.scope.get(Todo, self.id)
        if self.removes():
            self._check_it_is_meant(turn, todo)
            todos.delete(turn.scope, todo)
            return None
        try:
            self._edit(turn.scope, todo)
        except Refusal as refusal:
            if refusal.reason is not Reason.BUCKET_FULL:
                raise
            staying = self.but(bucket=Bucket.LIST) if todo.status is TodoStatus.DONE else self.without("bucket")
            raise _make_room(refusal, self, otherwise=staying) from None
        return todo

    def _edit(self, scope: Scope, todo: Todo) -> None:
        # Steps make a vague todo clear, and a new bucket may be what makes room to reopen it.
        self._set_steps(scope, todo)
        todos.update(scope, todo, **self._columns())
        if self.status == "open":
            todos.reopen(scope, todo)
        elif self.status == "done":
            todos.complete(scope, todo)

    def _check_it_is_meant(self, turn: Turn, todo: Todo) -> None:
        """ "Cancel the hotel" may be an errand, and not the end of "email the office about the hotel"."""
        said = turn.wording.cancels
        if not said or names.best(todo.title, [said], str):
            return
        errand = turn.inbound.text
        question = _DELETE_IT.format(title=describe.shortened(todo.title), said=describe.shortened(errand))
        as_new = option(("a new todo", "new", "add it", "todo", "errand"), AddTodo(title=errand))
        raise Ask(question, option(("delete", "delete it", "yes"), self), as_new, option("no"))


def _offer_to_promote(duplicate: Refusal, twin: Todo) -> Refusal:
    if twin.bucket is Bucket.TOP3 or twin.clarity is Clarity.VAGUE or twin.shelf is Shelf.ITEM:
        return duplicate
    higher = Bucket.TODAY if twin.bucket is Bucket.LIST else Bucket.TOP3
    ways = {Bucket.TODAY: ["today"], Bucket.TOP3: ["top 3"]}
    ways[higher] += ["yes", "promote it"]
    options = [option(phrases, EditTodo(id=twin.id, bucket=bucket)) for bucket, phrases in ways.items()]
    text = _PROMOTE_IT.format(twin=duplicate.message, bucket=describe.BUCKETS[higher])
    return Ask(text, *options, option("no"), reason=duplicate.reason, field=duplicate.field, rows=duplicate.rows)


def _make_room(full: Refusal, then: Action, otherwise: Action | None = None) -> Ask:
    options = [
        option(describe.shortened(other.title), EditTodo(id=other.id, bucket=Bucket.LIST), then)
        for other in full.rows
        if isinstance(other, Todo)
    ]
    none = option(("none", "no"), *filter(None, [otherwise]))
    text = numbered(_MAKE_ROOM.format(full=full.message), options)
    return Ask(text, *options, none, reason=full.reason, field=full.field, rows=full.rows)


class CompleteTodos(Action):
    """Mark todos done."""

    tool = "complete_todos"

    ids: tuple[int, ...] = Field(min_length=1, max_length=100)

    def run(self, turn: Turn) -> None:
        for todo_id in self.ids:
            todos.complete(turn.scope, turn.scope.get(Todo, todo_id))


class FreshStart(Action):
    """Move all of top3 and today back to the list."""

    tool = "fresh_start"

    def run(self, turn: Turn) -> None:
        todos.fresh_start(turn.scope)


class AddProject(Action):
    """Add an empty project, or rename or delete one. save_todo makes one by name as needed."""

    tool = "save_project"

    name: str

    def run(self, turn: Turn) -> Project:
        return todos.add_project(turn.scope, self.name)


class EditProject(Action):
    tool = "save_project"

    id: int
    name: str = ""
    delete: bool = False

    def removes(self) -> bool:
        return self.delete

    def run(self, turn: Turn) -> Project | None:
        project = turn.scope.get(Project, self.id)
        if self.delete:
            if project.is_list:
                confirm_emptying(self, turn, project)
            projects.delete(turn.scope, project)
            return None
        projects.rename(turn.scope, project, self.name)
        return project


class FinishProject(Action):
    """Tick off what is left of a project, and remove it."""

    id: int

    def run(self, turn: Turn) -> None:
        scope = turn.scope
        project = scope.get(Project, self.id)
        if left := todo_lists.in_project(scope, project):
            titles = describe.shortened(describe.listed(todo.title for todo in left), 500)
            self.confirm(turn, "finish", _STILL_OPEN.format(name=project.name, todos=titles))
        for todo in left:
            todos.complete(scope, todo)
        projects.delete(scope, project)
