"""Edits that wait for a date, as in "60 mg from Monday"."""

from datetime import date, datetime, time

from sqlmodel import col

from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.models.meds import Med
from kade.models.schedule import MedSpec, PlannedChange


def planned(spec: MedSpec, first: date, edited: MedSpec) -> MedSpec:
    """The med unchanged until `first`, and from then on like `edited`, which is an edit of `spec.on(first)`."""
    others = [change for change in spec.upcoming if change.first != first]
    was = spec.but(upcoming=others).on(first)
    old, new = was.schedule, edited.schedule
    rest_of_plan = new.but(times=old.times, repeat=old.repeat)
    if edited.but(amount=was.amount, schedule=rest_of_plan, upcoming=was.upcoming) != was:
        raise Refusal(Reason.INVALID, "Only a med's amount, times and days can change from a date.", "starting")
    change = PlannedChange(
        first=first,
        amount=None if edited.amount == was.amount else edited.amount,
        times=None if new.times == old.times else new.times,
        repeat=None if new.repeat == old.repeat else new.repeat,
    )
    changes = others if change == PlannedChange(first=first) else [*others, change]
    return spec.but(upcoming=sorted(changes, key=lambda change: change.first))


def first_at(scope: Scope, spec: MedSpec) -> datetime | None:
    """When the first of its planned changes is to be made."""
    return scope.med_clock.at(spec.upcoming[0].first, time()) if spec.upcoming else None


def make_due(scope: Scope) -> None:
    """Write the changes whose day has come into their meds. Their doses were planned that way all along."""
    for med in scope.all(scope.select(Med, col(Med.changes_at) <= scope.now)):
        spec = med.spec.on(scope.med_clock.local().date())
        med.amount, med.schedule, med.upcoming = spec.amount, spec.schedule, spec.upcoming
        med.changes_at = first_at(scope, spec)
