"""How the host's Prefect clients connect: quick to give up on a server that is away, quick to retry a busy one."""

from time import monotonic, sleep
from typing import Any

import httpx


class _Transport(httpx.HTTPTransport):
    def __init__(self, patience: float) -> None:
        super().__init__()
        self._patience = patience

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        """A server on SQLite says 503 whenever two writes collide. Prefect's own retry would wait for seconds."""
        deadline, wait = monotonic() + self._patience, 0.01
        while True:
            response = super().handle_request(request)
            if response.status_code != httpx.codes.SERVICE_UNAVAILABLE or monotonic() + wait > deadline:
                return response
            response.read()
            sleep(wait)
            wait = min(2 * wait, 0.25)


def httpx_settings(timeout: float) -> dict[str, Any]:
    return {"transport": _Transport(timeout), "timeout": timeout}
