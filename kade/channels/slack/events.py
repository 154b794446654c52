"""Reading what Slack sends, live or from history. Both give a thing the same id, so it acts once."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from kade.channels.attachments import Attachment, with_files
from kade.channels.base import Incoming
from kade.channels.quoting import with_forwarded
from kade.channels.slack.markup import plain
from kade.domain.outbox import edits
from kade.models.choices import InboundKind

Json = dict[str, Any]
_CHECK_MARKS = ("white_check_mark", "heavy_check_mark", "ballot_box_with_check")
_FROM_A_PERSON = (None, "file_share", "thread_broadcast", "me_message")
_AUDIO_TYPES = ("m4a", "mp4", "webm", "ogg", "opus", "mp3", "wav", "flac")


def instant(ts: str | int) -> datetime:
    return datetime.fromtimestamp(float(ts), UTC)


def in_envelope(payload: Json) -> Iterator[Incoming]:
    event = payload.get("event", {})
    if payload.get("type") == "block_actions":
        for action in payload["actions"]:
            at, pressed = action["action_ts"], action.get("value", "")
            yield Incoming(payload["user"]["id"], f"{at} {pressed}", instant(at), pressed, InboundKind.BUTTON)
    elif event.get("type") == "message" and event.get("channel_type") == "im":
        yield from edit_of(event["message"]) if event.get("subtype") == "message_changed" else in_message(event)
    elif event.get("type") == "reaction_added" and event["reaction"] in _CHECK_MARKS and "ts" in event["item"]:
        yield _check_mark(event["user"], event["item"]["ts"], instant(event["event_ts"]))


def _is_from_a_person(message: Json) -> bool:
    return "user" in message and not message.get("bot_id") and message.get("subtype") in _FROM_A_PERSON


def edit_of(message: Json) -> Iterator[Incoming]:
    """Its latest edit. A message also changes when a link in it gets a preview, but then has no `edited`."""
    at = message.get("edited", {}).get("ts")
    if at and _is_from_a_person(message) and (text := _words(message)):
        yield Incoming(message["user"], edits.external_id(message["ts"], at), instant(at), text, InboundKind.EDIT)


def in_message(message: Json) -> Iterator[Incoming]:
    if not _is_from_a_person(message):
        return
    ts = message["ts"]
    parent = message.get("thread_ts") if message.get("thread_ts") != ts else None
    words = Incoming(message["user"], ts, instant(ts), _words(message), in_reply_to=parent)
    yield from with_files(words, [_attachment(file) for file in message.get("files", [])])


def _words(message: Json) -> str:
    """A forwarded message is an attachment. So is the preview of a link, which is left out."""
    own = plain(message.get("text", ""))
    shared = [
        one for one in message.get("attachments", []) if one.get("is_share") or one.get("is_msg_unfurl") or not own
    ]
    return with_forwarded(own, [plain(one.get("text") or one.get("fallback", "")) for one in shared])


def check_marks_on(message: Json, not_before: datetime) -> Iterator[Incoming]:
    """History does not say when a reaction was made, so it is given the earliest time it can have."""
    for reaction in message.get("reactions", []):
        if reaction["name"] in _CHECK_MARKS:
            at = max(instant(message["ts"]), not_before)
            yield from (_check_mark(user, message["ts"], at) for user in reaction["users"])


def _check_mark(user: str, ts: str, at: datetime) -> Incoming:
    return Incoming(user, f"{ts} check", at, kind=InboundKind.CHECK_MARK, in_reply_to=ts)


def _attachment(file: Json) -> Attachment:
    is_audio = (
        file.get("subtype") == "slack_audio"
        or file.get("mimetype", "").startswith("audio/")
        or file.get("filetype") in _AUDIO_TYPES
    )
    return Attachment(file.get("name", "A file"), file.get("url_private_download"), file.get("permalink", ""), is_audio)
