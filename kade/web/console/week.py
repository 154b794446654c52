"""The Week page, which also holds search, today's plan and the calendars, and the page of one event."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse

from kade.domain.core import describe
from kade.domain.events import calendars, events, wording
from kade.domain.views import day_plan, days, finished, overdue, search
from kade.models.events import Calendar, Event
from kade.models.recurrence import Day
from kade.steps import calendars as steps
from kade.web.access import SignedIn
from kade.web.console.rendering import page

router = APIRouter()
_WEEK = timedelta(days=7)
_FOUND = 40


@router.get("/week")
def week_page(me: SignedIn, start: Annotated[Day | None, Query(alias="from")] = None, q: str = "") -> HTMLResponse:
    with me.reading() as scope:
        if query := q.strip()[: search.MAX_QUERY]:
            found = search.everything(scope, query)
            return page(scope, "search", query=query, found=found, most=_FOUND, wording=wording, search=search)
        today = scope.clock.today
        first = start or today
        last = first + _WEEK - timedelta(1)
        return page(
            scope,
            "week",
            name=days.name_of(scope.clock, first, last),
            agendas=days.agendas(scope, first, last, steps.on_days(scope, first, last)),
            done=finished.todos(scope, first, last),
            earlier=first - _WEEK,
            later=first + _WEEK,
            plan=day_plan.propose(scope) if first == today else None,
            late=overdue.count_todos(scope) + len(overdue.unanswered(scope)) if first == today else 0,
            calendars=calendars.every(scope),
            wording=wording,
        )


@router.get("/week/events/{event_id}")
def event_page(me: SignedIn, event_id: int, day: Day | None = None) -> HTMLResponse:
    with me.reading() as scope:
        event = scope.get(Event, event_id)
        one = events.on_day(scope, event, day) if day and event.repeat else events.shown(scope, event)
        return page(
            scope,
            "event",
            event=event,
            one=one,
            leads=[wording.lead(minutes) for minutes in event.leads],
            repeats=event.repeat and describe.recurrence(scope.clock, event.repeat),
            calendar=scope.find(Calendar, event.calendar_id),
            wording=wording,
        )
