"""Messages that the user edited after sending them.

Each edit is stored as a message of its own. Its external id starts with the original's, which is how they are linked.
"""

from datetime import datetime, timedelta

from sqlmodel import col, or_

from kade.domain.core import journal
from kade.domain.core.errors import storable
from kade.domain.core.scope import Scope
from kade.domain.outbox import inbox
from kade.models.choices import ChannelName
from kade.models.journal import Change
from kade.models.messages import Inbound

_MARK = " edit "
_CLOCK_ERROR = timedelta(minutes=1)
_STILL_THE_SAME_MOMENT = timedelta(days=7)
"""Edited within this, a message's "tomorrow" is still the day that it first meant."""


def external_id(original: str, edited_at: str) -> str:
    return f"{original}{_MARK}{edited_at}"


def versions(scope: Scope, channel: ChannelName, edit_id: str) -> list[Inbound]:
    """The original message and all that came of editing it, oldest first."""
    original, stored_id = edit_id.partition(_MARK)[0], col(Inbound.external_id)
    related = or_(stored_id == original, stored_id.startswith(original + _MARK, autoescape=True))
    return scope.all(scope.select(Inbound, Inbound.channel == channel, related).order_by(col(Inbound.id)))


def is_news(earlier: list[Inbound], text: str, edited_at: datetime) -> bool:
    """False if Kade never read the original, or has these words already, as when it was off during the edit."""
    if not earlier or edited_at < earlier[0].received_at - _CLOCK_ERROR:
        return False
    return storable(text).strip() != earlier[-1].text


def changes_in_force(scope: Scope, edit: Inbound) -> list[Change]:
    """What the earlier versions did that can be undone and has not been, oldest first."""
    earlier = versions(scope, edit.channel, edit.external_id)
    changes = [change for version in earlier for change in journal.of_turn(scope, version.turn)]
    return [change for change in changes if change.edits and not change.undone_at]


def read_again(scope: Scope, edit: Inbound) -> None:
    """Put the edited words in the inbox, to be answered like any other message."""
    original = versions(scope, edit.channel, edit.external_id)[0]
    recent = edit.sent_at - original.sent_at < _STILL_THE_SAME_MOMENT
    sent_at = original.sent_at if recent else edit.sent_at
    again = inbox.receive(scope, edit.channel, f"{edit.external_id} applied", edit.text, sent_at=sent_at)
    again.reply_to = original.reply_to
