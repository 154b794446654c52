"""A med's supply: counts, refills and its prescription cycle."""

from typing import Literal

from kade.actions.arguments import Clearable
from kade.actions.asking import Ask
from kade.actions.base import Action, Stakes
from kade.actions.turn import Turn
from kade.domain.meds import portions, refills, stock
from kade.models.meds import Med, RefillStep
from kade.models.recurrence import Day


class _OfTheSupply(Action):
    # The docstrings of the actions below are joined into one sentence, which describes their tool to the model.
    tool = "set_stock"
    stakes = Stakes.DOSE

    med_id: int

    def _await_the_portion(self, turn: Turn, med: Med) -> None:
        """Where the receipt asks how much a dose uses, a bare number answers it."""
        if portions.unclear(med) is not None and stock.left(turn.scope, med) is not None:
            turn.questions.append(Ask("", incomplete=SetPortion(med_id=med.id, dose_uses=1), medical=True))


class Refill(_OfTheSupply):
    """One of: refill (added) and filled_on;"""

    refill: float | None = None
    unit: str = ""
    filled_on: Day | None = None

    def run(self, turn: Turn) -> Med:
        med = turn.scope.get(Med, self.med_id)
        stock.refill(turn.scope, med, self.refill, self.unit, self.filled_on)
        if self.refill is None:
            # Its receipt asks for the number.
            turn.questions.append(Ask("", incomplete=self, medical=True))
        self._await_the_portion(turn, med)
        return med


class CountStock(_OfTheSupply):
    """left (-1 stops counting);"""

    left: float
    unit: str = ""

    def run(self, turn: Turn) -> Med:
        med = turn.scope.get(Med, self.med_id)
        stock.count(turn.scope, med, None if self.left == -1 else self.left, self.unit)
        self._await_the_portion(turn, med)
        return med


class SetPortion(_OfTheSupply):
    """dose_uses;"""

    dose_uses: float

    def run(self, turn: Turn) -> Med:
        med = turn.scope.get(Med, self.med_id)
        stock.set_portion(turn.scope, med, self.dose_uses)
        return med


class PlanRefills(_OfTheSupply):
    """supply_days per new script and lead_days of warning;"""

    supply_days: Clearable[int] = None
    lead_days: Clearable[int] = None
    prescriber: str = ""

    def run(self, turn: Turn) -> Med:
        med = turn.scope.get(Med, self.med_id)
        refills.set_plan(turn.scope, med, **self.given("supply_days", "lead_days", "prescriber"))
        return med


class SetRefillStep(_OfTheSupply):
    """next_step to chase."""

    next_step: Literal["ask_prescriber", "check_pharmacy", "pick_up"]

    def run(self, turn: Turn) -> Med:
        med = turn.scope.get(Med, self.med_id)
        refills.go_to(turn.scope, med, RefillStep(self.next_step))
        return med
