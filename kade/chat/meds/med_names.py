"""What people call a med other than by its name: its brand, generic or kind, or "the booster"."""

from collections.abc import Iterable

from kade.domain.core import names
from kade.domain.core.medicines import STIMULANTS, can_mean
from kade.domain.core.scope import Scope
from kade.domain.core.tables import distinct
from kade.domain.meds import chains, dose_fit, meds
from kade.language.cues import means_a_booster
from kade.models.meds import Med

_BOOSTER_HOURS = range(11, 18)


def also_called(scope: Scope, name: str) -> list[Med]:
    active = meds.active(scope)
    if not means_a_booster(name):
        return [med for med in active if can_mean(name, med.name)]
    chained = [med for med in active if chains.leader_ids(med) - {med.id}]
    return chained or [med for med in active if _is_a_later_stimulant(med)]


def due_in(scope: Scope, label: str) -> list[Med]:
    """The meds that "my morning meds" or "the 2pm one" can mean."""
    return [
        med
        for med in meds.active(scope)
        if any(dose_fit.answers_to(label, one.label, one.at) for one in med.schedule.times)
    ]


def _is_a_later_stimulant(med: Med) -> bool:
    hours = [one.at.hour for one in med.schedule.times]
    is_later = bool(hours) and all(hour in _BOOSTER_HOURS for hour in hours)
    return is_later and not STIMULANTS.isdisjoint(names.words(med.name))


def every_form(scope: Scope, named: Iterable[Med]) -> list[Med]:
    """These meds, and the user's other forms of the same drugs, such as an IR beside an XR."""
    return distinct(form for med in named for form in [med, *dose_fit.other_forms(scope, med)])
