"""What a message can ask of named lists, routines, and a todo's details."""

from datetime import date
from typing import Literal

from kade.language.intents import About, Intent
from kade.models.recurrence import Recurrence
from kade.models.todos import Shelf


class AddToList(Intent):
    """A `guessed` one ("add milk to costco") means this only if there is such a list.

    With no name, it is the list that was just changed.
    """

    name: str
    items: tuple[str, ...] = ()
    guessed: bool = False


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
    steps: tuple[str, ...]
    repeat: Recurrence | None = None


class StartRoutine(AboutRoutine):
    """From its first step."""


class NextStep(AboutRoutine):
    """The step that it has reached."""


class StopRoutine(AboutRoutine):
    for_good: bool = False


class ShowRoutine(AboutRoutine):
    """With no name, all of them."""


class TimeRoutine(AboutRoutine):
    """With `times_only`, its days stay as they are. A `guessed` one is of the routine just changed, if any."""

    repeat: Recurrence | None
    times_only: bool = False
    guessed: bool = False


class PauseRoutine(AboutRoutine):
    resumes_on: date


class ChangeSteps(AboutRoutine):
    add: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()


class WantsImport(Intent):
    """ "import", "here's my old list"."""
