"""Side effects, and the report for a prescriber."""

from datetime import date, datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from kade.actions.med_report import DeleteEffect, LogEffect, SetReportName
from kade.domain.meds import effects, report
from kade.web.access import Me
from kade.web.api.bodies import Body
from kade.web.api.doses import AdherenceView, Days, Taken
from kade.web.api.meds import MedView
from kade.web.api.responses import Done, Page, View, do
from kade.web.api.times import past

router = APIRouter(prefix="/users/{user_id}", tags=["Doses"])


class EffectView(View):
    id: int
    at: datetime
    text: str


class NewEffect(Body):
    text: str
    at: Taken = None


class DoseChangeView(BaseModel):
    day: date
    med_id: int
    med: str
    before: str
    after: str


class ReportView(BaseModel):
    name: str
    first: date
    last: date
    day_starts: str = Field(description="A dose before this time belongs to the day before")
    current: list[MedView]
    adherence: list[AdherenceView]
    dose_changes: list[DoseChangeView]
    effects: list[EffectView]


class ReportName(Body):
    name: str | None


@router.get("/effects")
def list_effects(me: Me, page: Page, period: Days) -> list[EffectView]:
    with me.reading() as scope:
        first, last, _ = period.within(scope)
        rows = effects.between(scope, scope.clock.start_of(first), scope.clock.span_of(last)[1])
        return [EffectView.showing(scope, row) for row in page.slice(rows)]


@router.post("/effects", status_code=201)
def log_effect(me: Me, body: NewEffect) -> EffectView:
    """A side effect, or a word on how the meds are working."""
    with me.writing() as scope:
        action = LogEffect(text=body.text, at=past(scope, body.at, "at") if body.at else None)
        return EffectView.showing(scope, me.perform(scope, action)).saved(scope)


@router.delete("/effects/{effect_id}")
def delete_effect(me: Me, effect_id: int) -> Done:
    return do(me, DeleteEffect(id=effect_id))


@router.get("/report")
def get_report(me: Me, period: Days) -> ReportView:
    """What the console prints for a prescriber. `/doses` has the doses themselves."""
    with me.reading() as scope:
        built = report.build(scope, *period.within(scope))
        return ReportView(
            name=scope.user.report_name,
            first=built.first,
            last=built.last,
            day_starts=f"{scope.preferences.day_starts:%H:%M}",
            current=[MedView.of(scope, med) for med in built.current],
            adherence=[AdherenceView.of(row) for row in built.rows],
            dose_changes=[
                DoseChangeView(day=one.day, med_id=one.med.id, med=one.med.name, before=one.before, after=one.after)
                for one in built.changes
            ],
            effects=[EffectView.showing(scope, row) for day in built.days.values() for row in day.effects],
        )


@router.put("/report")
def name_report(me: Me, body: ReportName) -> Done:
    return do(me, SetReportName(name=body.name or ""))
