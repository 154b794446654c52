"""What a message can ask of named lists, routines, and a todo's details."""

from datetime import date
from typing import Literal

from kade.language.intents.common import About, Intent
from kade.models.recurrence import Recurrence
from kade.models.todos import Shelf


class AddToList(Intent):
    """A `guessed` one ("add milk to costco") means this only if there is such a list.

    With no name, it is the list that was just changed.
    """

    name: str
    items: tuple[str, ...] = ()
    guessed: bool = False
    is_list: bool | None = None
    """Set where the items can only be for a list, or only for a project."""


class TakeOffList(Intent):
    """With no name, from whichever list has them."""

    name: str
    items: tuple[str, ...]
    done: bool = False


class ShowList(Intent):
    """With no name, which lists there are."""

    name: str = ""


class ClearList(Intent):
    name: str
    remove: bool = False
    guessed: bool = False


class Shelve(About):
    """With `or_add`, a name that fits no todo is the title of a new one."""

    shelf: Literal[Shelf.ACTIVE, Shelf.WAITING, Shelf.SOMEDAY]
    or_add: bool = False
    waits_for: str = ""


class ShowShelf(Intent):
    shelf: Shelf


class Estimate(About):
    minutes: int


class AddDetails(About):
    text: str


class ShowDetails(About):
    """A todo with all that is known about it."""


class AboutRoutine(Intent):
    """An empty `name` is the one that is running, or the only one."""

    name: str = ""


class AddRoutine(AboutRoutine):
    """With no `steps`, Kade asks for them."""

    steps: tuple[str, ...] = ()
    repeat: Recurrence | None = None


class RunRoutine(AboutRoutine):
    do: Literal["start", "next", "skip", "back", "finish", "stop", "pause", "resume", "delete"]


class NextStep(AboutRoutine):
    """The step that it has reached."""


class AnswerSteps(AboutRoutine):
    """Steps of a routine under way, by their words: "already showered"."""

    steps: tuple[str, ...]
    done: bool = True


class SkipRoutine(AboutRoutine):
    day: date


class RenameRoutine(AboutRoutine):
    title: str


class ShowRoutine(AboutRoutine):
    """With no name, all of them. With `to_change`, Kade also says how to change one."""

    to_change: bool = False


class TimeRoutine(AboutRoutine):
    """With `times_only` its days stay as they are, and with `as_well` they gain these.

    A `guessed` one is of the routine just changed, if any.
    """

    repeat: Recurrence | None
    times_only: bool = False
    as_well: bool = False
    guessed: bool = False


class PauseRoutine(AboutRoutine):
    resumes_on: date


class StepChanges(Intent):
    """A step is named by its words or its position. New ones take the place of one that is dropped, else go last."""

    add: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    after: str = ""
    before: str = ""


class ChangeSteps(StepChanges, AboutRoutine):
    """Of a routine."""


class ChangeTodoSteps(StepChanges, About):
    """With no name, of the todo whose steps are at hand, and so for the two below."""


class ShowSteps(About):
    next_only: bool = False


class TickSteps(About):
    step: str


class WantsImport(Intent):
    """ "import", "here's my old list"."""
