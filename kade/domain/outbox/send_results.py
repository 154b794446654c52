"""What becomes of a claimed copy: it is sent, withdrawn, or put off and passed to the next channel."""

from datetime import timedelta

from sqlmodel import col, select

from kade.domain.core.scope import Scope
from kade.domain.due import backlog, nudges
from kade.domain.outbox import buttons, outbox, routing
from kade.domain.outbox.cards import PROMPTS, Card
from kade.domain.outbox.leases import LEASE, PATIENCE, Held
from kade.domain.people import quiet
from kade.models.choices import ChannelName, DeliveryStatus, MessageKind
from kade.models.messages import Delivery, Message, Subject
from kade.models.reminders import Reminder
from kade.models.users import Address

_LONGEST_BACKOFF = timedelta(minutes=1)
_AFTER_REFUSAL = timedelta(minutes=10)
_SPARE_COPY_LASTS = timedelta(days=1)
_SHORT_WAIT = timedelta(seconds=3)
"""A rate limit this brief is sat out rather than troubling a second channel."""
_UPDATE_TRIES = 30
_STOPPED_WORKING = "A channel stopped working."
_WAS_SILENT = "A dose went out in Do Not Disturb hours."
_WARN_AGAIN = timedelta(days=30)
CAN_WAIT = {MessageKind.REPLY, MessageKind.MISSED, MessageKind.REVIEW, MessageKind.REFILL, MessageKind.DIGEST}
"""The user set no time for these, so it does not matter if the phone stays silent."""


def is_pointless(scope: Scope, copy: Delivery, message: Message, card: Card) -> bool:
    """Whether to withdraw an unsent copy: it is stale, superseded, or a spare that is now old or would intrude."""
    if card.stale or (message.kind in PROMPTS and scope.now - message.at >= LEASE and _superseded(scope, message)):
        return True
    if message.sent_at is None and not copy.mirror:
        return False
    hushed = copy.error is not None and message.kind is not MessageKind.REPLY and quiet.until(scope) is not None
    return hushed or scope.now - message.at > _SPARE_COPY_LASTS


def _superseded(scope: Scope, message: Message) -> bool:
    """Whether later prompts cover all that this one awaits, so that a recovered channel gets only those."""
    later = select(Subject.kind, Subject.row_id).join(Message).where(col(Message.kind).in_(PROMPTS))
    raised_again = set(scope.session.exec(later.where(Message.id > message.id, Message.user_id == scope.user.id)))
    if not raised_again:
        return False
    awaited = _awaited(scope, message)
    return bool(awaited) and all((one.kind, one.row_id) in raised_again for one in awaited)


def _awaited(scope: Scope, message: Message) -> list[Subject]:
    return [one for one in buttons.of_message(scope, message.id) if buttons.standing(scope, one).awaited]


def finish(copy: Delivery, status: DeliveryStatus) -> None:
    copy.status, copy.next_at = status, None


def sent(scope: Scope, held: Held, *, unheard: bool = False) -> None:
    """Record a sent copy. An `unheard` one arrived in silence, and counts only if no other channel can ring."""
    finish(held.copy, DeliveryStatus.SENT)
    if held.copy.mirror:
        return
    if unheard and held.message.sent_at is None:
        routing.fail_over(scope, held.message)
        if routing.in_sound_hands(scope, held.message):
            return
        if held.message.kind is MessageKind.DOSE:
            _warn_of_silence(scope)
    outbox.accepted(scope, held.message)
    for other in held.siblings:
        if other.refused and other.claim is None:
            finish(other, DeliveryStatus.FAILED)


def _warn_of_silence(scope: Scope) -> None:
    if not outbox.latest(scope, MessageKind.DIGEST, scope.now - _WARN_AGAIN, Message.why == _WAS_SILENT):
        text = (
            "⚠️ Do Not Disturb was on in Slack, so your phone stayed silent for that one. "
            "Change the hours under Preferences, Notifications, or add pushes with “kade setup ntfy”."
        )
        outbox.post(scope, MessageKind.DIGEST, text, why=_WAS_SILENT)


def worked(scope: Scope, address: Address) -> None:
    recovered = address.error is not None
    address.error, address.error_reported, address.resting_until, address.last_ok_at = None, False, None, scope.now
    if recovered:
        retry_now(scope, address.channel)
        _gather_reminders(scope, address.channel)


def _gather_reminders(scope: Scope, channel: ChannelName) -> None:
    """Send the many reminders that an outage held up as one message, which supersedes their own."""
    held_up = {row.id: row for copy in idle(scope, channel) for row in _reminders_held_up(scope, copy)}
    if len(held_up) > backlog.MOST_APART:
        rows = sorted(held_up.values(), key=lambda row: row.open_for or scope.now)
        text = nudges.backlog(scope.clock, [(row.text, row.open_for or scope.now) for row in rows])
        outbox.post(scope, MessageKind.REMINDER, text, about=rows, why="No channel would take them when they were due.")


def _reminders_held_up(scope: Scope, copy: Delivery) -> list[Reminder]:
    message = scope.get(Message, copy.message_id)
    is_late = message.sent_at is None and scope.now - message.at >= LEASE
    if copy.parts or copy.mirror or message.kind is not MessageKind.REMINDER or not is_late:
        return []
    about = (buttons.row_of(scope, subject) for subject in _awaited(scope, message))
    return [row for row in about if isinstance(row, Reminder)]


def retry_now(scope: Scope, channel: ChannelName) -> None:
    for copy in idle(scope, channel):
        copy.next_at, copy.attempts = scope.now, 0


def idle(scope: Scope, channel: ChannelName) -> list[Delivery]:
    """The copies still to be worked on that no sender holds."""
    lane = scope.select(Delivery, Delivery.channel == channel, col(Delivery.next_at).is_not(None))
    return scope.all(lane.where(col(Delivery.claim).is_(None)).with_for_update())


def put_off(scope: Scope, copy: Delivery, cause: str, *, refused: bool, wait: timedelta | None) -> None:
    copy.attempts, copy.error, copy.refused = copy.attempts + 1, cause, refused
    backoff = min(timedelta(seconds=2 ** min(copy.attempts, 10)), _LONGEST_BACKOFF)
    copy.next_at = scope.now + (_AFTER_REFUSAL if refused else wait or backoff)


def update_failed(scope: Scope, copy: Delivery) -> None:
    """Handle a failed redraw: give up in the end, and meanwhile make the channel's other redraws wait too."""
    if copy.refused or copy.attempts >= _UPDATE_TRIES:
        copy.next_at, copy.refused = None, False
    else:
        _hold([other for other in idle(scope, copy.channel) if other.status is DeliveryStatus.SENT], behind=copy)


def channel_failed(scope: Scope, address: Address, copy: Delivery, wait: timedelta | None) -> None:
    """Make the channel's other copies wait with this one, and fail over with it, instead of each timing out."""
    patient, cause = copy.attempts < PATIENCE, copy.error or ""
    held = [copy] if copy.refused else [one for one in idle(scope, copy.channel) if wait or patient or one.error]
    _hold(held, behind=copy)
    address.resting_until = copy.next_at if wait else None
    if patient and wait and wait <= _SHORT_WAIT:
        return
    address.error = cause
    for other in held:
        if other.status is DeliveryStatus.PENDING:
            other.error = other.error or cause
            pass_on(scope, other)


def _hold(copies: list[Delivery], *, behind: Delivery) -> None:
    for copy in copies:
        copy.next_at = max(filter(None, [copy.next_at, behind.next_at]))


def pass_on(scope: Scope, copy: Delivery) -> None:
    """Let the next channel try a copy that this one did not take."""
    message = scope.get(Message, copy.message_id)
    wanted = not copy.mirror and message.sent_at is None
    if copy.refused and (not wanted or message.why == _STOPPED_WORKING):  # That would be untrue once it got through.
        finish(copy, DeliveryStatus.FAILED)
    if wanted and (not routing.fail_over(scope, message) or _only_arrived_in_silence(scope, message)):
        outbox.accepted(scope, message)


def _only_arrived_in_silence(scope: Scope, message: Message) -> bool:
    """Whether the message arrived silently, and every channel that could ring has failed."""
    arrived = any(one.status is DeliveryStatus.SENT and not one.mirror for one in routing.copies(scope, message.id))
    return arrived and not routing.in_sound_hands(scope, message)


def abandon(scope: Scope, copy: Delivery) -> None:
    """Drop a copy whose channel the user no longer has."""
    copy.next_at = None
    if copy.status is DeliveryStatus.PENDING:
        copy.status = DeliveryStatus.WITHDRAWN
        pass_on(scope, copy)


def report(scope: Scope, address: Address, cause: str) -> None:
    """Tell the user of a permanent failure, once until the channel has worked again."""
    if not address.error_reported:
        address.error_reported = True
        text = f"⚠️ {cause} Run “kade doctor” to see how to mend it."
        outbox.post(scope, MessageKind.DIGEST, text, why=_STOPPED_WORKING)
