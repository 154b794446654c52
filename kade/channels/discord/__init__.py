"""Discord: DMs through discord.py, which is an extra, and a webhook, which needs nothing."""

from base64 import urlsafe_b64decode
from importlib.util import find_spec
from pkgutil import resolve_name

from kade.channels.base import Channel, ChannelError, Finding, Part
from kade.models.choices import ChannelName
from kade.settings import Settings


class NotInstalled(Channel):
    """Fails as a revoked token would, so that the other channels take over and the user is told."""

    name = ChannelName.DISCORD
    title = "Discord"
    max_size = 2000
    _CAUSE = "Discord is set up, but Kade was installed without its `discord` extra."

    def size(self, text: str) -> int:
        return len(text)

    def send(self, address: str, part: Part) -> str:
        raise ChannelError(self._CAUSE, permanent=True)

    def update(self, address: str, external_id: str, part: Part) -> None:
        self.send(address, part)

    def check(self) -> list[Finding]:
        return [Finding(self.name, False, self._CAUSE, "In Kade's folder, run: pip install '.[discord]'")]

    def close(self) -> None:
        """It opened nothing."""


def open_discord(settings: Settings) -> Channel:
    if find_spec("discord") is None:
        return NotInstalled()
    channel: Channel = resolve_name("kade.channels.discord.channel:Discord")(settings)
    return channel


def invite_link(settings: Settings) -> str:
    """A bot can only DM people it shares a server with. Its id is the first part of its token."""
    token = settings.discord_bot_token.get_secret_value() if settings.discord_bot_token else ""
    try:
        bot_id = int(urlsafe_b64decode(token.partition(".")[0] + "=="))
    except ValueError:
        raise ChannelError("DISCORD_BOT_TOKEN is not a bot's token.", permanent=True) from None
    return f"https://discord.com/oauth2/authorize?client_id={bot_id}&scope=bot&permissions=0"
