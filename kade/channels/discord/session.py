"""discord.py, which is asynchronous, behind calls that block, and what each of its errors means."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from threading import Thread
from typing import TypeVar

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket

from kade.channels import http
from kade.channels.base import TIMEOUT, ChannelError
from kade.settings import Settings

T = TypeVar("T")
_CAUSES = {
    50007: "Discord won't let Kade message you. Allow DMs from the server that you share with the bot.",
    50278: "You and the bot share no Discord server, so it can't message you.",
    10013: "Discord does not know the user that Kade writes to.",
}
_BAD_TOKEN = "Discord no longer accepts DISCORD_BOT_TOKEN."
# Its log lines quote messages and interaction tokens.
logging.getLogger("discord").setLevel(logging.CRITICAL + 1)


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except discord.LoginFailure:
        raise ChannelError(_BAD_TOKEN, permanent=True) from None
    except discord.RateLimited as error:
        raise http.refusal("Discord", 429, error.retry_after) from None
    except discord.HTTPException as error:
        if cause := _BAD_TOKEN if error.status == 401 else _CAUSES.get(error.code):
            raise ChannelError(cause, permanent=True) from None
        raise http.refusal("Discord", error.status, error.response.headers.get("Retry-After")) from None
    except discord.ConnectionClosed as error:
        if error.code == 4004:
            raise ChannelError(_BAD_TOKEN, permanent=True) from None
        raise ChannelError("The connection to Discord was lost.") from None
    except aiohttp.ClientConnectorError:
        raise ChannelError("Discord could not be reached.") from None
    except (OSError, aiohttp.ClientError, discord.DiscordException):
        raise ChannelError("Discord did not answer.", maybe_sent=True) from None


class Session:
    def __init__(self, settings: Settings) -> None:
        # discord.py has no option for either, which is why its version is pinned.
        discord.http.Route.BASE = settings.discord_api_url.rstrip("/")
        DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.discord_gateway_url.replace("http", "ws", 1))
        self._token = settings.discord_bot_token.get_secret_value() if settings.discord_bot_token else ""
        self._client: discord.Client | None = None
        self._logging_in = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, name="discord", daemon=True)
        self._thread.start()

    async def log_in(self) -> discord.Client:
        client = discord.Client(
            connector=aiohttp.TCPConnector(limit=0, ssl=http.tls()),
            intents=discord.Intents(dm_messages=True, dm_reactions=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=30,
        )
        try:
            await client.login(self._token)
        except BaseException:
            await client.close()
            raise
        return client

    def call(self, job: Callable[[discord.Client], Awaitable[T]], seconds: float = TIMEOUT) -> T:
        """Run a job with a logged-in client. It uses HTTP alone, so the gateway need not be connected."""

        async def logged_in() -> T:
            async with asyncio.timeout(seconds):
                async with self._logging_in:
                    self._client = self._client or await self.log_in()
                return await job(self._client)

        return self.run(logged_in)

    def run(self, job: Callable[[], Awaitable[T]]) -> T:
        async def awaited() -> T:
            return await job()

        with translated():
            return asyncio.run_coroutine_threadsafe(awaited(), self._loop).result()

    def close(self) -> None:
        self.run(self._wind_down)
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _wind_down(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        if self._client:
            await self._client.close()
