"""What goes into the prescriber's report beside the doses."""

from kade.actions.arguments import Moment
from kade.actions.base import Action, Stakes
from kade.actions.turn import Turn
from kade.domain.meds import effects, report
from kade.models.meds import Effect


class LogEffect(Action):
    """A side effect, or how a med is working."""

    tool = "log_effect"
    stakes = Stakes.DOSE

    text: str
    at: Moment | None = None

    def run(self, turn: Turn) -> Effect:
        return effects.add(turn.scope, self.text, self.at)


class DeleteEffect(Action):
    id: int

    def removes(self) -> bool:
        return True

    def run(self, turn: Turn) -> None:
        effects.delete(turn.scope, turn.scope.get(Effect, self.id))


class SetReportName(Action):
    stakes = Stakes.SETTING

    name: str

    def run(self, turn: Turn) -> None:
        report.set_name(turn.scope, self.name)
