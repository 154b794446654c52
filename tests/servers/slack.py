"""A local Slack: the Web API, Socket Mode and file downloads, with a user to drive it and faults to order."""

import html
import json
import time
from collections import defaultdict
from uuid import uuid4

from aiohttp import web

from tests.servers.loopback import Fault, Loopback, wait_until
from tests.servers.slack_api import SCOPES, Methods, Refused, buttons, need, shown

__all__ = ["OWNER", "Fault", "SlackServer", "buttons", "shown"]
OWNER = "U0OWNER"
LOGIN_PAGE = "<!DOCTYPE html><html><title>Sign in</title></html>"


class SlackServer(Methods, Loopback):
    """An event with no socket to take it is lost, as after Slack's retries. History still has the message."""

    def __init__(self, clock=time.time):
        super().__init__(clock)
        self.bot_token, self.app_token = "xoxb-local-secret", "xapp-local-secret"
        self.scopes = {*filter(None, SCOPES.values()), "files:read", "reactions:read"}
        self.unknown = set()
        self.do_not_disturb = {}
        self.home_tab, self.homes = True, {}
        self.page_size = 999
        self.dms = defaultdict(list)
        self.posts = []
        self.envelopes = []
        self.acked = set()
        self.on_ack = lambda envelope_id: None
        self._last = 0

    @property
    def env(self):
        tokens = {"SLACK_BOT_TOKEN": self.bot_token, "SLACK_APP_TOKEN": self.app_token}
        return {**tokens, "SLACK_USER_ID": OWNER, "SLACK_API_URL": f"{self.url}/api/"}

    # What the user does

    def say(self, text, thread_ts=None, user=OWNER, *, markup=False, **fields):
        """`markup` sends the text as it is, for the links and entities that Slack would have made."""
        message = {"user": user, "text": text if markup else html.escape(text, quote=False), **fields}
        return self.on_loop(self._add, f"D{user[1:]}", message | ({"thread_ts": thread_ts} if thread_ts else {}))

    def say_audio(self, content, text="", user=OWNER, **fields):
        self.files[name := uuid4().hex] = content
        clip = {"id": name, "name": "clip.m4a", "subtype": "slack_audio", "mimetype": "audio/mp4", "filetype": "m4a"}
        clip["url_private_download"] = f"{self.url}/files/{name}"
        return self.say(text, user=user, subtype="file_share", files=[clip | fields])

    def forward(self, text, caption=""):
        return self.say(
            caption, attachments=[{"is_share": True, "author_name": "Sam", "text": html.escape(text, False)}]
        )

    def edit(self, message, text):
        edited = {"user": message["user"], "ts": self.on_loop(self._ts)}
        self.on_loop(self._change, message, {"text": html.escape(text, quote=False), "edited": edited})

    def unfurl(self, message):
        self.on_loop(self._change, message, {"attachments": [{"text": "A page", "from_url": "https://example.com"}]})

    def react(self, message, name="white_check_mark", user=OWNER):
        self.on_loop(self._react, message, name, user)

    def press(self, message, label, user=OWNER, index=0):
        button = [one for one in buttons(message) if one["text"]["text"] == label][index]
        action = {"action_id": button["action_id"], "value": button["value"], "action_ts": self.on_loop(self._ts)}
        payload = {"type": "block_actions", "user": {"id": user}, "actions": [action]}
        if message["type"] == "home":
            payload |= {"container": {"type": "view"}, "view": message}
        else:
            payload |= {"container": {"message_ts": message["ts"]}, "channel": {"id": message["channel"]}}
        return self.on_loop(self._push, "interactive", payload)

    def open_home(self, user=OWNER):
        self.on_loop(self._event, {"type": "app_home_opened", "user": user, "channel": f"D{user[1:]}", "tab": "home"})

    def wait_for_home(self, text, user=OWNER):
        return wait_until(lambda: (view := self.homes.get(user)) and text in shown(view) and view)

    def wait_for_post(self, text, seconds=30):
        return wait_until(lambda: next((post for post in self.posts if text in shown(post)), None), seconds)

    def wait_acked(self):
        wait_until(lambda: all(envelope["envelope_id"] in self.acked for envelope in self.envelopes))

    # What Slack does

    def redeliver(self, envelope):
        self.on_loop(self._push, envelope["type"], envelope["payload"], 1)

    def ask_to_reconnect(self):
        self.run(self.sockets[-1].ws.send_json({"type": "disconnect", "reason": "refresh_requested"}))

    def _ts(self):
        self._last = max(self._last + 1, int(self.clock() * 10**6) + 1)
        return f"{self._last // 10**6}.{self._last % 10**6:06}"

    def _add(self, channel, message):
        message.update(type="message", channel=channel, ts=self._ts())
        if thread := message.get("thread_ts"):
            self._existing(channel, thread).update(thread_ts=thread, latest_reply=message["ts"])
        self.dms[channel].append(message)
        self._event({**message, "channel_type": "im"})
        return message

    def _change(self, message, content):
        previous = dict(message)
        message.update(content)
        change = {"type": "message", "subtype": "message_changed", "hidden": True, "channel_type": "im"}
        self._event(change | {"channel": message["channel"], "message": message, "previous_message": previous})

    def _react(self, message, name, user):
        message.setdefault("reactions", []).append({"name": name, "users": [user], "count": 1})
        item = {"type": "message", "channel": message["channel"], "ts": message["ts"]}
        self._event({"type": "reaction_added", "user": user, "reaction": name, "item": item})

    def _event(self, event):
        self._push("events_api", {"type": "event_callback", "event": {**event, "event_ts": self._ts()}})

    def _push(self, kind, payload, retry=0):
        envelope = {"type": kind, "envelope_id": uuid4().hex, "payload": payload, "accepts_response_payload": False}
        if self.sockets:
            self.envelopes.append(envelope := envelope | {"retry_attempt": retry})
            self.sockets[-1].outgoing.put_nowait(json.dumps(envelope))
        return envelope

    # HTTP

    def routes(self):
        return [
            web.route("*", "/api/{method}", self._call),
            web.get("/link", self._link),
            web.get("/files/{name}", self._file),
            web.get("/signin", self._sign_in),
        ]

    def rate_limited(self):
        headers = {"Retry-After": str(self.retry_after)}
        return web.json_response({"ok": False, "error": "ratelimited"}, status=429, headers=headers)

    async def _call(self, request):
        body = await request.json() if request.content_type == "application/json" else await request.post()
        method, arguments = request.match_info["method"], {**request.query, **body}
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")

        def refuse(code):
            return web.json_response({"ok": False, "error": code})

        def handle():
            try:
                result = self._perform(method, token, arguments)
            except Refused as refusal:
                return refuse(str(refusal))
            return web.json_response({"ok": True, **result}, headers={"X-OAuth-Scopes": ",".join(self.scopes)})

        return await self.with_faults(request, method, handle, refuse)

    def _perform(self, method, token, arguments):
        need(token, "not_authed")
        need(token in (self.bot_token, self.app_token), "invalid_auth")
        need((token == self.app_token) == (method == "apps.connections.open"), "not_allowed_token_type")
        if token == self.app_token:
            return {"url": f"ws{self.url[4:]}/link?ticket={uuid4().hex}"}
        need(method in SCOPES, "unknown_method")
        need(SCOPES[method] in (None, *self.scopes), "missing_scope")
        return getattr(self, method.replace(".", "_"))(arguments)

    async def _link(self, request):
        async with self.websocket(request, {"type": "hello"}) as link:
            self.sockets.append(link)
            async for frame in link.ws:
                if frame.type is web.WSMsgType.TEXT:
                    self.on_ack(envelope_id := frame.json()["envelope_id"])
                    self.acked.add(envelope_id)
        return link.ws

    async def _file(self, request):
        """A file whose content is a string redirects there."""
        self.downloads.append(token := request.headers.get("Authorization"))
        content = self.files.get(request.match_info["name"])
        if token != f"Bearer {self.bot_token}" or "files:read" not in self.scopes:
            raise web.HTTPFound("/signin")
        if isinstance(content, str):
            raise web.HTTPFound(content)
        return web.Response(status=404) if content is None else web.Response(body=content, content_type="audio/mp4")

    async def _sign_in(self, request):
        return web.Response(text=LOGIN_PAGE, content_type="text/html")
