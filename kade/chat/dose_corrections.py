"""A dose that was not taken after all, was forgotten, or is in doubt."""

from kade.actions.asking import Ask, option
from kade.actions.doses import FORM, LogDose, answered
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import dosing, finding, phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.domain.core import describe
from kade.domain.meds import doses
from kade.language.intents import Remark
from kade.language.med_intents import NotTaken, Recalled, WasAmount
from kade.models.meds import Dose, Med, Recall
from kade.models.schedule import ScheduleKind

_REOPEN = "{doses}: logged as {standing}. Take that back?"
_NOT_LOGGED = "That's fine: it isn't logged as taken. To settle it, tell me you skipped it or forgot it."
_STILL_OPEN = "{doses} is still open. Record it as forgotten?"


@handles
def not_taken(turn: Turn, intent: NotTaken) -> Reply | None:
    """It reopens a dose just logged, asks about an earlier one, and otherwise changes nothing."""
    scope, named = turn.scope, _med_ids(turn, intent)
    logged = dosing.taken_last(_candidates(turn, intent, named))
    reopen = [LogDose(dose_id=dose.id, status="reopened") for dose in logged]
    if logged and logged[0] in finding.pointed_at(turn):
        perform(turn, *reopen)
        return None
    about_an_open_dose = _waiting(turn, named) and not (intent.past or intent.label)
    if logged and not about_an_open_dose:
        text = _REOPEN.format(doses=_listed(turn, logged), standing=doses.standing(scope, logged[0]))
        raise Ask(text, option("yes", *reopen), option("no"), medical=True)
    return Reply(_NOT_LOGGED, medical=True) if intent.past else Reply(phrases.REMARKS[Remark.NOT_YET])


def _waiting(turn: Turn, named: list[int]) -> list[Dose]:
    return [dose for dose in doses.awaiting(turn.scope) if not named or dose.med_id in named]


def _med_ids(turn: Turn, intent: NotTaken | Recalled) -> list[int]:
    return [row.id if isinstance(row, Med) else row.med_id for row in dosing.named_in(turn, intent)]


def _candidates(turn: Turn, intent: NotTaken, named: list[int]) -> list[Dose]:
    """The taken doses that it can be about: those just logged, else any of the med and time named."""
    scope = turn.scope
    report = LogDose(**dosing.when_of(intent))
    rows = answered(scope, None, report.stretch(scope), intent.label)
    says_which = intent.past or intent.label
    pointed_at = [] if says_which else [row for row in finding.pointed_at(turn) if isinstance(row, Dose)]
    fitting = [dose for dose in [*pointed_at, *rows] if dose.taken_at and (not named or dose.med_id in named)]
    return [dose for dose in pointed_at if dose in fitting] or fitting


@handles
def recalled(turn: Turn, intent: Recalled) -> None:
    scope, status = turn.scope, "forgotten" if intent.recall is Recall.FORGOTTEN else "unsure"
    if not dosing.meds_in_use(scope):
        raise Unread
    named = _med_ids(turn, intent)
    report = LogDose.model_validate({"status": status, **dosing.when_of(intent)}).agreeing(FORM)
    reports = [report.but(med_id=med_id) for med_id in named] or [report]
    waiting = _waiting(turn, named)
    if waiting and intent.recall is Recall.FORGOTTEN and not intent.past:
        # They may be about to take it, and recording it would end the follow-ups.
        text = _STILL_OPEN.format(doses=_listed(turn, waiting))
        raise Ask(text, option("yes", *reports), option("no"), medical=True)
    perform(turn, *reports)


@handles
def was_amount(turn: Turn, intent: WasAmount) -> None:
    """Of a scheduled dose, "it was two" is as likely the time."""
    match [row for row in finding.pointed_at(turn) if isinstance(row, Dose) and row.taken_at]:
        case [dose] if turn.scope.get(Med, dose.med_id).schedule.kind is ScheduleKind.AS_NEEDED:
            perform(turn, LogDose(at=dose.taken_at, amount=intent.amount).of(dose))
        case _:
            raise Unread


def _listed(turn: Turn, rows: list[Dose]) -> str:
    return describe.listed(describe.dose(turn.scope.clock, dose) for dose in rows)
