"""What a med's times of day keep when they are edited, whether by the rules, the model or the API."""

from collections.abc import Sequence
from datetime import time
from functools import reduce
from operator import or_
from typing import Any

from kade.domain.core.errors import Reason, Refusal
from kade.domain.meds import dose_fit
from kade.models.recurrence import EVERY_DAY, Unit
from kade.models.schedule import DoseTime, MedSpec, Schedule


def minutes_apart(one: time, other: time) -> int:
    gap = abs((one.hour - other.hour) * 60 + one.minute - other.minute)
    return min(gap, 24 * 60 - gap)


def changed(was: DoseTime, at: time, **given: Any) -> DoseTime:
    """Return the dose time with the given fields. A label, leader or stock use that no longer fits is dropped."""
    # "The morning dose" moved to 9pm is no longer that.
    if dose_fit.answers_to(was.label, "", was.at) and not dose_fit.answers_to(was.label, "", at):
        given.setdefault("label", "")
    if at != was.at:
        given.setdefault("follows", None)
    if given.get("amount", was.amount) != was.amount:
        given.setdefault("units", None)
    return was.but(at=at, **given)


def replaced(old: Sequence[DoseTime], new: Sequence[dict[str, Any]]) -> list[DoseTime]:
    """Build a new list of times. One that stays, or plainly replaces an old one, keeps the fields not given."""
    former = {was.at: was for was in old}
    wanted = {one["at"] for one in new}
    gone, fresh = sorted(former.keys() - wanted), sorted(wanted - former.keys())
    if len(gone) == len(fresh):
        former |= {at: former[was] for at, was in zip(fresh, gone, strict=True)}
    same_days = {(was.at, was.weekdays_mask): was for was in old}
    heirs = (same_days.get((one["at"], one.get("weekdays_mask", 0))) or former.get(one["at"]) for one in new)
    return [changed(was or DoseTime(at=one["at"]), **one) for was, one in zip(heirs, new, strict=True)]


def days_of(plan: Schedule) -> int:
    """The weekdays on which any of its times falls."""
    return reduce(or_, (one.weekdays_mask for one in plan.times), 0) & plan.repeat.weekdays_mask


def as_on(spec: MedSpec, days: int) -> MedSpec:
    """The med with only the times that fall on these weekdays."""
    times = [one for one in spec.schedule.times if one.weekdays_mask & days]
    return spec.but(schedule=spec.schedule.but(times=times))


def on_some_days(old: MedSpec, new: MedSpec, days: int) -> MedSpec:
    """`new` on these weekdays, and `old` on all the others."""
    repeat = old.schedule.repeat
    if not (old.schedule.times and new.schedule.times) or repeat.unit is not Unit.DAY:
        raise Refusal(Reason.INVALID, "Only a med taken at set times each day can differ by weekday.", "only_on")
    amount = "" if new.amount == old.amount else new.amount
    parts = [(one, one.weekdays_mask & repeat.weekdays_mask & ~days) for one in old.schedule.times]
    parts += [(one.but(amount=one.amount or amount), one.weekdays_mask & days) for one in new.schedule.times]
    masks: dict[DoseTime, int] = {}
    for one, mask in parts:
        alike = one.but(weekdays_mask=EVERY_DAY)
        masks[alike] = masks.get(alike, 0) | mask
    repeat = repeat.but(weekdays_mask=repeat.weekdays_mask | days)
    times = [
        one if mask == repeat.weekdays_mask else one.but(weekdays_mask=mask) for one, mask in masks.items() if mask
    ]
    return new.but(amount=old.amount, schedule=new.schedule.but(times=times, repeat=repeat))


def widened(old: MedSpec, new: MedSpec) -> Schedule:
    """The old schedule with the new times added, each keeping its own weekdays and amount."""
    plan, old_days, new_days = old.schedule, old.schedule.repeat.weekdays_mask, new.schedule.repeat.weekdays_mask
    amount = "" if new.amount == old.amount else new.amount
    taken = {one.at for one in plan.times}
    fresh = [one.but(amount=one.amount or amount) for one in new.schedule.times if one.at not in taken]
    if not fresh:
        return plan
    times = [*plan.times, *fresh]
    if old_days != new_days:
        times = [one.but(weekdays_mask=one.weekdays_mask & (new_days if one in fresh else old_days)) for one in times]
    return plan.but(times=times, repeat=plan.repeat.but(weekdays_mask=old_days | new_days), every_hours=None)
