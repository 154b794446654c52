"""Talking to the running Kade over its API, as the owner."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import monotonic, sleep
from typing import Any, BinaryIO

import httpx

from kade.cli.failure import Failure
from kade.host import instance

_STARTING_SECONDS = 60
_REPLY_SECONDS = 600
_STOPPED = "Kade stopped before it answered. If it had stored your message, it will answer when it is back."


@dataclass(frozen=True)
class Said:
    id: int
    text: str
    is_reply: bool
    at: str


class Remote:
    def __init__(self, home: Path) -> None:
        self._home = home
        # It is plain HTTP to this machine: no proxy may see the token, and there are no certificates to load.
        self._http = httpx.Client(trust_env=False, verify=False, timeout=httpx.Timeout(10, read=_REPLY_SECONDS + 60))

    def say(self, text: str) -> str:
        body = {"context": text.encode(errors="replace").decode()}
        return str(self._call("POST", "/run", json=body, params={"wait": _REPLY_SECONDS})["reply"])

    def send_audio(self, recording: BinaryIO) -> str:
        return str(self._call("POST", "/users/me/voice", content=recording, params={"wait": _REPLY_SECONDS})["reply"])

    def call_tool(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return dict(self._call("POST", f"/users/me/tools/{name}", json=arguments))

    def follow(self, after: int) -> Iterator[Said]:
        """Every message from now on. It outlasts a restart, and misses nothing sent meanwhile."""
        while True:
            try:
                for said in self.messages(after=after, wait=25):
                    after = said.id
                    yield said
            except Failure:
                sleep(1)

    def messages(self, **query: float) -> list[Said]:
        rows = self._call("GET", "/users/me/messages", params=query)
        return [Said(row["id"], row["text"], row["kind"] == "reply", row["at"]) for row in rows]

    def _call(self, method: str, path: str, **request: Any) -> Any:
        host = self._find()
        try:
            signed = {"Authorization": f"Bearer {host.token}"}
            response = self._http.request(method, host.url + path, headers=signed, **request)
        except httpx.TransportError:
            raise Failure(_STOPPED) from None
        if "json" not in response.headers.get("content-type", ""):
            raise Failure(f"Kade could not answer (HTTP {response.status_code}). Its log names the cause.")
        if response.is_error:
            raise Failure(response.json()["error"])
        return response.json()

    def _find(self) -> instance.Presence:
        deadline = monotonic() + _STARTING_SECONDS
        while not (host := instance.running(self._home)):
            if not instance.claimed(self._home) or monotonic() > deadline:
                raise Failure("Kade is not running. Start it with `kade up`, then try again.")
            sleep(0.1)
        return host
