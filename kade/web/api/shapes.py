"""What the routes share: bodies, receipts and paging."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, ClassVar, Self, TypeVar

from fastapi import Depends, Query, Request, Response
from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_snake
from sqlmodel import SQLModel
from sqlmodel.sql.expression import SelectOfScalar

from kade.domain import journal
from kade.domain.errors import storable
from kade.domain.scope import Scope
from kade.models.journal import Change

T = TypeVar("T")
MAX_ID = 2**31 - 1
OneOrMore = BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)


def spelled(**synonyms: str) -> BeforeValidator:
    """For an enum: any letter case or spacing, and these other words for its members."""

    def read(value: object) -> object:
        word = re.sub(r"[\s_-]", "", value.lower()) if isinstance(value, str) else ""
        return synonyms.get(word, word) or value

    return BeforeValidator(read)


def also(*names: str, **options: Any) -> Any:
    """An optional field that goes by several names. The first is its own."""
    others = ", ".join(f"`{name}`" for name in names[1:])
    return Field(default=None, validation_alias=AliasChoices(*names), description=f"Or {others}", **options)


class Body(BaseModel):
    """A field that Kade does not know is refused, since ignoring a misspelt one would lose what it said."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False, validate_by_name=True)
    shown_as: ClassVar[type[BaseModel] | None] = None
    """Its read-only fields are let through beside its id, so that a row can be fetched, changed and sent back."""

    @model_validator(mode="before")
    @classmethod
    def _writable_fields(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        shown = cls.shown_as.model_fields.keys() if cls.shown_as else set[str]()
        sent_back = "id" in data or "id" not in shown
        read_only = shown - cls.model_fields.keys() if sent_back else set()
        fields = {to_snake(storable(name[:100])): value for name, value in data.items()}
        return {name: value for name, value in fields.items() if name not in read_only}

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these fields that were sent and are not null."""
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def sent(self, *names: str) -> dict[str, Any]:
        """Those of these fields that were sent, null or not."""
        return {name: getattr(self, name) for name in names if name in self.model_fields_set}


class ChangeView(BaseModel):
    id: int
    at: datetime
    receipt: str
    undoable: bool

    @classmethod
    def of(cls, scope: Scope, change: Change) -> Self:
        undoable = bool(change.edits) and change.undone_at is None
        return cls(id=change.id, at=local(scope, change.at), receipt=change.receipt, undoable=undoable)


def receipts(scope: Scope, turn: str | None = None) -> list[ChangeView]:
    return [ChangeView.of(scope, change) for change in journal.of_turn(scope, turn)]


class View(BaseModel):
    changes: list[ChangeView] | None = Field(
        default=None, exclude_if=lambda value: value is None, description="After a write: a receipt for each change"
    )

    @classmethod
    def showing(cls, scope: Scope, row: SQLModel, **more: Any) -> Self:
        """The row's columns that the view names, and `more`, with every instant in the user's zone."""
        values = {name: getattr(row, name) for name in cls.model_fields.keys() & type(row).model_fields.keys()} | more
        instants = {name: local(scope, at) for name, at in values.items() if isinstance(at, datetime)}
        return cls.model_validate(values | instants)

    def saved(self, scope: Scope) -> Self:
        return self.model_copy(update={"changes": receipts(scope)})


class Done(View):
    ok: bool = True


@dataclass
class Paging:
    """A `Link` header names the next page, when there is one."""

    request: Request
    response: Response
    limit: Annotated[int, Query(ge=1, le=1000)] = 100
    offset: Annotated[int, Query(ge=0, le=MAX_ID)] = 0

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
