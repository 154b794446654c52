"""How much of a med is left, and when to ask for a refill."""

from datetime import timedelta

from sqlmodel import col, func, select

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.meds import planning
from kade.domain.todos import todos
from kade.models.meds import Dose, Med
from kade.models.schedule import ScheduleKind
from kade.models.todos import Todo

MAX_STOCK = 100_000
_FORECAST_DAYS = 400
_RECENT_DAYS = 14


def _used(scope: Scope, med: Med, *where: object) -> float:
    query = select(func.sum(Dose.units)).where(Dose.med_id == med.id, *where)  # type: ignore[arg-type]
    return scope.session.exec(query).one() or 0


def left(scope: Scope, med: Med) -> float | None:
    """None when the user has given no count."""
    if med.stock_counted is None:
        return None
    return max(0, round(med.stock_counted - _used(scope, med, col(Dose.taken_at) >= med.stock_counted_at), 3))


def days_left(scope: Scope, med: Med, within: int = _FORECAST_DAYS) -> int | None:
    """Days until a dose falls due that the stock cannot cover. None if that is not `within` sight, or unknown."""
    remaining, plan, clock = left(scope, med), med.schedule, scope.med_clock
    if remaining is None or not med.active:
        return None
    today = clock.local().date()
    if plan.kind is ScheduleKind.TIMES:
        remaining -= _used(scope, med, col(Dose.next_at).is_not(None), Dose.due_at <= scope.now)
        for day, one in planning.occurrences(med, today, today + timedelta(within)):
            remaining -= planning.portion(med, day, one)[1] * (clock.at(day, one.at) > scope.now)
            if remaining < 0:
                return (day - today).days
        return None
    if plan.every_hours:
        daily = planning.portion(med, today)[1] * 24 / plan.every_hours * planning.runs_on(med, today)
    else:
        daily = _used(scope, med, col(Dose.taken_at) > scope.now - timedelta(_RECENT_DAYS)) / _RECENT_DAYS
    days = int(remaining / daily) if daily else None if remaining else 0
    outlasts_course = days is not None and plan.last_day is not None and days > (plan.last_day - today).days
    return None if days is None or days > within or outlasts_course else days


def summary(scope: Scope, med: Med) -> str:
    remaining, days = left(scope, med), days_left(scope, med)
    if remaining is None:
        return f"{med.name}: not counted"
    return f"{med.name}: {remaining:g} left" + (f", about {describe.count(days, 'day')}" if days else "")


def watch(scope: Scope, med: Med) -> None:
    """Call after anything that changes the stock or its rate of use: it starts or stops the refill warnings."""
    low = days_left(scope, med, scope.preferences.refill_days) is not None
    med.refill_at = (med.refill_at or scope.now) if low else None


def count(scope: Scope, med: Med, amount: float | None, verb: str = "Stock counted") -> None:
    """Set what is left now. None stops the counting."""
    if amount is not None and not 0 <= amount <= MAX_STOCK:
        raise Refusal(Reason.INVALID, f"Stock is a number from 0 to {MAX_STOCK:,}.", "stock")
    counted = None if amount is None else amount + _used(scope, med, col(Dose.taken_at) >= scope.now)
    draft = Draft(scope).set(med, stock_counted=counted, stock_counted_at=scope.now)
    watch(scope, med)
    todo = None if med.refill_at else scope.find(Todo, med.refill_todo_id)
    if med.refill_at is None:
        draft.set(med, refill_todo_id=None)
    draft.record(f"📦 {verb}: {summary(scope, med)}")
    if todo:
        todos.complete(scope, todo)


def refill(scope: Scope, med: Med, amount: float) -> None:
    if amount <= 0:
        raise Refusal(Reason.INVALID, "A refill is more than 0.", "count")
    count(scope, med, (left(scope, med) or 0) + amount, "Refilled")
