"""Adding and editing meds."""

from datetime import timedelta
from typing import Any, Literal

from kade.actions.arguments import Clearable, Hidden, Moment, Weekdays
from kade.actions.asking import Ask, numbered, option
from kade.actions.base import Action, Stakes
from kade.actions.med_times import MedStep, MedTime, schedule_arguments, times_from, ways_to_say
from kade.actions.repeats import Repeat
from kade.actions.turn import Turn
from kade.domain.core import describe, journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_times, meds, planned_changes, portions, stock
from kade.models import amounts
from kade.models.meds import Med
from kade.models.recurrence import Day, weekday_bit
from kade.models.schedule import DoseTime, MedSpec, Schedule, TaperStep

DROP = "drop"
"""Agreed when the user has said to drop days or times."""
_COMPARED = timedelta(days=364)

_REPLACE_OR_ADD = "{existing} Replace that schedule, or add a time?"
_WHICH_AMOUNT = "{name} has different amounts at different times. Which changes to {amount}?"
_DOSES_OR_PIECES = "A dose of {name} is {amount}. Is your maximum {doses} a day, or {pieces}?"
_TAPER_OR_TIMES = "{name} would have both a taper and an amount for each time. Which sets the amount?"
_END_THE_TAPER = "{name} follows a taper. Replace that with {amount} from now on?"
_GAP = "That leaves {name} with no doses until {first}. Is that what you want?"
_CRITICAL = "{name} is marked critical. {verb} its reminders?"
_DROPS = "That leaves {name} with fewer doses.\nNow: {old}\nAfter: {new}\nIs that what you want?"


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
    max_unit: str = ""
    critical: bool = False
    status: Literal["active", "paused", "stopped"] | None = None
    resumes_on: Clearable[Day] = None
    stock: Hidden[float | None] = None
    stock_unit: Hidden[str] = ""

    def _spec(self, scope: Scope, old: MedSpec) -> MedSpec:
        changes = self.given("name", "amount", "notes", "critical", "resumes_on")
        if self.status == "stopped":
            changes["active"] = False
        elif self.status or self.resumes_on:
            changes |= {"active": True, "paused": self.status != "active", "resumes_on": self.resumes_on}
        return old.but(**changes, schedule=self._schedule(scope, old.schedule))

    def _schedule(self, scope: Scope, old: Schedule) -> Schedule:
        limits = self.given("every_hours", "min_gap_hours", "max_per_day")
        plan: dict[str, Any] = {name: value or None for name, value in limits.items()} | self.given("first_at")
        if self.given("times"):
            times = times_from(scope, old.times, self.times)
            plan = {"times": times, "every_hours": None, **({} if self.every_hours else {"first_at": None}), **plan}
        elif self.every_hours:
            plan["times"] = ()
        if self.max_unit or self.given("max_per_day"):
            plan["max_unit"] = self._max_unit(old)
        if self.given("taper"):
            plan["taper"] = [TaperStep(**dict(step)) for step in self.taper]
        if self.repeat:
            plan["repeat"] = self.repeat.applied(scope.med_clock, old.repeat)
        return old.but(**plan)

    def _max_unit(self, old: Schedule) -> str:
        unit = amounts.unit_named(self.max_unit or old.max_unit)
        if unit is None:
            raise Refusal(Reason.INVALID, "A maximum counts doses, or a unit such as tablets or mg.", "max_unit")
        return unit

    def _ask_what_is_unclear(self, turn: Turn, old: MedSpec, spec: MedSpec) -> None:
        plan = spec.schedule
        changed = (plan.taper, plan.times) != (old.schedule.taper, old.schedule.times)
        if changed and plan.taper and any(one.amount for one in plan.times):
            plain = [MedTime.of(one.but(amount="", units=None)) for one in plan.times]
            options = option(("the taper", "taper"), self.but(times=plain)), option("each time", self.but(taper=()))
            raise Ask(numbered(_TAPER_OR_TIMES.format(name=spec.name), options), *options, medical=True, field="taper")
        # Over the API, a maximum with no unit is documented as doses.
        if self.max_per_day and not self.max_unit and turn.was_said:
            self._ask_what_the_maximum_counts(spec, self.max_per_day)

    def _ask_what_the_maximum_counts(self, spec: MedSpec, most: int) -> None:
        usual = amounts.Amount.read(portions.amounts(spec)[0][0])
        if usual.count in (None, 1):
            return
        units = amounts.DOSE, usual.form or "pill"
        doses, pieces = (amounts.spelled(most, unit) for unit in units)
        options = [option((amounts.spelled(most, unit), unit, f"{unit}s"), self.but(max_unit=unit)) for unit in units]
        text = _DOSES_OR_PIECES.format(name=spec.name, amount=usual.text, doses=doses, pieces=pieces)
        raise Ask(text, *options, medical=True, field="max_unit")

    def _count(self, scope: Scope, med: Med) -> None:
        left = stock.left(scope, med)
        quantity = self.stock if self.given("stock") else left
        new_unit = self.stock_unit and amounts.unit_named(self.stock_unit) != med.stock_unit
        if quantity != left or (new_unit and quantity is not None):
            stock.count(scope, med, quantity, self.stock_unit)


class AddMed(_MedFields):
    """Add, edit, pause or stop a med. times (the whole list; ask if am or pm is unclear) fall daily or by repeat,
    or hours after the dose each follows; every_hours counts from the last dose taken; times=[] is as needed.
    days_on/off: a cycle. taper: amounts by date. starting, only_on: edit from that day, or only those weekdays.
    critical: never held by quiet. Use only the user's own amounts and limits."""

    name: str

    def run(self, turn: Turn) -> Med:
        if not (self.given("times") or self.every_hours):
            raise Refusal(Reason.INVALID, "Give times, every_hours, or times=[] for as needed.", "times")
        spec = self._spec(turn.scope, blank := MedSpec(name=self.name))
        self._ask_what_is_unclear(turn, blank, spec)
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
        edit = EditMed(id=twin.id, **self.given("stock", "stock_unit")).agreeing(DROP)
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
    starting: Day | None = None
    only_on: Weekdays | None = None
    drop_planned: Hidden[bool] = False

    def topic(self) -> str:
        return f"med {self.id}"

    def run(self, turn: Turn) -> Med:
        scope = turn.scope
        med = scope.get(Med, self.id)
        whole = med.spec.but(upcoming=()) if self.drop_planned else med.spec
        later = self.starting if self.starting and self.starting > scope.med_clock.local().date() else None
        old = whole.on(later) if later else whole
        spec = self._edited(turn, old)
        self._confirm_stopping(turn, med, spec)
        if not turn.wording.says_to_drop and _has_fewer_doses(scope, old.schedule, spec.schedule):
            before, after = (describe.schedule(scope.med_clock, one) for one in (old, spec))
            self.confirm(turn, DROP, _DROPS.format(name=med.name, old=before, new=after))
        meds.edit(scope, med, **dict(planned_changes.planned(whole, later, spec) if later else spec))
        self._count(scope, med)
        return med

    def _edited(self, turn: Turn, old: MedSpec) -> MedSpec:
        base = dose_times.as_on(old, self.only_on) if self.only_on else old
        spec = self._with_one_amount(base, self._spec(turn.scope, base))
        if self.only_on:
            spec = dose_times.on_some_days(old, spec, self.only_on)
        same_taper = old.schedule.taper and spec.schedule.taper == old.schedule.taper
        if same_taper and spec.amount not in ("", old.amount):
            self.confirm(turn, "taper", _END_THE_TAPER.format(name=old.name, amount=self.amount))
            spec = spec.but(schedule=spec.schedule.but(taper=()))
        self._confirm_gap_before_taper(turn, old, spec)
        self._ask_what_is_unclear(turn, old, spec)
        return spec

    def _confirm_gap_before_taper(self, turn: Turn, old: MedSpec, spec: MedSpec) -> None:
        """Ask before a taper that starts on a later day, since no dose falls until then."""
        clock = turn.scope.med_clock
        first = min((step.first for step in spec.schedule.taper), default=None)
        if turn.was_said and first and first > clock.local().date() and not old.schedule.taper:
            self.confirm(turn, DROP, _GAP.format(name=old.name, first=describe.day(clock, first)))

    def _with_one_amount(self, old: MedSpec, spec: MedSpec) -> MedSpec:
        """Clear the times' own amounts, which would hide the med's new one. If they differ, ask which changes."""
        times = spec.schedule.times
        spelled_out = {one.at for one in self.times if one.given("amount")}
        hiding = [one for one in times if one.amount and spelled_out.isdisjoint([one.at, None])]
        if not (self.amount and hiding):
            return spec
        if len({one.amount or old.amount for one in times}) > 1:
            raise self._which_amount(old.name, times)
        plain = [one.but(amount="", units=None) if one in hiding else one for one in times]
        return spec.but(schedule=spec.schedule.but(times=plain))

    def _which_amount(self, name: str, times: tuple[DoseTime, ...]) -> Ask:
        def setting(picked: tuple[DoseTime, ...], amount: str) -> list[MedTime]:
            return [MedTime.of(one.but(amount=amount, units=None) if one in picked else one) for one in times]

        options = [
            option(ways_to_say(one), self.without("amount").but(times=setting((one,), self.amount))) for one in times
        ]
        options.append(option(("all of them", "all", "both"), self.but(times=setting(times, ""))))
        text = numbered(_WHICH_AMOUNT.format(name=name, amount=self.amount), options)
        return Ask(text, *options, medical=True, field="amount")

    def _confirm_stopping(self, turn: Turn, med: Med, spec: MedSpec) -> None:
        stops, pauses = med.active and not spec.active, spec.paused and not med.paused
        if (stops or pauses) and _was_critical(turn.scope, med):
            self.confirm(turn, "critical", _CRITICAL.format(name=med.name, verb="Stop" if stops else "Pause"))


def _was_critical(scope: Scope, med: Med) -> bool:
    """Whether it was critical when the turn began, so that unmarking it first does not avoid the question."""
    edits = journal.edits_of(journal.of_turn(scope))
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
