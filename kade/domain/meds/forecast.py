"""When a med runs out. Doses that were never logged are assumed to have been taken."""

from collections.abc import Iterator
from datetime import date, timedelta

from sqlmodel import col

from kade.domain.core.scope import Scope
from kade.domain.meds import chains, ledger, planning, portions, timetable
from kade.models.meds import Dose, Med
from kade.models.schedule import ScheduleKind

_IN_SIGHT = timedelta(days=400)
_RECENT = timedelta(days=14)
"""An as-needed med is forecast from its use over this long."""
_USUAL_SUPPLY_DAYS = 30
"""What a refill of unknown size is assumed to cover."""


def runs_out(scope: Scope, med: Med) -> date | None:
    """The first day that the stock does not cover. None if it is not counted, or that day is not in sight."""
    left = ledger.balance(scope, med, unlogged_too=True) if med.active else None
    if left is None:
        return None
    timed = med.schedule.kind is ScheduleKind.TIMES
    return _if_still_taken(scope, med, _first_uncovered(scope, med, left) if timed else _at_its_rate(scope, med, left))


def fill_due(scope: Scope, med: Med) -> date | None:
    """The last fill's date plus the days that it covers, for a prescription cycle or a refill of unknown size."""
    entries = ledger.entries(scope, med)
    fill = next((entry for entry in reversed(entries) if entry.is_refill), None)
    if fill is None:
        return None
    of_unknown_size = fill.quantity is None and fill is entries[-1]
    days = med.refill_plan.supply_days or (_USUAL_SUPPLY_DAYS if of_unknown_size else None)
    return _if_still_taken(scope, med, scope.med_clock.local(fill.at).date() + timedelta(days) if days else None)


def used_in(scope: Scope, med: Med, days: int) -> float:
    """The stock that its set times call for over that many days, from tomorrow."""
    first = scope.med_clock.local().date() + timedelta(1)
    coming = timetable.occurrences(med, first, first + min(timedelta(days - 1), _IN_SIGHT))
    return sum(portions.uses(med, timetable.amount_on(med, day, one), one.slot) for day, one in coming)


def lead_days(scope: Scope, med: Med) -> int:
    own = med.refill_plan.lead_days
    return scope.preferences.refill_days if own is None else own


def _if_still_taken(scope: Scope, med: Med, day: date | None) -> date | None:
    """That day, or today if it has passed. None if by then the med is stopped, finished or paused for good."""
    if day is None:
        return None
    day = max(day, scope.med_clock.local().date())
    return None if timetable.is_finished(med, day) or not timetable.is_on(med, date.max) else day


def _first_uncovered(scope: Scope, med: Med, left: float) -> date | None:
    for day, amount, slot in _still_to_take(scope, med):
        left -= portions.uses(med, amount, slot)
        if round(left, 6) < 0:
            return day
    return None


def _still_to_take(scope: Scope, med: Med) -> Iterator[tuple[date, str, int | None]]:
    """The day, amount and slot of each dose that is open or still to come."""
    pending = scope.select(Dose, Dose.med_id == med.id, col(Dose.next_at).is_not(None))
    for dose in sorted(scope.all(pending), key=lambda dose: dose.due_at):
        yield scope.med_clock.local(dose.due_at).date(), dose.amount, dose.slot
    leaders = {med_id: scope.get(Med, med_id) for med_id in chains.leader_ids(med)}
    for _, day, one in planning.unplanned(scope, med, _IN_SIGHT):
        if not (one.follows and one.follows.med_id) or _has_a_dose(leaders[one.follows.med_id], day):
            yield day, timetable.amount_on(med, day, one), one.slot


def _has_a_dose(med: Med, day: date) -> bool:
    return any(timetable.occurrences(med, day, day)) if med.schedule.times else timetable.runs_on(med, day)


def _at_its_rate(scope: Scope, med: Med, left: float) -> date | None:
    today = scope.med_clock.local().date()
    if hours := med.schedule.every_hours:
        daily = portions.uses(med, timetable.amount_on(med, today)) * 24 / hours * timetable.runs_on(med, today)
    else:
        daily = ledger.taken(scope, med, scope.now - _RECENT) / _RECENT.days
    if not left:
        return today
    return today + timedelta(int(left / daily)) if daily and left / daily <= _IN_SIGHT.days else None
