"""A med's times of day and taper steps, as the arguments of an action."""

from collections.abc import Sequence
from typing import Any, Self

from kade.actions.arguments import Arguments, Clearable, Hidden, TimeOfDay, Weekdays
from kade.actions.repeats import Repeat
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_fit, dose_times, settling
from kade.models.recurrence import EVERY_DAY, Day
from kade.models.schedule import DoseTime, Follows, Schedule


class MedTime(Arguments):
    """What is left out stays as it was for that dose."""

    at: TimeOfDay | None = None
    label: str = ""
    amount: str = ""
    weekdays: Weekdays = EVERY_DAY
    units: Hidden[float | None] = None
    follows: Follows | None = None
    not_after: Clearable[TimeOfDay] = None
    slot: Hidden[int] = 0

    @classmethod
    def of(cls, one: DoseTime) -> Self:
        return cls(weekdays=one.weekdays_mask, **{name: value for name, value in one if name in cls.model_fields})

    def fields(self) -> dict[str, Any]:
        return {"weekdays_mask" if name == "weekdays" else name: value for name, value in self.given().items()}


class MedStep(Arguments):
    first: Day
    last: Day
    amount: str
    units: Hidden[float | None] = None


def times_from(scope: Scope, old: Sequence[DoseTime], given: Sequence[MedTime]) -> list[DoseTime]:
    """The med's new list of times. One that follows another dose needs no time of its own."""
    fields: list[dict[str, Any]] = []
    for one in given:
        at = one.at
        if at is None and one.follows:
            at = settling.usual_time(scope, one.follows, fields[-1]["at"] if fields else None)
        if at is None:
            raise Refusal(Reason.INVALID, "Each dose needs a time, or a dose that it follows.", "times")
        fields.append(one.fields() | {"at": at})
    return dose_times.replaced(old, fields)


def schedule_arguments(plan: Schedule) -> dict[str, Any]:
    """The arguments that give a med exactly this schedule."""
    return plan.model_dump(exclude={"times", "repeat"}) | {
        "times": [MedTime.of(one) for one in plan.times],
        "repeat": Repeat.exactly(plan.repeat),
    }


def ways_to_say(one: DoseTime) -> list[str]:
    days = "" if one.weekdays_mask == EVERY_DAY else describe.weekdays(one.weekdays_mask)
    name = f"{describe.wall(one.at)} on {days}" if days else ""
    return [*filter(None, [name, describe.wall(one.at), one.label, days]), *dose_fit.parts_of_day(one.at.hour)]
