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
    _attach(client, ears)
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


def _attach(client: discord.Client, ears: Ears) -> None:
    in_order = asyncio.Lock()

    async def store(heard: Iterable[Incoming]) -> None:
        async with in_order:
            for incoming in heard:
                await asyncio.to_thread(ears.store, incoming)

    @client.event
    async def on_connect() -> None:
        await asyncio.to_thread(ears.reread)

    @client.event
    async def on_message(message: discord.Message) -> None:
        await store(events.in_message(message))

    @client.event
    async def on_raw_reaction_add(reaction: discord.RawReactionActionEvent) -> None:
        if str(reaction.emoji) in events.CHECK_MARKS:
            await store([events.check_mark(reaction.user_id, reaction.message_id, discord.utils.utcnow())])

    @client.event
    async def on_interaction(interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await store([events.press(interaction)])
            await interaction.response.defer()

    @client.event
    async def on_error(event: str, *details: object) -> None:
        """Discord does not send an event again, so it is fetched from history."""
        log.error("A Discord %s failed", event)
        ears.reread()
