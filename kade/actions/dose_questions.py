"""Asking which dose is meant."""

from collections.abc import Callable, Sequence

from kade.actions.asking import Ask, Request, numbered, option
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_fit, doses
from kade.models.meds import Dose
from kade.models.users import Option

ForDose = Callable[[Dose], Request]
"""The request that picking this dose stands for."""

WHICH_DOSE = "Which dose was that?"
ANOTHER = ("another", "an extra dose", "extra", "a second dose", "a new one")
_SAME = ("the same dose", "same", "same one", "no")
_SAME_OR_ANOTHER = "{doses} already logged: {standing}. Is this the same dose, or another?"
_ALSO_LOGGED = "{doses} already logged: {standing}. Which is this?"
_DAY_WORDS: dict[int, tuple[str, ...]] = {-1: ("yesterday", "yesterday's", "last night"), 0: ("today", "today's")}


def options_for(scope: Scope, rows: Sequence[Dose], request: ForDose) -> list[Option]:
    """One option for each due time, since doses due together are answered together."""
    groups = ([dose for dose in rows if dose.due_at == at] for at in sorted({dose.due_at for dose in rows}))
    return [option(_ways_to_say(scope, together), *map(request, together)) for together in groups]


def _ways_to_say(scope: Scope, together: Sequence[Dose]) -> list[str]:
    clock, due_at = scope.clock, together[0].due_at
    name = doses.listed(scope, together)
    if due_at > clock.now:
        name += ", still to come"
    parts = dose_fit.parts_of_day(clock.local(due_at).hour)
    days = _DAY_WORDS.get((clock.day_of(due_at) - clock.today).days, ())
    if "today" in days and "night" in parts:
        days += ("tonight",)
    return [name, describe.hour(clock, due_at), *parts, *days, *(dose.label for dose in together if dose.label)]


def which(scope: Scope, rows: Sequence[Dose], request: ForDose) -> Ask:
    options = options_for(scope, rows, request)
    both = option(("both", "all"), *map(request, rows))
    return Ask(numbered(WHICH_DOSE, options), *options, both, medical=True)


def due_together(scope: Scope, rows: list[Dose], request: ForDose) -> list[Dose]:
    """The doses, if one answer can be about them all. Otherwise it asks which."""
    if len({dose.due_at for dose in rows}) > 1:
        raise which(scope, rows, request)
    return rows


def same_or_another(
    scope: Scope, logged: Sequence[Dose], *, same: Sequence[Request], another: Request, others: Sequence[Option] = ()
) -> Ask:
    """Several are `logged` when they were taken together. `others` are the doses that it could be instead."""
    names = doses.listed(scope, logged)
    facts = {"doses": f"{names} {'are' if logged[1:] else 'is'}", "standing": doses.standing(scope, logged[0])}
    options = [option(_SAME, *same), *others, option(ANOTHER, another)]
    text = numbered(_ALSO_LOGGED.format(**facts), options) if others else _SAME_OR_ANOTHER.format(**facts)
    return Ask(text, *options, medical=True, field="extra")
