"""Doses that are timed from another dose, and the cut-off after which a dose is no longer prompted."""

from datetime import date, datetime, timedelta

from sqlmodel import select

from kade.domain.core.scope import Scope
from kade.domain.meds import timetable
from kade.domain.meds.timetable import DAY_BREAK
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med
from kade.models.schedule import DoseTime, Follows


def leader_ids(med: Med) -> set[int]:
    """The meds that this one's doses are timed from. It may be among them itself."""
    return {one.follows.med_id or med.id for one in timetable.every_time(med) if one.follows}


def followers(scope: Scope, med: Med) -> list[Med]:
    """The active meds with a dose that is timed from this one."""
    return [other for other in scope.all(scope.select(Med, Med.active)) if med.id in leader_ids(other)]


def other_followers(scope: Scope, med: Med) -> list[Med]:
    return [other for other in followers(scope, med) if other is not med]


def due_at(scope: Scope, med: Med, day: date, one: DoseTime, follows: Follows) -> datetime | None:
    """Return when a following dose is due: so long after its leader was taken, or else due. None with no leader."""
    start = day - timedelta(one.at < DAY_BREAK)
    first, last = (scope.med_clock.at(on, DAY_BREAK) for on in (start, start + timedelta(1)))
    that_day = Dose.med_id == (follows.med_id or med.id), Dose.due_at >= first, Dose.due_at < last
    rows = scope.all(select(Dose).where(*that_day, Dose.status != DoseStatus.CANCELLED))
    if follows.med_id is None:
        earlier = {other.slot for other in med.spec.on(day).schedule.times if other.at < one.at}
        leader = max((row for row in rows if row.slot in earlier), key=lambda row: row.due_at, default=None)
    else:
        leader = min(rows, key=lambda row: (row.slot is None, row.due_at), default=None)
    return (leader.taken_at or leader.due_at) + timedelta(hours=follows.hours) if leader else None


def cut_off_at(scope: Scope, day: date, one: DoseTime) -> datetime | None:
    """The instant of a dose's cut-off. One in the small hours belongs to the evening before."""
    if one.not_after is None:
        return None
    days_later = (one.not_after < DAY_BREAK) - (one.at < DAY_BREAK)
    return scope.med_clock.at(day + timedelta(days_later), one.not_after)


def is_cut_off(dose: Dose, moment: datetime) -> bool:
    """A prompt due at the very minute of its cut-off still goes out."""
    return dose.cut_off_at is not None and moment >= dose.cut_off_at + timedelta(minutes=1)
