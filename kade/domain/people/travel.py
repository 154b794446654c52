"""Changing time zone. Reminders and habits follow at once; meds only when the user says so."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import zone_named
from kade.domain.events import heads_ups
from kade.domain.meds import doses, meds, planning, timetable
from kade.domain.people import users
from kade.domain.reminders import habits, reminders
from kade.domain.todos import routines
from kade.models.meds import Dose, Med
from kade.models.recurrence import Unit
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Routine

_NEAR = timedelta(days=2)


@dataclass(frozen=True)
class Shift:
    """A med's next dose if it stays on its present zone, and if it moves."""

    med: Med
    previous: datetime | None
    staying: datetime
    moving: datetime
    then: datetime | None
    """The dose after `moving`, since a move can leave the next dose alone and bring that one close to it."""


def set_zone(scope: Scope, name: str) -> None:
    zone = zone_named(name)
    if zone is None:
        raise Refusal(Reason.INVALID, "That is not a time zone name such as Asia/Tokyo.", "timezone")
    if zone == scope.user.timezone:
        return
    home = scope.clock
    draft = Draft(scope).set(scope.user, timezone=zone)
    if not any(med.schedule.times for med in meds.active(scope)):
        draft.set(scope.user, med_timezone=zone)
    recurring: list[Reminder | Habit | Routine] = [*reminders.upcoming(scope, 2000), *habits.active(scope)]
    recurring += routines.every(scope)
    for row in recurring:
        if row.due_at and row.due_at > scope.now and row.repeat and row.repeat.unit is not Unit.MINUTE:
            # The same occurrence by the new clock; if that has passed there, it keeps its instant rather than vanish.
            was = home.local(row.due_at)
            moved = scope.clock.at(was.date(), was.time())
            following = scope.clock.next_occurrence(row.repeat, scope.now)
            draft.set(row, due_at=moved if moved > scope.now else min(row.due_at, following or row.due_at))
    draft.set(scope.user, briefing_at=users.next_briefing(scope))
    heads_ups.rearm_all_day(scope)
    draft.record(f"🌍 Time zone: {zone}, where it is {describe.moment(scope.clock, scope.now)}")


def move_meds(scope: Scope) -> None:
    """Put the meds on the user's present zone."""
    draft = Draft(scope).set(scope.user, med_timezone=scope.user.timezone)
    lines = [f"💊 Meds now follow {scope.user.timezone} time"]
    for med in meds.active(scope):
        planning.sync(scope, med)
        if not med.schedule.times:
            continue
        dropped = _crowding(scope, med)
        for dose in dropped:
            planning.cancel(scope, dose)
        planning.sync(scope, med)
        if due_at := planning.next_due(scope, med):
            were = describe.listed(describe.moment(scope.clock, dose.due_at) for dose in dropped)
            instead = f"; no reminder for the home-time dose of {were}" if dropped else ""
            lines.append(f"{med.name}: next {describe.moment(scope.clock, due_at)}{instead}")
    draft.record("\n  • ".join(lines))


def _coming(scope: Scope, med: Med) -> list[Dose]:
    rows = doses.between(scope, scope.now, scope.user.planned_until + _NEAR, med)
    return [dose for dose in rows if dose.next_at and dose.due_at > scope.now]


def _crowding(scope: Scope, med: Med) -> list[Dose]:
    """Return the doses left on home time that fall after, or close before, the next dose on local time."""
    clock, today = scope.med_clock, scope.med_clock.local().date()
    local_times = [clock.at(day, one.at) for day, one in timetable.occurrences(med, today - _NEAR, today + 3 * _NEAR)]
    fixed = {one.slot for one in med.schedule.times if not one.follows}
    coming = [dose for dose in _coming(scope, med) if dose.slot in fixed]
    next_local = next((dose.due_at for dose in coming if dose.due_at in local_times), None)
    if next_local is None:
        return []
    usual_gap = next_local - max((at for at in local_times if at < next_local), default=next_local)
    on_home_time = [dose for dose in coming if dose.due_at not in local_times and planning.movable(dose)]
    return [dose for dose in on_home_time if next_local - dose.due_at < usual_gap / 2]


def preview(scope: Scope) -> list[Shift]:
    """What `move_meds` would do, found by doing it and rolling back. Needs a write transaction."""
    timed = [med for med in meds.active(scope) if med.schedule.times]
    staying = [planning.next_due(scope, med) for med in timed]
    with scope.session.begin_nested() as trial:
        move_meds(scope)
        moving = [planning.next_due(scope, med) for med in timed]
        after = [next((dose.due_at for dose in _coming(scope, med)[1:]), None) for med in timed]
        trial.rollback()
    return [
        Shift(med, _previous(scope, med), stays, moves, then)
        for med, stays, moves, then in zip(timed, staying, moving, after, strict=True)
        if stays and moves
    ]


def _previous(scope: Scope, med: Med) -> datetime | None:
    earlier = doses.between(scope, scope.now - timedelta(days=40), scope.now, med)
    return (earlier[-1].taken_at or earlier[-1].due_at) if earlier else None
