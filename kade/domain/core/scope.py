"""What every domain function takes: a session, a user and the time."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any, TypeVar
from uuid import uuid4
from zoneinfo import ZoneInfo

from sqlalchemy import CursorResult, Executable, bindparam
from sqlmodel import Session, func, select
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
USER: Any = bindparam("user")
"""Stands for the scope's user, in a statement that is built once because every message or dose runs it."""


@dataclass
class Scope:
    session: Session
    user: User
    now: datetime
    turn: str = field(default_factory=lambda: uuid4().hex)
    """Changes made under one turn are undone together."""
    even_if_refused: "list[Callable[[Scope], None]]" = field(default_factory=list)
    """Writes to make as the transaction ends, although the step that asked for them was rolled back."""
    _found: list[Row] = field(default_factory=list)
    """The session forgets a row that nothing refers to, and would read it again each time."""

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
        own: SelectOfScalar[R] = _rows_of(table, self.user.id)
        return own.where(*where) if where else own

    def all(self, query: SelectOfScalar[T], **parameters: Any) -> list[T]:
        return list(self.session.exec(query, params={"user": self.user.id, **parameters}).all())

    def first(self, query: SelectOfScalar[T]) -> T | None:
        return self.session.exec(query.limit(1)).first()

    def one(self, query: SelectOfScalar[T], **parameters: Any) -> T | None:
        """As `first`, for a query that finds one row at most."""
        return next(iter(self.all(query, **parameters)), None)

    def count(self, table: type[Row], *where: Any) -> int:
        return self.session.exec(select(func.count()).where(table.user_id == self.user.id, *where)).one()

    def execute(self, statement: Executable, **parameters: Any) -> CursorResult[Any]:
        """Run a statement that loads and changes no row objects, at a third of the cost of `all`."""
        if self.session.autoflush:
            self.session.flush()
        return self.session.connection().execute(statement, {"user": self.user.id, **parameters})

    def find(self, table: type[R], row_id: int | None) -> R | None:
        row = self.session.get(table, row_id) if row_id and 0 < row_id <= _LARGEST_ID else None
        if row is None or row.user_id != self.user.id:
            return None
        self._found.append(row)
        return row

    def get(self, table: type[R], row_id: int) -> R:
        """Return the user's row, or refuse. Another user's row counts as not found."""
        if row := self.find(table, row_id):
            return row
        raise Refusal(Reason.NOT_FOUND, f"There is no {table.__name__.lower()} {row_id}.", "id")

    def add(self, row: R) -> R:
        self.session.add(row)
        self.session.flush()
        return row

    def reached(self, moment: datetime | None) -> datetime | None:
        """Return the moment if it has come."""
        return moment if moment and moment <= self.now else None

    def is_recent(self, moment: datetime) -> bool:
        """Whether a question asked then is still open, or a change made then is still what was just done."""
        return self.now - moment <= timedelta(minutes=self.preferences.question_minutes)

    def past_or_now(self, moment: datetime | None, field: str) -> datetime:
        """Return when the user says that something happened, which by default is now."""
        if moment and moment > self.now + timedelta(minutes=1):
            raise Refusal(Reason.INVALID, f"{describe.moment(self.clock, moment)} is still to come.", field)
        if moment and moment.year < 1990:
            raise Refusal(Reason.INVALID, "That is too long ago.", field)
        return moment or self.now

    def require_future(self, moment: datetime, field: str) -> None:
        if moment <= self.now:
            raise Refusal(Reason.INVALID, f"{describe.moment(self.clock, moment)} has already passed.", field)
        if moment.year > self.now.year + 100:
            raise Refusal(Reason.INVALID, "That is more than 100 years away.", field)


@lru_cache(maxsize=256)
def _rows_of(table: type[Row], user_id: str) -> SelectOfScalar[Any]:
    return select(table).where(table.user_id == user_id)
