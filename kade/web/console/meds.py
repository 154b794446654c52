"""The Meds page with its calendar, the med form, and the report for a clinician."""

from calendar import SUNDAY, Calendar
from dataclasses import dataclass
from datetime import date, timedelta

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from kade.domain.core.scope import Scope
from kade.domain.meds import adherence, doses, meds
from kade.models.choices import DoseStatus
from kade.models.meds import Med
from kade.models.recurrence import Day
from kade.models.schedule import MedSpec
from kade.web.access import SignedIn
from kade.web.api.doses import Days
from kade.web.api.meds import MedView
from kade.web.console.rendering import page

router = APIRouter()
_EXCEPTIONS_SHOWN = 500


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


@router.get("/meds")
def meds_page(me: SignedIn, day: Day | None = None, med: int | None = None) -> HTMLResponse:
    with me.reading() as scope:
        day, chosen = day or scope.clock.today, None if med is None else scope.get(Med, med)
        first = day.replace(day=1)
        return page(
            scope,
            "meds",
            meds=[MedView.of(scope, row) for row in meds.every(scope)],
            awaiting={dose.med_id: dose for dose in doses.awaiting(scope)},
            chosen=chosen,
            day=day,
            weeks=_weeks(scope, day, chosen),
            previous=first - timedelta(1),
            following=(first + timedelta(31)).replace(day=1),
            log=doses.between(scope, *scope.clock.span_of(day), chosen),
            takeable_until=scope.now + timedelta(minutes=scope.preferences.early_minutes),
        )


@router.get("/meds/new")
def new_med_page(me: SignedIn) -> HTMLResponse:
    with me.reading() as scope:
        return page(scope, "med", med=None, spec=MedSpec.model_construct(name=""))


@router.get("/meds/report")
def report_page(me: SignedIn, period: Days) -> HTMLResponse:
    with me.reading() as scope:
        first, last, med = period.within(scope)
        log = adherence.history(scope, first, last, med)
        unusual = [dose for dose in log if dose.status is not DoseStatus.TAKEN or dose.slot is None]
        return page(
            scope,
            "report",
            first=first,
            last=last,
            rows=adherence.by_med(scope, first, last, med),
            current=[MedView.of(scope, row) for row in meds.active(scope)],
            unusual=unusual[-_EXCEPTIONS_SHOWN:],
            unusual_count=len(unusual),
            words=doses.STATUS_WORDS,
        )


@router.get("/meds/{med_id}")
def med_page(me: SignedIn, med_id: int) -> HTMLResponse:
    with me.reading() as scope:
        med = scope.get(Med, med_id)
        return page(scope, "med", med=MedView.of(scope, med), spec=med.spec)
