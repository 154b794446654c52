"""What the responses share: receipts, instants in the user's zone, and paging."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Self, TypeVar

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, Field
from sqlmodel import SQLModel
from sqlmodel.sql.expression import SelectOfScalar

from kade.actions.base import Action
from kade.domain.core import journal
from kade.domain.core.scope import Scope
from kade.domain.outbox import trouble
from kade.models.journal import Change
from kade.web.access import Caller
from kade.web.api.bodies import Body

T = TypeVar("T")
MAX_ID = 2**31 - 1
Limit = Annotated[int, Query(ge=0, le=MAX_ID, description="0 for all")]
Offset = Annotated[int, Query(ge=0, le=MAX_ID)]


class ChangeView(BaseModel):
    id: int
    at: datetime
    receipt: str
    undoable: bool
    warning: str | None = Field(
        default=None, exclude_if=lambda value: value is None, description="Set while no message is reaching the user"
    )

    @classmethod
    def of(cls, scope: Scope, change: Change) -> Self:
        undoable = bool(change.edits) and change.undone_at is None
        return cls(id=change.id, at=local(scope, change.at), receipt=change.receipt, undoable=undoable)


def receipts(scope: Scope, turn: str | None = None) -> list[ChangeView]:
    views = [ChangeView.of(scope, change) for change in journal.of_turn(scope, turn)]
    warning = trouble.warning(scope) if views else None
    return [view.model_copy(update={"warning": warning}) for view in views] if warning else views


class View(BaseModel):
    changes: list[ChangeView] | None = Field(
        default=None, exclude_if=lambda value: value is None, description="After a write: a receipt for each change"
    )
    ignored: list[str] = Field(
        default=[], exclude_if=lambda value: not value, description="After a write: unknown fields, which were not kept"
    )

    @classmethod
    def showing(cls, scope: Scope, row: SQLModel, **more: Any) -> Self:
        """The row's columns that the view names, and `more`, with every instant in the user's zone."""
        values = {name: getattr(row, name) for name in cls.model_fields.keys() & type(row).model_fields.keys()} | more
        instants = {name: local(scope, at) for name, at in values.items() if isinstance(at, datetime)}
        return cls.model_validate(values | instants)

    def saved(self, scope: Scope, body: Body | None = None) -> Self:
        """Add the receipts of this write, and the fields of `body` that were not kept."""
        ignored = [*body.model_extra] if body and body.model_extra else []
        return self.model_copy(update={"changes": receipts(scope), "ignored": ignored})


class Done(View):
    ok: bool = True


def do(me: Caller, *actions: Action) -> Done:
    """Perform these in one transaction, and answer with only their receipts."""
    with me.writing() as scope:
        me.perform(scope, *actions)
        return Done().saved(scope)


@dataclass
class Paging:
    """A `Link` header names the next page, when there is one."""

    request: Request
    response: Response
    limit: Limit = 100
    offset: Offset = 0

    def __post_init__(self) -> None:
        self.limit = self.limit or MAX_ID

    def rows(self, scope: Scope, query: SelectOfScalar[T]) -> list[T]:
        return self._trimmed(scope.all(query.offset(self.offset).limit(self.limit + 1)))

    def slice(self, rows: Sequence[T]) -> list[T]:
        return self._trimmed(rows[self.offset :])

    def _trimmed(self, rest: Sequence[T]) -> list[T]:
        if len(rest) > self.limit:
            following = self.request.url.include_query_params(offset=self.offset + self.limit)
            self.response.headers["Link"] = f'<{following}>; rel="next"'
        return list(rest[: self.limit])


Page = Annotated[Paging, Depends()]


def local(scope: Scope, at: datetime) -> datetime:
    return scope.clock.local(at).replace(microsecond=0)
