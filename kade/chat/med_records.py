"""The log, stock, refills and adherence."""

from datetime import timedelta

from kade.actions.perform import perform
from kade.actions.stock import CountStock, Refill
from kade.actions.turn import Turn
from kade.chat import dosing, finding, phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.domain.core import describe
from kade.domain.meds import dose_fit, doses, meds, planning, stock
from kade.domain.views import views
from kade.language.intents import (
    Adherence,
    DidITake,
    NextDose,
    Refilled,
    Stock,
)
from kade.models.choices import Kind
from kade.models.meds import Med

_REPORT_DAYS = 30
_AROUND = timedelta(hours=2)


@handles
def did_i_take(turn: Turn, intent: DidITake) -> Reply:
    scope, past = turn.scope, intent.past
    named = intent.name or intent.ids
    asked = finding.find(turn, intent.but(kind=Kind.MED), Med) if named else dosing.meds_in_use(scope)
    if not asked:
        raise Unread(Reply(phrases.NO_MEDS))
    start, end = scope.clock.span_of(scope.clock.today)
    if past:
        start, end = (
            (past.start, past.end) if past.end else ((past.earlier or past.start) - _AROUND, past.start + _AROUND)
        )
    awaiting, lines, shown = doses.awaiting(scope), [], []
    unanswered = [] if past else doses.lapsed(scope, dose_fit.LAST_NIGHT) + awaiting
    for med in asked:
        carried = [dose for dose in unanswered if dose.med_id == med.id and dose.due_at < start]
        rows = dose_fit.labelled(scope, carried + doses.between(scope, start, end, med), intent.label)
        lines += [doses.with_standing(scope, dose) for dose in rows]
        if not any(dose.taken_at for dose in rows) and (last := doses.last_taken(scope, med.id)):
            lines.append(f"{med.name}: last taken {describe.moment(scope.clock, last)}")
        elif not rows:
            lines.append(f"{med.name}: none logged")
        shown += [dose for dose in rows if dose in awaiting]
    return Reply("\n".join(["From the log:", *(f"• {line}" for line in lines)]), about=shown, medical=True)


@handles
def next_dose(turn: Turn, intent: NextDose) -> Reply:
    """It reads the schedule, and never says when an as-needed dose may be taken."""
    scope = turn.scope
    asked = finding.find(turn, intent.but(kind=Kind.MED), Med) if intent.name or intent.ids else meds.active(scope)
    if not asked:
        raise Unread(Reply(phrases.NO_MEDS))
    waiting = [dose for dose in doses.awaiting(scope) if any(dose.med_id == med.id for med in asked)]
    lines = [doses.with_standing(scope, dose) for dose in waiting]
    for med in asked:
        at = planning.next_due(scope, med)
        lines.append(f"{med.name}: " + (f"next due {describe.moment(scope.clock, at)}" if at else "none scheduled"))
    return Reply("\n".join(f"• {line}" for line in lines), about=waiting, medical=True)


@handles
def count_stock(turn: Turn, intent: Stock) -> Reply | None:
    scope = turn.scope
    if intent.count is None:
        asked = finding.find(turn, intent, Med) if intent.name else meds.active(scope)
        return Reply("\n".join(stock.summary(scope, med) for med in asked) or views.med_list(scope), medical=True)
    perform(turn, *(CountStock(med_id=med.id, left=intent.count) for med in finding.find(turn, intent, Med)))
    return None


@handles
def refilled(turn: Turn, intent: Refilled) -> None:
    scope = turn.scope
    low = [med for med in meds.active(scope) if med.refill_todo_id]
    rows = low if len(low) == 1 and not (intent.name or intent.ids) else finding.find(turn, intent, Med)
    perform(turn, *(Refill(med_id=med.id, refill=intent.count) for med in rows))


@handles
def adherence(turn: Turn, intent: Adherence) -> Reply:
    last = intent.last or turn.scope.clock.today
    first = intent.first or last - timedelta(_REPORT_DAYS - 1)
    asked: list[Med | None] = [*finding.find(turn, intent, Med)] if intent.name or intent.ids else [None]
    return Reply("\n".join(views.adherence_report(turn.scope, first, last, med) for med in asked), medical=True)
