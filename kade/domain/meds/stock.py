"""Counting and refilling a med, and saying how much is left."""

from datetime import date, datetime, timedelta

from sqlmodel import col, select

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.meds import forecast, ledger, portions
from kade.models import amounts
from kade.models.amounts import Amount, Portion
from kade.models.choices import TodoStatus
from kade.models.meds import Dose, Med, RefillStep, StockEntry
from kade.models.todos import Todo

MAX_STOCK = 100_000
_SAME_REFILL = timedelta(days=7)
"""A size given this soon after a refill of unknown size is that refill's."""


def left(scope: Scope, med: Med) -> float | None:
    """What is left by the log. None when the user has given no count."""
    return ledger.balance(scope, med)


def summary(scope: Scope, med: Med) -> str:
    return f"{med.name}: {standing(scope, med)}"


def standing(scope: Scope, med: Med) -> str:
    """As in "24 left, about 24 days (runs out Fri Feb 5)"."""
    logged, likely = left(scope, med), ledger.balance(scope, med, unlogged_too=True)
    text = "not counted" if logged is None else f"{amounts.spelled(logged, med.stock_unit)} left"
    if likely is not None and likely != logged:
        text += f" by the log, or {likely:g} if the doses not logged were taken"
    day, today = forecast.runs_out(scope, med), scope.med_clock.local().date()
    if day and day > today and likely != 0:
        text += f", about {describe.count((day - today).days, 'day')} (runs out {describe.day(scope.clock, day)})"
    if (due := forecast.fill_due(scope, med)) and (due != day or likely == 0):
        text += f"; next fill due {'now' if due == today else describe.day(scope.clock, due)}"
    return text


def tell_use(med: Med) -> str:
    """Say how much stock a dose uses. If that is unclear, return the question and mark it as asked."""
    if (amount := portions.unclear(med)) is not None:
        med.portion_asked = True
        dose = f"{med.name} {amount}".strip()
        question = f"How much of the stock does one dose of {dose} use?"
        return f"{question} I count 1 until you tell me, as in “a dose of {med.name} uses 2”."
    used = dict.fromkeys(portions.uses(med, amount, slot) for amount, slot in portions.amounts(med.spec))
    return f"A dose uses {describe.listed((amounts.spelled(units, med.stock_unit) for units in used), 'or')}."


def warning_starts(scope: Scope, med: Med) -> datetime | None:
    """When it counts as running low: now if it already does, and None if that is not in sight."""
    day = min(filter(None, [forecast.runs_out(scope, med), forecast.fill_due(scope, med)]), default=None)
    if day is None:
        return None
    first = day - timedelta(forecast.lead_days(scope, med))
    if first <= scope.med_clock.local().date():
        return scope.now
    return scope.med_clock.at(first, scope.preferences.default_time)


def is_low(scope: Scope, med: Med) -> bool:
    return warning_starts(scope, med) == scope.now


def next_morning(scope: Scope) -> datetime:
    return scope.clock.at(scope.clock.today + timedelta(1), scope.preferences.default_time)


def owes_question(scope: Scope, med: Med) -> bool:
    """Whether the user has yet to be asked how much stock a dose uses."""
    return not med.portion_asked and portions.unclear(med) is not None and left(scope, med) is not None


def watch(scope: Scope, med: Med) -> None:
    """Work out when its supply next needs attention. Call after anything that changes the stock or its use."""
    if not med.active:
        med.refill_at = None
    elif owes_question(scope, med):
        med.refill_at = scope.now
    elif med.refill_step is RefillStep.NONE:
        med.refill_at = warning_starts(scope, med)
    else:
        med.refill_at = min(filter(None, [med.refill_at, next_morning(scope)]))


def count(scope: Scope, med: Med, quantity: float | None, unit: str = "") -> None:
    """Set what is left now. None stops the counting."""
    draft = Draft(scope)
    if quantity is not None:
        _check(quantity, "stock")
        draft.set(med, stock_unit=_unit(unit) or _likely_unit(scope, med, quantity))
        quantity += ledger.taken(scope, med, scope.now)  # What was logged this very instant is already out of it.
    draft.set(med, stock_counted_at=scope.now)
    draft.add(StockEntry(user_id=med.user_id, med_id=med.id, at=scope.now, quantity=quantity))
    if med.refill_step is not RefillStep.NONE and not is_low(scope, med):
        _end_chase(scope, draft, med)
    _record(scope, draft, med, "Stock counted")


def refill(scope: Scope, med: Med, quantity: float | None, unit: str = "", day: date | None = None) -> None:
    """Record a fill, now or on an earlier day. Without a quantity, the receipt asks for it."""
    if quantity is not None and quantity <= 0:
        raise Refusal(Reason.INVALID, "A refill is more than 0.", "count")
    if day and day > scope.clock.local().date():
        raise Refusal(Reason.INVALID, f"{describe.day(scope.clock, day)} is still to come.", "filled_on")
    draft = Draft(scope)
    if quantity is not None:
        _check(quantity, "count")
        _settle_unit(scope, draft, med, quantity, _unit(unit))
    at, verb = scope.now, "Refilled"
    if day and day < scope.clock.today:
        at, verb = scope.clock.start_of(day), f"Refilled {describe.day(scope.clock, day)}"
    if earlier := _awaits_its_size(scope, med, at):
        draft.set(earlier, quantity=quantity)
    else:
        draft.add(StockEntry(user_id=med.user_id, med_id=med.id, at=at, is_refill=True, quantity=quantity))
    draft.set(med, stock_counted_at=scope.now)
    _end_chase(scope, draft, med)
    _record(scope, draft, med, verb)


def set_portion(scope: Scope, med: Med, units: float) -> None:
    """Say how much stock a dose uses. The doses taken since the last count are counted again."""
    _check(units, "units")
    current = ledger.since_count(scope, med)
    since = col(Dose.taken_at) >= (current[0].at if current else scope.now)
    usual = [
        dose
        for dose in scope.all(select(Dose).where(Dose.med_id == med.id, since))
        if dose.units == portions.uses(med, dose.amount, dose.slot)
    ]
    amount = portions.unclear(med) or portions.amounts(med.spec)[0][0]
    draft = Draft(scope).set(med, portion=Portion(amount=amount, units=units))
    for dose in usual:
        draft.set(dose, units=portions.uses(med, dose.amount, dose.slot))
    watch(scope, med)
    draft.record(f"📦 {summary(scope, med)}. {tell_use(med)}")


def tick_off_step(scope: Scope, draft: Draft, med: Med) -> None:
    """Complete the todo of the refill step that is being chased, if it is open."""
    todo = scope.find(Todo, med.refill_todo_id)
    if todo and todo.done_at is None:
        draft.set(todo, status=TodoStatus.DONE, done_at=scope.now, snoozed_until=None, woke_at=None)


def _end_chase(scope: Scope, draft: Draft, med: Med) -> None:
    tick_off_step(scope, draft, med)
    draft.set(med, refill_step=RefillStep.NONE, refill_todo_id=None)


def _check(quantity: float, field: str) -> None:
    if not 0 <= quantity <= MAX_STOCK:
        raise Refusal(Reason.INVALID, f"Stock is a number from 0 to {MAX_STOCK:,}.", field)


def _unit(word: str) -> str:
    if word and amounts.unit_named(word) is None:
        raise Refusal(Reason.INVALID, "I count stock in units such as tablets, ml, puffs or doses.", "stock_unit")
    return amounts.unit_named(word) or ""


def _likely_unit(scope: Scope, med: Med, quantity: float) -> str:
    """The unit of a count that names none: the last count's, else that of a liquid if there is a dose's worth."""
    if med.stock_unit or left(scope, med) is not None:
        return med.stock_unit
    amount = Amount.read(portions.amounts(med.spec)[0][0])
    return amount.poured_in if quantity >= (amount.in_unit(amount.poured_in) or 0) else ""


def _settle_unit(scope: Scope, draft: Draft, med: Med, quantity: float, unit: str) -> None:
    """Set the stock's unit from a first refill, or refuse one whose unit cannot be added to what is left."""
    if left(scope, med) is None:
        draft.set(med, stock_unit=unit or _likely_unit(scope, med, quantity))
    elif unit and not amounts.same_kind(unit, med.stock_unit) and (med.stock_unit or amounts.is_measure(unit)):
        message = f"{summary(scope, med)}. I can't add {amounts.spelled(quantity, unit)} to that. Tell me the total."
        raise Refusal(Reason.INVALID, message, "stock_unit")


def _awaits_its_size(scope: Scope, med: Med, at: datetime) -> StockEntry | None:
    for last in ledger.entries(scope, med)[-1:]:
        if last.is_refill and last.quantity is None and timedelta(0) <= at - last.at < _SAME_REFILL:
            return last
    return None


def _record(scope: Scope, draft: Draft, med: Med, verb: str) -> None:
    receipt = f"📦 {verb}: {summary(scope, med)}."
    if left(scope, med) is not None:
        receipt += f" {tell_use(med)}"
    elif ledger.entries(scope, med)[-1].is_refill:
        receipt += f" How many did you get? Say “refilled {med.name} 30”."
    watch(scope, med)
    draft.record(receipt)
