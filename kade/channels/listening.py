"""Hearing one chat channel: live, and from its history for whatever was missed."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from threading import Event, Lock, Thread
from time import monotonic

from sqlmodel import Session, col, select
from sqlmodel.sql.expression import SelectOfScalar

from kade.channels.base import ChannelError, Chat, Ears, Incoming
from kade.channels.boards import BoardKeeper
from kade.domain.changes import imports
from kade.domain.core import transaction
from kade.domain.core.errors import Refusal
from kade.domain.core.scope import Scope
from kade.domain.outbox import edits, inbox, routing, send_results
from kade.models.choices import InboundKind
from kade.models.database import Database
from kade.models.messages import Delivery, Inbound
from kade.models.users import OWNER, Address

log = logging.getLogger(__name__)
_OVERLAP = timedelta(hours=1)
"""Read twice, in case the service's clock and this machine's differ."""
_REREAD = 600.0
"""Seconds. An event can be lost on a live connection too, to a second instance for one."""
_REREAD_AFTER_FAILURE = 20.0
_TRY_AGAIN = 1.5
_LONGEST_PAUSE = 60.0
_PAUSE_AFTER_REFUSAL = 900.0


class Listener:
    def __init__(self, database: Database, now: Callable[[], datetime], chat: Chat) -> None:
        self._database, self._now, self._chat = database, now, chat
        self._stopping, self._gap, self._reading = Event(), Event(), Lock()
        self._reported: set[tuple[str, str]] = set()
        self._threads = [Thread(target=job, name=chat.name, daemon=True) for job in (self._listen, self._fill_gaps)]
        self._boards = BoardKeeper(database, now, chat, self._stopping)
        if chat.has_board:
            self._threads.append(self._boards.thread)

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._gap.set()
        self._boards.ring()
        for thread in filter(Thread.is_alive, self._threads):
            thread.join(3)

    def store(self, incoming: Incoming) -> bool:
        """Commit it to the inbox. False if it is from a stranger, is not new, or is empty."""
        with self._database.read() as session:
            address = session.exec(self._addresses().where(Address.address == incoming.sender)).first()
            if address is None or not self._is_new(session, address.user_id, incoming):
                return False
        try:
            with transaction.writing(self._database, address.user_id, self._now()) as scope:
                return self._receive(scope, incoming)
        except Refusal:
            return False

    def _addresses(self) -> SelectOfScalar[Address]:
        return select(Address).where(Address.channel == self._chat.name, Address.active)

    def _is_new(self, session: Session, user_id: str, incoming: Incoming) -> bool:
        name = self._chat.name
        stored = select(Inbound.id).where(Inbound.user_id == user_id, Inbound.channel == name)
        if session.exec(stored.where(Inbound.external_id == incoming.external_id)).first():
            return False
        if incoming.kind is not InboundKind.CHECK_MARK:
            return True
        # One on a copy that is not yet marked sent is left for a later reading of the history.
        copies = select(Delivery.id).where(Delivery.user_id == user_id, Delivery.channel == name)
        return session.exec(copies.where(Delivery.external_id == incoming.in_reply_to)).first() is not None

    def _receive(self, scope: Scope, incoming: Incoming) -> bool:
        name, text = self._chat.name, incoming.text[: inbox.MAX_TEXT]
        if incoming.kind is InboundKind.EDIT:
            earlier = edits.versions(scope, name, incoming.external_id)
            if not edits.is_news(earlier, text, incoming.sent_at):
                return False
        message = inbox.receive(
            scope,
            name,
            incoming.external_id,
            text,
            kind=incoming.kind,
            sent_at=incoming.sent_at,
            audio=incoming.audio,
            in_reply_to=incoming.in_reply_to,
        )
        if message.kind is InboundKind.FILE and message.done_at is None:
            imports.begin_from_chat(scope, message)
        return True

    def catch_up(self, deadline: float) -> None:
        """Read the history, trying until the deadline: a machine that has just woken has no network at first."""
        while wait := self._read_all():
            if monotonic() + wait > deadline or self._stopping.wait(wait):
                return

    def _read_all(self) -> float:
        """Read everyone's history. Return 0 if that worked, else the seconds to wait before another try."""
        with self._reading:
            try:
                with self._database.read() as session:
                    known = list(session.exec(self._addresses().order_by(col(Address.read_until))))
                for address in known:
                    if not self._stopping.is_set():
                        self._read(address)
            except Exception as error:
                _log(self._chat, error)
                return max(_TRY_AGAIN, (isinstance(error, ChannelError) and error.retry_after) or 0)
        return 0

    def _read(self, address: Address) -> None:
        began, since = self._now(), max(address.added_at, address.read_until - _OVERLAP)
        try:
            missed = sorted(self._chat.history(address, since), key=lambda incoming: incoming.sent_at)
        except ChannelError as error:
            if not error.permanent:
                raise
            _log(self._chat, error)
            self._report(address.user_id, error.cause)
            return
        for incoming in missed:
            self.store(incoming)
        with transaction.writing(self._database, address.user_id, self._now()) as scope:
            scope.get(Address, address.id).read_until = began

    def _fill_gaps(self) -> None:
        pause = _REREAD
        while True:
            self._gap.wait(pause)
            self._gap.clear()
            if self._stopping.is_set():
                return
            pause = max(wait, _REREAD_AFTER_FAILURE) if (wait := self._read_all()) else _REREAD

    def _listen(self) -> None:
        pause = 0.0
        while not self._stopping.wait(pause):
            began = monotonic()
            try:
                self._chat.listen(Ears(self.store, self._gap.set, self._stopping, self._boards.opened, self._now))
            except Exception as error:
                _log(self._chat, error)
                pause = 0.5 if monotonic() - began > _LONGEST_PAUSE else min(2 * pause + 0.5, _LONGEST_PAUSE)
                if isinstance(error, ChannelError):
                    pause = _PAUSE_AFTER_REFUSAL if error.permanent else max(pause, error.retry_after or 0)
                    if error.permanent:
                        self._report(OWNER, error.cause)

    def _report(self, user_id: str, cause: str) -> None:
        """Tell the user of a fault, once. That is remembered here, since a good send clears the stored mark."""
        if (user_id, cause) in self._reported:
            return
        try:
            with transaction.writing(self._database, user_id, self._now()) as scope:
                if address := routing.address_on(scope, self._chat.name):
                    send_results.report(scope, address, cause)
            self._reported.add((user_id, cause))
        except Exception as error:
            _log(self._chat, error)


def _log(chat: Chat, error: Exception) -> None:
    log.warning("Listening to %s: %s", chat.title, error if isinstance(error, ChannelError) else type(error).__name__)
