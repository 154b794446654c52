"""Adding and editing meds."""

from datetime import timedelta
from typing import Any, Literal, Self

from kade.actions.arguments import Arguments, Clearable, Hidden, Moment, TimeOfDay, Weekdays
from kade.actions.asking import Ask, numbered, option
from kade.actions.base import Action, Stakes
from kade.actions.repeats import Repeat
from kade.actions.turn import Turn
from kade.domain.core import describe, journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_fit, dose_times, meds, stock
from kade.models.meds import Med
from kade.models.recurrence import EVERY_DAY, Day, weekday_bit
from kade.models.schedule import DoseTime, Follows, MedSpec, Schedule, TaperStep

DROP = "drop"
"""Agreed when the user has said to drop days or times."""
_COMPARED = timedelta(days=364)

_REPLACE_OR_ADD = "{existing} Replace that schedule, or add a time?"
_WHICH_AMOUNT = "{name} has different amounts at different times. Which changes to {amount}?"
_CRITICAL = "{name} is marked critical. {verb} its reminders?"
_DROPS = "That leaves {name} with fewer doses.\nNow: {old}\nAfter: {new}\nIs that what you want?"


class MedTime(Arguments):
    """What is left out stays as it was for that dose."""

    at: TimeOfDay
    label: str = ""
    amount: str = ""
    weekdays: Weekdays = EVERY_DAY
    units: Hidden[float | None] = None
    follows: Hidden[Follows | None] = None
    not_after: Hidden[TimeOfDay | None] = None
    slot: Hidden[int] = 0

    @classmethod
    def of(cls, one: DoseTime) -> Self:
        return cls(weekdays=one.weekdays_mask, **{name: value for name, value in one if name in cls.model_fields})

    def fields(self) -> dict[str, Any]:
        return {"weekdays_mask" if name == "weekdays" else name: value for name, value in self.given().items()}


class MedStep(Arguments):
    first: Day
    last: Day
    amount: str
    units: Hidden[float | None] = None


class _MedFields(Action):
    tool = "save_med"
    stakes = Stakes.MED

    amount: str = ""
    notes: str = ""
    times: tuple[MedTime, ...] = ()
    repeat: Repeat | None = None
    every_hours: Clearable[float] = None
    first_at: Clearable[Moment] = None
    taper: tuple[MedStep, ...] = ()
    min_gap_hours: Clearable[float] = None
    max_per_day: Clearable[int] = None
    max_unit: Hidden[str] = ""
    critical: bool = False
    status: Literal["active", "paused", "stopped"] | None = None
    resumes_on: Clearable[Day] = None
    stock: Hidden[float | None] = None

    def _spec(self, scope: Scope, old: MedSpec) -> MedSpec:
        changes = self.given("name", "amount", "notes", "critical", "resumes_on")
        if self.status == "stopped":
            changes["active"] = False
        elif self.status or self.resumes_on:
            changes |= {"active": True, "paused": self.status != "active", "resumes_on": self.resumes_on}
        return old.but(**changes, schedule=self._schedule(scope, old.schedule))

    def _schedule(self, scope: Scope, old: Schedule) -> Schedule:
        limits = self.given("every_hours", "min_gap_hours", "max_per_day")
        plan: dict[str, Any] = {name: value or None for name, value in limits.items()} | self.given(
            "first_at", "max_unit"
        )
        if self.given("times"):
            times = dose_times.replaced(old.times, [one.fields() for one in self.times])
            plan = {"times": times, "every_hours": None, **({} if self.every_hours else {"first_at": None}), **plan}
        elif self.every_hours:
            plan["times"] = ()
        if self.given("taper"):
            plan["taper"] = [TaperStep(**dict(step)) for step in self.taper]
        if self.repeat:
            plan["repeat"] = self.repeat.applied(scope.med_clock, old.repeat)
        return old.but(**plan)

    def _count(self, scope: Scope, med: Med) -> None:
        if self.given("stock") and self.stock != stock.left(scope, med):
            stock.count(scope, med, self.stock)


class AddMed(_MedFields):
    """Add, edit, pause or stop a med. times (the whole list; ask if am or pm is unclear) fall daily or by
    repeat; or every_hours counts from the last dose taken; times=[] is as needed. days_on/off: a cycle from
    starts_on. A course ends on ends_on. taper: amounts by date. critical: never held by
    quiet. Use only the user's own amounts and limits."""

    name: str

    def run(self, turn: Turn) -> Med:
        if not (self.given("times") or self.every_hours):
            raise Refusal(Reason.INVALID, "Give times, every_hours, or times=[] for as needed.", "times")
        spec = self._spec(turn.scope, MedSpec(name=self.name))
        try:
            med = meds.add(turn.scope, spec)
        except Refusal as refusal:
            if refusal.reason is Reason.DUPLICATE and isinstance(twin := refusal.rows[0], Med):
                raise self._replace_or_add(refusal, twin, spec) from None
            raise
        self._count(turn.scope, med)
        return med

    def _replace_or_add(self, duplicate: Refusal, twin: Med, new: MedSpec) -> Ask:
        kept = {name: value for name in ("amount", "notes", "critical") if (value := getattr(new, name))}
        edit = EditMed(id=twin.id, **self.given("stock")).agreeing(DROP)
        replace = edit.but(**schedule_arguments(new.schedule), **kept, status="active")
        widen = edit.but(**schedule_arguments(dose_times.widened(twin.spec, new)))
        return Ask(
            _REPLACE_OR_ADD.format(existing=duplicate.message),
            option(("replace", "replace it", "change it", "move it"), replace),
            option(("add a time", "add", "add it", "both", "another time"), widen),
            option(("no", "neither", "leave it")),
            medical=True,
            topic=edit.topic(),
            reason=duplicate.reason,
            field=duplicate.field,
            rows=duplicate.rows,
        )


class EditMed(_MedFields):
    id: int
    name: str = ""

    def topic(self) -> str:
        return f"med {self.id}"

    def run(self, turn: Turn) -> Med:
        scope = turn.scope
        med = scope.get(Med, self.id)
        spec = self._with_one_amount(med, self._spec(scope, med.spec))
        self._confirm_stopping(turn, med, spec)
        if not turn.wording.says_to_drop and _has_fewer_doses(scope, med.schedule, spec.schedule):
            old, new = (describe.schedule(scope.med_clock, one) for one in (med.spec, spec))
            self.confirm(turn, DROP, _DROPS.format(name=med.name, old=old, new=new))
        meds.edit(scope, med, **dict(spec))
        self._count(scope, med)
        return med

    def _with_one_amount(self, med: Med, spec: MedSpec) -> MedSpec:
        """A time's own amount would hide the med's new one, so it gives way. If the times differ, the user picks."""
        times = spec.schedule.times
        spelled_out = {one.at for one in self.times if one.given("amount")}
        hiding = [one for one in times if one.amount and one.at not in spelled_out]
        if not (self.amount and hiding):
            return spec
        if len({one.amount or med.amount for one in times}) > 1:
            raise self._which_amount(med, times)
        plain = [one.but(amount="", units=None) if one in hiding else one for one in times]
        return spec.but(schedule=spec.schedule.but(times=plain))

    def _which_amount(self, med: Med, times: tuple[DoseTime, ...]) -> Ask:
        def setting(picked: tuple[DoseTime, ...], amount: str) -> list[MedTime]:
            return [MedTime.of(one.but(amount=amount, units=None) if one in picked else one) for one in times]

        options = [
            option(ways_to_say(one), self.without("amount").but(times=setting((one,), self.amount))) for one in times
        ]
        options.append(option(("all of them", "all", "both"), self.but(times=setting(times, ""))))
        text = numbered(_WHICH_AMOUNT.format(name=med.name, amount=self.amount), options)
        return Ask(text, *options, medical=True, field="amount")

    def _confirm_stopping(self, turn: Turn, med: Med, spec: MedSpec) -> None:
        stops, pauses = med.active and not spec.active, spec.paused and not med.paused
        if (stops or pauses) and _was_critical(turn.scope, med):
            self.confirm(turn, "critical", _CRITICAL.format(name=med.name, verb="Stop" if stops else "Pause"))


def schedule_arguments(plan: Schedule) -> dict[str, Any]:
    """The arguments that give a med exactly this schedule."""
    return plan.model_dump(exclude={"times", "repeat"}) | {
        "times": [MedTime.of(one) for one in plan.times],
        "repeat": Repeat.exactly(plan.repeat),
    }


def ways_to_say(one: DoseTime) -> list[str]:
    return [describe.wall(one.at), *filter(None, [one.label]), *dose_fit.parts_of_day(one.at.hour)]


def _was_critical(scope: Scope, med: Med) -> bool:
    """As the turn began, so that taking the mark off first is no way round the question."""
    edits = (edit for change in journal.of_turn(scope) for edit in change.edits)
    unmarked = any((e.table, e.row_id) == ("med", med.id) and (e.before or {}).get("critical") for e in edits)
    return med.critical or unmarked


def _has_fewer_doses(scope: Scope, old: Schedule, new: Schedule) -> bool:
    """Whether days or times are dropped. A new start or end date drops neither."""
    today = scope.med_clock.local().date()

    def in_a_year(plan: Schedule) -> float:
        days = [*plan.repeat.but(starts_on=today, ends_on=None).days(today, today + _COMPARED - timedelta(1))]
        if plan.every_hours:
            return len(days) * 24 / plan.every_hours
        return sum(bool(one.weekdays_mask & weekday_bit(day)) for day in days for one in plan.times)

    both_are_intervals = old.every_hours and new.every_hours
    return not both_are_intervals and in_a_year(new) < in_a_year(old)
