"""Which service the model calls go to, and with which key."""

import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from kade.settings import Settings

ANTHROPIC = "https://api.anthropic.com"
OPENROUTER = "https://openrouter.ai/api"
NO_KEY = "set ANTHROPIC_API_KEY, or OPENROUTER_API_KEY for OpenRouter"


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    openrouter: bool = False

    def model_id(self, model: str) -> str:
        """OpenRouter calls claude-sonnet-4-6 anthropic/claude-sonnet-4.6."""
        if self.openrouter and model.startswith("claude-"):
            return "anthropic/" + re.sub(r"-(\d)-(\d)$", r"-\1.\2", model)
        return model


def _is_at(url: str, domain: str) -> bool:
    return f".{urlsplit(url).hostname}".rstrip(".").endswith(f".{domain}")


def find(settings: Settings) -> Endpoint | None:
    """None without a key for the chosen service: neither company is ever sent the other's key."""
    own, routed = (key and key.get_secret_value() for key in (settings.anthropic_api_key, settings.openrouter_api_key))
    if own and own.startswith("sk-or-"):
        own, routed = None, routed or own
    # The SDK adds /v1/messages itself, and people paste addresses that already have some of it.
    url = (settings.anthropic_base_url or "").rstrip("/").removesuffix("/messages").removesuffix("/v1")
    url = url or (OPENROUTER if routed else ANTHROPIC)
    if routed and not _is_at(url, "anthropic.com"):
        return Endpoint(url, routed, openrouter=True)
    if own and not _is_at(url, "openrouter.ai"):
        return Endpoint(url, own)
    return None
