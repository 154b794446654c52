"""The dose log, and adherence."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field
from sqlmodel import col

from kade.actions.answers import Snooze
from kade.actions.doses import LogDose
from kade.domain.core import names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import adherence, meds, report
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med, Recall
from kade.models.recurrence import Day
from kade.web.access import Me
from kade.web.api.bodies import Body, also, spelled
from kade.web.api.responses import Page, View
from kade.web.api.times import Moment, is_a_date, moment, past

router = APIRouter(prefix="/users/{user_id}", tags=["Doses"])
Taken = Annotated[str | None, Field(max_length=60, description="ISO 8601; else now")]
Answer = Literal["taken", "skipped", "forgotten", "unsure", "reopened", "pending"]


class DoseView(View):
    id: int
    med_id: int
    med: str
    amount: str
    label: str
    scheduled: bool
    status: DoseStatus
    recall: Recall = Field(description="What the user said of it. A forgotten dose counts as skipped")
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

    status: Annotated[Answer, spelled(done="taken", skip="skipped", forgot="forgotten")] | None = None
    taken_at: Taken = None
    snoozed_until: Moment | None = also("snoozed_until", "snooze_until")


class Report(Body):
    med_id: int | None = None
    med: str | None = also("med", "name", max_length=200)
    status: Literal["taken"] = "taken"
    taken_at: Taken = None
    extra: bool = Field(default=False, description="Log it as a dose of its own, whatever the schedule says")
    amount: str = Field(default="", description="What was taken, if not the usual amount")


class AdherenceView(BaseModel):
    med_id: int
    med: str
    scheduled: int
    taken: int
    skipped: int
    missed: int = Field(description="Reminded, and not logged")
    not_reminded: int
    unscheduled: int = Field(description="Taken outside a schedule")
    forgotten: int = Field(description="Among the skipped")
    unsure: int = Field(description="Among the missed and not reminded")
    rate: float | None = Field(description="The share logged as taken. Doses not logged may have been taken too")

    @classmethod
    def of(cls, row: adherence.Adherence) -> Self:
        counts = row.counts
        rate = counts["taken"] / counts["scheduled"] if counts["scheduled"] else None
        return cls(med_id=row.med.id, med=row.med.name, rate=rate, **counts)


@dataclass
class Period:
    first: Annotated[Day | None, Query(alias="from", description="Else the 30 days up to `to`")] = None
    last: Annotated[Day | None, Query(alias="to", description="Included")] = None
    med_id: int | None = None

    def within(self, scope: Scope) -> tuple[date, date, Med | None]:
        last = self.last or scope.clock.today
        first = self.first or last - timedelta(report.USUAL_DAYS - 1)
        return first, last, None if self.med_id is None else scope.get(Med, self.med_id)


Days = Annotated[Period, Depends()]


def _reported_med(scope: Scope, body: Report) -> Med:
    if body.med_id is not None:
        return scope.get(Med, body.med_id)
    if not body.med:
        raise Refusal(Reason.INVALID, "Say which med, by med_id or by name.", "med_id")
    if found := [med for med in meds.every(scope) if names.key(med.name) == names.key(body.med)]:
        return max(found, key=lambda med: med.active)
    raise Refusal(Reason.NOT_FOUND, "There is no med of that name.", "med")


def _when_taken(scope: Scope, text: str | None) -> dict[str, Any]:
    """Return LogDose's argument for when it was taken: `day` for a date alone, else `at`."""
    if not text:
        return {}
    at = past(scope, text, "taken_at")
    return {"day": scope.clock.local(at).date()} if is_a_date(text) else {"at": at}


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
    """Report a med as taken. 409, with options, unless exactly one dose fits."""
    with me.writing() as scope:
        med = _reported_med(scope, body)
        action = LogDose(med_id=med.id, extra=body.extra, amount=body.amount, **_when_taken(scope, body.taken_at))
        return DoseView.of(scope, me.perform(scope, action)).saved(scope)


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
        if body.status in ("skipped", "forgotten", "unsure", "reopened"):
            me.perform(scope, LogDose.model_validate({"dose_id": dose.id, "status": body.status}))
        elif body.status == "taken" or body.taken_at:
            me.perform(scope, LogDose(dose_id=dose.id, **_when_taken(scope, body.taken_at)))
        elif body.snoozed_until:
            until = moment(scope, body.snoozed_until, "snoozed_until")
            me.perform(scope, Snooze(kind="dose", id=dose.id, until=until))
        else:
            raise Refusal(Reason.INVALID, "Send a status such as taken or skipped, or snoozed_until.", "status")
        return DoseView.of(scope, dose).saved(scope)


@router.get("/adherence")
def adherence_by_med(me: Me, period: Days) -> list[AdherenceView]:
    with me.reading() as scope:
        log = adherence.history(scope, *period.within(scope))
        return [AdherenceView.of(row) for row in adherence.by_med(scope, log)]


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
