"""Putting a message in the outbox, in the same transaction as whatever it tells of."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col, insert

from kade.domain.core import trail
from kade.domain.core.scope import Scope
from kade.domain.due import nudges
from kade.domain.meds import planning
from kade.domain.outbox import buttons, routing, trouble
from kade.domain.people import quiet
from kade.domain.reminders import reminders, series
from kade.models.choices import ChannelName, MessageKind
from kade.models.journal import Change
from kade.models.meds import Dose, Phase
from kade.models.messages import Inbound, Message, Subject
from kade.models.reminders import Reminder

_DOWNTIME_IS_NEWS = timedelta(hours=24)
_ADD_SUBJECTS = insert(Subject).inline()


def post(
    scope: Scope,
    kind: MessageKind,
    text: str,
    *,
    about: Sequence[buttons.Answerable | Change] = (),
    why: str = "",
    answering: Inbound | None = None,
    medical: bool = False,
) -> Message:
    """Queue a message on the user's channels. Each row that it is `about` gets buttons."""
    text = _mention_downtime(scope, text, first=answering is not None)
    origin, known = answering.channel if answering else None, routing.addresses(scope)
    chosen = routing.choose(known, kind, origin)
    if known and origin is ChannelName.LOCAL and (warning := trouble.warning(scope)):
        text = f"⚠️ {warning}\n{text}"  # On a channel it would be untrue by the time it arrived.
    message = Message(
        user_id=scope.user.id,
        kind=kind,
        text=text,
        at=scope.now,
        sent_at=None if chosen else scope.now,
        why=why,
        run=trail.run(),
        inbound_id=answering.id if answering else None,
        medical=medical or any(isinstance(row, Dose) for row in about),
    )
    scope.add(message)
    if about:
        # One statement for them all: added as objects, each would be its own INSERT ... RETURNING.
        scope.session.connection().execute(_ADD_SUBJECTS, [_subject(scope, message, row) for row in about])
    routing.queue_copies(scope, message, known, chosen)
    if not chosen:
        _sent(scope, message, about)
    return message


def _mention_downtime(scope: Scope, text: str, *, first: bool) -> str:
    """Only the first message after a recent downtime says that Kade was off."""
    if (resumed_at := scope.user.resumed_at) is None:
        return text
    scope.user.resumed_at = None
    if scope.now - resumed_at >= _DOWNTIME_IS_NEWS:
        return text
    return f"{nudges.DOWNTIME}\n{text}" if first else f"{text}\n{nudges.DOWNTIME}"


def _subject(scope: Scope, message: Message, row: buttons.Answerable | Change) -> dict[str, object]:
    return {
        "user_id": scope.user.id,
        "message_id": message.id,
        "kind": buttons.kind_of(row),
        "row_id": row.id,
        "occurrence": buttons.occurrence(row),
        "label": buttons.title(scope, row),
    }


def accepted(scope: Scope, message: Message) -> None:
    """Note that a channel has taken the message. Its doses count as sent, and their follow-ups start, from now."""
    if message.sent_at is None:
        message.sent_at = scope.now
        _sent(scope, message, [buttons.row_of(scope, subject) for subject in buttons.of_message(scope, message.id)])


def _sent(scope: Scope, message: Message, rows: Sequence[object]) -> None:
    prompts = message.kind in (MessageKind.DOSE, MessageKind.FOLLOW_UP)
    for row in rows:
        if isinstance(row, Dose) and row.phase is Phase.QUEUED and prompts:
            row.phase, row.sent_at = Phase.SENT, scope.now
            planning.rearm(row, scope.preferences)
        elif isinstance(row, Reminder) and row.open_for and not row.snoozed_until:
            row.follow_up_at = row.follow_up_at or _follow_up_time(scope, message, row, alone=len(rows) == 1)


def _follow_up_time(scope: Scope, message: Message, row: Reminder, *, alone: bool) -> datetime | None:
    """Return when to follow up: once for a reminder sent alone, and each time for nagging, except overnight."""
    at = scope.now + reminders.follow_up_gap(scope, row)
    if row.nag and message.kind in (MessageKind.REMINDER, MessageKind.FOLLOW_UP):
        return quiet.held_overnight(series.clock_for(scope.clock, row), at, began=message.at) or at
    return at if alone and message.kind is MessageKind.REMINDER else None


def latest(scope: Scope, kind: MessageKind, since: datetime, *where: Any) -> Message | None:
    """Return the newest message of a kind that was posted at or after `since`."""
    posted = scope.select(Message, Message.kind == kind, Message.at >= since, *where)
    return scope.first(posted.order_by(col(Message.at).desc()))


def recent(scope: Scope, limit: int = 50) -> list[Message]:
    """Oldest first."""
    return scope.all(scope.select(Message).order_by(col(Message.id).desc()).limit(limit))[::-1]
