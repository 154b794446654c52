"""What the model has cost, and the monthly budget."""

from dataclasses import dataclass
from datetime import date, time

from dateutil.relativedelta import relativedelta
from sqlalchemy import ColumnElement
from sqlmodel import col, func, select

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.models.usage import ModelCall
from kade.models.users import OWNER


@dataclass(frozen=True)
class Totals:
    calls: int
    input_tokens: int
    """Cached ones included."""
    output_tokens: int
    cost: float


def _totals(scope: Scope, *where: ColumnElement[bool]) -> Totals:
    read = col(ModelCall.input_tokens) + col(ModelCall.cache_write_tokens) + col(ModelCall.cache_read_tokens)
    query = select(func.count(), func.sum(read), func.sum(ModelCall.output_tokens), func.sum(ModelCall.cost))
    own = query.where(ModelCall.user_id == scope.user.id, *where)
    calls, tokens_in, tokens_out, cost = scope.session.exec(own).one()
    return Totals(calls, tokens_in or 0, tokens_out or 0, cost or 0.0)


def _first_of_month(scope: Scope, months_on: int = 0) -> date:
    return scope.clock.local().date().replace(day=1) + relativedelta(months=months_on)


def _in_month(scope: Scope, months_ago: int = 0) -> ColumnElement[bool]:
    start, end = (scope.clock.at(_first_of_month(scope, step - months_ago), time()) for step in (0, 1))
    return (col(ModelCall.at) >= start) & (col(ModelCall.at) < end)


def month(scope: Scope, months_ago: int = 0) -> Totals:
    """A calendar month in the user's zone."""
    return _totals(scope, _in_month(scope, months_ago))


def ceiling(scope: Scope, default: float) -> float | None:
    """The most that a member may spend on the owner's key. The owner has none."""
    if scope.user.id == OWNER:
        return None
    return default if scope.user.budget_ceiling is None else scope.user.budget_ceiling


def budget(scope: Scope, default: float) -> float:
    limits = [limit for limit in (scope.preferences.monthly_budget, ceiling(scope, default)) if limit is not None]
    return min(limits, default=default)


def check_budget(scope: Scope, wanted: float | None, default: float) -> None:
    most = ceiling(scope, default)
    if most is not None and wanted is not None and wanted > most:
        message = f"Your budget can be {dollars(most)} at most. Only the owner of this Kade can raise that."
        raise Refusal(Reason.INVALID, message, "monthly_budget")


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.01 else f"${amount:,.2f}"


def _limit(scope: Scope, default_budget: float) -> str:
    return dollars(budget(scope, default_budget)).removesuffix(".00")


def exhausted(scope: Scope, default_budget: float) -> str | None:
    """Why no model call may be made, once the budget is spent."""
    if month(scope).cost < budget(scope, default_budget):
        return None
    return f"this month's {_limit(scope, default_budget)} budget is spent"


def report(scope: Scope, default_budget: float) -> str:
    now, ever = month(scope), _totals(scope)
    lines = [
        f"💸 This month: {dollars(now.cost)} of your {_limit(scope, default_budget)} budget, for "
        f"{describe.count(now.calls, 'model call')} ({now.input_tokens:,} tokens in, {now.output_tokens:,} out)."
    ]
    if ever.calls > now.calls:
        lines.append(f"Last month: {dollars(month(scope, 1).cost)}. All time: {dollars(ever.cost)}.")
    if scope.first(scope.select(ModelCall, _in_month(scope), ModelCall.guessed)):
        lines.append("I don't know your model's price, so I assumed a high one. KADE_MODEL_PRICE sets it.")
    if exhausted(scope, default_budget):
        again = describe.day(scope.clock, _first_of_month(scope, 1))
        lines.append(f"The budget is spent, so no model until {again} or you raise it. Reminders and meds carry on.")
    return "\n".join(lines)
