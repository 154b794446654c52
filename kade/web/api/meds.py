"""Meds and their stock. A schedule's fields stand flat in the row, beside its name."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from itertools import chain, islice
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter
from pydantic import AfterValidator, AliasChoices, BaseModel, Field, model_validator

from kade.actions import stock as stocking
from kade.actions.base import Action
from kade.actions.meds import AddMed, EditMed
from kade.actions.repeats import Repeat
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal, storable
from kade.domain.core.scope import Scope
from kade.domain.meds import doses, forecast, ledger, meds, planning, stock
from kade.models.meds import Med, RefillStep
from kade.models.recurrence import EVERY_DAY, Day, Recurrence, Unit, WeekdaysMask, weekday_bit
from kade.models.schedule import DoseTime, MedSpec, PlannedChange, RefillPlan, Schedule, TaperStep
from kade.web.access import Me
from kade.web.api.bodies import Body, OneOrMore, also
from kade.web.api.responses import Page, View
from kade.web.api.times import Moment, TimeOfDay, moment

router = APIRouter(prefix="/users/{user_id}/meds", tags=["Meds"])
_PREVIEWED = 4
Storable = Annotated[str, AfterValidator(storable)]


class TimeOfDose(Body):
    """One dose of the day, or just its time as a string. What is left out stays as it was for that dose."""

    at: TimeOfDay | None = Field(default=None, validation_alias=AliasChoices("at", "time"))
    label: Storable = ""
    amount: Storable = Field(default="", validation_alias=AliasChoices("amount", "dose", "dosage"))
    units: float | None = Field(default=None, description="Taken from stock; else read from the amount")
    weekdays_mask: WeekdaysMask = EVERY_DAY
    after_hours: float | None = Field(default=None, description="In place of `at`: this long after another dose")
    after_med_id: int | None = Field(default=None, description="Its first that day; else this med's dose before")
    not_after: TimeOfDay | None = Field(default=None, description="No prompt is sent later than this")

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
    max_unit: str | None = Field(default=None, description="What `max_per_day` counts: dose (the default), tablet, mg")
    critical: bool | None = Field(default=None, description="Never held by quiet")
    active: bool | None = None
    paused: bool | None = None
    resumes_on: Day | None = None
    stock: float | None = Field(default=None, description="What is left now")
    stock_unit: str | None = Field(default=None, description="Such as ml. Empty for pieces")
    dose_uses: float | None = Field(default=None, description="Stock used by a dose; else read from the amount")
    supply_days: int | None = Field(default=None, description="Set if each fill needs a new prescription")
    lead_days: int | None = Field(default=None, description="Days of warning; else the user's `refill_days`")
    prescriber: str | None = None


class MedView(View, _Fields):
    id: int
    schedule: str = Field(description="In words")
    first_at: datetime | None
    next_due_at: datetime | None
    state: str = Field(description="Why it is not running, in words. Empty if it is")
    upcoming: list[PlannedChange]
    last_taken_at: datetime | None
    days_left: int | None = Field(description="Assuming that the doses not logged were taken")
    runs_out_on: date | None
    fill_due_on: date | None
    refill_step: RefillStep
    refill_todo_id: int | None

    @classmethod
    def of(cls, scope: Scope, med: Med) -> Self:
        plan, runs_out = med.schedule, forecast.runs_out(scope, med)
        return cls.showing(
            scope,
            med,
            **plan.repeat.model_dump(include=_Fields.model_fields.keys() - {"times"}),
            **plan.model_dump(exclude={"repeat", "times"}),
            **med.refill_plan.model_dump(),
            times=[_shown(one) for one in plan.times],
            state=describe.med_state(scope.med_clock, med.spec),
            last_taken_at=doses.last_taken(scope, med.id),
            dose_uses=med.portion and med.portion.units,
            runs_out_on=runs_out,
            fill_due_on=forecast.fill_due(scope, med),
            schedule=describe.schedule(scope.med_clock, med.spec),
            stock=stock.left(scope, med),
            days_left=runs_out and (runs_out - scope.med_clock.local().date()).days,
            next_due_at=planning.next_due(scope, med),
        )


def _shown(one: DoseTime) -> dict[str, Any]:
    after = {"after_hours": one.follows.hours, "after_med_id": one.follows.med_id} if one.follows else {}
    return one.model_dump(exclude={"slot", "shift", "follows"}) | after


class MedEdit(_Fields):
    """Only what is sent changes, and null clears a field. With no `times` or `every_hours` it is taken as needed."""

    shown_as = MedView

    first_at: Moment | None = Field(default=None, description="The first dose, with `every_hours`")
    starting: Day | None = Field(default=None, description="Change the amount, times or days only from this day")
    only_on: WeekdaysMask | None = Field(default=None, description="Change the amount or times on these weekdays only")
    drop_planned: bool = Field(default=False, description="Cancel the `upcoming` changes")
    every_ticked_day: bool = Field(default=False, description="Weekly with all seven weekdays means all seven")


class NewMed(MedEdit):
    name: str


class Preview(BaseModel):
    schedule: str
    next_doses: list[str]


class StockEntryView(View):
    id: int
    at: datetime
    is_refill: bool
    quantity: float | None


class NextStep(Body):
    step: Literal["ask_prescriber", "check_pharmacy", "pick_up"]


class Refill(Body):
    count: float | None = Field(validation_alias=AliasChoices("count", "amount", "quantity"))
    unit: str = ""
    filled_on: Day | None = None


def _changes(body: MedEdit, blank: Recurrence | Schedule | MedSpec | RefillPlan) -> dict[str, Any]:
    """Return what was sent for the fields that `blank` has. A null becomes the value in `blank`."""
    sent = body.sent(*type(blank).model_fields.keys() & MedEdit.model_fields.keys() - {"times", "first_at"})
    return {name: getattr(blank, name) if value is None else value for name, value in sent.items()}


def _arguments(scope: Scope, old: MedSpec, body: MedEdit) -> dict[str, Any]:
    """Return the arguments of AddMed or EditMed for the fields that were sent."""
    sent = _changes(body, MedSpec(name=old.name)) | _changes(body, Schedule())
    sent |= body.sent("stock") | body.given("stock_unit")
    if status := _status(old, sent.pop("active", None), sent.pop("paused", None), body):
        sent |= {"status": status, "resumes_on": sent.get("resumes_on", old.resumes_on)}
    if body.sent("times"):
        sent["times"] = [_time(one) for one in body.times or []]
    if body.sent("first_at"):
        sent["first_at"] = moment(scope, body.first_at, "first_at") if body.first_at else None
    if body.taper:
        sent["taper"] = [step.model_dump() for step in body.taper]
    if pattern := _changes(body, Recurrence()):
        was = old.schedule.repeat
        repeat = _all_week(as_ticked(was).but(**pattern)) if body.every_ticked_day else was.but(**pattern)
        sent["repeat"] = Repeat.exactly(repeat)
    return sent


def as_ticked(repeat: Recurrence) -> Recurrence:
    """Tick the weekday that a weekly repeat starts on, if it names none. This is how the form shows it."""
    on_its_first_day = repeat.unit is Unit.WEEK and repeat.weekdays_mask == EVERY_DAY
    return repeat.but(weekdays_mask=weekday_bit(repeat.starts_on)) if on_its_first_day and repeat.starts_on else repeat


def _all_week(repeat: Recurrence) -> Recurrence:
    """Turn "weekly, on all seven days" into a daily repeat. As a weekly one it would mean only its first day."""
    if repeat.unit is not Unit.WEEK or repeat.weekdays_mask != EVERY_DAY:
        return repeat
    cycle = {"days_on": 7, "days_off": 7 * (repeat.every - 1)} if repeat.every > 1 else {}
    return repeat.but(unit=Unit.DAY, every=1, **cycle)


def _save(me: Me, scope: Scope, med: Med | None, body: MedEdit) -> Med:
    if med is None:
        if body.starting or body.only_on:
            raise Refusal(Reason.INVALID, "A new med takes starts_on and weekdays_mask instead.", "starting")
        arguments = {"times": ()} | _arguments(scope, MedSpec(name=body.name or ""), body)
        added: Med = me.perform(scope, AddMed.model_validate(arguments))
        me.perform(scope, *_stock_actions(added, body))
        return added
    scoped = body.given("starting", "only_on", "drop_planned")
    me.perform(scope, EditMed(id=med.id, **scoped, **_arguments(scope, med.spec, body)), *_stock_actions(med, body))
    return med


def _stock_actions(med: Med, body: MedEdit) -> list[Action]:
    actions: list[Action] = []
    if plan := _changes(body, RefillPlan()):
        actions.append(stocking.PlanRefills(med_id=med.id, **plan))
    if body.dose_uses is not None and body.dose_uses != (med.portion and med.portion.units):
        actions.append(stocking.SetPortion(med_id=med.id, dose_uses=body.dose_uses))
    return actions


def _status(old: MedSpec, active: bool | None, paused: bool | None, body: MedEdit) -> str | None:
    """The action's `status` for the two flags that were sent. None if it stays as it is."""
    if active is False:
        return "stopped"
    if active is None and not old.active:
        return None
    if paused is None:
        paused = (old.active and old.paused) or bool(body.resumes_on)
    if old.active and paused == old.paused:
        return None
    return "paused" if paused else "active"


def _time(one: TimeOfDose) -> dict[str, Any]:
    sent = one.sent("at", "label", "amount", "units", "weekdays_mask", "not_after")
    if one.sent("after_hours"):
        follows = {"hours": one.after_hours, "med_id": one.after_med_id}
        sent["follows"] = None if one.after_hours is None else follows
    return {"weekdays" if name == "weekdays_mask" else name: value for name, value in sent.items()}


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
        return MedView.of(scope, _save(me, scope, None, body)).saved(scope)


@router.post("/preview")
def preview_med(me: Me, body: MedEdit, med_id: int | None = None) -> Preview:
    """What adding this med, or editing that one, would schedule. Nothing is saved."""
    with me.writing() as scope, scope.session.begin_nested() as trial:
        med = _save(replace(me, confirmed=True), scope, None if med_id is None else scope.get(Med, med_id), body)
        planned = doses.between(scope, scope.now, scope.user.planned_until + timedelta(days=366), med)
        later = (at for at, _, one in planning.unplanned(scope, med, timedelta(days=800)) if not one.follows)
        coming = islice(chain((dose.due_at for dose in planned if dose.next_at), later), _PREVIEWED)
        moments = [describe.moment(scope.clock, at) for at in coming]
        preview = Preview(schedule=describe.schedule(scope.med_clock, med.spec), next_doses=moments)
        trial.rollback()
    return preview


@router.get("/{med_id}")
def get_med(me: Me, med_id: int) -> MedView:
    with me.reading() as scope:
        return MedView.of(scope, scope.get(Med, med_id))


@router.put("/{med_id}")
@router.patch("/{med_id}")
def edit_med(me: Me, med_id: int, body: MedEdit) -> MedView:
    """It takes effect at once, and leaves past doses as they were."""
    with me.writing() as scope:
        return MedView.of(scope, _save(me, scope, scope.get(Med, med_id), body)).saved(scope)


@router.delete("/{med_id}")
def deactivate_med(me: Me, med_id: int) -> MedView:
    """A med is never deleted. Its unsent doses are cancelled."""
    with me.writing() as scope:
        med = me.perform(scope, EditMed(id=med_id, status="stopped"))
        return MedView.of(scope, med).saved(scope)


@router.post("/{med_id}/refills")
def refill_med(me: Me, med_id: int, body: Refill) -> MedView:
    with me.writing() as scope:
        refill = stocking.Refill(med_id=med_id, refill=body.count, unit=body.unit, filled_on=body.filled_on)
        return MedView.of(scope, me.perform(scope, refill)).saved(scope)


@router.put("/{med_id}/refill-step")
def set_refill_step(me: Me, med_id: int, body: NextStep) -> MedView:
    """Chase this step of its prescription cycle. Completing a step's todo also moves on."""
    with me.writing() as scope:
        med = me.perform(scope, stocking.SetRefillStep(med_id=med_id, next_step=body.step))
        return MedView.of(scope, med).saved(scope)


@router.get("/{med_id}/stock")
def stock_ledger(me: Me, med_id: int, page: Page) -> list[StockEntryView]:
    """Its counts and refills, oldest first."""
    with me.reading() as scope:
        entries = ledger.entries(scope, scope.get(Med, med_id))
        return [StockEntryView.showing(scope, entry) for entry in page.slice(entries)]
