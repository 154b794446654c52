"""When something next comes due. Every column that owes the user a message is listed here, once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cache, cached_property
from typing import Any

from sqlalchemy import Executable, bindparam, exists, union
from sqlmodel import Session, col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from kade.domain.core.scope import USER, Scope
from kade.domain.core.tables import distinct
from kade.domain.meds import planning
from kade.domain.people import quiet
from kade.models.events import Event
from kade.models.meds import Dose, Med
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Routine, Todo
from kade.models.users import User


class Source(StrEnum):
    DOSES = "doses"
    REMINDERS = "reminders"
    HABITS = "habits"
    ROUTINES = "routines"
    EVENTS = "events"
    REFILLS = "refills"
    BRIEFING = "briefing"
    DEADLINES = "deadlines"
    SNOOZED_TODOS = "snoozed_todos"


@dataclass(frozen=True, eq=False)
class DueColumn:
    source: Source
    user_id: Any
    at: Any

    @cached_property
    def due_rows(self) -> SelectOfScalar[Any]:
        return select(self.at.class_).where(self.user_id == USER, self.at <= bindparam("now"))


_COLUMNS = [
    DueColumn(Source.DOSES, Dose.user_id, Dose.next_at),
    DueColumn(Source.DOSES, Med.user_id, Med.changes_at),
    DueColumn(Source.REMINDERS, Reminder.user_id, Reminder.due_at),
    DueColumn(Source.REMINDERS, Reminder.user_id, Reminder.snoozed_until),
    DueColumn(Source.REMINDERS, Reminder.user_id, Reminder.follow_up_at),
    DueColumn(Source.HABITS, Habit.user_id, Habit.due_at),
    DueColumn(Source.HABITS, Habit.user_id, Habit.snoozed_until),
    DueColumn(Source.ROUTINES, Routine.user_id, Routine.due_at),
    DueColumn(Source.ROUTINES, Routine.user_id, Routine.snoozed_until),
    DueColumn(Source.EVENTS, Event.user_id, Event.heads_up_at),
    DueColumn(Source.REFILLS, Med.user_id, Med.refill_at),
    DueColumn(Source.BRIEFING, User.id, User.briefing_at),
    DueColumn(Source.DEADLINES, User.id, User.deadlines_at),
    DueColumn(Source.SNOOZED_TODOS, Todo.user_id, Todo.snoozed_until),
]
_EARLIEST = select(
    *(select(func.min(one.at)).where(one.user_id == USER, one.at.is_not(None)).scalar_subquery() for one in _COLUMNS)
)
_USERS_DUE = select(User.id).where(User.wake_at <= bindparam("now")).order_by(col(User.wake_at))
_FIRST_WAKE = select(func.min(User.wake_at))


def _earliest(scope: Scope) -> dict[DueColumn, datetime]:
    times = scope.execute(_EARLIEST).one()
    return {column: at for column, at in zip(_COLUMNS, times, strict=True) if at}


def due_now(scope: Scope) -> dict[Source, list[DueColumn]]:
    """Return the columns in which one of the user's times has come."""
    due = defaultdict(list)
    for column, at in _earliest(scope).items():
        if at <= scope.now:
            due[column.source].append(column)
    return due


def due_rows(scope: Scope, columns: Iterable[DueColumn]) -> list[Any]:
    """Return each row once, in however many of the columns it is due."""
    return distinct(row for column in columns for row in scope.all(column.due_rows, now=scope.now))


def next_wake(scope: Scope) -> datetime:
    replan_at = scope.user.planned_until - planning.REPLAN_MARGIN
    if (end := quiet.until(scope)) is None:
        return min([replan_at, *_earliest(scope).values()])
    soon = scope.all(scope.select(Dose, col(Dose.next_at) < end))
    unheld = [dose.next_at for dose in soon if not quiet.holds(scope, dose)]
    for row in scope.all(scope.select(Reminder, Reminder.important, Reminder.active)):
        unheld += [row.due_at, row.snoozed_until, row.follow_up_at]
    return min([replan_at, end, *filter(None, unheld)])


def users_due(session: Session, now: datetime) -> list[str]:
    return list(session.connection().scalars(_USERS_DUE, {"now": now}))


def first_wake(session: Session) -> datetime | None:
    return session.connection().scalar(_FIRST_WAKE)


def instants(session: Session, now: datetime, ahead: timedelta, limit: int, *, wakes: bool) -> list[datetime]:
    """The coming instants, across all users, at which snoozed todos wake or, if not `wakes`, anything else is due."""
    return list(session.connection().scalars(_instants_query(wakes, limit), {"after": now, "until": now + ahead}))


def _columns(*, wakes: bool) -> list[DueColumn]:
    return [column for column in _COLUMNS if (column.source is Source.SNOOZED_TODOS) == wakes]


@cache
def _instants_query(wakes: bool, limit: int) -> Executable:
    """Built once, since the host runs it every couple of seconds."""
    columns = [(column.user_id, column.at) for column in _columns(wakes=wakes)]
    columns += [] if wakes else [(User.id, User.quiet_until)]
    parts = [
        select(at.label("at"))
        .where(owner.in_(select(User.id).correlate(None)), at > bindparam("after"), at <= bindparam("until"))
        .distinct()
        for owner, at in columns
    ]
    return union(*parts).order_by("at").limit(limit)


def sources_at(session: Session, at: datetime, *, wakes: bool) -> list[Source]:
    """What is due at one of those instants."""
    columns = _columns(wakes=wakes)
    is_due = session.connection().execute(select(*(exists().where(column.at == at) for column in columns))).one()
    return list(dict.fromkeys(column.source for column, due in zip(columns, is_due, strict=True) if due))
