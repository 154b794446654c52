"""Adding and editing meds. Every edit is a whole new MedSpec, saved by one function."""

from datetime import time, timedelta
from typing import Any

from sqlmodel import col

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.meds import planning, stock
from kade.models.meds import Med
from kade.models.schedule import DoseTime, MedSpec, Schedule

MAX_MEDS = 100


def every(scope: Scope) -> list[Med]:
    return scope.all(scope.select(Med).order_by(col(Med.id)))


def active(scope: Scope) -> list[Med]:
    return [med for med in every(scope) if med.active]


def summary(scope: Scope, spec: MedSpec) -> str:
    away = f" ({scope.user.med_timezone} time)" if scope.user.med_timezone != scope.user.timezone else ""
    return describe.med(scope.med_clock, spec) + away


def add(scope: Scope, spec: MedSpec) -> Med:
    """A deactivated med of that name starts again, with its history."""
    check_name(scope, spec, None)
    former = next((med for med in every(scope) if names.key(med.name) == names.key(spec.name)), None)
    return _save(scope, former, spec)


def edit(scope: Scope, med: Med, **changes: Any) -> None:
    """`changes` are fields of MedSpec: `active=False` deactivates, `paused=True` pauses."""
    spec = med.spec.but(**changes)
    check_name(scope, spec, med)
    _save(scope, med, spec)


def minutes_apart(one: time, other: time) -> int:
    gap = abs((one.hour - other.hour) * 60 + one.minute - other.minute)
    return min(gap, 24 * 60 - gap)


def check_name(scope: Scope, spec: MedSpec, med: Med | None) -> None:
    others = [other for other in active(scope) if other is not med] if spec.active else []
    if twin := next((other for other in others if names.key(other.name) == names.key(spec.name)), None):
        raise Refusal(Reason.DUPLICATE, f"You already have {summary(scope, twin.spec)}.", "name", [twin])
    if len(others) >= MAX_MEDS:
        raise Refusal(Reason.INVALID, f"{MAX_MEDS} active meds is the limit.", "name")


def _save(scope: Scope, med: Med | None, spec: MedSpec) -> Med:
    spec = spec.but(
        name=checked(spec.name, "name", 80),
        amount=checked(spec.amount, "amount", 60, required=False),
        notes=checked(spec.notes, "notes", 300, required=False),
        resumes_on=spec.resumes_on if spec.paused else None,
        schedule=_settled(scope, med, spec.schedule),
    )
    return _store(scope, med, spec)


def _store(scope: Scope, med: Med | None, spec: MedSpec) -> Med:
    draft = Draft(scope)
    if med is None:
        verb = "added"
        draft.add(med := Med(user_id=scope.user.id, running_since=scope.now, **dict(spec)))
    else:
        planning.sync(scope, med)  # What the old schedule called for until now stays on the record.
        verb = "updated" if med.active or not spec.active else "added"
        was, now = med.schedule, spec.schedule
        restarted = (med.active, med.paused, was.every_hours, was.first_at) != (
            spec.active,
            spec.paused,
            now.every_hours,
            now.first_at,
        )
        draft.set(med, **dict(spec), running_since=scope.now if restarted else med.running_since)
    planning.sync(scope, med)
    stock.watch(scope, med)
    due_at = planning.next_due(scope, med)
    following = f". Next dose {describe.moment(scope.clock, due_at)}" if due_at else ""
    draft.record(f"💊 Med {verb}: {summary(scope, spec)}{following}")
    return med


def _settled(scope: Scope, med: Med | None, plan: Schedule) -> Schedule:
    """Give each time its slot, and the recurrence the day it counts from."""
    old = med.schedule if med else Schedule()
    start = plan.repeat.starts_on
    if start is None and med and med.active and old.repeat.but(starts_on=None) == plan.repeat:
        start = old.repeat.starts_on
    if start is None and (plan.repeat.every > 1 or plan.repeat.days_on or plan.repeat.unit != "day"):
        local = scope.med_clock.local()
        all_passed = bool(plan.times) and all(one.at <= local.time() for one in plan.times)
        first = local.date() + timedelta(all_passed)
        probe = plan.repeat.model_copy(update={"every": 1, "starts_on": first})
        start = next(probe.days(first, first + timedelta(days=400)), None)
    taper = sorted(plan.taper, key=lambda step: step.first)
    return plan.but(times=_slotted(old.times, plan.times), repeat=plan.repeat.but(starts_on=start), taper=taper)


def _slotted(old: tuple[DoseTime, ...], new: tuple[DoseTime, ...]) -> list[DoseTime]:
    """A moved time inherits the slot of the one it replaces, so a day's dose is not prompted again."""
    pairs = sorted(
        (one.slot != was.slot, minutes_apart(one.at, was.at), index, was.slot)
        for index, one in enumerate(new)
        for was in old
    )
    slots: dict[int, int] = {}
    for _, _, index, slot in pairs:
        if index not in slots and slot not in slots.values():
            slots[index] = slot
    for index, one in enumerate(new):
        # Numbered by its minute of the day, a time that is dropped and added again finds its own doses.
        slot = one.at.hour * 60 + one.at.minute + 1
        while index not in slots and slot in slots.values():
            slot += 24 * 60
        slots.setdefault(index, slot)
    former = {was.slot: was for was in old}
    placed = (
        one.but(slot=slots[index], shift=planning.shift_after(was, one.at) if (was := former.get(slots[index])) else 0)
        for index, one in enumerate(new)
    )
    return sorted(placed, key=lambda one: one.at)
