"""ntfy as a channel. An address is a topic, and a push's id is its sequence id."""

import json
from ipaddress import ip_address
from typing import Any

import httpx

from kade.channels import addresses, http
from kade.channels.base import Channel, ChannelError, Finding, Part
from kade.domain.outbox.cards import Button
from kade.models.choices import ChannelName, MessageKind, Verb
from kade.models.users import OWNER
from kade.settings import Settings

PUBLIC = "https://ntfy.sh"
_PRIVATE_DOMAINS = (".local", ".localhost", ".lan", ".internal", ".home.arpa", ".ts.net")
_SILENT, _USUAL = 2, 3
_PRIORITIES = {
    MessageKind.DOSE: 5,
    MessageKind.FOLLOW_UP: 4,
    MessageKind.REMINDER: 4,
    MessageKind.EVENT: 4,
    MessageKind.MISSED: _SILENT,
    MessageKind.REPLY: _SILENT,
    MessageKind.REVIEW: _SILENT,
}
_FOR_ALL = {Verb.DONE: "All {}", Verb.SKIP: "Skip all", Verb.SNOOZE: "Snooze all"}
_GUESSABLE_BELOW = 16
_MEND = "Check NTFY_BASE_URL, and that NTFY_AUTH_TOKEN belongs to a user who may write to the topic."


def base_url(settings: Settings) -> str:
    return (settings.ntfy_base_url or PUBLIC).rstrip("/")


def app_link(settings: Settings, topic: str) -> str:
    """Subscribes in the Android app. An https link would open the web page instead."""
    scheme, _, server = base_url(settings).partition("://")
    return f"ntfy://{server}/{topic}{'?secure=false' if scheme == 'http' else ''}"


def is_public(settings: Settings) -> bool:
    """Whether the server may be somebody else's: ntfy.sh, or any on the internet that needs no token."""
    host = httpx.URL(base_url(settings)).host.rstrip(".").removeprefix("www.")
    try:
        at_home = not ip_address(host).is_global
    except ValueError:
        at_home = "." not in host or host.endswith(_PRIVATE_DOMAINS)
    return host == "ntfy.sh" or not (at_home or settings.ntfy_auth_token)


class Ntfy(Channel):
    name = ChannelName.NTFY
    title = "ntfy"
    max_size = 4000

    def __init__(self, settings: Settings) -> None:
        self._settings, self._url = settings, base_url(settings)
        self._public = is_public(settings)
        self.discreet = self._public if settings.ntfy_med_names is None else not settings.ntfy_med_names
        token = settings.ntfy_auth_token
        self._client = http.client({"Authorization": f"Bearer {token.get_secret_value()}"} if token else None)

    def size(self, text: str) -> int:
        return len(json.dumps(text, ensure_ascii=False).encode())

    def send(self, address: str, part: Part) -> str:
        self._publish(address, part.key, part, part.text, _PRIORITIES.get(part.kind, _USUAL))
        return part.key

    def update(self, address: str, external_id: str, part: Part) -> None:
        if not part.items:  # Its text has been erased.
            self._request("DELETE", f"/{address}/{external_id}")
        elif part.stale or not any(item.buttons for item in part.items):
            self._request("PUT", f"/{address}/{external_id}/clear")
        else:
            self._publish(address, external_id, part, self.with_outcomes(part), _SILENT)

    def _publish(self, topic: str, sequence_id: str, part: Part, text: str, priority: int) -> None:
        body = {"topic": topic, "sequence_id": sequence_id, "title": "Kade", "message": text, "priority": priority}
        content = json.dumps(body | {"actions": self._actions(part)}, ensure_ascii=False).encode()
        response = self._request("POST", "/", content=content)
        if "json" not in response.headers.get("content-type", ""):
            raise ChannelError("What answers at NTFY_BASE_URL is not an ntfy server.", permanent=True)

    def _actions(self, part: Part) -> list[dict[str, Any]]:
        """A push has room for three buttons, so things prompted together are answered together."""
        offered = [item.buttons for item in part.items if item.buttons]
        together = part.kind in (MessageKind.DOSE, MessageKind.FOLLOW_UP)
        if not (self._settings.kade_public_url and part.sign and offered) or (len(offered) > 1 and not together):
            return []
        # What was snoozed meanwhile is not swept up with the rest.
        offered = [item.buttons for item in part.items if item.buttons and not item.outcome] or offered
        by_verb: dict[Verb, list[Button]] = {}
        for button in (button for buttons in offered for button in buttons):
            by_verb.setdefault(button.verb, []).append(button)
        return [
            {
                "action": "http",
                "label": _FOR_ALL[verb].format(same[0].label.lower()) if len(same) > 1 else same[0].label,
                "url": f"{self._settings.kade_public_url.rstrip('/')}/b/{part.sign([one.action for one in same])}",
                "method": "POST",
                "clear": True,
            }
            for verb, same in by_verb.items()
        ]

    def _request(self, method: str, path: str, content: bytes | None = None, fine: int = 200) -> httpx.Response:
        with http.reaching(self.title):
            response = self._client.request(method, self._url + path, content=content)
        if response.status_code in (401, 403):
            cause = "does not accept NTFY_AUTH_TOKEN" if self._settings.ntfy_auth_token else "needs NTFY_AUTH_TOKEN"
            raise ChannelError(f"The ntfy server {cause} for this topic.", permanent=True)
        if not response.is_success and response.status_code != fine:
            raise http.refusal(self.title, response.status_code)
        return response

    def check(self) -> list[Finding]:
        topic = addresses.templated_topic(self._settings, OWNER) or addresses.new_topic()
        try:
            self._request("GET", "/v1/health")
            # It needs the right to publish, and shows nothing on the phone. A server before 2.16 has no such route.
            self._request("PUT", f"/{topic}/kade-check/clear", fine=404)
        except ChannelError as error:
            return [Finding.failure(self.name, error, _MEND)]
        buttons = "with buttons" if self._settings.kade_public_url else "without buttons until KADE_PUBLIC_URL is set"
        words = "leave out" if self.discreet else "hold"
        findings = [Finding(self.name, True, f"Pushes go {buttons}, and {words} your words.")]
        if self._public and not self._settings.ntfy_auth_token and len(topic) < _GUESSABLE_BELOW:
            text = "The topic is easy to guess, and whoever guesses it can read your pushes and press their buttons."
            findings.append(Finding(self.name, False, text, "Remove NTFY_TOPIC_TEMPLATE and run “kade setup”."))
        return findings

    def close(self) -> None:
        self._client.close()
