"""Chasing a refill, one step at a time. Each step is a todo, and ticking it off opens the next."""

from typing import Any

from sqlmodel import col

from kade.domain.core import describe, names
from kade.domain.core.errors import Reason, Refusal, checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.meds import forecast, ledger, stock
from kade.models.meds import Med, RefillStep
from kade.models.todos import Todo

_TITLES = {
    RefillStep.REFILL: "Refill {name}",
    RefillStep.ASK_PRESCRIBER: "Ask {prescriber} for a new {name} prescription",
    RefillStep.CHECK_PHARMACY: "Check that the pharmacy has {name} ready",
    RefillStep.PICK_UP: "Pick up {name}",
}
_NEXT = {RefillStep.ASK_PRESCRIBER: RefillStep.CHECK_PHARMACY, RefillStep.CHECK_PHARMACY: RefillStep.PICK_UP}


def first_step(med: Med) -> RefillStep:
    return RefillStep.ASK_PRESCRIBER if med.refill_plan.supply_days else RefillStep.REFILL


def title(med: Med, step: RefillStep) -> str:
    return _TITLES[step].format(name=med.name, prescriber=med.refill_plan.prescriber or "your prescriber")


def todo_for(scope: Scope, med: Med, step: RefillStep) -> Todo:
    """The step's open todo if there is one, else a new one that is not yet stored."""
    text = title(med, step)
    existing = scope.first(scope.select(Todo, Todo.key == names.key(text), col(Todo.done_at).is_(None)))
    return existing or Todo(user_id=med.user_id, title=text, key=names.key(text), created_at=scope.now)


def set_plan(scope: Scope, med: Med, **changes: Any) -> None:
    """`changes` are fields of RefillPlan."""
    plan = med.refill_plan.but(**changes)
    plan = plan.but(prescriber=checked(plan.prescriber, "prescriber", 80, required=False))
    draft = Draft(scope).set(med, refill_plan=plan)
    stock.watch(scope, med)
    draft.record(f"📦 {med.name}: {plan_in_words(scope, med)}")


def plan_in_words(scope: Scope, med: Med) -> str:
    plan, starts = med.refill_plan, stock.warning_starts(scope, med)
    text = f"a new prescription every {describe.count(plan.supply_days, 'day')}. " if plan.supply_days else ""
    lead = describe.count(forecast.lead_days(scope, med), "day")
    text += f"I'll raise “{title(med, first_step(med))}” {lead} before it runs out"
    if starts:
        return f"{text}: next on {describe.day(scope.clock, scope.clock.local(starts).date())}."
    if ledger.entries(scope, med):
        return f"{text}."
    return f"{text}. When was it last filled? Say “picked up {med.name} on Monday”, or how many are left."


def go_to(scope: Scope, med: Med, step: RefillStep) -> None:
    """Make this the step that is chased, from tomorrow. The step that was open is ticked off."""
    if step is med.refill_step:
        raise Refusal(Reason.DUPLICATE, f"That step is already on your list: {title(med, step)}.", "next_step")
    draft = Draft(scope)
    stock.tick_off_step(scope, draft, med)
    todo = todo_for(scope, med, step)
    if todo.id is None:
        draft.add(todo)
    draft.set(med, refill_step=step, refill_todo_id=todo.id)
    med.refill_at = stock.next_morning(scope)
    draft.record(f"📦 Next step: {todo.title}. It's on your list, and I'll ask each day until it's done.")


def ticked(scope: Scope, todo: Todo) -> None:
    """Call when any todo is completed. If it was a refill's step, move on to the next, or record the refill."""
    for med in scope.all(scope.select(Med, Med.refill_todo_id == todo.id, Med.refill_step != RefillStep.NONE)):
        if following := _NEXT.get(med.refill_step):
            go_to(scope, med, following)
        else:
            stock.refill(scope, med, None)
