"""Which service the model calls go to, and with which key."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from kade.agent import model_ids
from kade.settings import Settings

ANTHROPIC = "https://api.anthropic.com"
OPENROUTER = "https://openrouter.ai/api"
NO_KEY = "set ANTHROPIC_API_KEY, or OPENROUTER_API_KEY for OpenRouter"
_REVIEW_MODEL = "claude-haiku-5-5"


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    openrouter: bool = False
    version: str | None = None
    workspace: str | None = None

    @property
    def headers(self) -> dict[str, str]:
        named = {"anthropic-version": self.version, "anthropic-workspace-id": self.workspace}
        return {name: value for name, value in named.items() if value}

    def model_id(self, model: str) -> str:
        return model_ids.on_openrouter(model) if self.openrouter else model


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
        return Endpoint(url, routed, openrouter=True, version=settings.kade_anthropic_version)
    if own and not _is_at(url, "openrouter.ai"):
        return Endpoint(url, own, version=settings.kade_anthropic_version, workspace=settings.anthropic_workspace_id)
    return None


def review_model(settings: Settings) -> str:
    """Unless one is named: a cheap Claude where the service has it, else the model for conversation."""
    service = find(settings)
    has_claude = model_ids.is_claude(settings.kade_model) or (service is not None and service.openrouter)
    return settings.kade_review_model or (_REVIEW_MODEL if has_claude else settings.kade_model)
