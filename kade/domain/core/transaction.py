"""Opening a Scope. All of Kade reads and writes a user's data through these two."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from uuid import uuid4

from pydantic import ValidationError
from sqlmodel import Session, select

from kade.domain.core.errors import Reason, Refusal, invalid
from kade.domain.core.scope import USER, Scope
from kade.domain.due import agenda, deadlines
from kade.domain.meds import planning
from kade.models.database import Database
from kade.models.users import User

_READ_USER = select(User).where(User.id == USER)
_LOCK_USER = _READ_USER.with_for_update(key_share=True)


def _user(session: Session, user_id: str, *, lock: bool) -> User:
    if user := session.exec(_LOCK_USER if lock else _READ_USER, params={"user": user_id}).first():
        return user
    raise Refusal(Reason.NOT_FOUND, "There is no such user.", "userId")


@contextmanager
def reading(database: Database, user_id: str, now: datetime) -> Iterator[Scope]:
    with database.read() as session:
        yield Scope(session, _user(session, user_id, lock=False), now)


@contextmanager
def writing(database: Database, user_id: str, now: datetime, turn: str | None = None) -> Iterator[Scope]:
    """One user's writes run one at a time, in any number of processes.

    On the way in the dose rows are brought up to date, and on the way out the user's next due time is, so no
    caller can forget either.
    """
    kept: list[Callable[[Scope], None]] = []
    try:
        with database.write() as session:
            scope = Scope(session, _user(session, user_id, lock=True), now, turn or uuid4().hex, even_if_refused=kept)
            if scope.user.planned_until <= now + planning.REPLAN_MARGIN:
                planning.extend(scope)
            yield scope
            while kept:
                kept.pop(0)(scope)
            deadlines.arm(scope)
            scope.user.wake_at = agenda.next_wake(scope)
            _note_the_time(scope)
    except ValidationError as error:
        raise invalid(error) from None
    except Refusal:
        if kept:
            with writing(database, user_id, now, turn) as scope:
                scope.even_if_refused += kept
        raise


def _note_the_time(scope: Scope) -> None:
    """Keep the latest time seen, to the minute, so that a clock that goes back is noticed."""
    reached = scope.user.clock_reached
    if reached is None or scope.now - reached > timedelta(minutes=1):
        scope.user.clock_reached = scope.now


@contextmanager
def attempt(scope: Scope) -> Iterator[None]:
    """If the block is refused, none of it happened, and the transaction around it goes on."""
    try:
        with scope.session.begin_nested():
            yield
    except ValidationError as error:
        raise invalid(error) from None
