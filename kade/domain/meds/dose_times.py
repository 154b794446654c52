"""What a med's times of day keep when they are edited, whether by the rules, the model or the API."""

from collections.abc import Sequence
from datetime import time
from typing import Any

from kade.domain.meds import dose_fit
from kade.models.schedule import DoseTime, MedSpec, Schedule


def changed(was: DoseTime, at: time, **given: Any) -> DoseTime:
    """What is not given stays, unless it would now be untrue."""
    # "The morning dose" moved to 9pm is no longer that.
    if at != was.at and dose_fit.answers_to(was.label, "", was.at) and not dose_fit.answers_to(was.label, "", at):
        given.setdefault("label", "")
    if given.get("amount", was.amount) != was.amount:
        given.setdefault("units", None)
    return was.but(at=at, **given)


def replaced(old: Sequence[DoseTime], new: Sequence[dict[str, Any]]) -> list[DoseTime]:
    """A whole new list, each with `at` and any other fields. One that stays, or plainly replaces another, inherits."""
    former = {was.at: was for was in old}
    wanted = {one["at"] for one in new}
    gone, fresh = sorted(former.keys() - wanted), sorted(wanted - former.keys())
    if len(gone) == len(fresh):
        former |= {at: former[was] for at, was in zip(fresh, gone, strict=True)}
    return [changed(former.get(one["at"], DoseTime(at=one["at"])), **one) for one in new]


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
