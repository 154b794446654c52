"""Stock, refills and adherence."""

from datetime import timedelta

from kade.conversation import finding, phrases
from kade.conversation.turn import Reply, Turn, handles
from kade.domain import meds, stock, views
from kade.language.intents import (
    About,
    Adherence,
    Refilled,
    Stock,
)
from kade.models.meds import Med

_REPORT_DAYS = 30


class StockAfterRefill(About):
    had: float
    count: float = 0


@handles
def count_stock(turn: Turn, intent: Stock) -> Reply | None:
    scope = turn.scope
    if intent.count is None:
        asked = finding.find(turn, intent, Med) if intent.name else meds.active(scope)
        return Reply("\n".join(stock.summary(scope, med) for med in asked) or views.med_list(scope), medical=True)
    for med in finding.find(turn, intent, Med):
        stock.count(scope, med, intent.count)
    return None


@handles
def refilled(turn: Turn, intent: Refilled) -> Reply | None:
    scope = turn.scope
    low = [med for med in meds.active(scope) if med.refill_at]
    rows = low if len(low) == 1 and not (intent.name or intent.ids) else finding.find(turn, intent, Med)
    if intent.count is not None:
        for med in rows:
            stock.refill(scope, med, intent.count)
        return None
    total = finding.aimed(StockAfterRefill(had=stock.left(scope, rows[0]) or 0), rows[0])
    for med in rows:
        stock.count(scope, med, None, "Refilled")
    question = phrases.HOW_MANY.format(name=rows[0].name)
    return Reply(question, incomplete=total, medical=True)


@handles
def stock_after_refill(turn: Turn, intent: StockAfterRefill) -> None:
    for med in finding.find(turn, intent, Med):
        stock.count(turn.scope, med, intent.had + intent.count, "Refilled")


@handles
def adherence(turn: Turn, intent: Adherence) -> Reply:
    last = intent.last or turn.scope.clock.today
    first = intent.first or last - timedelta(_REPORT_DAYS - 1)
    asked: list[Med | None] = [*finding.find(turn, intent, Med)] if intent.name or intent.ids else [None]
    return Reply("\n".join(views.adherence_report(turn.scope, first, last, med) for med in asked), medical=True)
