"""What might deserve a coaching nudge, and the built-in words for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.reminders import habits
from kade.domain.todos import tiny_steps, todo_lists
from kade.domain.views import overdue
from kade.models.choices import Bucket
from kade.models.todos import Todo

_MISSES = 2
_ONE_BY_ONE = 5
_DAY = timedelta(1)
_RECENT = timedelta(3)


@dataclass(frozen=True)
class Candidate:
    topic: str
    """Names one lapse of one thing. No topic is nudged about twice."""
    title: str
    why: str
    text: str
    urgent: bool = False
    """Worth saying even on a day when the user has not been in touch."""


def candidates(scope: Scope) -> list[Candidate]:
    """Most pressing first. The list changes only when the user does something or a new day starts."""
    return [*_overdue(scope), *_habits(scope), *_stalled(scope)]


def _first_step(todo: Todo) -> str:
    step = todo.next_step or tiny_steps.starters(todo.title)[0]
    return f"Next tiny step: {describe.shortened(step, 200)}"


def _about_a_late_todo(todo: Todo, title: str, why: str, late: timedelta) -> str:
    """Word a nudge about an overdue todo. One that is long overdue comes with a way to drop it."""
    if late <= _RECENT:
        return f"📌 “{title}” {why}. That happens. {_first_step(todo)}"
    way_out = f"If it no longer matters, say “delete {title}”."
    return f"📌 “{title}” {why}. {way_out} If it does, start small. {_first_step(todo)}"


def _just_woke(scope: Scope, todo: Todo) -> bool:
    return todo.woke_at is not None and scope.clock.day_of(todo.woke_at) == scope.clock.today


def _overdue(scope: Scope) -> Iterator[Candidate]:
    """Yield a candidate for each overdue todo or, for a pile of them, one a week."""
    clock, late = scope.clock, overdue.todos(scope, _ONE_BY_ONE + 1)
    if len(late) > _ONE_BY_ONE:
        total = overdue.count_todos(scope)
        which = overdue.named(late, total, 3)
        text = f"🍂 {total:,} todos are past their date, which happens: {which}. {overdue.WAYS_OUT}"
        yield Candidate(f"overdue:{clock.today:%G-%V}", f"{total:,} todos", "are overdue", text)
        return
    for todo in late:
        if not todo.due_on or _just_woke(scope, todo) or clock.day_of(todo.created_at) == clock.today:
            continue
        title, why = describe.shortened(todo.title), f"was due {describe.day(clock, todo.due_on)}"
        text = _about_a_late_todo(todo, title, why, clock.today - todo.due_on)
        yield Candidate(f"due:{todo.id}:{todo.due_on}", title, why, text, urgent=todo.due_on == clock.today - _DAY)


def _habits(scope: Scope) -> Iterator[Candidate]:
    clock = scope.clock
    for habit in habits.active(scope):
        if habits.is_paused(scope, habit):
            continue
        last = max([clock.day_of(habit.created_at), *(entry.day for entry in habits.history(scope, habit, 1))])
        misses = 7 if habit.weekly_aim else _MISSES  # With a weekly aim, days off are part of the plan.
        if len([*islice(habit.repeat.days(last + _DAY, clock.today - _DAY), misses)]) == misses:
            title = describe.shortened(habit.title)
            text = f"🌱 “{title}” is here when you want it. No catching up: a two-minute version today counts."
            yield Candidate(f"habit:{habit.id}:{last}", title, f"has not been logged since {last}", text)


def _stalled(scope: Scope) -> Iterator[Candidate]:
    clock = scope.clock
    for todo in todo_lists.open_in(scope, Bucket.TOP3):
        if not todo.due_on and not _just_woke(scope, todo) and clock.day_of(todo.created_at) < clock.today - _DAY:
            title, done = describe.shortened(todo.title), sum(step.done for step in todo.steps)
            text = f"🎯 “{title}” is waiting in your Top 3. {_first_step(todo)}"
            yield Candidate(f"top3:{todo.id}:{done}", title, "is still open in Top 3", text)
