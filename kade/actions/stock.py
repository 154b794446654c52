"""How much of a med is left."""

from kade.actions.arguments import Hidden
from kade.actions.asking import Ask
from kade.actions.base import Action, Stakes
from kade.actions.turn import Turn
from kade.domain.meds import stock
from kade.models.meds import Med

_HOW_MANY = "How many {name} did you get? Without a number I can't warn you before you run out again."


class CountStock(Action):
    """left: the pills there are now (-1 stops counting)."""

    tool = "set_stock"
    stakes = Stakes.DOSE

    med_id: int
    left: float

    def run(self, turn: Turn) -> Med:
        med = turn.scope.get(Med, self.med_id)
        stock.count(turn.scope, med, None if self.left == -1 else self.left)
        return med


class Refill(Action):
    """refill: pills added."""

    tool = "set_stock"
    stakes = Stakes.DOSE

    med_id: int
    refill: float | None = None
    had: Hidden[float | None] = None
    """What was left when a refill of an unknown size stopped the counting."""

    def run(self, turn: Turn) -> Med:
        scope = turn.scope
        med = scope.get(Med, self.med_id)
        if self.refill is None:
            later = self.but(had=stock.left(scope, med) or 0)
            turn.questions.append(Ask(_HOW_MANY.format(name=med.name), incomplete=later, medical=True))
            stock.count(scope, med, None, "Refilled")
        elif self.had is None:
            stock.refill(scope, med, self.refill)
        else:
            stock.count(scope, med, self.had + self.refill, "Refilled")
        return med
