"""Talking to Kade: by text, by voice or with a button."""

from tempfile import SpooledTemporaryFile
from typing import Annotated, Any, BinaryIO, cast
from uuid import uuid4

from fastapi import APIRouter, Header, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, field_validator
from pydantic.alias_generators import to_camel
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile

from kade.domain.core.errors import Reason, Refusal
from kade.domain.outbox import inbox
from kade.models.choices import ChannelName, InboundKind
from kade.models.messages import Inbound, Said, Steering
from kade.speech.errors import BadAudio
from kade.steps import voice
from kade.web.access import Caller, Me, SignedIn
from kade.web.api.bodies import Body, also
from kade.web.api.responses import ChangeView, receipts

router = APIRouter(tags=["Chat"])
_STILL_WORKING = "I have your message and I'm still working on it. The reply will be in your messages."
_BINARY = {"type": "string", "format": "binary"}
_UPLOAD = {
    "multipart/form-data": {"schema": {"type": "object", "properties": {"file": _BINARY}, "required": ["file"]}},
    "application/octet-stream": {"schema": _BINARY},
}
Wait = Annotated[float, Query(ge=0, le=600, description="Seconds to wait for the reply before answering 202")]
Key = Annotated[str | None, Header(max_length=200, description="A repeat with the same key gets the first reply")]
Name = Annotated[str | None, Field(max_length=200)]


class Earlier(BaseModel):
    role: str = Field(max_length=20)
    content: str = Field(max_length=inbox.MAX_TEXT, description="Text, or Messages API blocks, whose text is used")

    @field_validator("content", mode="before", json_schema_input_type=str | list[dict[str, Any]])
    @classmethod
    def _text_of_blocks(cls, content: object) -> object:
        if isinstance(content, list) and all(isinstance(block, dict) for block in content):
            return "\n".join(block["text"] for block in content if isinstance(block.get("text"), str))
        return content


class Run(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)

    context: str | None = also("context", "message", "text", title="The message")
    user_id: Name = None
    history: list[Earlier] | None = Field(default=None, max_length=200)
    mode_hint: Name = Field(default=None, description="`general`, `planning`, `reminders`, or any tone")
    category: Name = None
    prompt_name: Name = None


class Press(Body):
    action: str = Field(min_length=1, max_length=40, description="From `items` in a message")


class Reply(BaseModel):
    ok: bool = True
    reply: str
    changes: list[ChangeView]
    message_id: int | None = Field(description="The reply's id in `messages`")
    pending: bool = Field(description="The message is stored, and its reply is still to come")
    transcript: str | None = None


def store(caller: Caller, key: str | None, text: str = "", **details: Any) -> Inbound:
    """Put a message in the inbox. `last_seen_at` is left alone, so that the reply can tell if they were away."""
    with caller.site.runtime.writing(caller.user_id) as scope:
        return inbox.receive(scope, ChannelName.LOCAL, key or caller.attempt or uuid4().hex, text, **details)


async def reply_to(caller: Caller, inbound: Inbound, wait: float, response: Response) -> Reply:
    def read() -> Reply:
        with caller.reading() as scope:
            row = scope.get(Inbound, inbound.id)
            message = inbox.reply_to(scope, row) if row.done_at else None
            return Reply(
                reply=message.text if message else _STILL_WORKING,
                changes=receipts(scope, row.turn),
                message_id=message.id if message else None,
                pending=row.done_at is None,
                transcript=row.text if row.kind is InboundKind.VOICE and row.audio is None else None,
            )

    if wait and inbound.done_at is None:
        await caller.site.host.answered(inbound.id, wait)
    reply = await run_in_threadpool(read)
    response.status_code = 202 if reply.pending else 200
    return reply


@router.post("/run")
async def run(
    caller: SignedIn, response: Response, body: Run | None = None, wait: Wait = 120, idempotency_key: Key = None
) -> Reply:
    """Say something to Kade. The message is stored before anything is done about it."""
    body = body or Run()
    caller.require(body.user_id or caller.user_id)
    settings = caller.site.runtime.settings
    steering = Steering(
        mode_hint=body.mode_hint,
        category=body.category or settings.prompt_category,
        prompt_name=body.prompt_name or settings.prompt_name,
        history=tuple(Said(role=said.role, content=said.content) for said in body.history or ()),
    )
    text = body.context or settings.prompt_context or ""
    try:
        inbound = await run_in_threadpool(store, caller, idempotency_key, text, steering=steering)
    except Refusal as refusal:
        raise Refusal(refusal.reason, refusal.message, "context") from None
    return await reply_to(caller, inbound, wait, response)


@router.post("/users/{user_id}/buttons")
async def press_button(me: Me, body: Press, response: Response, wait: Wait = 30) -> Reply:
    """Press a button of a message. A stale one changes nothing, and the reply says why."""
    inbound = await run_in_threadpool(store, me, None, body.action, kind=InboundKind.BUTTON)
    return await reply_to(me, inbound, wait, response)


@router.post("/users/{user_id}/voice", openapi_extra={"requestBody": {"required": True, "content": _UPLOAD}})
async def send_voice_memo(request: Request, me: Me, response: Response, wait: Wait = 300) -> Reply:
    """Upload a recording, as a form's file or as the whole body. It is transcribed and answered like text."""

    def keep(audio: BinaryIO) -> Inbound:
        if not audio.read(1):
            raise Refusal(Reason.INVALID, "There is no recording in that.", "file")
        audio.seek(0)
        try:
            return store(me, None, kind=InboundKind.VOICE, audio=voice.store_upload(me.site.runtime, audio))
        except BadAudio as error:
            raise Refusal(Reason.INVALID, str(error), "file") from None

    if request.headers.get("content-type", "").startswith("multipart/"):
        async with request.form(max_files=1, max_fields=10) as form:
            upload = next((part for part in form.values() if isinstance(part, UploadFile)), None)
            if upload is None:
                raise Refusal(Reason.INVALID, "The form has no file in it.", "file")
            inbound = await run_in_threadpool(keep, upload.file)
    else:
        with SpooledTemporaryFile(2**20) as spool:
            async for chunk in request.stream():
                spool.write(chunk)
            spool.seek(0)
            inbound = await run_in_threadpool(keep, cast(BinaryIO, spool))
    return await reply_to(me, inbound, wait, response)
