"""The Web API methods of the local Slack, with the limits and error codes that Slack documents."""

import json
import re

BOT, BOT_USER = "B0KADE", "U0KADE"
SCOPES = {
    "auth.test": None,
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "conversations.history": "im:history",
    "conversations.open": "im:write",
    "conversations.replies": "im:history",
    "dnd.info": "dnd:read",
    "reactions.add": "reactions:write",
    "users.info": "users:read",
    "views.publish": None,
}


class Refused(Exception):
    pass


def need(condition, code):
    if not condition:
        raise Refused(code)


def structure(value):
    return json.loads(value) if isinstance(value, str) else value


def buttons(message):
    rows = [block["elements"] for block in message.get("blocks", []) if block["type"] == "actions"]
    beside = [block["accessory"] for block in message.get("blocks", []) if "accessory" in block]
    return [button for row in rows for button in row] + beside


def shown(message):
    """What a reader sees of it, buttons aside."""
    lines = []
    for block in message.get("blocks", []):
        if block["type"] == "rich_text":
            lines += ["".join(run.get("text") or run["url"] for run in part["elements"]) for part in block["elements"]]
        elif block["type"] in ("section", "header"):
            lines.append(block["text"]["text"])
        elif block["type"] == "context":
            lines += [element["text"] for element in block["elements"]]
    return "\n".join(lines) or message["text"]


def _content(arguments):
    text, blocks = arguments.get("text") or "", structure(arguments.get("blocks")) or []
    need(text or blocks, "no_text")
    need(len(text) <= 4000, "msg_too_long")
    need(len(blocks) <= 50, "invalid_blocks")
    need(all(block.get("elements") for block in blocks), "invalid_blocks")
    pressable = buttons({"blocks": blocks})
    need(len({button["action_id"] for button in pressable}) == len(pressable), "invalid_blocks")
    need(all(0 < len(one["text"]["text"]) <= 75 and len(one["value"]) <= 2000 for one in pressable), "invalid_blocks")
    return {"text": text, "blocks": blocks}


def _page(messages, arguments, most):
    start, limit = int(arguments.get("cursor") or 0), int(arguments.get("limit") or 100)
    need(limit <= 999, "invalid_arguments")
    end = start + min(limit, most)
    hidden = {"channel"} | (set() if arguments.get("include_all_metadata") in ("1", "true", True) else {"metadata"})
    return {
        "messages": [{key: value for key, value in one.items() if key not in hidden} for one in messages[start:end]],
        "has_more": end < len(messages),
        "response_metadata": {"next_cursor": str(end) if end < len(messages) else ""},
    }


class Methods:
    """Mixed into SlackServer."""

    def _dm(self, channel):
        need(re.fullmatch(r"[UD]\w+", channel or "") and f"U{channel[1:]}" not in self.unknown, "channel_not_found")
        return f"D{channel[1:]}"

    def _existing(self, channel, ts):
        need(channel.startswith("D"), "channel_not_found")
        message = next((one for one in self.dms[channel] if one["ts"] == ts), None)
        need(message, "message_not_found")
        return message

    def auth_test(self, arguments):
        return {"team": "Home", "user_id": BOT_USER, "bot_id": BOT}

    def users_info(self, arguments):
        need(arguments["user"].startswith("U") and arguments["user"] not in self.unknown, "user_not_found")
        user = arguments["user"]
        return {"user": {"id": user, "name": user.lower(), "is_bot": user == BOT_USER, "tz": "America/Chicago"}}

    def dnd_info(self, arguments):
        """With no hours set, Slack gives 1 for both times."""
        start, end = self.do_not_disturb.get(arguments["user"], (1, 1))
        while 1 < end <= self.clock():
            start, end = start + 86400, end + 86400
        return {"dnd_enabled": start > 1, "next_dnd_start_ts": start, "next_dnd_end_ts": end}

    def conversations_open(self, arguments):
        return {"channel": {"id": self._dm(arguments["users"])}}

    def chat_postMessage(self, arguments):
        message = {"user": BOT_USER, "bot_id": BOT, **_content(arguments)}
        if (metadata := structure(arguments.get("metadata"))) and "." not in metadata["event_type"]:
            message["metadata"] = metadata
        self._add(self._dm(arguments.get("channel")), message)
        self.posts.append(message)
        return {"channel": message["channel"], "ts": message["ts"]}

    def chat_update(self, arguments):
        message = self._existing(arguments["channel"], arguments["ts"])
        need(message.get("bot_id"), "cant_update_message")
        self._change(message, _content(arguments))
        return {"channel": message["channel"], "ts": message["ts"]}

    def views_publish(self, arguments):
        view = structure(arguments["view"])
        need(self.home_tab, "not_enabled")
        need(view["type"] == "home" and 0 < len(view["blocks"]) <= 100, "invalid_arguments")
        for block in view["blocks"]:
            longest = {"header": 150, "section": 3000}.get(block["type"])
            need(
                0 < len(block["text"]["text"]) <= longest if longest else block.get("elements", True), "invalid_blocks"
            )
        need(
            all(len(one["text"]["text"]) <= 75 and len(one["action_id"]) <= 255 for one in buttons(view)),
            "invalid_blocks",
        )
        self.homes[arguments["user_id"]] = view
        return {"view": view}

    def reactions_add(self, arguments):
        message = self._existing(arguments["channel"], arguments["timestamp"])
        need(all(one["name"] != arguments["name"] for one in message.get("reactions", [])), "already_reacted")
        self._react(message, arguments["name"], BOT_USER)
        return {}

    def _since(self, arguments):
        need(arguments["channel"].startswith("D"), "channel_not_found")
        return [one for one in self.dms[arguments["channel"]] if float(one["ts"]) > float(arguments.get("oldest") or 0)]

    def conversations_history(self, arguments):
        top = [one for one in self._since(arguments) if one.get("thread_ts", one["ts"]) == one["ts"]]
        return _page(top[::-1], arguments, self.page_size)

    def conversations_replies(self, arguments):
        parent = self._existing(arguments["channel"], arguments["ts"])
        replies = [one for one in self._since(arguments) if one.get("thread_ts") == parent["ts"] and one is not parent]
        return _page([parent, *replies], arguments, self.page_size)
