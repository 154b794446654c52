"""What every action has in common."""

from enum import Enum, auto
from functools import cache
from typing import Any, ClassVar, Self

from pydantic.alias_generators import to_snake

from kade.actions.arguments import Arguments, Hidden
from kade.actions.asking import Ask, option
from kade.actions.turn import Turn
from kade.domain.core.discovery import modules_of
from kade.domain.core.errors import Reason, Refusal
from kade.models.users import Option


class Stakes(Enum):
    """What an action changes, which decides when it is shown first and waits for a yes."""

    ORDINARY = auto()
    SETTING = auto()
    DOSE = auto()
    MED = auto()


class Action(Arguments):
    """One thing that a user can do. It takes ids and typed values, and ends as done, an Ask or a Refusal."""

    tool: ClassVar[str] = ""
    """The model's tool for it. Actions that share one are told apart by their fields; their docstrings describe it."""
    read_only: ClassVar[bool] = False
    stakes: ClassVar[Stakes] = Stakes.ORDINARY

    agreed: Hidden[tuple[str, ...]] = ()
    """What the user has already said yes to."""

    def run(self, turn: Turn) -> object:
        """Return the row that was saved, if any. Doors call `perform`, never this."""
        raise NotImplementedError

    def at_stake(self) -> Stakes:
        return self.stakes

    def is_medical(self) -> bool:
        return self.at_stake() in (Stakes.MED, Stakes.DOSE)

    def removes(self) -> bool:
        """Whether it deletes something. A turn that deletes many things waits for a yes."""
        return False

    def topic(self) -> str:
        """Once Kade has asked about a topic, the model may not go on with it by itself."""
        return ""

    def agreeing(self, *matters: str) -> Self:
        return self.but(agreed=(*self.agreed, *matters))

    def confirm(self, turn: Turn, matter: str, question: str, *others: Option) -> None:
        """Ask the question, unless the user has already said yes to this matter."""
        if matter in self.agreed or turn.confirmed:
            return
        raise Ask(question, option("yes", self.agreeing(matter)), *others, option("no"), medical=self.is_medical())

    def dump(self) -> dict[str, Any]:
        return {to_snake(type(self).__name__): self.model_dump(mode="json", exclude_unset=True)}


def _descendants(base: type[Action]) -> list[type[Action]]:
    return [found for child in base.__subclasses__() for found in (child, *_descendants(child))]


@cache
def catalogue() -> dict[str, type[Action]]:
    """Every action in this package, by name. A class that others share starts with an underscore, and is not one."""
    modules = {module.__name__ for module in modules_of("kade.actions")}
    own = [one for one in _descendants(Action) if one.__module__ in modules]
    own.sort(key=lambda one: one.__module__)
    return {to_snake(one.__name__): one for one in own if not one.__name__.startswith("_")}


def load(stored: dict[str, Any]) -> Action:
    """The reverse of `Action.dump`."""
    name = next(iter(stored), "")
    if len(stored) != 1 or name not in catalogue():
        raise Refusal(Reason.INVALID, f"Name one action, of: {', '.join(catalogue())}.", "actions")
    return catalogue()[name].model_validate(stored[name])
