"""Do-not-disturb, and standing quiet hours."""

from datetime import datetime, timedelta

from sqlmodel import col

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.core.walltime import Clock
from kade.domain.events import occurrences
from kade.domain.meds import doses, planning
from kade.domain.reminders import reminders
from kade.models.choices import DoseStatus
from kade.models.events import Event
from kade.models.meds import Dose, Med, Phase
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

LONGEST = timedelta(days=31)
_LISTED = 40


def until(scope: Scope) -> datetime | None:
    """The end of do-not-disturb, if it is on now."""
    start, end = scope.user.quiet_from, scope.user.quiet_until
    return end if start and end and start <= scope.now < end else None


def standing_hours_end(scope: Scope) -> datetime | None:
    """The end of the standing quiet hours, if it is within them now."""
    night = scope.clock.quiet_hours_around(scope.now)
    return night[1] if night else None


def end_of_any(scope: Scope) -> datetime | None:
    """The end of do-not-disturb or else of the standing quiet hours, if either is on now."""
    return until(scope) or standing_hours_end(scope)


def held_overnight(clock: Clock, moment: datetime, *, began: datetime) -> datetime | None:
    """The end of the standing quiet hours, if `moment` is in them and what it belongs to `began` before them."""
    night = clock.quiet_hours_around(moment)
    return night[1] if night and began < night[0] else None


def holds(scope: Scope, dose: Dose) -> bool:
    """Whether do-not-disturb, while it is on, holds this dose's messages."""
    start, end = scope.user.quiet_from, scope.user.quiet_until
    if start is None or end is None or scope.get(Med, dose.med_id).critical:
        return False
    seen_before = dose.phase is Phase.SENT and dose.sent_at is not None and dose.sent_at <= start
    still_in_time = end - dose.prompt_at < timedelta(minutes=scope.preferences.late_limit_minutes)
    only_for_the_digest = dose.phase is not Phase.SENT and not planning.in_time(scope, dose)
    return scope.user.quiet_meds or seen_before or still_in_time or only_for_the_digest


def delayed(scope: Scope, row: object) -> list[datetime]:
    """The times at which it is or was to be prompted, where do-not-disturb makes that wait."""
    start, end = scope.user.quiet_from, scope.user.quiet_until
    if start is None or end is None or end <= scope.now:
        return []
    times: list[datetime | None] = []
    if isinstance(row, Dose | Med):
        rows = doses.between(scope, scope.now, end, row) if isinstance(row, Med) else [row]
        times = [dose.next_at for dose in rows if dose.phase is Phase.WAITING and holds(scope, dose)]
    elif isinstance(row, Event):
        times = [row.heads_up_at]
    elif isinstance(row, Todo):
        times = [row.snoozed_until]
    elif isinstance(row, Habit) or (isinstance(row, Reminder) and not row.important):
        times = [row.snoozed_until or row.due_at]
    return [at for at in times if at and start <= at < end]


def is_held(scope: Scope, row: object) -> bool:
    return bool(delayed(scope, row))


def start(scope: Scope, end: datetime, *, meds_too: bool = False, begin: datetime | None = None) -> None:
    scope.require_future(end, "until")
    begin = max(begin or scope.now, scope.now)
    if not timedelta(0) < end - begin <= LONGEST:
        raise Refusal(Reason.INVALID, f"Quiet has to end after it starts, within {LONGEST.days} days.", "until")
    lines = _replaced(scope, begin, end)
    draft = Draft(scope).set(scope.user, quiet_from=begin, quiet_until=end, quiet_meds=meds_too)
    lines += _forecast(scope, begin, end)
    more = [f"and {len(lines) - _LISTED} more"] if len(lines) > _LISTED else []
    later = f"from {describe.moment(scope.clock, begin)} " if begin > scope.now else ""
    head = f"🤫 Quiet {later}until {describe.moment(scope.clock, end)}{', meds too' if meds_too else ''}"
    draft.record("\n  • ".join([head, *lines[:_LISTED], *more]))


def _replaced(scope: Scope, begin: datetime, end: datetime) -> list[str]:
    """A user has one spell of quiet at a time, so a new one ends any that is on or planned for another time."""
    old_begin, old_end = scope.user.quiet_from, scope.user.quiet_until
    if not (old_begin and old_end) or old_end <= scope.now or (old_begin < end and begin < old_end):
        return []
    span = " to ".join(describe.near(scope.clock, at) for at in (old_begin, old_end))
    return [f"This replaces your quiet from {span}"]


def stop(scope: Scope) -> bool:
    """False if it was not on, or set to come on."""
    if not (scope.user.quiet_until and scope.user.quiet_until > scope.now):
        return False
    Draft(scope).set(scope.user, quiet_from=None, quiet_until=None, quiet_meds=False).record("🔔 Quiet is off")
    return True


def _forecast(scope: Scope, begin: datetime, end: datetime) -> list[str]:
    """What falls in the window, and what becomes of each."""
    clock, lines = scope.clock, []
    late_limit = timedelta(minutes=scope.preferences.late_limit_minutes)
    for dose in doses.between(scope, scope.now - timedelta(days=1), end):
        if dose.status is not DoseStatus.PENDING or not begin <= max(dose.prompt_at, scope.now) < end:
            continue
        if not holds(scope, dose):
            critical = scope.get(Med, dose.med_id).critical
            fate = "still comes: it is critical" if critical else "still comes (say “meds too” to hold it)"
        elif dose.phase is Phase.SENT:
            fate = "is not logged yet; asking about it will wait"
        elif dose.phase is Phase.WAITING and end - dose.prompt_at >= late_limit:
            fate = "gets no reminder; I'll list it afterwards"
        else:
            fate = "will wait"
        lines.append(f"{describe.dose(clock, dose)} {fate}")
    if end > scope.user.planned_until and scope.first(scope.select(Med, Med.active)) is not None:
        lines.append("Later doses go the same way")
    for row in reminders.live(scope):
        if (at := row.follow_up_at or row.snoozed_until or row.due_at) and begin <= max(at, scope.now) < end:
            fate = "still comes: it is important" if row.important else "will wait"
            lines.append(f"{describe.shortened(row.text)} ({describe.near(clock, at)}) {fate}")
    return lines + _events_held(scope, begin, end)


def _events_held(scope: Scope, begin: datetime, end: datetime) -> list[str]:
    held = scope.select(Event, col(Event.heads_up_at) >= begin, col(Event.heads_up_at) < end)
    lines = []
    for event in scope.all(held.order_by(col(Event.heads_up_at))):
        if one := occurrences.coming(scope.clock, event):
            fate = "its heads-up will wait" if one.start > end else "it starts before then, with no heads-up in time"
            lines.append(f"{describe.shortened(event.title)} ({describe.near(scope.clock, one.start)}): {fate}")
    return lines
