"""Going back to the right time, after the machine's clock has been ahead.

What Kade did by itself at the wrong time is put back, so it happens again when it is really due. What the user did
stays, and so do the times on their record.
"""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, delete, func, select

from kade.domain.core import describe, journal, tables
from kade.domain.core.scope import Scope
from kade.domain.meds import meds, planning
from kade.domain.outbox import leases, outbox
from kade.domain.people import users
from kade.models.advances import Advance
from kade.models.choices import DeliveryStatus, DoseStatus, Kind, MessageKind
from kade.models.events import Calendar
from kade.models.journal import Change, Edit
from kade.models.meds import Dose
from kade.models.messages import Delivery, Inbound, Message
from kade.models.reminders import Habit, Reminder
from kade.models.reviews import Nudge
from kade.models.todos import Todo
from kade.models.users import Address, User

TOLERANCE = timedelta(minutes=2)
"""A clock set back by less than this only makes things that much later."""
_BRIEF = timedelta(days=1)
_IMPLAUSIBLE = timedelta(days=400)
_REREAD = timedelta(days=1)
_UNANSWERED = (DoseStatus.PENDING, DoseStatus.MISSED, DoseStatus.NOT_REMINDED)
_ANSWERS = ("status", "prompt_at", "active")
_SNOOZE_ENDS = {"snoozed_until", "prompt_at"}
_NOTICE = (
    "🕰️ This machine's clock read {wrong}, and has gone back to {right}. Ignore what I sent by the wrong clock: "
    "your doses, reminders and habits are back on schedule."
)
_IF_TAKEN = " If you took a dose because I asked for it then, tell me now, so that I do not ask for it again."
_WHY = "The clock was set back."


@dataclass(frozen=True)
class Setback:
    """How the clock now stands against the latest time that Kade has seen."""

    after_a_leap: bool
    """Kade spent little time at that later time, so it was probably the wrong one."""
    plausible: bool
    """False for a clock that has been reset to years before Kade was set up."""


def users_ahead(session: Session, now: datetime) -> list[str]:
    return list(session.exec(select(User.id).where(col(User.clock_reached) > now + TOLERANCE)))


def ahead_until(scope: Scope) -> datetime | None:
    """The latest time that Kade has seen, if the clock now reads earlier."""
    reached = scope.user.clock_reached
    return reached if reached and reached > scope.now + TOLERANCE else None


def setback(scope: Scope) -> Setback:
    reached, user = ahead_until(scope) or scope.now, scope.user
    talk = [(Message.user_id, Message.at), (Inbound.user_id, Inbound.received_at)]
    later = (select(func.min(at)).where(owner == user.id, at > scope.now + TOLERANCE) for owner, at in talk)
    spent = reached - min(scope.session.exec(query).one() or reached for query in later)
    leap = spent < min(_BRIEF, (reached - scope.now) / 2) and scope.now >= user.created_at
    return Setback(after_a_leap=leap, plausible=user.created_at - scope.now < _IMPLAUSIBLE)


def rewind(scope: Scope) -> None:
    if (reached := ahead_until(scope)) is None:
        return
    advances = scope.all(scope.select(Advance, Advance.at > scope.now).order_by(col(Advance.id)))
    _put_back(scope, advances)
    _shorten_snoozes(scope)
    _replan_doses(scope)
    _release_outbox(scope)
    if setback(scope).after_a_leap:
        _redate_messages(scope)
    _lower_marks(scope)
    if advances:
        clock = scope.clock
        text = _NOTICE.format(wrong=describe.moment(clock, reached), right=describe.moment(clock, scope.now))
        about_doses = any(edit.table == Kind.DOSE for advance in advances for edit in advance.edits)
        outbox.post(scope, MessageKind.DIGEST, text + _IF_TAKEN if about_doses else text, why=_WHY)


def _put_back(scope: Scope, advances: list[Advance]) -> None:
    """Restore the rows to how they stood before the advances, except what the user has changed since."""
    if not advances:
        return
    touched = _touched_since(scope, advances[0].last_change_id)
    for advance in reversed(advances):
        for edit in advance.edits:
            row = scope.session.get(tables.by_name()[edit.table], edit.row_id)
            later = [names for number, names in touched[edit.table, edit.row_id] if number > advance.last_change_id]
            if row is not None:
                _restore(scope, row, journal.values(edit.table, edit.before or {}), set().union(*later))
                journal.refresh_copies(scope, edit.table, edit.row_id)
        scope.session.delete(advance)


def _touched_since(scope: Scope, change_id: int) -> dict[tuple[str, int | str], list[tuple[int, set[str]]]]:
    """For each row, the later changes to it and the columns that each set."""
    touched: dict[tuple[str, int | str], list[tuple[int, set[str]]]] = defaultdict(list)
    for change in scope.all(scope.select(Change, Change.id > change_id, col(Change.undone_at).is_(None))):
        for edit in change.edits:
            touched[edit.table, edit.row_id].append((change.id, set(edit.after or ())))
    return touched


def _restore(scope: Scope, row: Any, before: dict[str, Any], set_by_user: set[str]) -> None:
    answered = isinstance(row, Dose | Reminder | Habit | Todo) and bool(set_by_user & {*before, *_ANSWERS})
    if not answered:
        for name in before.keys() - set_by_user:
            setattr(row, name, before[name])
    elif isinstance(row, Reminder | Habit) and row.repeat and row.due_at and "due_at" not in set_by_user:
        # The answer covers one occurrence. Any others that the clock ran past are still owed.
        skipped_from = before.get("due_at")
        following = skipped_from and scope.clock.next_prompt(row.repeat, skipped_from)
        if following and following < row.due_at:
            row.due_at = skipped_from


def _shorten_snoozes(scope: Scope) -> None:
    """Make each snooze that was set by the wrong clock run for its length from now."""
    for change in scope.all(scope.select(Change, Change.at > scope.now, col(Change.undone_at).is_(None))):
        for edit in change.edits:
            for column in _SNOOZE_ENDS & set(edit.after or ()):
                _shorten_snooze(scope, edit, column, asked_at=change.at)


def _shorten_snooze(scope: Scope, edit: Edit, column: str, asked_at: datetime) -> None:
    row = scope.session.get(tables.by_name()[edit.table], edit.row_id)
    until = journal.values(edit.table, edit.after or {})[column]
    if row and until and getattr(row, column) == until:
        earliest = row.due_at if isinstance(row, Dose) else scope.now
        setattr(row, column, max(earliest, scope.now + (until - asked_at)))


def _replan_doses(scope: Scope) -> None:
    """Drop the rows that only the wrong clock called for."""
    user = scope.user
    user.planned_until = scope.now + planning.HORIZON
    unanswered = col(Dose.user_id) == user.id, col(Dose.status).in_(_UNANSWERED), col(Dose.due_at) > scope.now
    surplus = (col(Dose.due_at) > user.planned_until) | (col(Dose.slot) == planning.INTERVAL_SLOT)
    scope.session.exec(delete(Dose).where(*unanswered, surplus))
    for dose in scope.all(scope.select(Dose, Dose.status == DoseStatus.PENDING)):
        dose.sent_at = dose.sent_at and min(dose.sent_at, scope.now)
        planning.rearm(dose, scope.preferences)
    for med in meds.active(scope):
        planning.sync(scope, med)
    users.apply_preferences(scope)


def _release_outbox(scope: Scope) -> None:
    """Withdraw the prompts that were queued too early, and let everything else be sent now."""
    for copy in scope.all(scope.select(Delivery, col(Delivery.next_at).is_not(None))):
        message = scope.get(Message, copy.message_id)
        is_notice = message.kind is MessageKind.DIGEST and not message.medical
        premature = message.at > scope.now and message.kind is not MessageKind.REPLY and not is_notice
        if premature and copy.status is DeliveryStatus.PENDING:
            copy.status, copy.next_at, copy.claim = DeliveryStatus.WITHDRAWN, None, None
        elif copy.next_at:
            copy.next_at = min(copy.next_at, scope.now + leases.LEASE if copy.claim else scope.now)


def _redate_messages(scope: Scope) -> None:
    """Date the messages of the wrong clock now. One still being sent keeps its time, which is part of its key."""
    on_its_way = select(Delivery.message_id).where(Delivery.status == DeliveryStatus.PENDING)
    for message in scope.all(scope.select(Message, Message.at > scope.now, col(Message.id).not_in(on_its_way))):
        message.at, message.sent_at = scope.now, message.sent_at and scope.now


def _lower_marks(scope: Scope) -> None:
    """Bring each "last seen", "read until" and "checked at" back from the future."""
    user, now = scope.user, scope.now
    user.clock_reached, user.resumed_at, user.question = now, None, None
    user.last_seen_at = min(user.last_seen_at, now)
    for row in scope.all(scope.select(Reminder, col(Reminder.follow_up_at).is_not(None))):
        usual = now + timedelta(minutes=scope.preferences.reminder_follow_up_minutes)
        row.follow_up_at = min(row.follow_up_at or usual, usual)
    for address in scope.all(scope.select(Address)):
        address.resting_until = None
        address.read_until, address.added_at = min(address.read_until, now - _REREAD), min(address.added_at, now)
    for nudge in scope.all(scope.select(Nudge, Nudge.at > now)):
        nudge.at = now
    for calendar in scope.all(scope.select(Calendar, col(Calendar.checked_at) > now)):
        calendar.checked_at, calendar.digest, calendar.etag, calendar.last_modified = now - _REREAD, "", "", ""
