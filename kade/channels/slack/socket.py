"""One Socket Mode connection."""

import json
import logging
from contextlib import ExitStack, closing, suppress
from threading import Lock, Thread

from slack_sdk.socket_mode.client import BaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from kade.channels.base import TIMEOUT, ChannelError, Ears
from kade.channels.slack import events
from kade.channels.slack.api import SILENT, Api
from kade.models.choices import InboundKind

log = logging.getLogger(__name__)


class _Client(BaseSocketModeClient):
    """The SDK's client over `websockets`. Its built-in socket spins a core for up to 25 s when the line drops.

    Frames are handled one at a time, so messages are stored in the order they came.
    """

    socket: ClientConnection

    def __init__(self, api: Api, app_token: str, ears: Ears) -> None:
        self._api, self._ears = api, ears
        self.app_token, self.logger, self.connect_operation_lock = app_token, SILENT, Lock()
        self.message_listeners, self.socket_mode_request_listeners = [], [self._received]
        self._open = ExitStack()

    def issue_new_wss_url(self) -> str:
        return str(self._api.call("apps.connections.open", app_token=self.app_token)["url"])

    def connect(self) -> None:
        """When Slack asks for a fresh socket, the new one opens before the old one closes."""
        context = self._api.web.ssl if self.wss_uri.startswith("wss:") else None
        fresh = ExitStack()
        self.socket = fresh.enter_context(
            connect(self.wss_uri, ssl=context, open_timeout=TIMEOUT, ping_interval=5, close_timeout=1, logger=SILENT)
        )
        self.disconnect()
        self._open = fresh

    def disconnect(self) -> None:
        self._open.close()

    def send_message(self, message: str) -> None:
        self.socket.send(message)

    def receive(self) -> None:
        with suppress(TimeoutError):
            frame = json.loads(raw := self.socket.recv(timeout=0.25, decode=True))
            if frame.get("type") == "hello":
                self._ears.reread()
            self.run_message_listeners(frame, raw)

    def _received(self, _: BaseSocketModeClient, request: SocketModeRequest) -> None:
        try:
            new = [incoming for incoming in events.in_envelope(request.payload) if self._ears.store(incoming)]
        except Exception as error:
            log.error("A Slack event was not stored, so it will be fetched again: %s", type(error).__name__)
            self._ears.reread()
            return
        self.send_socket_mode_response({"envelope_id": request.envelope_id})
        event = request.payload.get("event", {})
        if event.get("type") == "app_home_opened" and event.get("tab") == "home":
            self._ears.board_opened(event["user"])
        if any(incoming.kind is InboundKind.VOICE for incoming in new):
            Thread(target=self._show_listening, args=[event], daemon=True).start()

    def _show_listening(self, event: events.Json) -> None:
        with suppress(ChannelError):
            self._api.call("reactions.add", channel=event["channel"], timestamp=event["ts"], name="ear")


def listen(api: Api, app_token: str, ears: Ears) -> None:
    try:
        with closing(_Client(api, app_token, ears)) as client:
            client.connect_to_new_endpoint(force=True)
            while not ears.stopping.is_set():
                client.receive()
    except (OSError, WebSocketException):
        raise ChannelError("The connection to Slack was lost.") from None
