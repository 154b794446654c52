"""When todos' due dates are next raised: in the morning of the day before, and of the day."""

from datetime import timedelta

from sqlalchemy import bindparam
from sqlmodel import col, func, select

from kade.domain.core.scope import USER, Scope
from kade.domain.todos import todo_lists
from kade.models.todos import Todo

_SOONEST = select(func.min(Todo.due_on)).where(
    Todo.user_id == USER, todo_lists.UNFINISHED, col(Todo.due_on) >= bindparam("day")
)


def arm(scope: Scope) -> None:
    """Bring the user's `deadlines_at` up to date with their todos. One that has come due is left to be sent."""
    user, clock = scope.user, scope.clock
    if user.deadlines_at and user.deadlines_at <= scope.now:
        return
    at = scope.preferences.default_time
    if asleep := clock.quiet_hours_around(clock.next_time(at)):
        at = clock.local(asleep[1]).time()
    day = clock.local(clock.next_time(at)).date()
    soonest = scope.execute(_SOONEST, day=day).scalar()
    user.deadlines_at = clock.at(max(day, soonest - timedelta(1)), at) if soonest else None
