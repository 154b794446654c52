"""Which channels the settings switch on. Each is imported at first use, since the SDKs are slow to load."""

from pkgutil import resolve_name

from kade.channels.base import Channel
from kade.models.choices import ChannelName
from kade.settings import Settings

_CHANNELS = {
    ChannelName.SLACK: ("kade.channels.slack.channel:Slack", ["slack_bot_token"]),
    ChannelName.DISCORD: ("kade.channels.discord:open_discord", ["discord_bot_token"]),
    ChannelName.NTFY: ("kade.channels.ntfy:Ntfy", ["ntfy_base_url", "ntfy_topic_template"]),
    ChannelName.WEBHOOK: ("kade.channels.discord.webhook:Webhook", ["discord_webhook_url"]),
}


def configured(settings: Settings) -> list[ChannelName]:
    return [name for name, (_, switches) in _CHANNELS.items() if any(getattr(settings, one) for one in switches)]


def build(settings: Settings, name: ChannelName) -> Channel:
    channel: Channel = resolve_name(_CHANNELS[name][0])(settings)
    return channel
