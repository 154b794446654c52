"""Settling a time that was said without am or pm."""

from collections.abc import Callable, Collection
from datetime import datetime, time, timedelta
from itertools import accumulate
from typing import TypeVar

from kade.actions.asking import Ask, option
from kade.chat import phrases
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_times, doses
from kade.language.intents.common import Intent, Skip, Took
from kade.language.times.moments import Past, SaidTime, When
from kade.language.times.phrase import readings
from kade.models.recurrence import EVERY_DAY
from kade.models.schedule import DoseTime

R = TypeVar("R", Took, Skip)
_NEAR_A_DOSE = timedelta(hours=3)
_SMALL_HOURS_END = 6
_JUST_GONE = timedelta(hours=2)


def nearest(said: SaidTime, old: time) -> time:
    return min(readings(said), key=lambda at: dose_times.minutes_apart(at, old))


def kept_where_unsaid(scope: Scope, when: When, was: datetime) -> datetime:
    """Return where a move puts something that `was` at a local time. "To 4" keeps the day, and "to Friday" the hour."""
    clock, repeat = scope.clock, when.repeat
    if not (when.day or when.times or when.daypart or repeat):
        return when.at
    said = clock.local(when.at)
    names_its_days = repeat and (repeat.weekdays_mask != EVERY_DAY or repeat.month_day or repeat.starts_on)
    day = said.date() if names_its_days else when.day or was.date()
    if when.times:
        at = nearest(when.times[0], was.time())
        ends_the_day = when.day and said.time() == at and said.date() == day + timedelta(1) and at.hour < 4
        return when.at if ends_the_day else clock.at(day, at)
    return clock.at(day, _in_that_part(was.time(), said.time()) if when.daypart else was.time())


def _in_that_part(was: time, usual: time) -> time:
    """After a reminder at 7, "I meant tonight" is 7pm. Where the hour is far from that part of the day, it goes."""
    either_half = nearest(SaidTime(at=was.replace(hour=was.hour % 12), certain=False), usual)
    return either_half if either_half != was and dose_times.minutes_apart(either_half, usual) <= 150 else usual


def placed(scope: Scope, intent: R, med_ids: Collection[int]) -> R:
    """Decide whether "at 9" was am or pm, by which has an unlogged dose near it. No `med_ids` means any med's."""
    past = intent.past
    if past is None or past.earlier is None:
        return intent

    def fits(at: datetime) -> bool:
        near = doses.between(scope, at - _NEAR_A_DOSE, at + _NEAR_A_DOSE)
        return any(not dose.taken_at and (not med_ids or dose.med_id in med_ids) for dose in near)

    both = {at: intent.but(past=Past(start=at)) for at in (past.earlier, past.start)}
    fitting = [at for at in both if fits(at)]
    if not past.day_said and fitting != [past.earlier]:
        return both[past.start]
    if len(fitting) == 1 and scope.now - past.start >= _JUST_GONE:
        return both[fitting[0]]
    hours = {at: describe.hour(scope.clock, at) for at in both}
    first, second = (describe.near(scope.clock, at) for at in both)
    options = [option((hours[at][-2:], hours[at]), one) for at, one in both.items()]
    raise Ask(phrases.WHICH_HOUR.format(first=first, second=second), *options, medical=True)


def _after(earlier: SaidTime, said: SaidTime) -> SaidTime:
    """In "8am and 1" and "8am and 8", the later dose can hardly be in the morning."""
    if said.certain or not earlier.certain:
        return said
    am, pm = readings(said)
    is_implausible = (am.hour < _SMALL_HOURS_END or am == earlier.at) and pm > earlier.at
    return said.but(at=pm, certain=True) if is_implausible else said


def certain(name: str, times: tuple[SaidTime, ...], again: Callable[[list[SaidTime]], Intent]) -> list[DoseTime]:
    """`again` rebuilds the intent around a list of times, for the answer to "am or pm?"."""
    times = tuple(accumulate(times, _after))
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
