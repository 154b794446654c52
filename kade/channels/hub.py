"""All of a Kade's channels behind one object, `runtime.channels`."""

from collections.abc import Callable
from datetime import datetime
from threading import Lock, Thread
from time import monotonic
from typing import BinaryIO

from sqlmodel import select

from kade.channels import addresses, wiring
from kade.channels.base import Channel, ChannelError, Chat
from kade.channels.listening import Listener
from kade.channels.sender import Sender
from kade.domain.core import transaction
from kade.models.choices import ChannelName
from kade.models.database import Database
from kade.models.users import User
from kade.settings import Settings


class Channels:
    """Sending and downloading work without `start`, as in a worker."""

    def __init__(self, settings: Settings, database: Database, now: Callable[[], datetime]) -> None:
        self._settings, self._database, self._now = settings, database, now
        self._open: dict[ChannelName, Channel] = {}
        self._lock = Lock()
        self._listeners: list[Listener] = []
        self.sender = Sender(database, now, self.get)

    def get(self, name: ChannelName) -> Channel | None:
        with self._lock:
            if name not in self._open and name in wiring.configured(self._settings):
                self._open[name] = wiring.build(self._settings, name)
            return self._open.get(name)

    def start(self) -> None:
        """Connects in the background, and keeps trying while a service is down."""
        self.sync_addresses()
        chats = [chat for name in ChannelName if isinstance(chat := self.get(name), Chat)]
        self._listeners = [Listener(self._database, self._now, chat) for chat in chats]
        for listener in self._listeners:
            listener.start()

    def catch_up(self, seconds: float = 20) -> None:
        """Store what was said while Kade was off. Reading that takes longer goes on in the background."""
        deadline = monotonic() + seconds
        readers = [Thread(target=listener.catch_up, args=[deadline], daemon=True) for listener in self._listeners]
        for reader in readers:
            reader.start()
        for reader in readers:
            reader.join(deadline - monotonic())

    def stop(self) -> None:
        while self._listeners:
            self._listeners.pop().stop()
        self.sender.close()
        while self._open:
            self._open.popitem()[1].close()

    def download(self, name: ChannelName, url: str, target: BinaryIO, limit: int) -> None:
        if not isinstance(chat := self.get(name), Chat):
            raise ChannelError(f"I can't fetch that file: {name} is no longer set up.", permanent=True)
        chat.download(url, target, limit)

    def sync_addresses(self) -> None:
        with self._database.read() as session:
            user_ids = list(session.exec(select(User.id)))
        for user_id in user_ids:
            with transaction.writing(self._database, user_id, self._now()) as scope:
                addresses.sync(scope, self._settings)

    def set_address(self, user_id: str, channel: ChannelName, address: str | None = None, first: bool = False) -> str:
        """With no address, ntfy gets the template's topic or a random one."""
        with transaction.writing(self._database, user_id, self._now()) as scope:
            return addresses.assign(scope, self._settings, channel, address, first=first)

    def remove_address(self, user_id: str, channel: ChannelName) -> None:
        with transaction.writing(self._database, user_id, self._now()) as scope:
            addresses.remove(scope, channel)
