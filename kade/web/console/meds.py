"""The Meds page with its calendar, the med form, and the report for a clinician."""

from calendar import SUNDAY, Calendar
from dataclasses import dataclass
from datetime import date, timedelta

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from kade.domain.core import describe
from kade.domain.core.errors import Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import doses, effects, meds, report, stock, timetable
from kade.models.choices import DoseStatus
from kade.models.meds import Med, RefillStep
from kade.models.recurrence import Day, weekday_bit
from kade.models.schedule import MedSpec
from kade.models.todos import Todo
from kade.web.access import SignedIn
from kade.web.api.doses import Days, Period
from kade.web.api.meds import MedView, as_ticked
from kade.web.console.rendering import page

router = APIRouter()
_DAYS_PRINTED = 190


@dataclass
class Square:
    """One day of the calendar. Only scheduled doses are `settled`."""

    day: date
    taken: int = 0
    settled: int = 0
    extra: int = 0


def _weeks(scope: Scope, day: date, med: Med | None) -> list[list[Square]]:
    weeks = [[Square(one) for one in week] for week in Calendar(SUNDAY).monthdatescalendar(day.year, day.month)]
    squares = {square.day: square for week in weeks for square in week}
    for dose in doses.between(scope, scope.clock.start_of(min(squares)), scope.clock.span_of(max(squares))[1], med):
        square = squares[scope.clock.day_of(dose.due_at)]
        if dose.slot is None:
            square.extra += 1
        elif dose.status is not DoseStatus.PENDING:
            square.settled += 1
            square.taken += dose.status is DoseStatus.TAKEN
    return weeks


def _refill_steps(scope: Scope, rows: list[Med]) -> dict[int, Todo]:
    """By med, the todo of the refill step that is being chased."""
    todos = {med.id: scope.find(Todo, med.refill_todo_id) for med in rows if med.refill_step is not RefillStep.NONE}
    return {med_id: todo for med_id, todo in todos.items() if todo and not todo.done_at}


def _form(scope: Scope, med: Med | None) -> HTMLResponse:
    spec, today = med.spec if med else MedSpec.model_construct(name=""), scope.med_clock.local().date()
    leaders = {other.id: other.name for other in meds.every(scope) if other is not med}
    return page(
        scope,
        "med",
        med=med and MedView.of(scope, med),
        spec=spec,
        paused=med and timetable.is_paused(med, today),
        ticked=as_ticked(spec.schedule.repeat).weekdays_mask,
        first_weekday=weekday_bit(spec.schedule.repeat.starts_on or today),
        leaders={"": "this med's dose before", **leaders},
    )


@router.get("/meds")
def meds_page(me: SignedIn, day: Day | None = None, med: int | None = None) -> HTMLResponse:
    with me.reading() as scope:
        day, chosen = day or scope.clock.today, None if med is None else scope.get(Med, med)
        first, every = day.replace(day=1), meds.every(scope)
        return page(
            scope,
            "meds",
            meds=[MedView.of(scope, row) for row in every],
            supply={row.id: stock.standing(scope, row) for row in every if row.active},
            steps=_refill_steps(scope, every),
            effects=effects.between(scope, *scope.clock.span_of(day)),
            awaiting={dose.med_id: dose for dose in doses.awaiting(scope)},
            chosen=chosen,
            day=day,
            weeks=_weeks(scope, day, chosen),
            previous=first - timedelta(1),
            following=(first + timedelta(31)).replace(day=1),
            log=doses.between(scope, *scope.clock.span_of(day), chosen),
        )


@router.get("/meds/new")
def new_med_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        return _form(scope, None)


@router.get("/meds/report")
def report_page(me: SignedIn, period: Days) -> HTMLResponse:
    with me.reading() as scope:
        first, last, med = period.within(scope)
        try:
            built, problem = report.build(scope, first, last, med), ""
        except Refusal as refusal:
            built, problem = report.build(scope, *Period().within(scope)), refusal.message
        return page(
            scope,
            "report",
            report=built,
            asked=(first, last),
            problem=problem,
            days=[*built.days.items()][-_DAYS_PRINTED:],
            names={row.med.id: row.med.name for row in built.rows},
            outcomes=report.OUTCOMES,
            outcome=doses.outcome,
            describe=describe,
        )


@router.get("/meds/{med_id}")
def med_page(me: SignedIn, med_id: int) -> HTMLResponse:
    with me.reading() as scope:
        return _form(scope, scope.get(Med, med_id))
