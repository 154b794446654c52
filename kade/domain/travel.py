"""Changing time zone. Reminders and habits follow at once; meds only when the user says so."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from kade.domain import describe, doses, habits, meds, planning, reminders
from kade.domain.errors import Reason, Refusal
from kade.domain.journal import Draft
from kade.domain.scope import Scope
from kade.domain.walltime import zone_named
from kade.models.meds import Med
from kade.models.recurrence import Unit
from kade.models.reminders import Habit, Reminder


@dataclass(frozen=True)
class Shift:
    """A med's next dose if it stays on its present zone, and if it moves."""

    med: Med
    previous: datetime | None
    staying: datetime
    moving: datetime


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
    recurring: list[Reminder | Habit] = [*reminders.upcoming(scope, 2000), *habits.active(scope)]
    for row in recurring:
        if row.due_at and row.due_at > scope.now and row.repeat and row.repeat.unit is not Unit.MINUTE:
            # The same occurrence by the new clock; if that has passed there, it keeps its instant rather than vanish.
            was = home.local(row.due_at)
            moved = scope.clock.at(was.date(), was.time())
            draft.set(row, due_at=moved if moved > scope.now else min(row.due_at, _following(scope, row)))
    if at := scope.preferences.briefing_time:
        draft.set(scope.user, briefing_at=scope.clock.next_time(at))
    draft.record(f"🌍 Time zone: {zone}, where it is {describe.moment(scope.clock, scope.now)}")


def _following(scope: Scope, row: Reminder | Habit) -> datetime:
    return (row.repeat and scope.clock.next_occurrence(row.repeat, scope.now)) or scope.now + timedelta(days=36_500)


def move_meds(scope: Scope) -> None:
    """Put the meds on the user's present zone."""
    draft = Draft(scope).set(scope.user, med_timezone=scope.user.timezone)
    lines = [f"💊 Meds now follow {scope.user.timezone} time"]
    for med in meds.active(scope):
        planning.sync(scope, med)
        if med.schedule.times and (due_at := planning.next_due(scope, med)):
            lines.append(f"{med.name}: next {describe.moment(scope.clock, due_at)}")
    draft.record("\n  • ".join(lines))


def preview(scope: Scope) -> list[Shift]:
    """What `move_meds` would do, found by doing it and rolling back. Needs a write transaction."""
    timed = [med for med in meds.active(scope) if med.schedule.times]
    staying = [planning.next_due(scope, med) for med in timed]
    with scope.session.begin_nested() as trial:
        move_meds(scope)
        moving = [planning.next_due(scope, med) for med in timed]
        trial.rollback()
    return [
        Shift(med, _previous(scope, med), stays, moves)
        for med, stays, moves in zip(timed, staying, moving, strict=True)
        if stays and moves
    ]


def _previous(scope: Scope, med: Med) -> datetime | None:
    earlier = doses.between(scope, scope.now - timedelta(days=40), scope.now, med)
    return (earlier[-1].taken_at or earlier[-1].due_at) if earlier else None
