"""The Todos page, and the page of one todo."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from sqlmodel import col

from kade.domain.core.tables import distinct
from kade.domain.reminders import reminders
from kade.domain.todos import named_lists, todo_lists
from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.todos import Project, Todo
from kade.web.access import SignedIn
from kade.web.api.reminders import ReminderView
from kade.web.console.rendering import PAGE_SIZE, PageNumber, page

router = APIRouter()
_DONE_SHOWN = 10
_VAGUE_SHOWN = 3


@router.get("/todos")
def todos_page(me: SignedIn, project: int | None = None, number: PageNumber = 1) -> HTMLResponse:
    with me.reading() as scope:
        chosen = None if project is None else scope.get(Project, project)

        def found(*where: Any, order: Any, limit: int, offset: int = 0) -> list[Todo]:
            query = scope.select(Todo, *where, *([Todo.project_id == chosen.id] if chosen else []))
            return scope.all(query.order_by(order).limit(limit).offset(offset))

        def this_page(*where: Any) -> list[Todo]:
            """Return the open todos of this page, and one more if there is another page."""
            newest, skipped = col(Todo.id).desc(), (number - 1) * PAGE_SIZE
            return found(Todo.status == TodoStatus.OPEN, *where, order=newest, limit=PAGE_SIZE + 1, offset=skipped)

        def picked(bucket: Bucket) -> list[Todo]:
            """A snoozed todo keeps its place, so it shows here too."""
            return [todo for todo in todo_lists.in_bucket(scope, bucket) if not chosen or todo.project_id == chosen.id]

        on_list = Todo.bucket == Bucket.LIST
        listed = this_page(Todo.clarity == Clarity.CLEAR, on_list, todo_lists.ACTIVE)
        vague = this_page(Todo.clarity == Clarity.VAGUE)
        live = [] if chosen else reminders.unanswered(scope) + reminders.upcoming(scope) + reminders.paused(scope)
        return page(
            scope,
            "todos",
            projects={row.id: row.name for row in todo_lists.projects(scope)},
            lists={row.id for row in named_lists.every(scope)},
            chosen=chosen,
            top3=picked(Bucket.TOP3),
            today=picked(Bucket.TODAY),
            listed=listed[:PAGE_SIZE],
            number=number,
            more=len(listed) > PAGE_SIZE,
            vague=vague[:_VAGUE_SHOWN],
            more_vague=vague[_VAGUE_SHOWN:PAGE_SIZE],
            yet_more_vague=len(vague) > PAGE_SIZE,
            snoozed=found(col(Todo.snoozed_until).is_not(None), on_list, order=col(Todo.snoozed_until), limit=200),
            done=found(col(Todo.done_at).is_not(None), order=col(Todo.done_at).desc(), limit=_DONE_SHOWN),
            reminders=[ReminderView.of(scope, row) for row in distinct(live)],
        )


@router.get("/todos/{todo_id}")
def todo_page(me: SignedIn, todo_id: int) -> HTMLResponse:
    with me.reading() as scope:
        projects = {row.id: row.name for row in todo_lists.projects(scope)}
        return page(scope, "todo", todo=scope.get(Todo, todo_id), projects=projects)
