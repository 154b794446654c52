"""Views across subjects: any days, search, today's plan, and what is overdue."""

from datetime import date, datetime, timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from kade.actions.planning import AcceptPlan, ClearOverdue
from kade.domain.core.scope import Scope
from kade.domain.outbox import buttons
from kade.domain.views import day_plan, days, finished, free_time, overdue, search, what_now
from kade.models.reminders import Reminder
from kade.models.todos import Todo
from kade.steps import calendars
from kade.web.access import Me
from kade.web.api import times
from kade.web.api.bodies import Body
from kade.web.api.events import EventView, From, To, asked_days
from kade.web.api.responses import Done, Page, do, local
from kade.web.api.times import Moment

router = APIRouter(prefix="/users/{user_id}", tags=["Days and search"])


class Item(BaseModel):
    """A row of any kind, in brief. Its own route has the rest."""

    kind: str
    id: int | None
    text: str
    at: datetime | None = None
    due_on: date | None = None


class Gap(BaseModel):
    starts_at: datetime
    ends_at: datetime


class DayView(BaseModel):
    day: date
    events: list[EventView]
    reminders: list[Item]
    due: list[Item]
    done: list[Item]
    free: list[Gap] = Field(description="Between events, outside the quiet hours")


class Suggestion(BaseModel):
    text: str
    kind: str | None
    id: int | None


class Acceptance(Body):
    ids: list[int] = Field(description="The todos to put in Top 3")


class NewDate(Body):
    to: Moment | None = Field(
        default=None, description="A date. With none, todos lose theirs and reminders are skipped"
    )


def _item(scope: Scope, row: Todo | Reminder, at: datetime | None = None) -> Item:
    when = at and local(scope, at)
    if isinstance(row, Todo):
        return Item(kind="task", id=row.id, text=row.title, at=when, due_on=row.due_on)
    return Item(kind="reminder", id=row.id, text=row.text, at=when)


@router.get("/days")
def list_days(me: Me, first: From = None, last: To = None) -> list[DayView]:
    """A week from today, unless told otherwise, and a year at most."""
    with me.reading() as scope:
        span, clock = asked_days(scope, first, last, timedelta(6)), scope.clock
        days.check_range(*span)
        done = finished.todos(scope, *span)
        return [
            DayView(
                day=one.day,
                events=[EventView.of(scope, event) for event in one.events],
                reminders=[_item(scope, row, at) for at, row in one.reminders],
                due=[_item(scope, todo) for todo in one.due],
                done=[_item(scope, t, t.done_at) for t in done if t.done_at and clock.day_of(t.done_at) == one.day],
                free=[
                    Gap(starts_at=local(scope, start), ends_at=local(scope, end))
                    for start, end in free_time.gaps(one.events, *free_time.waking_hours(clock, one.day))
                ],
            )
            for one in days.agendas(scope, *span, calendars.on_days(scope, *span))
        ]


@router.get("/search")
def search_everything(me: Me, page: Page, q: str) -> list[Item]:
    """Events, todos, reminders and notes that hold each word of `q`, even as part of a word. 200 of each at most."""
    with me.reading() as scope:
        found = search.everything(scope, q)
        return page.slice(
            [
                *(
                    Item(kind="event", id=e.event.id, text=e.event.title, at=local(scope, e.start))
                    for e in found.events
                ),
                *(_item(scope, todo, todo.done_at) for todo in found.todos),
                *(_item(scope, row, row.due_at) for row in found.reminders),
                *(Item(kind="note", id=n.id, text=n.text, at=local(scope, n.created_at)) for n in found.notes),
            ]
        )


@router.get("/next")
def next_thing(
    me: Me,
    minutes: Annotated[int | None, Query(ge=1, le=1440, description="The time that the user has")] = None,
    skip: Annotated[int, Query(ge=0, le=1000, description="How many suggestions to pass over")] = 0,
) -> Suggestion:
    """The answer to "what now?"."""
    with me.reading() as scope:
        found = what_now.suggest(scope, minutes, skip)
        kind = found.thing and buttons.kind_of(found.thing).replace("todo", "task")
        return Suggestion(text=found.text, kind=kind or None, id=found.thing.id if found.thing else None)


@router.get("/plan")
def propose_plan(me: Me) -> list[Item]:
    """A Top 3, and when each fits today. It changes nothing."""
    with me.reading() as scope:
        return [_item(scope, todo, at) for todo, at in day_plan.propose(scope).slots]


@router.post("/plan")
def accept_plan(me: Me, body: Acceptance) -> Done:
    return do(me, AcceptPlan(ids=tuple(body.ids)))


@router.get("/overdue")
def list_overdue(me: Me, page: Page) -> list[Item]:
    with me.reading() as scope:
        waiting = [_item(scope, row, row.open_for) for row in overdue.unanswered(scope)]
        return page.slice([*(_item(scope, todo) for todo in overdue.todos(scope)), *waiting])


@router.post("/overdue")
def clear_overdue(me: Me, body: NewDate) -> Done:
    """Reschedule it all, or let it all go. Nothing is deleted."""
    with me.writing() as scope:
        me.perform(scope, ClearOverdue(day=times.day(scope, body.to, "to") if body.to else None))
        return Done().saved(scope)
