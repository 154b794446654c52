"""The user's day at a glance, and the one thing to do next."""

from dataclasses import dataclass
from datetime import timedelta

from kade.domain.core.scope import Scope
from kade.domain.meds import doses
from kade.domain.reminders import reminders
from kade.domain.todos import todo_lists
from kade.models.choices import Bucket, Clarity, DoseStatus
from kade.models.meds import Dose
from kade.models.reminders import Reminder
from kade.models.todos import Todo

_AWAY = timedelta(days=3)
_STILL_FRESH = timedelta(hours=4)
_SHOWN = 20


@dataclass(frozen=True)
class Today:
    """The overdue lists hold the latest twenty at most."""

    top3: list[Todo]
    today: list[Todo]
    due_today: list[Todo]
    overdue_todos: list[Todo]
    overdue_reminders: list[Reminder]
    doses: list[Dose]
    reminders: list[Reminder]

    @property
    def doses_left(self) -> list[Dose]:
        """Those not logged, whether still to come, open or lapsed."""
        return [dose for dose in self.doses if dose.status not in (DoseStatus.TAKEN, DoseStatus.SKIPPED)]


def rollup(scope: Scope) -> Today:
    day = scope.clock.today
    start, end = scope.clock.span_of(day)
    dated = todo_lists.due(scope, _SHOWN)
    carried = [dose for dose in doses.awaiting(scope) if dose.due_at < start]
    return Today(
        top3=todo_lists.open_in(scope, Bucket.TOP3),
        today=todo_lists.open_in(scope, Bucket.TODAY),
        due_today=[todo for todo in dated if todo.due_on == day and todo.bucket is Bucket.LIST],
        overdue_todos=[todo for todo in dated if todo.due_on != day],
        overdue_reminders=[row for row in reminders.unanswered(scope, _SHOWN) if not row.snoozed_until],
        doses=carried + doses.between(scope, start, end),
        reminders=[row for row in reminders.upcoming(scope, _SHOWN) if (row.snoozed_until or row.due_at or end) < end],
    )


def next_thing(scope: Scope, day: Today) -> Dose | Reminder | Todo | None:
    waiting: list[Dose | Reminder | Todo] = [
        *(dose for dose in day.doses if dose.next_at and dose.prompt_at <= scope.now and doses.is_chased(scope, dose)),
        *(row for row in day.overdue_reminders if row.prompted_at and scope.now - row.prompted_at < _STILL_FRESH),
        *day.top3,
        *day.due_today,
        *day.today,
        *day.overdue_todos,
        *day.overdue_reminders,
    ]
    if waiting:
        return waiting[0]
    return min(todo_lists.open_in(scope, Bucket.LIST, _SHOWN), key=lambda t: t.clarity is Clarity.VAGUE, default=None)


def been_away(scope: Scope) -> bool:
    return scope.now - scope.user.last_seen_at >= _AWAY
