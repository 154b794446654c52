"""What every domain function takes: a session, a user and the time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, TypeVar
from uuid import uuid4
from zoneinfo import ZoneInfo

from sqlmodel import Session, select
from sqlmodel.sql.expression import SelectOfScalar

from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.walltime import Clock
from kade.models.columns import Row
from kade.models.preferences import Preferences
from kade.models.users import User

R = TypeVar("R", bound=Row)
T = TypeVar("T")
_LARGEST_ID = 2**31 - 1


@dataclass
class Scope:
    session: Session
    user: User
    now: datetime
    turn: str = field(default_factory=lambda: uuid4().hex)
    """Changes made under one turn are undone together."""
    even_if_refused: "list[Callable[[Scope], None]]" = field(default_factory=list)
    """Writes to make as the transaction ends, although the step that asked for them was rolled back."""

    @property
    def preferences(self) -> Preferences:
        return self.user.preferences

    @property
    def clock(self) -> Clock:
        return Clock(self.now, ZoneInfo(self.user.timezone), self.preferences)

    @property
    def med_clock(self) -> Clock:
        return Clock(self.now, ZoneInfo(self.user.med_timezone), self.preferences)

    def select(self, table: type[R], *where: Any) -> SelectOfScalar[R]:
        return select(table).where(table.user_id == self.user.id, *where)

    def all(self, query: SelectOfScalar[T]) -> list[T]:
        return list(self.session.exec(query))

    def first(self, query: SelectOfScalar[T]) -> T | None:
        return self.session.exec(query.limit(1)).first()

    def find(self, table: type[R], row_id: int | None) -> R | None:
        row = self.session.get(table, row_id) if row_id and 0 < row_id <= _LARGEST_ID else None
        return row if row and row.user_id == self.user.id else None

    def get(self, table: type[R], row_id: int) -> R:
        """Another user's row is as absent as one that never was."""
        if row := self.find(table, row_id):
            return row
        raise Refusal(Reason.NOT_FOUND, f"There is no {table.__name__.lower()} {row_id}.", "id")

    def add(self, row: R) -> R:
        self.session.add(row)
        self.session.flush()
        return row

    def is_recent(self, moment: datetime) -> bool:
        """Whether a question asked then is still open, or a change made then is still what was just done."""
        return self.now - moment <= timedelta(minutes=self.preferences.question_minutes)

    def require_future(self, moment: datetime, field: str) -> None:
        if moment <= self.now:
            raise Refusal(Reason.INVALID, f"{describe.moment(self.clock, moment)} has already passed.", field)
        if moment.year > self.now.year + 100:
            raise Refusal(Reason.INVALID, "That is more than 100 years away.", field)
