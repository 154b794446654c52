"""Todos ("tasks" in the API) and projects."""

from datetime import date, datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter
from pydantic import AliasChoices, Field
from sqlmodel import col

from kade.actions.answers import Snooze
from kade.actions.base import Action
from kade.actions.todos import AddProject, AddTodo, EditProject, EditTodo, FreshStart
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.todos import todo_lists, todos
from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.todos import Project, Shelf, Step, Todo
from kade.web.access import Me
from kade.web.api.bodies import Body, LooseBody, also, spelled
from kade.web.api.responses import Done, Page, View, do
from kade.web.api.times import Moment, day, moment

router = APIRouter(prefix="/users/{user_id}", tags=["Tasks"])
AnyBucket = Annotated[Bucket, spelled(topthree="top3")]
AnyStatus = Annotated[TodoStatus, spelled(complete="done", completed="done")]
AnyShelf = Annotated[Shelf, spelled()]
AnyClarity = Annotated[Clarity, spelled()]


class TodoView(View):
    id: int
    title: str
    bucket: Bucket
    status: TodoStatus
    clarity: Clarity
    shelf: Shelf
    details: str
    estimate_minutes: int | None
    due_on: date | None
    project: str | None
    steps: tuple[Step, ...]
    snoozed_until: datetime | None
    done_at: datetime | None
    created_at: datetime

    @classmethod
    def of(cls, scope: Scope, todo: Todo) -> Self:
        project = scope.find(Project, todo.project_id)
        return cls.showing(scope, todo, project=project.name if project else None)


class TodoEdit(LooseBody):
    """Only what is sent changes. Null clears `due_on`, `project`, `details` or `estimate_minutes`."""

    shown_as = TodoView

    title: str | None = also("title", "text")
    bucket: AnyBucket | None = None
    clarity: AnyClarity | None = None
    status: AnyStatus | None = None
    shelf: AnyShelf | None = Field(default=None, description="Only an active task is offered as the thing to do")
    details: str | None = also("details", "description", "notes")
    estimate_minutes: int | None = None
    due_on: Moment | None = also("due_on", "due_date", "due", "due_at", "deadline")
    project: str | None = Field(default=None, description="A name. The project is made if it is new")
    project_id: int | None = None
    steps: list[str | Step] | None = Field(default=None, max_length=todos.MAX_STEPS)
    snoozed_until: Moment | None = also("snoozed_until", "snooze_until")


class NewTodo(TodoEdit):
    title: str = Field(validation_alias=AliasChoices("title", "text"))


class Tick(Body):
    done: bool = True


class ProjectView(View):
    id: int
    name: str
    is_list: bool


class NewProject(LooseBody):
    name: str = Field(validation_alias=AliasChoices("name", "title"))


def _fields(scope: Scope, body: TodoEdit) -> dict[str, Any]:
    sent = body.given("title", "bucket") | body.sent("estimate_minutes", "project") | _steps(body)
    if body.sent("due_on"):
        sent["due_on"] = day(scope, body.due_on, "due_on") if body.due_on else None
    if body.project_id is not None:
        sent["project"] = scope.get(Project, body.project_id).name
    if body.clarity:
        sent["vague"] = body.clarity is Clarity.VAGUE
    if body.sent("details"):
        sent["details"] = body.details or ""
    if body.shelf:  # Whether it is an item follows from its project.
        sent["shelf"] = Shelf.ACTIVE if body.shelf is Shelf.ITEM else body.shelf
    return sent


def _steps(body: TodoEdit) -> dict[str, Any]:
    if body.steps is None:
        return {}
    ticks = {number: step.done for number, step in enumerate(body.steps, 1) if isinstance(step, Step)}
    return {
        "steps": [step.text if isinstance(step, Step) else step for step in body.steps],
        "steps_done": [number for number, done in ticks.items() if done],
        "steps_open": [number for number, done in ticks.items() if not done],
    }


def _status(todo: Todo, body: TodoEdit) -> dict[str, Any]:
    """Return EditTodo's `status`, if it changes. Clearing the end of a snooze opens the todo."""
    if body.status is TodoStatus.DONE:
        return {"status": "done"}
    snooze_cleared = todo.status is TodoStatus.SNOOZED and body.sent("snoozed_until") and not body.snoozed_until
    if body.status is TodoStatus.SNOOZED and not (body.snoozed_until or todo.snoozed_until):
        raise Refusal(Reason.INVALID, "A snooze needs the time that it ends.", "snoozed_until")
    return {"status": "open"} if snooze_cleared or body.status is TodoStatus.OPEN else {}


def _edit(me: Me, scope: Scope, todo: Todo, body: TodoEdit, **fields: Any) -> TodoView:
    actions: list[Action] = [EditTodo(id=todo.id, **fields, **_status(todo, body))]
    reopens = body.status is TodoStatus.OPEN and todo.status is not TodoStatus.OPEN
    if body.snoozed_until and not reopens and body.status is not TodoStatus.DONE:
        actions.append(Snooze(kind="todo", id=todo.id, until=moment(scope, body.snoozed_until, "snoozed_until")))
    me.perform(scope, *actions)
    return TodoView.of(scope, todo).saved(scope, body)


@router.get("/tasks")
def list_tasks(
    me: Me,
    page: Page,
    bucket: AnyBucket | None = None,
    status: AnyStatus | None = None,
    clarity: AnyClarity | None = None,
    shelf: AnyShelf | None = None,
    project: str | None = None,
) -> list[TodoView]:
    """Unfinished ones first, oldest first; then finished ones, latest first."""
    filters = {"bucket": bucket, "status": status, "clarity": clarity, "shelf": shelf}
    with me.reading() as scope:
        query = scope.select(Todo).filter_by(**{name: value for name, value in filters.items() if value})
        if project:
            named = [row.id for row in todo_lists.projects(scope) if row.name.casefold() == project.casefold()]
            query = query.where(col(Todo.project_id).in_(named))
        query = query.order_by(col(Todo.done_at).desc().nulls_first(), col(Todo.id))
        return [TodoView.of(scope, todo) for todo in page.rows(scope, query)]


@router.post("/tasks", status_code=201)
def add_task(me: Me, body: NewTodo) -> TodoView:
    """409 if its bucket is full or it is already open; 400 for a vague one outside `list`."""
    with me.writing() as scope:
        return _edit(me, scope, me.perform(scope, AddTodo(**_fields(scope, body))), body)


@router.post("/tasks/fresh-start")
def fresh_start(me: Me) -> Done:
    """Move everything in Top 3 and Today back to the list."""
    return do(me, FreshStart())


@router.get("/tasks/{task_id}")
def get_task(me: Me, task_id: int) -> TodoView:
    with me.reading() as scope:
        return TodoView.of(scope, scope.get(Todo, task_id))


@router.put("/tasks/{task_id}")
@router.patch("/tasks/{task_id}")
def edit_task(me: Me, task_id: int, body: TodoEdit) -> TodoView:
    """Rename, move, complete, reopen or snooze. A new title makes a vague one clear."""
    with me.writing() as scope:
        return _edit(me, scope, scope.get(Todo, task_id), body, **_fields(scope, body))


@router.delete("/tasks/{task_id}")
def delete_task(me: Me, task_id: int) -> Done:
    return do(me, EditTodo(id=task_id, status="deleted"))


@router.put("/tasks/{task_id}/steps/{index}")
def tick_step(me: Me, task_id: int, index: int, body: Tick) -> TodoView:
    """Steps count from 0."""
    with me.writing() as scope:
        ticked, opened = ((index + 1,), ()) if body.done else ((), (index + 1,))
        todo = me.perform(scope, EditTodo(id=task_id, steps_done=ticked, steps_open=opened))
        return TodoView.of(scope, todo).saved(scope, body)


@router.get("/projects")
def list_projects(me: Me, page: Page) -> list[ProjectView]:
    with me.reading() as scope:
        return [ProjectView.showing(scope, row) for row in page.slice(todo_lists.projects(scope))]


@router.get("/projects/{project_id}")
def get_project(me: Me, project_id: int) -> ProjectView:
    with me.reading() as scope:
        return ProjectView.showing(scope, scope.get(Project, project_id))


@router.post("/projects", status_code=201)
def add_project(me: Me, body: NewProject) -> ProjectView:
    """One of that name already there is returned as it is."""
    with me.writing() as scope:
        return ProjectView.showing(scope, me.perform(scope, AddProject(name=body.name))).saved(scope, body)


@router.put("/projects/{project_id}")
@router.patch("/projects/{project_id}")
def rename_project(me: Me, project_id: int, body: NewProject) -> ProjectView:
    with me.writing() as scope:
        project = me.perform(scope, EditProject(id=project_id, name=body.name))
        return ProjectView.showing(scope, project).saved(scope, body)


@router.delete("/projects/{project_id}")
def delete_project(me: Me, project_id: int) -> Done:
    """Its tasks stay, with no project."""
    return do(me, EditProject(id=project_id, delete=True))
