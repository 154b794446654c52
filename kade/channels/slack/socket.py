"""One Socket Mode connection."""

import logging
from contextlib import closing, suppress
from urllib.request import proxy_bypass

import httpx
from slack_sdk.socket_mode import SocketModeClient
from slack_sdk.socket_mode.client import BaseSocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from kade.channels.base import ChannelError, Ears
from kade.channels.slack import events
from kade.channels.slack.api import SILENT, Api
from kade.models.choices import InboundKind

log = logging.getLogger(__name__)


class _Client(SocketModeClient):
    """Leaves waiting and retrying to Kade, which can say why it failed and can be stopped meanwhile."""

    def __init__(self, api: Api, app_token: str) -> None:
        # One worker, so that messages are stored in the order they came.
        super().__init__(app_token, SILENT, api.web, auto_reconnect_enabled=False, concurrency=1)
        self._api = api

    def issue_new_wss_url(self) -> str:
        url = str(self._api.call("apps.connections.open", app_token=self.app_token)["url"])
        if proxy_bypass(httpx.URL(url).host):
            self.proxy = None
        return url


def listen(api: Api, app_token: str, ears: Ears) -> None:
    def greeted(_: BaseSocketModeClient, frame: events.Json, raw: str | None) -> None:
        if frame.get("type") == "hello":
            ears.connected()

    def received(client: BaseSocketModeClient, request: SocketModeRequest) -> None:
        try:
            new = [incoming for incoming in events.in_envelope(request.payload) if ears.store(incoming)]
        except Exception as error:
            log.error("A Slack event was not stored, so Slack will send it again: %s", type(error).__name__)
            return
        client.send_socket_mode_response({"envelope_id": request.envelope_id})
        if any(incoming.kind is InboundKind.VOICE for incoming in new):
            event = request.payload["event"]
            with suppress(ChannelError):  # Only a sign of life while the memo is transcribed.
                api.call("reactions.add", channel=event["channel"], timestamp=event["ts"], name="ear")

    with closing(_Client(api, app_token)) as client:
        client.message_listeners.append(greeted)
        client.socket_mode_request_listeners.append(received)
        client.connect()
        while not ears.stopping.wait(0.5):
            with client.connect_operation_lock:  # The SDK holds it while it swaps sockets at Slack's request.
                if not client.is_connected():
                    raise ChannelError("The connection to Slack was lost.")
