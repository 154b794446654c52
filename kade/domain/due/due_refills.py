"""Warning that a med is running low, and chasing each step of its refill once a day."""

from kade.domain.core.scope import Scope
from kade.domain.meds import refills, stock
from kade.domain.outbox import outbox
from kade.domain.people import quiet
from kade.models.choices import MessageKind
from kade.models.meds import Med, RefillStep
from kade.models.todos import Todo

_UNDER_WAY = (RefillStep.CHECK_PHARMACY, RefillStep.PICK_UP)
"""Once the prescription is asked for, these are chased however much is left."""


def run(scope: Scope, meds: list[Med]) -> None:
    """Chase each med that is low or whose refill is under way. None of this is journalled, so undo ignores it."""
    for med in meds:
        if morning := quiet.standing_hours_end(scope):
            med.refill_at = morning
            continue
        if stock.owes_question(scope, med):
            why = "Kade cannot tell how much stock a dose uses."
            outbox.post(scope, MessageKind.REFILL, f"📦 {stock.tell_use(med)}", why=why, medical=True)
        if med.active and (med.refill_step in _UNDER_WAY or stock.is_low(scope, med)):
            _chase(scope, med)
        else:
            med.refill_step, med.refill_todo_id = RefillStep.NONE, None
            stock.watch(scope, med)


def _chase(scope: Scope, med: Med) -> None:
    if med.refill_step is RefillStep.NONE:
        med.refill_step = refills.first_step(med)
    todo = scope.find(Todo, med.refill_todo_id)
    if todo is None or todo.done_at:
        todo = scope.add(refills.todo_for(scope, med, med.refill_step))
    med.refill_todo_id, med.refill_at = todo.id, stock.next_morning(scope)
    if todo.snoozed_until:
        return
    text = f"📦 {stock.summary(scope, med)}.\nNext step, on your list: {todo.title}. Tick it off when it's done."
    why = "The supply is running low, and this step is not done."
    outbox.post(scope, MessageKind.REFILL, text, about=[todo], why=why, medical=True)
