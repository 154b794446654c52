"""Stock, refills and the prescription cycle."""

from kade.actions import stock as supply
from kade.actions.base import Action
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import finding, phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.domain.meds import forecast, meds, stock
from kade.domain.views import views
from kade.language.intents.common import About, Refilled, Stock
from kade.language.intents.meds import DoseUses, PlanRefills, RefillNews, RunningLow
from kade.models.meds import Med, RefillStep


@handles
def count_stock(turn: Turn, intent: Stock) -> Reply | None:
    scope = turn.scope
    if intent.count is None and intent.days is None:
        asked = finding.find(turn, intent, Med) if intent.name or intent.ids else meds.active(scope)
        return Reply("\n".join(stock.summary(scope, med) for med in asked) or views.med_list(scope), medical=True)
    rows = finding.find(turn, intent, Med)
    perform(turn, *(supply.CountStock(med_id=med.id, left=_left(turn, intent, med), unit=intent.unit) for med in rows))
    return None


def _left(turn: Turn, intent: Stock, med: Med) -> float:
    left = intent.count if intent.days is None else forecast.used_in(turn.scope, med, intent.days) or None
    if left is None:  # An as-needed med has no "week's worth".
        raise Unread(running_low(turn, finding.aimed(RunningLow(), med)))
    return left


@handles
def running_low(turn: Turn, intent: RunningLow) -> Reply:
    med = finding.find(turn, intent, Med)[0]
    return Reply(phrases.HOW_MANY_LEFT.format(name=med.name), incomplete=finding.aimed(Stock(), med), medical=True)


def _being_refilled(turn: Turn, intent: About) -> list[Med]:
    """The meds named or, with no name, the only one whose refill is being chased."""
    chased = [med for med in meds.active(turn.scope) if med.refill_step is not RefillStep.NONE]
    return chased if len(chased) == 1 and not (intent.name or intent.ids) else finding.find(turn, intent, Med)


@handles
def refilled(turn: Turn, intent: Refilled) -> None:
    actions: list[Action] = []
    for med in _being_refilled(turn, intent):
        actions.append(supply.Refill(med_id=med.id, refill=intent.count, unit=intent.unit, filled_on=intent.day))
        if intent.supply_days:
            actions.append(supply.PlanRefills(med_id=med.id, supply_days=intent.supply_days))
    perform(turn, *actions)


@handles
def refill_news(turn: Turn, intent: RefillNews) -> None:
    steps = ({"med_id": med.id, "next_step": intent.step.value} for med in _being_refilled(turn, intent))
    perform(turn, *map(supply.SetRefillStep.model_validate, steps))


@handles
def plan_refills(turn: Turn, intent: PlanRefills) -> None:
    plan = intent.model_dump(include={"supply_days", "lead_days", "prescriber"}, exclude_none=True)
    perform(turn, *(supply.PlanRefills(med_id=med.id, **plan) for med in finding.find(turn, intent, Med)))


@handles
def dose_uses(turn: Turn, intent: DoseUses) -> None:
    rows = finding.find(turn, intent, Med)
    perform(turn, *(supply.SetPortion(med_id=med.id, dose_uses=intent.count) for med in rows))
