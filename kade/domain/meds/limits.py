"""Warnings on a dose just logged. They hold only the user's own limits and facts from the log, never advice."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.meds import portions
from kade.models import amounts
from kade.models.amounts import Amount
from kade.models.meds import Dose, Med
from kade.models.schedule import ScheduleKind

_DAY = timedelta(hours=24)
_WHOM_TO_ASK = "If you're unsure or feel unwell, ask a pharmacist or poison control."


def warnings(scope: Scope, med: Med, dose: Dose, at: datetime) -> list[str]:
    plan = med.schedule
    if not (plan.min_gap_hours or plan.max_per_day or dose.slot is None):
        return []
    window = max(_DAY, timedelta(hours=plan.min_gap_hours or 0))
    near = select(Dose).where(Dose.med_id == med.id, col(Dose.taken_at).between(at - window, at + window))
    taken = [(row.taken_at, row) for row in scope.all(near) if row.taken_at]
    gap = min((abs(at - moment) for moment, row in taken if row is not dose), default=None)
    found = [*filter(None, [_too_close(med, dose, gap), _over_maximum(med, at, taken)])]
    return [*found, _WHOM_TO_ASK] if found else []


def _too_close(med: Med, dose: Dose, gap: timedelta | None) -> str | None:
    if gap is None:
        return None
    least = timedelta(hours=med.schedule.min_gap_hours or 0)
    fact = f"That is {describe.duration(gap)} from another dose"
    if gap < least:
        return f"{fact}; your minimum gap is {describe.duration(least)}."
    is_extra = dose.slot is None and med.schedule.kind is not ScheduleKind.AS_NEEDED
    return f"{fact}." if is_extra else None


def _over_maximum(med: Med, at: datetime, taken: list[tuple[datetime, Dose]]) -> str | None:
    """Looks at every 24 hours that hold the dose, since a back-dated one has doses after it too."""
    most, unit = med.schedule.max_per_day, med.schedule.max_unit
    if most is None:
        return None
    ends = [moment for moment, _ in taken if at <= moment < at + _DAY]
    total = max(sum(_size(med, row) for moment, row in taken if end - _DAY < moment <= end) for end in ends)
    if total <= most:
        return None
    return f"That makes {amounts.spelled(total, unit)} in 24 hours; your maximum is {most}."


def _size(med: Med, dose: Dose) -> float:
    """What a dose adds towards the maximum. Three times the usual amount is three doses."""
    amount, unit = Amount.read(dose.amount), med.schedule.max_unit
    usual = max((Amount.read(text) for text, _ in portions.amounts(med.spec)), key=lambda one: one.text == dose.amount)
    times = amount.times(usual) or 1
    if unit == amounts.DOSE:
        return max(1, times)
    if amounts.is_measure(unit):
        return amount.in_unit(unit) or times * (usual.in_unit(unit) or 0)
    return amount.count or times * (usual.count or 1)
