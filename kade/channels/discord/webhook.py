"""A Discord webhook that mirrors every message. Its channel may be shared, so it is discreet unless told otherwise."""

from typing import Any

import httpx

from kade.channels import http
from kade.channels.base import Channel, ChannelError, Finding, Part
from kade.channels.discord import markup
from kade.models.choices import ChannelName
from kade.settings import Settings

_NO_EMBEDS, _NO_PING = 1 << 2, 1 << 12
_UNKNOWN_MESSAGE = 10008


class Webhook(Channel):
    name = ChannelName.WEBHOOK
    title = "The Discord webhook"
    max_size = markup.MAX_SIZE

    def __init__(self, settings: Settings) -> None:
        self._url = httpx.URL(settings.discord_webhook_url.get_secret_value() if settings.discord_webhook_url else "")
        self.discreet = not settings.discord_webhook_med_names
        self._client = http.client()

    def size(self, text: str) -> int:
        return markup.size(text)

    def send(self, address: str, part: Part) -> str:
        flags = _NO_EMBEDS | (_NO_PING if part.kind in markup.SILENT_KINDS else 0)
        # Without wait, Discord answers 204 even when it saved nothing.
        posted = self._request("POST", self._url.copy_set_param("wait", "true"), self._body(part) | {"flags": flags})
        return str(posted["id"])

    def update(self, address: str, external_id: str, part: Part) -> None:
        url = self._url.copy_with(path=f"{self._url.path.rstrip('/')}/messages/{external_id}")
        self._request("PATCH", url, self._body(part))

    def _body(self, part: Part) -> dict[str, Any]:
        return {"content": markup.escape(self.with_outcomes(part)), "allowed_mentions": {"parse": []}}

    def _request(self, method: str, url: httpx.URL, body: dict[str, Any] | None = None) -> dict[str, Any]:
        with http.reaching(self.title):
            response = self._client.request(method, url, json=body)
        answer: dict[str, Any] = response.json() if "json" in response.headers.get("content-type", "") else {}
        if response.status_code in (401, 404) and answer.get("code") != _UNKNOWN_MESSAGE:
            raise ChannelError("Discord no longer knows the webhook in DISCORD_WEBHOOK_URL.", permanent=True)
        if not response.is_success:
            wait = answer.get("retry_after", response.headers.get("retry-after"))
            raise http.refusal(self.title, response.status_code, wait)
        if "id" not in answer:
            raise ChannelError("What answers at DISCORD_WEBHOOK_URL is not a Discord webhook.", permanent=True)
        return answer

    def check(self) -> list[Finding]:
        try:
            self._request("GET", self._url)
        except ChannelError as error:
            mend = "Copy its URL again from the channel's Integrations settings into DISCORD_WEBHOOK_URL."
            return [Finding.failure(self.name, error, mend)]
        words = "without" if self.discreet else "with"
        return [Finding(self.name, True, f"The webhook works, {words} your own words.")]

    def close(self) -> None:
        self._client.close()
