"""Calendars. A subscription's address goes in, and never comes out."""

from datetime import datetime
from typing import Annotated, Self

from fastapi import APIRouter, Query, Request
from pydantic import AliasChoices, Field
from sqlmodel import col
from starlette.concurrency import run_in_threadpool

from kade.actions.events import EditCalendar
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.core.trail import Trouble
from kade.domain.events import calendars
from kade.models.events import Calendar
from kade.models.journal import Change
from kade.steps import calendars as steps
from kade.web.access import Caller, Me
from kade.web.api.bodies import Body
from kade.web.api.responses import ChangeView, Done, Page, View, do

router = APIRouter(prefix="/users/{user_id}/calendars", tags=["Calendars"])
_FILE = {"requestBody": {"content": {"text/calendar": {"schema": {"type": "string"}}}, "required": True}}


class CalendarView(View):
    id: int
    name: str
    subscribed: bool = Field(description="False for an imported file")
    heads_ups: bool
    events: int = Field(description="Occurrences from last month to a year ahead")
    unreadable: int = Field(description="Events too damaged to read, which are left out")
    synced_at: datetime | None
    error: str | None = Field(description="Why the last sync failed. The copy of `synced_at` is still in use")

    @classmethod
    def of(cls, scope: Scope, row: Calendar) -> Self:
        return cls.showing(scope, row, subscribed=row.url is not None, events=calendars.count_events(scope, row))


class NewCalendar(Body):
    url: str = Field(validation_alias=AliasChoices("url", "address", "link"), repr=False)
    name: str | None = Field(default=None, description="By default, the name in the calendar")
    heads_ups: bool = True


class CalendarEdit(Body):
    shown_as = CalendarView

    name: str | None = None
    heads_ups: bool | None = None


def _stored(me: Caller, imported: steps.Imported) -> CalendarView:
    with me.reading() as scope:
        view = CalendarView.of(scope, scope.get(Calendar, imported.calendar_id or 0))
        changes = scope.all(scope.select(Change, Change.turn == imported.turn).order_by(col(Change.id)))
        return view.model_copy(update={"changes": [ChangeView.of(scope, change) for change in changes]})


@router.get("")
def list_calendars(me: Me, page: Page) -> list[CalendarView]:
    with me.reading() as scope:
        return [CalendarView.of(scope, row) for row in page.slice(calendars.every(scope))]


@router.post("", status_code=201)
def subscribe(me: Me, body: NewCalendar) -> CalendarView:
    """It is fetched at once, and refused if it cannot be read. Only the owner's may be on a private network."""
    imported = steps.subscribe(me.site.runtime, me.user_id, body.url, body.name or "", heads_ups=body.heads_ups)
    return _stored(me, imported)


@router.post("/file", status_code=201, openapi_extra=_FILE)
async def import_file(me: Me, request: Request, name: Annotated[str, Query(max_length=200)] = "") -> CalendarView:
    """The body is an ICS file. It replaces an earlier import of the same file `name`."""
    data = await request.body()
    return await run_in_threadpool(lambda: _stored(me, steps.import_file(me.site.runtime, me.user_id, name, data)))


@router.get("/{calendar_id}")
def get_calendar(me: Me, calendar_id: int) -> CalendarView:
    with me.reading() as scope:
        return CalendarView.of(scope, scope.get(Calendar, calendar_id))


@router.post("/{calendar_id}/sync")
def sync_calendar(me: Me, calendar_id: int) -> CalendarView:
    """Fetch it now. Otherwise that happens every 15 minutes."""
    try:
        steps.sync(me.site.runtime, me.user_id, calendar_id)
    except Trouble as trouble:
        raise Refusal(Reason.CONFLICT, f"{trouble} The last good copy is kept.") from None
    return get_calendar(me, calendar_id)


@router.put("/{calendar_id}")
@router.patch("/{calendar_id}")
def edit_calendar(me: Me, calendar_id: int, body: CalendarEdit) -> CalendarView:
    with me.writing() as scope:
        row = me.perform(scope, EditCalendar(id=calendar_id, name=body.name, heads_ups=body.heads_ups))
        return CalendarView.of(scope, row).saved(scope)


@router.delete("/{calendar_id}")
def remove_calendar(me: Me, calendar_id: int) -> Done:
    """Remove it and its events. This cannot be undone, so it needs `?confirm=true`."""
    return do(me, EditCalendar(id=calendar_id, delete=True))
