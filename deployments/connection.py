"""How the host's Prefect clients connect: quick to give up on a server that is away, quick to retry a busy one."""

from time import sleep
from typing import Any

import httpx

_BUSY_WAITS = (0.01, 0.03, 0.1, 0.3, 0.5)


class _Transport(httpx.HTTPTransport):
    def handle_request(self, request: httpx.Request) -> httpx.Response:
        """A server on SQLite says 503 whenever two writes collide. Prefect's own retry would wait for seconds."""
        for wait in _BUSY_WAITS:
            response = super().handle_request(request)
            if response.status_code != httpx.codes.SERVICE_UNAVAILABLE:
                return response
            response.close()
            sleep(wait)
        return super().handle_request(request)


def httpx_settings(timeout: float) -> dict[str, Any]:
    return {"transport": _Transport(), "timeout": timeout}
