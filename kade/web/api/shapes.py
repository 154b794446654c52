"""What the routes share: bodies, receipts, paging and times."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Annotated, Any, ClassVar, Self, TypeVar

from fastapi import Depends, Query, Request, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from sqlmodel.sql.expression import SelectOfScalar

from kade.domain import journal
from kade.domain.errors import Reason, Refusal
from kade.domain.scope import Scope
from kade.language.intents import When
from kade.language.reader import read_when
from kade.models.journal import Change

T = TypeVar("T")
MAX_ID = 2**31 - 1
_YEARS = range(1990, 2201)

Moment = Annotated[
    str,
    Field(
        min_length=1,
        max_length=200,
        description="ISO 8601 (the user's zone if it has no offset), or words such as `tomorrow at 9`",
    ),
]
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class Body(BaseModel):
    """A field that Kade does not know is refused, since ignoring a misspelt one would lose what it said."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, allow_inf_nan=False, validate_by_name=True)
    shown_as: ClassVar[type[BaseModel] | None] = None
    """Its read-only fields are let through, so that a row can be fetched, changed and sent back."""

    @model_validator(mode="before")
    @classmethod
    def _drop_read_only(cls, data: Any) -> Any:
        if not (cls.shown_as and isinstance(data, dict)):
            return data
        read_only = cls.shown_as.model_fields.keys() - cls.model_fields.keys()
        return {name: value for name, value in data.items() if name not in read_only}

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these fields that were sent and are not null."""
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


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


def when(scope: Scope, text: str, field: str) -> When:
    """Words always mean a time to come, and may repeat."""
    try:
        written = datetime.fromisoformat(text)
    except ValueError:
        if said := read_when(text, scope.clock):
            return said
        hint = "That isn't a time I can read. Try “tomorrow at 9am”, “in 20 min” or 2030-01-31T09:00."
        raise Refusal(Reason.INVALID, hint, field) from None
    if written.year not in _YEARS:
        raise Refusal(Reason.INVALID, f"The year must be from {_YEARS[0]} to {_YEARS[-1]}.", field)
    if written.tzinfo:
        return When(at=written.astimezone(UTC))
    only_a_day = len(text) <= len("2030-01-31")
    return When(at=scope.clock.at(written.date(), scope.preferences.default_time if only_a_day else written.time()))


def moment(scope: Scope, text: str, field: str) -> datetime:
    found = when(scope, text, field)
    if found.repeat:
        raise Refusal(Reason.INVALID, "That repeats, and this takes a single time.", field)
    return found.at


def day(scope: Scope, text: str, field: str) -> date:
    if text.lower() == "today":
        return scope.clock.today
    found = when(scope, text, field)
    return found.day or scope.clock.local(found.at).date()
