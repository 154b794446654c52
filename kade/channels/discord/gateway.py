"""One connection to Discord's gateway."""

import asyncio
import logging
from collections.abc import Iterable

import discord

from kade.channels.base import TIMEOUT, ChannelError, Ears, Incoming
from kade.channels.discord import events
from kade.channels.discord.session import Session

log = logging.getLogger(__name__)


async def listen(session: Session, ears: Ears) -> None:
    """discord.py resumes and reconnects by itself, within Discord's daily limit on fresh starts."""
    client = await asyncio.wait_for(session.log_in(), TIMEOUT)
    _Handlers(ears).attach(client)
    connection = asyncio.create_task(client.connect())
    try:
        while not (ears.stopping.is_set() or connection.done()):
            await asyncio.wait([connection], timeout=0.25)
        if connection.done():
            connection.result()
            raise ChannelError("The connection to Discord was lost.")
    finally:
        await client.close()
        connection.cancel()
        await asyncio.gather(connection, return_exceptions=True)


class _Handlers:
    """discord.py finds each by its name."""

    def __init__(self, ears: Ears) -> None:
        self._ears, self._in_order = ears, asyncio.Lock()

    def attach(self, client: discord.Client) -> None:
        for name in dir(self):
            if name.startswith("on_"):
                client.event(getattr(self, name))

    async def _store(self, heard: Iterable[Incoming]) -> None:
        async with self._in_order:
            for incoming in heard:
                await asyncio.to_thread(self._ears.store, incoming)

    async def on_connect(self) -> None:
        await asyncio.to_thread(self._ears.reread)

    async def on_message(self, message: discord.Message) -> None:
        await self._store(events.in_message(message))

    async def on_raw_message_edit(self, update: discord.RawMessageUpdateEvent) -> None:
        await self._store(events.edit_of(update.message))

    async def on_raw_reaction_add(self, reaction: discord.RawReactionActionEvent) -> None:
        if str(reaction.emoji) in events.CHECK_MARKS:
            await self._store([events.check_mark(reaction.user_id, reaction.message_id, self._ears.now())])

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self._store([events.press(interaction)])
            await interaction.response.defer()

    async def on_error(self, event: str, *details: object) -> None:
        """Discord does not send an event again, so it is fetched from history."""
        log.error("A Discord %s failed", event)
        self._ears.reread()
