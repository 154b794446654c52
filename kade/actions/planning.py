"""Planning the day, and clearing what is overdue."""

from pydantic import Field

from kade.actions.asking import Ask, option
from kade.actions.base import Action
from kade.actions.turn import Turn
from kade.domain.views import day_plan, overdue
from kade.models.recurrence import Day
from kade.models.todos import Todo

_ACCEPT = "Make that your Top 3?"


class PlanDay(Action):
    """Have Kade propose a Top 3 around today's events."""

    tool = "plan_day"

    def run(self, turn: Turn) -> None:
        plan = day_plan.propose(turn.scope)
        text, medical = day_plan.text(turn.scope, plan), bool(plan.day.doses_left)
        if not plan.new:
            raise Ask(text, medical=medical)
        accept = AcceptPlan(ids=tuple(todo.id for todo in plan.new))
        raise Ask(f"{text}\n{_ACCEPT}", option(("yes", "accept", "sounds good"), accept), option("no"), medical=medical)


class AcceptPlan(Action):
    ids: tuple[int, ...] = Field(min_length=1, max_length=20)

    def run(self, turn: Turn) -> None:
        day_plan.accept(turn.scope, [turn.scope.get(Todo, todo_id) for todo_id in self.ids])


class ClearOverdue(Action):
    """Move everything overdue to a day, or with none let it go."""

    tool = "clear_overdue"

    day: Day | None = None

    def run(self, turn: Turn) -> None:
        if self.day:
            overdue.reschedule(turn.scope, self.day)
        else:
            overdue.let_go(turn.scope)
