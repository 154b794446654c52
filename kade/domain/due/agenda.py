"""When something next comes due. Every column that owes the user a message is listed here, once."""

from datetime import datetime, timedelta
from enum import StrEnum
from functools import cache
from typing import Any

from sqlalchemy import Executable, bindparam, union
from sqlmodel import Session, col, func, select

from kade.domain.core.scope import Scope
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


_COLUMNS: list[tuple[Source, Any, Any]] = [
    (Source.DOSES, Dose.user_id, Dose.next_at),
    (Source.DOSES, Med.user_id, Med.changes_at),
    (Source.REMINDERS, Reminder.user_id, Reminder.due_at),
    (Source.REMINDERS, Reminder.user_id, Reminder.snoozed_until),
    (Source.REMINDERS, Reminder.user_id, Reminder.follow_up_at),
    (Source.HABITS, Habit.user_id, Habit.due_at),
    (Source.HABITS, Habit.user_id, Habit.snoozed_until),
    (Source.ROUTINES, Routine.user_id, Routine.due_at),
    (Source.ROUTINES, Routine.user_id, Routine.snoozed_until),
    (Source.EVENTS, Event.user_id, Event.heads_up_at),
    (Source.REFILLS, Med.user_id, Med.refill_at),
    (Source.BRIEFING, User.id, User.briefing_at),
    (Source.DEADLINES, User.id, User.deadlines_at),
    (Source.SNOOZED_TODOS, Todo.user_id, Todo.snoozed_until),
]
_EARLIEST = select(
    *(
        select(func.min(column)).where(owner == bindparam("user"), column.is_not(None)).scalar_subquery()
        for _, owner, column in _COLUMNS
    )
)


def earliest(scope: Scope) -> dict[Source, datetime]:
    found: dict[Source, datetime] = {}
    row = scope.session.exec(_EARLIEST, params={"user": scope.user.id}).one()
    for (source, _, _), at in zip(_COLUMNS, row, strict=True):
        if at:
            found[source] = min(at, found.get(source, at))
    return found


def due_rows(scope: Scope, source: Source) -> list[Any]:
    found = {}
    for _, owner, column in (entry for entry in _COLUMNS if entry[0] is source):
        for row in scope.session.exec(select(column.class_).where(owner == scope.user.id, column <= scope.now)):
            found[type(row), row.id] = row
    return [*found.values()]


def next_wake(scope: Scope) -> datetime:
    replan_at = scope.user.planned_until - planning.REPLAN_MARGIN
    if (end := quiet.until(scope)) is None:
        return min([replan_at, *earliest(scope).values()])
    soon = scope.all(scope.select(Dose, col(Dose.next_at) < end))
    unheld = [dose.next_at for dose in soon if not quiet.holds(scope, dose)]
    for row in scope.all(scope.select(Reminder, Reminder.important, Reminder.active)):
        unheld += [row.due_at, row.snoozed_until, row.follow_up_at]
    return min([replan_at, end, *filter(None, unheld)])


def users_due(session: Session, now: datetime) -> list[str]:
    return list(session.exec(select(User.id).where(User.wake_at <= now).order_by(col(User.wake_at))))


def first_wake(session: Session) -> datetime | None:
    return session.exec(select(func.min(User.wake_at))).one()


def instants(session: Session, now: datetime, ahead: timedelta, limit: int, *, wakes: bool) -> list[datetime]:
    """The coming instants, across all users, at which snoozed todos wake or, if not `wakes`, anything else is due."""
    return list(session.scalars(_instants_query(wakes, limit), {"after": now, "until": now + ahead}))


@cache
def _instants_query(wakes: bool, limit: int) -> Executable:
    """Built once, since the host runs it every couple of seconds."""
    columns = [(owner, at) for source, owner, at in _COLUMNS if (source is Source.SNOOZED_TODOS) == wakes]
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
    columns = [(source, column) for source, _, column in _COLUMNS if (source is Source.SNOOZED_TODOS) == wakes]
    due = (source for source, column in columns if session.exec(select(column).where(column == at).limit(1)).first())
    return list(dict.fromkeys(due))
