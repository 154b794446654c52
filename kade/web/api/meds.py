"""Meds and their stock. A schedule's fields stand flat in the row, beside its name."""

from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter
from pydantic import AfterValidator, AliasChoices, Field, model_validator

from kade.actions import stock as stocking
from kade.actions.meds import AddMed, EditMed
from kade.actions.repeats import Repeat
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal, storable
from kade.domain.core.scope import Scope
from kade.domain.meds import meds, planning, stock
from kade.models.meds import Med
from kade.models.recurrence import EVERY_DAY, Day, Recurrence, Unit, WeekdaysMask
from kade.models.schedule import MedSpec, Schedule, TaperStep
from kade.web.access import Me
from kade.web.api.bodies import Body, OneOrMore, also
from kade.web.api.shapes import Page, View
from kade.web.api.times import Moment, TimeOfDay, moment

router = APIRouter(prefix="/users/{user_id}/meds", tags=["Meds"])
Storable = Annotated[str, AfterValidator(storable)]


class TimeOfDose(Body):
    """Or just the time, as a string. What is left out stays as it was for that dose."""

    at: TimeOfDay = Field(validation_alias=AliasChoices("at", "time"))
    label: Storable = ""
    amount: Storable = Field(default="", validation_alias=AliasChoices("amount", "dose", "dosage"))
    units: float | None = Field(default=None, description="Taken from stock; else read from the amount")
    weekdays_mask: WeekdaysMask = EVERY_DAY

    @model_validator(mode="before")
    @classmethod
    def _bare_time(cls, data: Any) -> Any:
        return {"at": data} if isinstance(data, str) else data


class _Fields(Body):
    name: str | None = None
    amount: str | None = also("amount", "dose", "dosage", coerce_numbers_to_str=True)
    notes: str | None = also("notes", "instructions")
    times: Annotated[list[TimeOfDose], OneOrMore] | None = also("times", "time", max_length=24)
    weekdays_mask: WeekdaysMask | None = None
    every: int | None = Field(default=None, description="Every so many of `unit`")
    unit: Unit | None = None
    month_day: int | None = None
    nth: int | None = Field(default=None, description="With one weekday: 1 is a month's first, -1 its last")
    days_on: int | None = Field(default=None, description="A cycle, with `days_off`")
    days_off: int | None = None
    starts_on: Day | None = also("starts_on", "start_date")
    ends_on: Day | None = also("ends_on", "end_date")
    every_hours: float | None = Field(default=None, description="From the last dose taken, in place of `times`")
    taper: list[TaperStep] | None = Field(default=None, max_length=52)
    min_gap_hours: float | None = None
    max_per_day: int | None = None
    max_unit: str | None = Field(default=None, description="What `max_per_day` counts: dose, tablet, mg...")
    critical: bool | None = Field(default=None, description="Never held by quiet")
    active: bool | None = None
    paused: bool | None = None
    resumes_on: Day | None = None
    stock: float | None = Field(default=None, description="What is left now")


class MedView(View, _Fields):
    id: int
    schedule: str = Field(description="In words")
    first_at: datetime | None
    next_due_at: datetime | None
    days_left: int | None

    @classmethod
    def of(cls, scope: Scope, med: Med) -> Self:
        plan = med.schedule
        return cls.showing(
            scope,
            med,
            **plan.repeat.model_dump(include=_Fields.model_fields.keys() - {"times"}),
            **plan.model_dump(exclude={"repeat": True, "times": {"__all__": {"slot", "shift"}}}),
            schedule=describe.schedule(scope.med_clock, med.spec),
            stock=stock.left(scope, med),
            days_left=stock.days_left(scope, med),
            next_due_at=planning.next_due(scope, med),
        )


class MedEdit(_Fields):
    """Only what is sent changes, and null clears a field. With no `times` or `every_hours` it is taken as needed."""

    shown_as = MedView

    first_at: Moment | None = Field(default=None, description="The first dose, with `every_hours`")


class NewMed(MedEdit):
    name: str


class Refill(Body):
    count: float = Field(validation_alias=AliasChoices("count", "amount", "quantity"))


def _changes(body: MedEdit, blank: Recurrence | Schedule | MedSpec) -> dict[str, Any]:
    """What was sent for the fields of that value. Null stands for the blank one's."""
    sent = body.sent(*type(blank).model_fields.keys() & MedEdit.model_fields.keys() - {"times", "first_at"})
    return {name: getattr(blank, name) if value is None else value for name, value in sent.items()}


def _arguments(scope: Scope, old: MedSpec, body: MedEdit) -> dict[str, Any]:
    """Only what was sent."""
    sent = _changes(body, MedSpec(name=old.name)) | _changes(body, Schedule()) | body.sent("stock")
    if status := _status(old, sent.pop("active", None), sent.pop("paused", None), body):
        sent |= {"status": status, "resumes_on": sent.get("resumes_on", old.resumes_on)}
    if body.sent("times"):
        sent["times"] = [_time(one) for one in body.times or []]
    if body.sent("first_at"):
        sent["first_at"] = moment(scope, body.first_at, "first_at") if body.first_at else None
    if body.taper:
        sent["taper"] = [step.but(amount=storable(step.amount)).model_dump() for step in body.taper]
    if pattern := _changes(body, Recurrence()):
        sent["repeat"] = Repeat.exactly(_whole_cycle(old.schedule.repeat.but(**pattern)))
    return sent


def _status(old: MedSpec, active: bool | None, paused: bool | None, body: MedEdit) -> str | None:
    if active is False:
        return "stopped"
    if active is None and not old.active:
        return None
    if paused is None:
        paused = old.paused or bool(body.resumes_on)
    return None if (old.active, old.paused) == (True, paused) else "paused" if paused else "active"


def _time(one: TimeOfDose) -> dict[str, Any]:
    sent = one.sent(*TimeOfDose.model_fields)
    return {"weekdays" if name == "weekdays_mask" else name: value for name, value in sent.items()}


def _whole_cycle(repeat: Recurrence) -> Recurrence:
    if bool(repeat.days_on) != bool(repeat.days_off):
        raise Refusal(Reason.INVALID, "A cycle needs both its days on and its days off.", "days_on")
    return repeat


@router.get("")
def list_meds(me: Me, page: Page, active: bool | None = None) -> list[MedView]:
    """Deactivated ones too, unless `active` is given."""
    with me.reading() as scope:
        rows = [med for med in meds.every(scope) if active in (None, med.active)]
        return [MedView.of(scope, med) for med in page.slice(rows)]


@router.post("", status_code=201)
def add_med(me: Me, body: NewMed) -> MedView:
    """409 if one of that name is active. A deactivated one starts again, with its history."""
    with me.writing() as scope:
        arguments = {"times": ()} | _arguments(scope, MedSpec(name=body.name), body)
        return MedView.of(scope, me.perform(scope, AddMed.model_validate(arguments))).saved(scope)


@router.get("/{med_id}")
def get_med(me: Me, med_id: int) -> MedView:
    with me.reading() as scope:
        return MedView.of(scope, scope.get(Med, med_id))


@router.put("/{med_id}")
@router.patch("/{med_id}")
def edit_med(me: Me, med_id: int, body: MedEdit) -> MedView:
    """It takes effect at once, and leaves past doses as they were."""
    with me.writing() as scope:
        med = scope.get(Med, med_id)
        me.perform(scope, EditMed(id=med.id, **_arguments(scope, med.spec, body)))
        return MedView.of(scope, med).saved(scope)


@router.delete("/{med_id}")
def deactivate_med(me: Me, med_id: int) -> MedView:
    """A med is never deleted. Its unsent doses are cancelled."""
    with me.writing() as scope:
        med = me.perform(scope, EditMed(id=med_id, status="stopped"))
        return MedView.of(scope, med).saved(scope)


@router.post("/{med_id}/refills")
def refill_med(me: Me, med_id: int, body: Refill) -> MedView:
    with me.writing() as scope:
        med = me.perform(scope, stocking.Refill(med_id=med_id, refill=body.count))
        return MedView.of(scope, med).saved(scope)
