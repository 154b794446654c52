"""Telling a plain todo from everything else that someone might type into a capture box."""

from collections.abc import Sequence

from kade.domain.core.walltime import Clock
from kade.language.distress import distress_in
from kade.language.intents.common import Cancel, Move, Pause, Rename
from kade.language.loose import parts
from kade.language.loose.kinds import Kind
from kade.language.reader import read

_SOMETHING_TO_DO = (Kind.TASK, Kind.SHOPPING, Kind.MOVE, Kind.REMOVE, Kind.UNCLEAR)


def is_plain_todo(text: str, clock: Clock, med_names: Sequence[str]) -> bool:
    """One thing to do, with no time in it. In a box, "cancel the gym" is such a thing, and never a command."""
    guesses = parts.guesses(text, clock, med_names)
    if len(guesses) != 1 or guesses[0].said.times or distress_in(text, clock, med_names):
        return False
    if intent := read(text, clock):
        return isinstance(intent, Cancel | Move | Pause | Rename)
    return guesses[0].kind in _SOMETHING_TO_DO or not guesses[0].is_sure
