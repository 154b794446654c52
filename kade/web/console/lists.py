"""The pages under Todos: named lists, routines and import."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from kade.domain.changes import imports
from kade.domain.core import describe
from kade.domain.todos import named_lists, routines, todo_lists
from kade.models.todos import Shelf
from kade.web.access import SignedIn
from kade.web.api.imports import ImportView
from kade.web.console.rendering import page

router = APIRouter()


@router.get("/todos/lists")
def lists_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        lists = [(project, todo_lists.in_project(scope, project)) for project in named_lists.every(scope)]
        shelves = {shelf: todo_lists.shelved(scope, shelf) for shelf in (Shelf.WAITING, Shelf.SOMEDAY)}
        return page(scope, "lists", lists=lists, shelves=shelves)


@router.get("/todos/routines")
def routines_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        rows = routines.every(scope)
        repeats = {row.id: describe.recurrence(scope.clock, row.repeat) for row in rows if row.repeat}
        return page(scope, "routines", routines=rows, repeats=repeats)


@router.get("/todos/import")
def import_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        return page(scope, "import", jobs=[ImportView.of(scope, job) for job in imports.recent(scope)])
