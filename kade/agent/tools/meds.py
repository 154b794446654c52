"""Tools for meds and their stock."""

from typing import Any, Literal

from kade.agent.tools import times as when
from kade.agent.tools.base import Arguments, Result, given, needed
from kade.agent.tools.times import Repeat, TimeOfDay, Weekday
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_times, meds, stock
from kade.models.meds import Med
from kade.models.recurrence import Day
from kade.models.schedule import MedSpec, Schedule, TaperStep


class MedTime(Arguments):
    at: TimeOfDay
    label: str | None = None
    amount: str | None = None
    weekdays: list[Weekday] | None = None


class MedStep(Arguments):
    first: Day
    last: Day
    amount: str


def save_med(  # noqa: C901
    scope: Scope,
    id: int | None = None,
    name: str | None = None,
    amount: str | None = None,
    notes: str | None = None,
    times: list[MedTime] | None = None,
    repeat: Repeat | None = None,
    days_on: int | None = None,
    days_off: int | None = None,
    every_hours: float | None = None,
    first_at: str | None = None,
    taper: list[MedStep] | None = None,
    min_gap_hours: float | None = None,
    max_per_day: int | None = None,
    critical: bool | None = None,
    status: Literal["active", "paused", "stopped"] | None = None,
    resumes_on: Day | None = None,
) -> Result:
    """Add, edit, pause or deactivate a med. times (the whole list; ask if am or pm is unclear) fall daily or by
    repeat; or every_hours counts from the last dose taken; times=[] is as needed. days_on/off: a cycle from
    repeat.starts_on. A course ends on repeat.ends_on. taper: amounts by date. critical: never held by
    quiet. Use only the user's own amounts and limits."""
    med = None if id is None else scope.get(Med, id)
    if med is None and times is None and not every_hours:
        raise Refusal(Reason.INVALID, "Give times, every_hours, or times=[] for as needed. If unsure, ask.", "times")
    old = med.schedule if med else Schedule()
    if med and amount and amount != med.amount:  # Each time's own amount would hide the new one.
        old = old.but(times=[one.but(amount="", units=None) for one in old.times])
    limits = given(every_hours=every_hours, min_gap_hours=min_gap_hours, max_per_day=max_per_day)
    plan = {field: value or None for field, value in limits.items()}
    if times is not None:
        plan = {"every_hours": None, "first_at": None, **plan}
        plan["times"] = dose_times.replaced(old.times, [_fields(one) for one in times])
    elif every_hours:
        plan["times"] = ()
    if first_at:
        plan["first_at"] = when.moment(scope.clock, first_at, "first_at")
    if taper is not None:
        plan["taper"] = [TaperStep(**dict(step)) for step in taper]
    pattern = old.repeat
    if repeat:
        pattern = repeat.recurrence(scope.med_clock, pattern, days_on=pattern.days_on, days_off=pattern.days_off)
        if pattern.days_on and not pattern.starts_on:
            pattern = pattern.but(starts_on=old.repeat.starts_on)
    if days_on is not None:
        pattern = pattern.but(days_on=days_on or None)
    plan["repeat"] = pattern.but(**given(days_off=days_off))

    changes = given(name=name, amount=amount, notes=notes, critical=critical, schedule=old.but(**plan))
    if status or resumes_on:
        paused = status in ("paused", None)
        changes |= {"active": status != "stopped", "paused": paused, "resumes_on": resumes_on}
    if med is None:
        needed("name", name)
        return meds.add(scope, MedSpec(**changes))
    meds.edit(scope, med, **changes)
    return med


def _fields(one: MedTime) -> dict[str, Any]:
    mask = None if one.weekdays is None else when.mask(one.weekdays)
    return given(at=one.at, label=one.label, amount=one.amount, weekdays_mask=mask)


def set_stock(scope: Scope, med_id: int, left: float | None = None, refill: float | None = None) -> None:
    """left: the pills there are now (-1 stops counting). refill: pills added; ask how many."""
    med = scope.get(Med, med_id)
    if refill is not None and left is None:
        stock.refill(scope, med, refill)
    elif left is not None and refill is None:
        stock.count(scope, med, None if left == -1 else left)
    else:
        raise Refusal(Reason.INVALID, "Give either left or refill.", "left")
