"""Do-not-disturb, and standing quiet hours."""

from collections.abc import Iterator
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
from kade.models.todos import Routine, Todo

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
    """Return the times of the row's prompts that do-not-disturb makes wait."""
    start, end = scope.user.quiet_from, scope.user.quiet_until
    if start is None or end is None or end <= scope.now:
        return []
    return [at for at in _can_be_held(scope, row, end) if at and start <= at < end]


def _can_be_held(scope: Scope, row: object, end: datetime) -> list[datetime | None]:
    match row:
        case Med():
            return [at for dose in doses.between(scope, scope.now, end, row) for at in _can_be_held(scope, dose, end)]
        case Dose(phase=Phase.WAITING) if holds(scope, row):
            return [row.next_at]
        case Event():
            return [row.heads_up_at]
        case Todo():
            return [row.snoozed_until]
        case Habit() | Routine() | Reminder(important=False):
            return [row.comes_at]
    return []


def is_held(scope: Scope, row: object) -> bool:
    return bool(delayed(scope, row))


def start(scope: Scope, end: datetime, *, meds_too: bool = False, begin: datetime | None = None) -> None:
    scope.require_future(end, "until")
    begin = max(begin or scope.now, scope.now)
    if not timedelta(0) < end - begin <= LONGEST:
        raise Refusal(Reason.INVALID, f"Quiet has to end after it starts, within {LONGEST.days} days.", "until")
    lines = _replaced(scope, begin, end)
    draft = Draft(scope).set(scope.user, quiet_from=begin, quiet_until=end, quiet_meds=meds_too)
    lines += [*_doses_in(scope, begin, end), *_reminders_in(scope, begin, end), *_events_in(scope, begin, end)]
    later = f"from {describe.moment(scope.clock, begin)} " if begin > scope.now else ""
    head = f"🤫 Quiet {later}until {describe.moment(scope.clock, end)}{', meds too' if meds_too else ''}"
    draft.record("\n  • ".join([head, *describe.first_few(lines, _LISTED, "and {} more")]))


def _replaced(scope: Scope, begin: datetime, end: datetime) -> list[str]:
    """Name the quiet that this one replaces, if they do not overlap. A user has one spell of quiet at a time."""
    old_begin, old_end = scope.user.quiet_from, scope.user.quiet_until
    if not (old_begin and old_end) or old_end <= scope.now or (old_begin < end and begin < old_end):
        return []
    span = " to ".join(describe.near(scope.clock, at) for at in (old_begin, old_end))
    return [f"This replaces your quiet from {span}"]


def stop(scope: Scope) -> None:
    """End do-not-disturb, whether it is on or set to come on."""
    if scope.user.quiet_until and scope.user.quiet_until > scope.now:
        Draft(scope).set(scope.user, quiet_from=None, quiet_until=None, quiet_meds=False).record("🔔 Quiet is off")


def _doses_in(scope: Scope, begin: datetime, end: datetime) -> Iterator[str]:
    for dose in doses.between(scope, scope.now - timedelta(days=1), end):
        if dose.status is DoseStatus.PENDING and begin <= max(dose.prompt_at, scope.now) < end:
            yield f"{describe.dose(scope.clock, dose)} {_fate_of(scope, dose, end)}"
    if end > scope.user.planned_until and scope.count(Med, Med.active):
        yield "Later doses go the same way"


def _fate_of(scope: Scope, dose: Dose, end: datetime) -> str:
    if scope.get(Med, dose.med_id).critical:
        return "still comes: it is critical"
    if not holds(scope, dose):
        return "still comes (say “meds too” to hold it)"
    if dose.phase is Phase.SENT:
        return "is not logged yet; asking about it will wait"
    if dose.phase is Phase.WAITING and not planning.in_time(scope, dose, end):
        return "gets no reminder; I'll list it afterwards"
    return "will wait"


def _reminders_in(scope: Scope, begin: datetime, end: datetime) -> Iterator[str]:
    for row in reminders.live(scope):
        if (at := row.follow_up_at or row.comes_at) and begin <= max(at, scope.now) < end:
            fate = "still comes: it is important" if row.important else "will wait"
            yield f"{describe.shortened(row.text)} ({describe.near(scope.clock, at)}) {fate}"


def _events_in(scope: Scope, begin: datetime, end: datetime) -> Iterator[str]:
    held = scope.select(Event, col(Event.heads_up_at) >= begin, col(Event.heads_up_at) < end)
    for event in scope.all(held.order_by(col(Event.heads_up_at))):
        if one := occurrences.coming(scope.clock, event):
            fate = "its heads-up will wait" if one.start > end else "it starts before then, with no heads-up in time"
            yield f"{describe.shortened(event.title)} ({describe.near(scope.clock, one.start)}): {fate}"
