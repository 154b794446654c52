"""What Kade sent, and what was changed."""

from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field
from sqlmodel import col

from kade.actions import base
from kade.actions.answers import Undo
from kade.domain.core.scope import Scope
from kade.domain.outbox import cards
from kade.models.choices import MessageKind
from kade.models.journal import Change
from kade.models.messages import Message
from kade.web.access import Me
from kade.web.api.bodies import Body
from kade.web.api.responses import MAX_ID, ChangeView, Done, Limit, Page, do, local

router = APIRouter(prefix="/users/{user_id}", tags=["Messages and changes"])


class MessageView(BaseModel):
    id: int
    at: datetime
    text: str
    kind: MessageKind
    sent_at: datetime | None = Field(description="Null until a channel accepts it")
    why: str
    items: tuple[cards.Item, ...] = Field(description="What it is about, with buttons or the answer given")

    @classmethod
    def of(cls, scope: Scope, row: Message) -> Self:
        return cls(
            id=row.id,
            at=local(scope, row.at),
            text=row.text,
            kind=row.kind,
            sent_at=row.sent_at and local(scope, row.sent_at),
            why=row.why,
            items=cards.render(scope, row).items,
        )


@router.get("/messages")
async def list_messages(
    me: Me,
    limit: Limit = 100,
    before: Annotated[int | None, Query(ge=0, le=MAX_ID, description="The page before this id")] = None,
    after: Annotated[int | None, Query(ge=0, le=MAX_ID, description="The page after this id")] = None,
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds to wait for one, if there is none yet")] = 0,
) -> list[MessageView]:
    """What Kade sent: the latest page, oldest first. Follow along with `after` and `wait`."""

    def look() -> list[MessageView]:
        with me.reading() as scope:
            within = Message.id > (after or 0), Message.id < (MAX_ID if before is None else before)
            order = col(Message.id).desc() if after is None else col(Message.id)
            rows = scope.all(scope.select(Message, *within).order_by(order).limit(limit or None))
            return [MessageView.of(scope, row) for row in sorted(rows, key=lambda row: row.id)]

    return await me.site.pulse.watch(look, bool, wait)


@router.get("/changes")
def list_changes(me: Me, page: Page) -> list[ChangeView]:
    """The journal, newest first."""
    with me.reading() as scope:
        rows = page.rows(scope, scope.select(Change).order_by(col(Change.id).desc()))
        return [ChangeView.of(scope, change) for change in rows]


@router.post("/changes/{change_id}/undo")
def undo_change(me: Me, change_id: int) -> Done:
    """409 if it is already undone, or its row has changed again since."""
    return do(me, Undo(change_id=change_id))


class Actions(Body):
    actions: list[dict[str, Any]] = Field(max_length=200, examples=[[{"add_todo": {"title": "Buy stamps"}}]])


@router.post("/do")
def perform_actions(me: Me, body: Actions) -> Done:
    """Perform all of these or none. This is how to pick one of the `options` of a 409."""
    return do(me, *map(base.load, body.actions))
