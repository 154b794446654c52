"""The user's day at a glance, and the one thing to do next."""

from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import col

from kade.domain.core.scope import Scope
from kade.domain.core.tables import distinct
from kade.domain.events import occurrences
from kade.domain.events.occurrences import Occurrence
from kade.domain.meds import doses
from kade.domain.reminders import reminders
from kade.domain.todos import todo_lists
from kade.domain.views import overdue
from kade.models.choices import Bucket, Clarity, TodoStatus
from kade.models.meds import Dose
from kade.models.reminders import Reminder
from kade.models.todos import Shelf, Todo

Thing = Dose | Reminder | Todo
_AWAY = timedelta(days=3)
_STILL_FRESH = timedelta(hours=4)
_SOON = timedelta(days=3)
_SHOWN = 20
_EVENTS = 12


@dataclass(frozen=True)
class Today:
    """`events` are those not yet over. The overdue lists have the latest first."""

    top3: list[Todo]
    today: list[Todo]
    due_today: list[Todo]
    overdue_todos: list[Todo]
    overdue_reminders: list[Reminder]
    doses: list[Dose]
    reminders: list[Reminder]
    events: list[Occurrence]

    @property
    def doses_left(self) -> list[Dose]:
        """Those not logged, whether still to come, open or lapsed."""
        return [dose for dose in self.doses if not dose.is_answered]


def rollup(scope: Scope, limit: int | None = None) -> Today:
    """Gather the day. `limit` raises the caps on the todos due today, the reminders and the events."""
    day, most = scope.clock.today, limit or _SHOWN
    start, end = scope.clock.span_of(day)
    dated = scope.select(Todo, Todo.status == TodoStatus.OPEN, Todo.due_on == day)
    carried = [dose for dose in doses.awaiting(scope) if dose.due_at < start]
    events = occurrences.ahead(scope, end, limit or _EVENTS)  # The day ends after midnight, in tomorrow's date.
    return Today(
        top3=todo_lists.open_in(scope, Bucket.TOP3),
        today=todo_lists.open_in(scope, Bucket.TODAY),
        due_today=[todo for todo in scope.all(dated.limit(most)) if todo.bucket is Bucket.LIST],
        overdue_todos=overdue.todos(scope, _SHOWN),
        overdue_reminders=overdue.unanswered(scope, most),
        doses=carried + doses.between(scope, start, end),
        reminders=[row for row in reminders.upcoming(scope, most) if (row.comes_at or end) < end],
        events=[one for one in events if not (one.event.all_day and one.days(scope.clock)[0] > day)],
    )


def next_event(scope: Scope, day: Today) -> Occurrence | None:
    """The next one today that the user has to be at."""
    return next((one for one in day.events if one.takes_time and one.start > scope.now), None)


def minutes_free(scope: Scope, day: Today) -> int | None:
    """Until they must leave for the next event, if there is one."""
    event = next_event(scope, day)
    return max(0, (event.leave_at - scope.now) // timedelta(minutes=1)) if event else None


def next_thing(scope: Scope, day: Today) -> Thing | None:
    """The first of `things_to_do`. It looks no further if something already stands out."""
    free = minutes_free(scope, day)
    pressing = [*_waiting(scope, day), *(todo for todo in _picked(day) if _is_doable(todo) and _fits(todo, free))]
    return next(iter(pressing or things_to_do(scope, day)), None)


def things_to_do(scope: Scope, day: Today, minutes: int | None = None) -> list[Thing]:
    """Best first. A todo that would run into the next event goes last, and one over `minutes` is left out."""
    free = minutes_free(scope, day)
    ranked: list[Todo | Reminder] = [
        *_picked(day),
        *_due_soon(scope),
        *day.overdue_reminders,
        *todo_lists.open_in(scope, Bucket.LIST, _SHOWN),
    ]
    if minutes:
        known_to_fit = [row for row in ranked if isinstance(row, Todo) and row.estimate_minutes]
        ranked = [*known_to_fit, *_quick(scope, minutes), *ranked]
    possible = [row for row in ranked if isinstance(row, Reminder) or (_is_doable(row) and _fits(row, minutes))]
    possible.sort(key=lambda row: isinstance(row, Todo) and not _fits(row, free))
    things: list[Thing] = [*_waiting(scope, day), *possible]
    return distinct(things)


def is_fresh(scope: Scope, row: Reminder) -> bool:
    return row.prompted_at is not None and scope.now - row.prompted_at < _STILL_FRESH


def _waiting(scope: Scope, day: Today) -> list[Thing]:
    """What Kade has lately asked about."""
    return [
        *(dose for dose in day.doses if dose.next_at and dose.prompt_at <= scope.now and doses.is_chased(scope, dose)),
        *(row for row in day.overdue_reminders if is_fresh(scope, row)),
    ]


def _picked(day: Today) -> list[Todo]:
    return [*day.top3, *day.due_today, *day.today, *day.overdue_todos]


def _due_soon(scope: Scope) -> list[Todo]:
    day = scope.clock.today
    soon = scope.select(Todo, Todo.status == TodoStatus.OPEN, col(Todo.due_on).between(day, day + _SOON))
    return scope.all(soon.order_by(col(Todo.due_on)).limit(_SHOWN))


def _quick(scope: Scope, minutes: int) -> list[Todo]:
    quick = scope.select(Todo, Todo.status == TodoStatus.OPEN, todo_lists.ACTIVE, col(Todo.estimate_minutes) <= minutes)
    return scope.all(quick.order_by(col(Todo.id)).limit(_SHOWN))


def _is_doable(todo: Todo) -> bool:
    return todo.clarity is Clarity.CLEAR and todo.shelf is Shelf.ACTIVE


def _fits(todo: Todo, minutes: int | None) -> bool:
    return minutes is None or (todo.estimate_minutes or 0) <= minutes


def been_away(scope: Scope) -> bool:
    return scope.now - scope.user.last_seen_at >= _AWAY
