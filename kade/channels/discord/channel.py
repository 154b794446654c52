"""Discord DMs as a channel. An address is a user id."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import BinaryIO

import discord
import httpx

from kade.channels import http
from kade.channels.base import ChannelError, Chat, Ears, Finding, Incoming, Part
from kade.channels.discord import events, gateway, markup
from kade.channels.discord.session import Session
from kade.models.choices import ChannelName
from kade.models.users import Address
from kade.settings import Settings

_FILE_HOSTS = ("cdn.discordapp.com", "media.discordapp.net")
_STILL_ANSWERED = timedelta(days=2)
"""How old a message can be and have a missed check mark found on it."""
_LONGEST_READING = 120
_PAIR = "Run “kade setup” and send the bot the code it shows."


class Discord(Chat):
    name = ChannelName.DISCORD
    title = "Discord"
    max_size = markup.MAX_SIZE
    max_items = 5

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._session = Session(settings)
        self._dms: dict[str, discord.DMChannel] = {}

    def size(self, text: str) -> int:
        return markup.size(text)

    async def _dm(self, client: discord.Client, user_id: str) -> discord.DMChannel:
        if not (user_id.isascii() and user_id.isdecimal()):
            raise ChannelError("TARGET_USER_ID must be a long number, not a name.", permanent=True)
        if user_id not in self._dms:
            self._dms[user_id] = await client.create_dm(discord.Object(int(user_id)))
        return self._dms[user_id]

    def send(self, address: str, part: Part) -> str:
        """For a few minutes, Discord answers a repeated nonce with the message it already has."""

        async def post(client: discord.Client) -> discord.Message:
            dm, silent = await self._dm(client, address), part.kind in markup.SILENT_KINDS
            text, view = markup.escape(part.text), events.buttons(part)
            return await dm.send(text, view=view, nonce=part.key, silent=silent, suppress_embeds=True)

        return str(self._session.call(post).id)

    def update(self, address: str, external_id: str, part: Part) -> None:
        async def edit(client: discord.Client) -> None:
            message = (await self._dm(client, address)).get_partial_message(int(external_id))
            await message.edit(content=markup.escape(part.text), view=events.buttons(part))

        self._session.call(edit)

    def listen(self, ears: Ears) -> None:
        self._session.run(lambda: gateway.listen(self._session, ears))

    def history(self, address: Address, since: datetime) -> Iterator[Incoming]:
        async def read(client: discord.Client) -> list[discord.Message]:
            dm, oldest = await self._dm(client, address.address), max(address.added_at, since - _STILL_ANSWERED)
            return [message async for message in dm.history(limit=None, after=oldest)]

        for message in self._session.call(read, _LONGEST_READING):
            if message.created_at >= since:
                yield from events.in_message(message)
            yield from (edit for edit in events.edit_of(message) if edit.sent_at >= since)
            # Kade adds no reactions here, so any in a DM are the user's.
            if any(str(reaction.emoji) in events.CHECK_MARKS for reaction in message.reactions):
                yield events.check_mark(address.address, message.id, max(message.created_at, address.read_until))

    def download(self, url: str, target: BinaryIO, limit: int) -> None:
        http.download(self.title, url, target, limit, home=self._is_discord)

    def _is_discord(self, url: httpx.URL) -> bool:
        api = httpx.URL(self._settings.discord_api_url)
        return http.same_origin(url, api) or (url.scheme == "https" and url.host in _FILE_HOSTS)

    def check(self) -> list[Finding]:
        async def bot(client: discord.Client) -> str:
            return str(client.user)

        try:
            findings = [Finding(self.name, True, f"The bot token works, as {self._session.call(bot)}.")]
        except ChannelError as error:
            mend = "On the Bot page of Discord's developer portal, reset the token and put it in DISCORD_BOT_TOKEN."
            return [Finding.failure(self.name, error, mend)]
        if (owner := self._settings.target_user_id) is None:
            text = "TARGET_USER_ID is not set, so Kade answers nobody."
            return [*findings, Finding(self.name, False, text, _PAIR, unpaired=True)]
        try:
            dm = self._session.call(lambda client: self._dm(client, owner))
        except ChannelError as error:
            return [*findings, Finding.failure(self.name, error, _PAIR, unpaired=True)]
        return [*findings, Finding(self.name, True, f"The owner is {dm.recipient}.")]

    def close(self) -> None:
        self._session.close()
