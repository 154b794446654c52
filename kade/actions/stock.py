"""How much of a med is left."""

from kade.actions.asking import Ask
from kade.actions.base import Action, Stakes
from kade.actions.turn import Turn
from kade.domain.meds import stock
from kade.models.meds import Med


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

    def run(self, turn: Turn) -> Med:
        med = turn.scope.get(Med, self.med_id)
        stock.refill(turn.scope, med, self.refill)
        if self.refill is None:
            # Its receipt asks for the number.
            turn.questions.append(Ask("", incomplete=self, medical=True))
        return med
