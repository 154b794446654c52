"""The Notes page."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from kade.domain.notes import notes
from kade.web.access import SignedIn
from kade.web.console.rendering import PAGE_SIZE, PageNumber, page

router = APIRouter()


@router.get("/notes")
def notes_page(me: SignedIn, q: str = "", number: PageNumber = 1) -> HTMLResponse:
    with me.reading() as scope:
        limit, query = number * PAGE_SIZE + 1, q.strip()
        rest = (notes.search(scope, query, limit) if query else notes.recent(scope, limit))[(number - 1) * PAGE_SIZE :]
        return page(scope, "notes", notes=rest[:PAGE_SIZE], query=query, number=number, more=len(rest) > PAGE_SIZE)
