"""Proposing a Top 3 for today, and where each fits between events and doses."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from kade.domain.core import describe
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.events import wording
from kade.domain.todos import todo_lists, todos
from kade.domain.views import days, free_time, overdue, today
from kade.domain.views.free_time import Gap
from kade.domain.views.sections import joined, section
from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.todos import Shelf, Todo

ASSUMED_MINUTES = 30
_BREATHER = timedelta(minutes=10)
_DAY_ENDS = time(18)
_AT_LEAST = timedelta(hours=3)
_SOON = timedelta(days=7)
_CONSIDERED = 20
_NO_ROOM = "I see no room for a todo in what's left of today."
_NO_GAP = "no gap is long enough, so just make a start"
_NO_TODOS = "Tell me what needs doing and I'll fit it in."


@dataclass(frozen=True)
class Plan:
    """A todo with no time has no gap long enough today."""

    slots: list[tuple[Todo, datetime | None]]
    day: today.Today

    @property
    def new(self) -> list[Todo]:
        """What accepting it adds to Top 3."""
        return [todo for todo, _ in self.slots if todo.bucket is not Bucket.TOP3]


def propose(scope: Scope) -> Plan:
    """What is in Top 3 stays. The rest is filled by due date, from what fits in the time that is left."""
    day = today.rollup(scope, 100)
    free = free_time.gaps(day.events, *_hours_left(scope))
    room = scope.preferences.top3_cap - len(todo_lists.in_bucket(scope, Bucket.TOP3))
    slots = [(todo, _take(free, todo)) for todo in day.top3]
    for todo in _candidates(scope, day):
        if room <= 0:
            break
        at = _take(free, todo)
        if at or todo.due_on == scope.clock.today:
            slots.append((todo, at))
            room -= 1
    return Plan(slots, day)


def accept(scope: Scope, chosen: Sequence[Todo]) -> None:
    draft = Draft(scope)
    for todo in chosen:
        if todo.status is not TodoStatus.DONE:
            todos.check_room(scope, Bucket.TOP3, todo.clarity, todo)
            draft.set(todo, bucket=Bucket.TOP3, shelf=Shelf.ACTIVE)
    titles = (describe.shortened(todo.title) for todo in todo_lists.in_bucket(scope, Bucket.TOP3))
    draft.record(f"🎯 Top 3: {describe.listed(titles)}")


def _hours_left(scope: Scope) -> Gap:
    """Up to the evening or, when planning late, a few hours more, but never into the quiet hours."""
    clock = scope.clock
    up, down = free_time.waking_hours(clock, clock.today)
    start = max(scope.now, up - timedelta(hours=1))
    start += timedelta(minutes=-start.minute % 5, seconds=-start.second, microseconds=-start.microsecond)
    return start, min(down, max(clock.at(clock.today, _DAY_ENDS), start + _AT_LEAST))


def _candidates(scope: Scope, day: today.Today) -> list[Todo]:
    now = scope.clock.today
    soon = days.due_between(scope, now, now + _SOON, _CONSIDERED)
    pressing = [todo for todo in soon if todo.due_on and todo.due_on <= now + timedelta(1)]
    ranked = [*pressing, *day.today, *day.overdue_todos, *soon, *todo_lists.open_in(scope, Bucket.LIST, _CONSIDERED)]
    return [todo for todo in {todo.id: todo for todo in ranked}.values() if _is_ready(todo)]


def _is_ready(todo: Todo) -> bool:
    doable = todo.status is TodoStatus.OPEN and todo.shelf is Shelf.ACTIVE and todo.clarity is Clarity.CLEAR
    return doable and todo.bucket is not Bucket.TOP3


def _take(free: list[Gap], todo: Todo) -> datetime | None:
    """Give the todo the start of the first gap that is long enough."""
    length = timedelta(minutes=todo.estimate_minutes or ASSUMED_MINUTES)
    for index, (start, end) in enumerate(free):
        if end - start >= length:
            free[index] = (start + length + _BREATHER, end)
            return start
    return None


def text(scope: Scope, plan: Plan) -> str:
    lines = _timetable(scope, plan)
    if not plan.slots:
        return joined(section("The rest of today", lines), _NO_ROOM if todo_lists.count_open(scope) else _NO_TODOS)
    lines += [f"🎯 {_todo(scope, todo)}: {_NO_GAP}" for todo, at in plan.slots if not at]
    planned, picked = {todo.id for todo, _ in plan.slots}, plan.day.due_today + plan.day.today
    also = [todo for todo in picked if todo.due_on == scope.clock.today and todo.id not in planned]
    return joined(section("A plan for today", lines, 40), f"Also due today: {overdue.named(also)}" if also else "")


def _timetable(scope: Scope, plan: Plan) -> list[str]:
    clock, day = scope.clock, plan.day
    timed = [(one.start, wording.in_its_day(clock, one, clock.today)) for one in day.events]
    timed += [(d.due_at, f"{describe.hour(clock, d.due_at)} 💊 {describe.dose_name(d)}") for d in day.doses_left]
    timed += [(at, f"{describe.hour(clock, at)} 🎯 {_todo(scope, todo)}") for todo, at in plan.slots if at]
    return [line for _, line in sorted(timed, key=lambda pair: pair[0])]


def _todo(scope: Scope, todo: Todo) -> str:
    estimate = todo.estimate_minutes
    facts = [describe.minutes(estimate) if estimate else f"say {ASSUMED_MINUTES} min"]
    if todo.due_on:
        late = todo.due_on < scope.clock.today
        facts.append(f"{'was due' if late else 'due'} {describe.day(scope.clock, todo.due_on)}")
    return f"{describe.shortened(todo.title)} ({', '.join(facts)})"
