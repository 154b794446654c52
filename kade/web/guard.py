"""What holds for every request: a known Host, a bounded body, and strict headers on the way out."""

import logging
import traceback
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kade.admin.importing import files
from kade.calendars.errors import MAX_BYTES as MAX_CALENDAR_BYTES
from kade.settings import Settings
from kade.speech.errors import MAX_BYTES as MAX_AUDIO_BYTES
from kade.web.errors import failure

log = logging.getLogger(__name__)
MAX_BODY = 2**20
_FORM_OVERHEAD = 2**16
_UPLOADS = {
    "imports": files.MAX_BYTES + 2**20,
    "voice": MAX_AUDIO_BYTES + _FORM_OVERHEAD,
    "calendars/file": MAX_CALENDAR_BYTES,
}
"""The routes under /users/{id}/ that take a larger body."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_UNKNOWN_HOST = "Kade does not answer to that host name. Set KADE_PUBLIC_URL to the address that you use."


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._names = {"localhost", settings.kade_host.lower(), urlsplit(settings.kade_public_url or "").hostname}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, started = Headers(scope=scope), False
        limit = _UPLOADS.get(scope["path"].split("/", 3)[-1], MAX_BODY)

        async def send_strictly(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                outgoing = MutableHeaders(scope=message)
                outgoing.update(_HEADERS)
                outgoing["Cache-Control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
            await send(message)

        if not self._knows(headers.get("host", "")):
            return await failure(400, _UNKNOWN_HOST, "Host")(scope, receive, send_strictly)
        try:
            await self._app(scope, _bounded(receive, limit, headers), send_strictly)
        except ClientDisconnect:
            pass
        except Exception as error:
            # The exception's own text could quote the user, so only its type and place are logged.
            log.error(
                "A request failed: %s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
            )
            if not started:
                await failure(500, "Kade hit a bug, and its log says where.")(scope, receive, send_strictly)
        return None

    def _knows(self, host: str) -> bool:
        """DNS rebinding needs a name of the attacker's, so a numeric address is always safe."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ip_address(name))
        except ValueError:
            return False


def _bounded(receive: Receive, limit: int, headers: Headers) -> Receive:
    size, declared = 0, headers.get("content-length", "")

    async def receive_within_limit() -> Message:
        nonlocal size
        if not (declared.isdecimal() and int(declared) > limit):
            message = await receive()
            size += len(message.get("body", b""))
            if size <= limit:
                return message
        raise HTTPException(413, f"The body is over the limit of {limit // 2**20} MB.")

    return receive_within_limit
