"""What `kade setup` and `kade doctor` need from the channels. None of it touches the database."""

import re
import secrets
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from threading import Event, Timer

from kade.channels import wiring
from kade.channels.base import ChannelError, Chat, Ears, Finding, Incoming
from kade.models.choices import ChannelName, InboundKind
from kade.settings import Settings

_GUESSES = 5


def check(settings: Settings, only: ChannelName | None = None) -> list[Finding]:
    findings = []
    if only in (None, ChannelName.SLACK) and settings.slack_app_token and not settings.slack_bot_token:
        findings.append(Finding(ChannelName.SLACK, False, "SLACK_BOT_TOKEN is not set.", "Run “kade setup”."))
    for name in wiring.configured(settings):
        if only in (None, name):
            with closing(wiring.build(settings, name)) as channel:
                findings += channel.check()
    return findings


def new_code() -> str:
    return f"{secrets.randbelow(10**6):06}"


def pair(
    settings: Settings, name: ChannelName, code: str, seconds: float, on_ready: Callable[[], None] = lambda: None
) -> str | None:
    """The id of whoever sends Kade the code, or None when the time is up. `on_ready` is called once it listens."""
    paired: list[str] = []
    guesses: Counter[str] = Counter()
    over = Event()

    def hear(incoming: Incoming) -> bool:
        if incoming.kind is InboundKind.TEXT and (digits := re.sub(r"\D", "", incoming.text)):
            guesses[incoming.sender] += 1
            if digits == code and guesses[incoming.sender] <= _GUESSES:
                paired.append(incoming.sender)
                over.set()
        return False

    timer = Timer(seconds, over.set)
    timer.start()
    try:
        with closing(wiring.build(settings, name)) as chat:
            if not isinstance(chat, Chat):
                raise ChannelError(f"{chat.title} cannot hear a code.", permanent=True)
            chat.listen(Ears(hear, on_ready, over))
    finally:
        timer.cancel()
    return paired[0] if paired else None
