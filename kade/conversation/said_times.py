"""Settling a time that was said without am or pm."""

from collections.abc import Callable
from datetime import time

from kade.conversation import phrases
from kade.conversation.turn import Ask, option
from kade.domain import describe, meds
from kade.language.intents import (
    Intent,
    SaidTime,
)
from kade.models.schedule import DoseTime


def readings(said: SaidTime) -> list[time]:
    return [said.at] if said.certain else [said.at.replace(hour=said.at.hour % 12 + half) for half in (0, 12)]


def nearest(said: SaidTime, old: time) -> time:
    return min(readings(said), key=lambda at: meds.minutes_apart(at, old))


def certain(name: str, times: tuple[SaidTime, ...], again: Callable[[list[SaidTime]], Intent]) -> list[DoseTime]:
    """`again` rebuilds the intent around a list of times, for the answer to "am or pm?"."""
    for index, said in enumerate(times):
        if not said.certain:
            am, pm = readings(said)
            sure = [again([*times[:index], said.but(at=at, certain=True), *times[index + 1 :]]) for at in (am, pm)]
            raise Ask(
                phrases.AM_OR_PM.format(name=name, am=describe.wall(am), pm=describe.wall(pm)),
                option(("am", "morning", describe.wall(am)), sure[0]),
                option(("pm", "afternoon", "evening", "night", describe.wall(pm)), sure[1]),
                medical=True,
            )
    return [DoseTime(at=said.at, label=said.label, amount=said.amount) for said in times]
