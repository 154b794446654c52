"""The dose log, and adherence."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Annotated, Literal, Self

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field
from sqlmodel import col

from kade.domain.core import names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import adherence, dose_fit, doses, meds
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med
from kade.models.recurrence import Day
from kade.models.schedule import ScheduleKind
from kade.web.access import Me
from kade.web.api.bodies import Body, also, spelled
from kade.web.api.shapes import Page, View
from kade.web.api.times import Moment, moment, past

router = APIRouter(prefix="/users/{user_id}", tags=["Doses"])
_USUAL_RANGE = timedelta(days=29)
Taken = Annotated[str | None, Field(max_length=60, description="ISO 8601; else now")]


class DoseView(View):
    id: int
    med_id: int
    med: str
    amount: str
    label: str
    scheduled: bool
    status: DoseStatus
    due_at: datetime
    sent_at: datetime | None
    taken_at: datetime | None
    snoozed_until: datetime | None

    @classmethod
    def of(cls, scope: Scope, dose: Dose) -> Self:
        snoozed = dose.status is DoseStatus.PENDING and dose.prompt_at > max(dose.due_at, scope.now)
        until = dose.prompt_at if snoozed else None
        return cls.showing(scope, dose, med=dose.name, scheduled=dose.slot is not None, snoozed_until=until)


class DoseEdit(Body):
    shown_as = DoseView

    status: Annotated[Literal["taken", "skipped", "pending"], spelled(done="taken", skip="skipped")] | None = None
    taken_at: Taken = None
    snoozed_until: Moment | None = also("snoozed_until", "snooze_until")


class Report(Body):
    med_id: int | None = None
    med: str | None = also("med", "name", max_length=200)
    status: Literal["taken"] = "taken"
    taken_at: Taken = None
    extra: bool = Field(default=False, description="Log it as a dose of its own, whatever the schedule says")
    amount: str = Field(default="", description="Of an extra or as-needed dose; else the med's own")


class AdherenceView(BaseModel):
    med_id: int
    med: str
    scheduled: int
    taken: int
    skipped: int
    missed: int = Field(description="Reminded, and not logged")
    not_reminded: int
    unscheduled: int = Field(description="Taken outside a schedule")
    rate: float | None


@dataclass
class Period:
    first: Annotated[Day | None, Query(alias="from", description="Else the 30 days up to `to`")] = None
    last: Annotated[Day | None, Query(alias="to", description="Included")] = None
    med_id: int | None = None

    def within(self, scope: Scope) -> tuple[date, date, Med | None]:
        last = self.last or scope.clock.today
        return self.first or last - _USUAL_RANGE, last, None if self.med_id is None else scope.get(Med, self.med_id)


Days = Annotated[Period, Depends()]


def _reported_med(scope: Scope, body: Report) -> Med:
    if body.med_id is not None:
        return scope.get(Med, body.med_id)
    if not body.med:
        raise Refusal(Reason.INVALID, "Say which med, by med_id or by name.", "med_id")
    if found := [med for med in meds.every(scope) if names.key(med.name) == names.key(body.med)]:
        return max(found, key=lambda med: med.active)
    raise Refusal(Reason.NOT_FOUND, "There is no med of that name.", "med")


@router.get("/doses")
def list_doses(me: Me, page: Page, period: Days, status: DoseStatus | None = None) -> list[DoseView]:
    """By due time. With no `to`, those planned for the next few days are included; cancelled ones only if asked."""
    with me.reading() as scope:
        first, last, med = period.within(scope)
        where = [Dose.due_at >= scope.clock.start_of(first)]
        where += [Dose.status == status if status else Dose.status != DoseStatus.CANCELLED]
        where += [Dose.due_at < scope.clock.span_of(last)[1]] if period.last else []
        where += [Dose.med_id == med.id] if med else []
        query = scope.select(Dose, *where).order_by(col(Dose.due_at), col(Dose.id))
        return [DoseView.of(scope, dose) for dose in page.rows(scope, query)]


@router.post("/doses", status_code=201)
def log_dose(me: Me, body: Report) -> DoseView:
    """Report a med as taken. 409 unless exactly one dose fits: then answer one by its id, or send `extra`."""
    with me.writing() as scope:
        med = _reported_med(scope, body)
        at = past(scope, body.taken_at, "taken_at") if body.taken_at else scope.now
        if body.extra or med.schedule.kind is ScheduleKind.AS_NEEDED:
            return DoseView.of(scope, doses.take_extra(scope, med, at, body.amount)).saved(scope)
        fit = dose_fit.at(scope, med, at)
        if fit.sure is None:
            near = [*filter(None, [fit.logged, *fit.options])]
            known = "".join(f" Dose {d.id}, {doses.with_standing(scope, d)}." for d in near)
            raise Refusal(Reason.CONFLICT, f"No single dose fits.{known} Answer one by its id, or send extra.", "extra")
        doses.take(scope, fit.sure, at)
        return DoseView.of(scope, fit.sure).saved(scope)


@router.get("/doses/{dose_id}")
def get_dose(me: Me, dose_id: int) -> DoseView:
    with me.reading() as scope:
        return DoseView.of(scope, scope.get(Dose, dose_id))


@router.put("/doses/{dose_id}")
@router.patch("/doses/{dose_id}")
def answer_dose(me: Me, dose_id: int, body: DoseEdit) -> DoseView:
    """Take, skip, snooze or correct it. Taking one twice is 409, unless `taken_at` corrects the time."""
    with me.writing() as scope:
        dose = scope.get(Dose, dose_id)
        if body.status == "skipped":
            doses.skip(scope, dose)
        elif body.status == "taken" or body.taken_at:
            doses.take(scope, dose, past(scope, body.taken_at, "taken_at") if body.taken_at else None)
        elif body.snoozed_until:
            doses.snooze(scope, dose, moment(scope, body.snoozed_until, "snoozed_until"))
        else:
            raise Refusal(Reason.INVALID, "Send a status of taken or skipped, or snoozed_until.", "status")
        return DoseView.of(scope, dose).saved(scope)


@router.get("/adherence")
def adherence_by_med(me: Me, period: Days) -> list[AdherenceView]:
    counts = AdherenceView.model_fields.keys() - {"med_id", "med"}
    with me.reading() as scope:
        return [
            AdherenceView(med_id=row.med.id, med=row.med.name, **{name: getattr(row, name) for name in counts})
            for row in adherence.by_med(scope, *period.within(scope))
        ]


class Csv(Response):
    media_type = "text/csv"


@router.get("/adherence.csv", response_class=Csv)
def adherence_csv(me: Me, period: Days) -> Csv:
    """A row for each settled dose. No cell can run as a formula."""
    with me.reading() as scope:
        first, last, med = period.within(scope)
        # Without the byte-order mark, Excel garbles "µg".
        content = adherence.as_csv(scope, first, last, med).encode("utf-8-sig")
    return Csv(content, headers={"Content-Disposition": f'attachment; filename="doses-{first}-to-{last}.csv"'})
