"""Slack as a channel. An address is a member id, and a message's id is its `ts`."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any, BinaryIO

import httpx

from kade.channels import http
from kade.channels.base import ChannelError, Chat, Ears, Finding, Incoming, Part, Silence
from kade.channels.slack import checks, dnd, events, home, markup, socket
from kade.channels.slack.api import Api, SlackError
from kade.domain.views.board import Board
from kade.models.choices import ChannelName
from kade.models.users import Address
from kade.settings import Settings

_STILL_ANSWERED = timedelta(days=7)
"""How old a message can be and have a missed thread reply or check mark found on it."""
_CLOCK_ERROR = timedelta(days=1)
_EVENT_TYPE = "kade_message"


class Slack(Chat):
    name = ChannelName.SLACK
    title = "Slack"
    max_size = 3900
    max_items = 24
    has_board = True

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._token = settings.slack_bot_token.get_secret_value() if settings.slack_bot_token else ""
        self._api = Api(self._token, settings.slack_api_url)
        self._dms: dict[str, str] = {}
        self._do_not_disturb = dnd.Watch(self._api)

    def size(self, text: str) -> int:
        return len(markup.escape(text).encode())

    def send(self, address: str, part: Part) -> str:
        response = self._show(
            "chat.postMessage",
            part,
            channel=self._dms.get(address, address),
            metadata={"event_type": _EVENT_TYPE, "event_payload": {"key": part.key}},
            mrkdwn=False,
            unfurl_links=False,
            unfurl_media=False,
        )
        self._dms[address] = response["channel"]
        return str(response["ts"])

    def update(self, address: str, external_id: str, part: Part) -> None:
        self._show("chat.update", part, channel=self._dm(address), ts=external_id)

    def _show(self, method: str, part: Part, **arguments: Any) -> Any:
        try:
            return self._api.call(method, text=markup.escape(part.text), blocks=markup.blocks(part), **arguments)
        except SlackError as error:
            if error.code not in ("invalid_blocks", "msg_blocks_too_long"):
                raise
        return self._api.call(method, text=markup.escape(part.text), blocks=[], **arguments)

    def find(self, address: str, key: str, since: datetime) -> str | None:
        for page in self._api.messages("conversations.history", channel=self._dm(address), include_all_metadata=True):
            for message in page:
                if message.get("metadata", {}).get("event_payload", {}).get("key") == key:
                    return str(message["ts"])
            if page and events.instant(page[-1]["ts"]) < since - _CLOCK_ERROR:
                break
        return None

    def show_board(self, address: str, board: Board) -> None:
        self._api.call("views.publish", user_id=address, view=home.view(board))

    def silence(self, address: str, now: datetime) -> Silence:
        return self._do_not_disturb.silence(address, now)

    def listen(self, ears: Ears) -> None:
        if self._settings.slack_app_token is None:
            raise ChannelError("Kade can't hear you on Slack, because SLACK_APP_TOKEN is not set.", permanent=True)
        socket.listen(self._api, self._settings.slack_app_token.get_secret_value(), ears)

    def history(self, address: Address, since: datetime) -> Iterator[Incoming]:
        dm, oldest = self._dm(address.address), max(address.added_at, since - _STILL_ANSWERED)
        for message in self._messages("conversations.history", dm, oldest):
            yield from events.check_marks_on(message, address.read_until)
            if events.instant(message["ts"]) >= since:
                yield from events.in_message(message)
            yield from (edit for edit in events.edit_of(message) if edit.sent_at >= since)
            if "latest_reply" in message and events.instant(message["latest_reply"]) >= since:
                for reply in self._messages("conversations.replies", dm, since, ts=message["ts"]):
                    if reply["ts"] != message["ts"]:
                        yield from events.in_message(reply)

    def _messages(self, method: str, dm: str, oldest: datetime, **arguments: Any) -> Iterator[events.Json]:
        for page in self._api.messages(method, channel=dm, oldest=f"{oldest.timestamp():.6f}", **arguments):
            yield from page

    def _dm(self, member: str) -> str:
        if member not in self._dms:
            self._dms[member] = self._api.call("conversations.open", users=member)["channel"]["id"]
        return self._dms[member]

    def download(self, url: str, target: BinaryIO, limit: int) -> None:
        http.download(self.title, url, target, limit, home=self.is_slack, token=self._token)

    def is_slack(self, url: httpx.URL) -> bool:
        api = httpx.URL(self._settings.slack_api_url)
        return http.same_origin(url, api) or (url.scheme == "https" and f".{url.host}".endswith(".slack.com"))

    def check(self) -> list[Finding]:
        return checks.run(self._api, self._settings)

    def close(self) -> None:
        """The SDK keeps no connection between calls."""
