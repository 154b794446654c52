"""The Today page."""

from datetime import datetime, timedelta

from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from sqlmodel import col

from kade.domain.core.scope import Scope
from kade.domain.events.occurrences import Occurrence
from kade.domain.outbox.buttons import kind_of
from kade.domain.people import quiet
from kade.domain.views import today
from kade.models.events import Calendar
from kade.models.journal import Change
from kade.models.meds import Dose, Med
from kade.models.preferences import Preferences
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo
from kade.web.access import SignedIn
from kade.web.console.rendering import page

router = APIRouter()
Timed = Occurrence | Dose | Reminder | Habit
_SETTLING_IN = timedelta(days=2)


def _time_of(row: Timed) -> datetime:
    if isinstance(row, Occurrence):
        return row.start
    if isinstance(row, Dose):
        return row.due_at
    return (row.open_for if isinstance(row, Habit) else row.snoozed_until or row.due_at) or row.created_at


def _timeline(scope: Scope, day: today.Today) -> list[tuple[datetime, str, Timed, bool]]:
    """Each thing with its time, its kind, and whether quiet holds it."""
    nudged = scope.all(scope.select(Habit, col(Habit.open_for) >= scope.clock.start_of(scope.clock.today)))
    rows: list[Timed] = [*day.events, *day.doses, *day.reminders, *nudged]
    return [
        (_time_of(row), "event" if isinstance(row, Occurrence) else kind_of(row), row, quiet.is_held(scope, row))
        for row in sorted(rows, key=_time_of)
    ]


def _moving_in(scope: Scope) -> dict[str, bool] | None:
    """Which of the first steps are taken. None once a reminder has been answered, or after the first days."""
    answered = scope.first(scope.select(Reminder, Reminder.outcome == "done"))
    if answered or scope.now - scope.user.created_at > _SETTLING_IN:
        return None
    mine, usual = scope.preferences, Preferences()
    return {
        "meds": scope.first(scope.select(Med)) is not None,
        "day": (mine.quiet_hours_start, mine.quiet_hours_end) != (usual.quiet_hours_start, usual.quiet_hours_end),
        "briefing": mine.briefing_time is not None,
        "calendar": scope.first(scope.select(Calendar)) is not None,
        "list": scope.first(scope.select(Todo)) is not None,
    }


@router.get("/")
def today_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        day = today.rollup(scope)
        thing, timeline = today.next_thing(scope, day), _timeline(scope, day)
        others = [row for row in day.overdue_reminders if row is not thing]
        also_waiting = [row for row in others if today.is_fresh(scope, row)]
        return page(
            scope,
            "today",
            day=day,
            thing=thing,
            kind=thing and kind_of(thing),
            med_notes=isinstance(thing, Dose) and scope.get(Med, thing.med_id).notes,
            also_waiting=also_waiting,
            unanswered=[row for row in others if row not in also_waiting],
            timeline=timeline,
            held=sum(is_held and at <= scope.now for at, _, _, is_held in timeline),
            quiet_until=quiet.until(scope),
            away=today.been_away(scope),
            moving_in=_moving_in(scope),
            new=not (thing or timeline or scope.first(scope.select(Change))),
        )
