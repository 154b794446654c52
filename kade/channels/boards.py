"""Keeping each member's board (their day, as Slack's Home tab shows it) up to date."""

import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from threading import Event, Thread
from time import monotonic

from sqlmodel import Session, col, func, select

from kade.channels.base import ChannelError, Chat
from kade.domain.core import transaction
from kade.domain.views import board
from kade.domain.views.board import Board
from kade.models.database import Database
from kade.models.journal import Change
from kade.models.messages import Message
from kade.models.users import Address, User

log = logging.getLogger(__name__)
_SETTLE = 1.0
"""Seconds between a change and its showing, so that a burst is drawn once and the reply goes first."""
_LOOK_AGAIN = 20.0
"""Time passes, and workers in other processes make changes, with no commit here."""
_KEPT_FRESH = 10
"""This many recent writers' boards are redrawn, and as many recent viewers'. Others are drawn when opened."""
_PAUSE_AFTER_REFUSAL = 3600.0


@dataclass
class _Shown:
    stamp: object = None
    board: Board | None = None
    not_before: float = 0


class BoardKeeper:
    def __init__(self, database: Database, now: Callable[[], datetime], chat: Chat, stopping: Event) -> None:
        self._database, self._now, self._chat, self._stopping = database, now, chat, stopping
        self._shown: dict[str, _Shown] = {}
        self._opened: deque[str] = deque(maxlen=_KEPT_FRESH)
        self._bell = Event()
        self.thread = Thread(target=self._run, name=f"{chat.name} board", daemon=True)

    def ring(self) -> None:
        self._bell.set()

    def opened(self, member: str) -> None:
        """Draw it afresh. This is also how an app that has just been given a Home tab gets its first one."""
        self._shown.pop(member, None)
        self._opened.append(member)
        self.ring()

    def _run(self) -> None:
        self._database.on_commit.append(self.ring)
        try:
            while not self._stopping.wait(_SETTLE):
                self._refresh_all()
                self._bell.wait(_LOOK_AGAIN)
                self._bell.clear()
        finally:
            self._database.on_commit.remove(self.ring)

    def _refresh_all(self) -> None:
        try:
            with self._database.read() as session:
                stamps = [(address, self._stamp(session, address.user_id)) for address in self._watched(session)]
            for address, stamp in stamps:
                self._refresh(address, stamp)
        except Exception as error:
            log.warning("Drawing the day on %s failed with %s", self._chat.title, type(error).__name__)

    def _watched(self, session: Session) -> list[Address]:
        here = select(Address).where(Address.channel == self._chat.name, Address.active)
        lately_seen = here.join(User).order_by(col(User.last_seen_at).desc(), col(Address.id)).limit(_KEPT_FRESH)
        lately_opened = here.where(col(Address.address).in_([*self._opened]))
        return [*{one.id: one for query in (lately_opened, lately_seen) for one in session.exec(query)}.values()]

    def _stamp(self, session: Session, user_id: str) -> object:
        """Cheap to read, and different whenever the board may be."""
        change = session.exec(select(func.max(Change.id)).where(Change.user_id == user_id)).one()
        message = session.exec(select(func.max(Message.id)).where(Message.user_id == user_id)).one()
        return change, message, self._now().replace(second=0, microsecond=0)

    def _refresh(self, address: Address, stamp: object) -> None:
        shown = self._shown.setdefault(address.address, _Shown())
        if stamp == shown.stamp or monotonic() < shown.not_before or self._stopping.is_set():
            return
        with transaction.reading(self._database, address.user_id, self._now()) as scope:
            fresh = board.of(scope)
        try:
            if fresh != shown.board:
                self._chat.show_board(address.address, fresh)
        except ChannelError as error:
            pause = _PAUSE_AFTER_REFUSAL if error.permanent else error.retry_after or _LOOK_AGAIN
            shown.board, shown.not_before = None, monotonic() + pause
        else:
            shown.stamp, shown.board = stamp, fresh
