"""A local Discord: the HTTP API, the gateway, a webhook and attachments, with a user to drive it."""

import json
import time
from base64 import urlsafe_b64encode
from datetime import UTC, datetime
from types import SimpleNamespace
from uuid import uuid4

from aiohttp import web

from tests.servers.loopback import Fault, Loopback, wait_until

__all__ = ["OWNER", "DiscordServer", "Fault", "buttons"]
OWNER, BOT = "200000000000000002", "100000000000000001"
DIRECT_MESSAGES, MESSAGE_CONTENT = 1 << 12, 1 << 15
_EPOCH, _NONCE_LASTS = 1420070400, 180
_STATUS = {0: 401, 10008: 404, 10015: 404, 50007: 403, 50278: 403}


def buttons(message):
    return [button for row in message.get("components") or [] for button in row["components"]]


def _json(body, status=200, **headers):
    """discord.py reads a body as JSON only under this exact type."""
    return web.Response(body=json.dumps(body), status=status, headers={"Content-Type": "application/json", **headers})


def _refuse(code):
    return _json({"code": code, "message": "Refused"}, _STATUS.get(code, 400))


def _user(user_id):
    return {"id": user_id, "username": f"u{user_id[0]}", "discriminator": "0", "avatar": None, "bot": user_id == BOT}


def _is_valid(body):
    rows, labels = body.get("components") or [], [button["label"] for button in buttons(body)]
    fits = 0 < len(body["content"].strip().encode("utf-16-le")) <= 4000 and len(str(body.get("nonce", ""))) <= 25
    return (
        fits and len(rows) <= 5 and all(len(r["components"]) <= 5 for r in rows) and all(len(x) <= 80 for x in labels)
    )


class DiscordServer(Loopback):
    """A DM channel has its user's id. Faults are ordered for "send", "edit", "history" and "webhook"."""

    def __init__(self, clock=time.time):
        super().__init__(clock)
        self.token = f"{urlsafe_b64encode(BOT.encode()).decode()}.local.secret"
        self.webhook_token = "webhook-secret"
        self.messages, self.posts, self.mirrored, self.deferred = [], [], [], []
        self._nonces, self._last = {}, 0

    @property
    def env(self):
        places = {"DISCORD_API_URL": f"{self.url}/api/v10", "DISCORD_GATEWAY_URL": f"{self.url}/gateway"}
        return {"DISCORD_BOT_TOKEN": self.token, "TARGET_USER_ID": OWNER, **places}

    @property
    def webhook_env(self):
        return {"DISCORD_WEBHOOK_URL": f"{self.url}/api/webhooks/1/{self.webhook_token}"}

    def say(self, text, user=OWNER, reply_to=None, **fields):
        if reply_to:
            fields |= {"type": 19, "message_reference": {"message_id": reply_to["id"], "channel_id": user}}
        return self.on_loop(self._add, user, user, {"content": text, **fields})

    def forward(self, text):
        original = {"type": 0, "content": text, "embeds": [], "attachments": [], "edited_timestamp": None}
        original["timestamp"] = datetime.fromtimestamp(self.clock(), UTC).isoformat()
        source = {"type": 1, "message_id": "1", "channel_id": "2"}
        return self.say("", message_reference=source, message_snapshots=[{"message": original}])

    def say_audio(self, content):
        self.files[name := uuid4().hex] = content
        url = f"{self.url}/attachments/{name}?ex=signed"
        clip = {"id": "1", "filename": "voice-message.ogg", "content_type": "audio/ogg", "size": len(content)}
        return self.say("", flags=1 << 13, attachments=[clip | {"url": url, "proxy_url": url, "duration_secs": 2.0}])

    def edit(self, message, text):
        message.update(content=text, edited_timestamp=datetime.fromtimestamp(self.clock(), UTC).isoformat())
        self.on_loop(self._dispatch, "MESSAGE_UPDATE", message)

    def react(self, message, emoji="✅"):
        message["reactions"] = [{"emoji": {"id": None, "name": emoji}, "count": 1, "me": False}]
        where = {"channel_id": message["channel_id"], "message_id": message["id"], "user_id": OWNER, "type": 0}
        self.on_loop(self._dispatch, "MESSAGE_REACTION_ADD", where | {"emoji": {"id": None, "name": emoji}})

    def press(self, message, label, user=OWNER, index=0):
        button = [one for one in buttons(message) if one["label"] == label][index]
        press = {"id": self.on_loop(self._id), "type": 3, "token": "t", "version": 1, "application_id": BOT}
        press |= {"user": _user(user), "channel": self._dm(user), "message": message, "attachment_size_limit": 1}
        press["data"] = {"custom_id": button["custom_id"], "component_type": 2}
        self.on_loop(self._dispatch, "INTERACTION_CREATE", press)
        return press["id"]

    def wait_for_post(self, text, seconds=30):
        return wait_until(lambda: next((post for post in self.posts if text in post["content"]), None), seconds)

    def _id(self):
        self._last = max(self._last + 1, int((self.clock() - _EPOCH) * 1000 + 2) << 22)
        return str(self._last)

    def _dm(self, user):
        return {"id": user, "type": 1, "recipients": [_user(user)]}

    def _add(self, channel, author, fields):
        message = {"id": self._id(), "channel_id": channel, "author": _user(author), "type": 0, "tts": False}
        message |= {"timestamp": datetime.fromtimestamp(self.clock(), UTC).isoformat(), "edited_timestamp": None}
        message |= {"attachments": [], "embeds": [], "mentions": [], "mention_roles": [], "pinned": False}
        message |= {"mention_everyone": False, **fields}
        self.messages.append(message)
        self._dispatch("MESSAGE_CREATE", message)
        return message

    def _dispatch(self, event, data):
        for link in self.sockets:
            link.sequence += 1
            link.outgoing.put_nowait(json.dumps({"op": 0, "t": event, "s": link.sequence, "d": data}))

    def routes(self):
        application = {"id": BOT, "name": "Kade", "description": "", "icon": None, "verify_key": "", "flags": 0}
        application |= {"bot_public": False, "bot_require_code_grant": False, "owner": _user(OWNER)}
        messages, hook = "/api/v10/channels/{channel}/messages", "/api/webhooks/1/{token}"
        return [
            web.get("/api/v10/users/@me", self._api("login", lambda *_: _json(_user(BOT)))),
            web.get("/api/v10/oauth2/applications/@me", self._api("login", lambda *_: _json(application))),
            web.post("/api/v10/users/@me/channels", self._api("open", self._open)),
            web.post(messages, self._api("send", self._send)),
            web.get(messages, self._api("history", self._history)),
            web.patch(messages + "/{id}", self._api("edit", self._edit)),
            web.post("/api/v10/interactions/{id}/{secret}/callback", self._callback),
            web.get(hook, self._api("webhook", lambda *_: _json({"id": "1"}))),
            web.post(hook, self._api("webhook", self._mirror)),
            web.patch(hook + "/messages/{id}", self._api("webhook", self._edit)),
            web.get("/attachments/{name}", self._attachment),
            web.get("/gateway", self._gateway),
        ]

    def rate_limited(self):
        return _json({"retry_after": self.retry_after, "global": False, "message": "Slow down"}, 429, Via="1.1 local")

    def _api(self, name, handle):
        async def handler(request):
            if name == "webhook" and request.match_info["token"] != self.webhook_token:
                return _refuse(10015)
            if name != "webhook" and request.headers.get("Authorization") != f"Bot {self.token}":
                return _refuse(0)
            body = await request.json() if request.can_read_body else {}
            if "content" in body and not _is_valid(body):
                return _refuse(50035)
            return await self.with_faults(request, name, lambda: handle(request, body), _refuse)

        return handler

    def _open(self, request, body):
        return _json(self._dm(str(body["recipient_id"])))

    def _send(self, request, body):
        at, message = self._nonces.get(body.get("nonce"), (0, None))
        if not (message and body.get("enforce_nonce") and self.clock() - at < _NONCE_LASTS):
            self.posts.append(message := self._add(request.match_info["channel"], BOT, body))
            self._nonces[body.get("nonce")] = self.clock(), message
        return _json(message)

    def _mirror(self, request, body):
        self.mirrored.append(message := {"id": self._id(), **body})
        return _json(message) if request.query.get("wait") == "true" else web.Response(status=204)

    def _edit(self, request, body):
        for message in [*self.posts, *self.mirrored]:
            if message["id"] == request.match_info["id"]:
                message.update(body)
                return _json(message)
        return _refuse(10008)

    def _history(self, request, body):
        here = [one for one in self.messages if one["channel_id"] == request.match_info["channel"]]
        after = [one for one in here if int(one["id"]) > int(request.query["after"])]
        return _json(after[: min(int(request.query["limit"]), 100)][::-1])

    async def _callback(self, request):
        self.deferred.append(request.match_info["id"])
        return _json({"interaction": {"id": request.match_info["id"], "type": 3}})

    async def _attachment(self, request):
        self.downloads.append(request.headers.get("Authorization"))
        content = self.files.get(request.match_info["name"])
        return web.Response(status=404) if content is None else web.Response(body=content, content_type="audio/ogg")

    async def _gateway(self, request):
        async with self.websocket(request, {"op": 10, "d": {"heartbeat_interval": 41250}}) as link:
            async for frame in link.ws:
                await self._on_frame(link, SimpleNamespace(**frame.json()))
        return link.ws

    async def _on_frame(self, link, frame):
        if frame.op == 1:
            await link.ws.send_json({"op": 11})
        elif frame.op == 6:  # No session is kept, so there is none to resume.
            await link.ws.send_json({"op": 9, "d": False})
        elif frame.d["token"] != self.token:
            await link.ws.close(code=4004)
        elif frame.d["intents"] & MESSAGE_CONTENT:
            await link.ws.close(code=4014)
        elif frame.d["intents"] & DIRECT_MESSAGES:
            ready = {"user": _user(BOT), "guilds": [], "session_id": "s", "application": {"id": BOT, "flags": 0}}
            ready["resume_gateway_url"] = f"ws{self.url[4:]}/gateway"
            link.sequence = 1
            await link.ws.send_json({"op": 0, "t": "READY", "s": 1, "d": ready})
            self.sockets.append(link)
