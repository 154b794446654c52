"""A dose that was logged wrongly, was forgotten, is in doubt, or cannot be taken just now."""

from datetime import datetime, timedelta

from kade.actions.asking import Ask, option
from kade.actions.doses import FORM, LogDose
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import finding, lately, phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.chat.meds import dosing
from kade.domain.meds import dose_fit, doses
from kade.language.intents.common import Remark, Snooze
from kade.language.intents.meds import CorrectDose, NotAtHand, NotTaken, Recalled
from kade.models.meds import Dose, Med, Recall

_REOPEN = "{doses}: logged as {standing}. Take that back?"
_NOT_LOGGED = "That's fine: it isn't logged as taken. To settle it, tell me you skipped it or forgot it."
_IN_AN_HOUR = "No problem: {doses} stays open. Shall I ask again in an hour? Or give me a time, or say “skip”."
_THAT_MANY = "Log {count} of {dose}? If you meant the time, say “took it at {count}”."
_STILL_OPEN = "Still open: {doses}. Record that as forgotten?"


@handles
def not_taken(turn: Turn, intent: NotTaken) -> Reply | None:
    """It reopens a dose just logged, asks about an earlier one, and otherwise changes nothing."""
    scope, named = turn.scope, _med_ids(turn, intent)
    logged = dosing.taken_last(_candidates(turn, intent, named))
    reopen = [LogDose(dose_id=dose.id, status="reopened") for dose in logged]
    if logged and logged[0] in lately.pointed_at(turn):
        perform(turn, *reopen)
        return None
    about_an_open_dose = _waiting(turn, named) and not (intent.past or intent.label)
    if logged and not about_an_open_dose:
        text = _REOPEN.format(doses=doses.listed(turn.scope, logged), standing=doses.standing(scope, logged[0]))
        raise Ask(text, option("yes", *reopen), option("no"), medical=True)
    return Reply(_NOT_LOGGED, medical=True) if intent.past else Reply(phrases.REMARKS[Remark.NOT_YET])


def _waiting(turn: Turn, named: list[int]) -> list[Dose]:
    return [dose for dose in doses.awaiting(turn.scope) if not named or dose.med_id in named]


def _med_ids(turn: Turn, intent: dosing.Report) -> list[int]:
    return [row.id if isinstance(row, Med) else row.med_id for row in dosing.named_in(turn, intent)]


def _candidates(turn: Turn, intent: NotTaken, named: list[int]) -> list[Dose]:
    """The taken doses that it can be about: those just logged, else any of the med and time named."""
    scope = turn.scope
    report = LogDose(**dosing.when_of(intent))
    rows = dose_fit.answered(scope, None, report.stretch(scope), intent.label)
    says_which = intent.past or intent.label
    pointed_at = [] if says_which else [row for row in lately.pointed_at(turn) if isinstance(row, Dose)]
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
        text = _STILL_OPEN.format(doses=doses.listed(turn.scope, waiting))
        raise Ask(text, option("yes", *reports), option("no"), medical=True)
    perform(turn, *reports)


@handles
def correct_dose(turn: Turn, intent: CorrectDose) -> None:
    """Where it names another dose, the one just logged is reopened and that one takes its place."""
    logged = [row for row in lately.pointed_at(turn) if isinstance(row, Dose) and row.taken_at]
    named = _med_ids(turn, intent) if intent.name else [dose.med_id for dose in logged]
    if not logged or (intent.amount and len(named) > 1):
        raise Unread
    if intent.amount.endswith("x") and logged[0].slot is not None:
        raise _count_or_hour(turn, intent, logged[0])
    report = LogDose(at=_corrected_time(intent, logged[0]), amount=intent.amount)
    meant = dose_fit.labelled(turn.scope, [dose for dose in logged if dose.med_id in named], intent.label)
    if meant and (intent.past or intent.amount):
        perform(turn, *map(report.of, meant))
    else:
        wrong = [dose for dose in logged if dose not in meant]
        _swap(turn, wrong, report.but(label=intent.label), [] if meant else named)


def _swap(turn: Turn, wrong: list[Dose], report: LogDose, med_ids: list[int]) -> None:
    reopen = [LogDose(dose_id=dose.id, status="reopened") for dose in wrong]
    perform(turn, *reopen, *(report.but(med_id=med_id).agreeing(FORM) for med_id in med_ids))


def _count_or_hour(turn: Turn, intent: CorrectDose, dose: Dose) -> Ask:
    """Of a scheduled dose, "it was two" is as likely the time."""
    text = _THAT_MANY.format(count=intent.amount.removesuffix("x"), dose=doses.listed(turn.scope, [dose]))
    return Ask(
        text, option("yes", LogDose(at=dose.taken_at, amount=intent.amount).of(dose)), option("no"), medical=True
    )


def _corrected_time(intent: CorrectDose, dose: Dose) -> datetime | None:
    """An hour with no am or pm is the reading nearest to the dose."""
    if intent.past is None:
        return dose.taken_at
    return min(filter(None, [intent.past.start, intent.past.earlier]), key=lambda at: abs(at - dose.due_at))


@handles
def not_at_hand(turn: Turn, intent: NotAtHand) -> Reply:
    waiting = doses.awaiting(turn.scope)
    if not waiting:
        raise Unread
    later = Snooze(until=turn.scope.now + timedelta(hours=1))
    options = [option(("yes", "in an hour"), finding.aimed(later, *waiting)), option("no")]
    return Reply(_IN_AN_HOUR.format(doses=doses.listed(turn.scope, waiting)), options, about=waiting, medical=True)
