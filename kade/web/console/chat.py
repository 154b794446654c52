"""The Chat page, and the news that keeps every open page live."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse
from pydantic import BaseModel
from sqlmodel import col, select

from kade.domain.outbox import inbox
from kade.models.choices import MessageKind
from kade.models.messages import Inbound, Message
from kade.web.access import SignedIn
from kade.web.api.messages import MessageView
from kade.web.api.responses import MAX_ID
from kade.web.console.rendering import PAGE_SIZE, page, stamp

router = APIRouter()
_HOLD_SECONDS = 25
_ANNOUNCED = 5


class News(BaseModel):
    stamp: str
    messages: list[MessageView]


@router.get("/chat")
def chat_page(me: SignedIn, before: Annotated[int, Query(ge=1, le=MAX_ID)] = MAX_ID, say: str = "") -> HTMLResponse:
    """Each message of the user's stands just above its reply, or at the end while it has none."""
    with me.reading() as scope:
        query = scope.select(Message, Message.id < before).order_by(col(Message.id).desc())
        found = scope.all(query.limit(PAGE_SIZE + 1))
        messages = found[:PAGE_SIZE][::-1]
        asked = scope.all(select(Inbound).where(col(Inbound.id).in_({row.inbound_id or 0 for row in messages})))
        said = {row.id: row for row in asked if row.kind not in inbox.PRESSES}
        waiting = [row for row in inbox.waiting(scope.session) if row.user_id == me.user_id]
        return page(
            scope,
            "chat",
            exchanges=[(said.pop(row.inbound_id or 0, None), MessageView.of(scope, row)) for row in messages],
            unshown=[row for row in waiting if row not in asked and row.kind not in inbox.PRESSES],
            working=bool(waiting),
            earlier=len(found) > PAGE_SIZE,
            latest=before == MAX_ID,
            draft=say,
        )


@router.get("/news")
async def news(me: SignedIn, seen: Annotated[str, Query(pattern=r"^[0-9]{1,9}-[0-9-]{1,30}$")]) -> News:
    """Wait until the stamp differs from the one `seen`, and return what Kade has sent unasked since then."""

    def look() -> News:
        with me.reading() as scope:
            if (now := stamp(scope)) == seen:
                return News(stamp=now, messages=[])
            unasked = scope.select(Message, Message.id > int(seen.partition("-")[0]), Message.kind != MessageKind.REPLY)
            rows = scope.all(unasked.order_by(col(Message.id).desc()).limit(_ANNOUNCED))
            return News(stamp=now, messages=[MessageView.of(scope, row) for row in reversed(rows)])

    return await me.site.pulse.watch(look, lambda found: found.stamp != seen, _HOLD_SECONDS)
