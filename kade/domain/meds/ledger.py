"""Reading a med's stock from its ledger of counts, refills and doses."""

from datetime import datetime

from sqlmodel import col, func, select

from kade.domain.core.scope import Scope
from kade.domain.meds import portions
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med, StockEntry

_UNLOGGED = (DoseStatus.MISSED, DoseStatus.NOT_REMINDED)


def entries(scope: Scope, med: Med) -> list[StockEntry]:
    """Its counts and refills, oldest first."""
    if med.stock_counted_at is None:
        return []
    own = select(StockEntry).where(StockEntry.med_id == med.id)
    return scope.all(own.order_by(col(StockEntry.at), col(StockEntry.id)))


def since_count(scope: Scope, med: Med) -> list[StockEntry]:
    """The entries that what is left depends on. Empty if that is unknown."""
    current: list[StockEntry] = []
    for entry in entries(scope, med):
        if entry.quantity is None:
            current = []
        elif entry.is_refill:
            current.append(entry)
        else:
            current = [entry]
    return current


def balance(scope: Scope, med: Med, *, unlogged_too: bool = False) -> float | None:
    """What is left, or None if unknown. With `unlogged_too`, doses that were never answered count as taken."""
    current = since_count(scope, med)
    if not current:
        return None
    left = 0.0
    for entry, end in zip(current, [*(later.at for later in current[1:]), None], strict=True):
        used = taken(scope, med, entry.at, end) + (_unlogged(scope, med, entry.at, end) if unlogged_too else 0)
        left = max(0, left + (entry.quantity or 0) - used)
    return round(left, 3)


def taken(scope: Scope, med: Med, start: datetime, end: datetime | None = None) -> float:
    """The stock used by the doses taken from `start` up to `end`."""
    query = select(func.sum(Dose.units)).where(Dose.med_id == med.id, col(Dose.taken_at) >= start)
    return scope.session.exec(query.where(col(Dose.taken_at) < end) if end else query).one() or 0


def _unlogged(scope: Scope, med: Med, start: datetime, end: datetime | None) -> float:
    query = select(Dose.amount, Dose.slot, func.count()).group_by(Dose.amount, col(Dose.slot))
    query = query.where(Dose.med_id == med.id, Dose.due_at >= start, col(Dose.status).in_(_UNLOGGED))
    kinds = scope.session.exec(query.where(Dose.due_at < end) if end else query)
    return sum(portions.uses(med, amount, slot) * count for amount, slot, count in kinds)
