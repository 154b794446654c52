"""Reports of doses taken or put off: from "it" and names to the meds or doses meant."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from kade.actions import dose_questions
from kade.actions.answers import answering
from kade.actions.asking import Ask
from kade.actions.base import Action
from kade.actions.doses import FORM, NONE_WAITING, LogDose
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import finding, lately, phrases
from kade.chat.handlers import Reply, Unread, handles
from kade.chat.lately import Named
from kade.chat.meds import med_names
from kade.chat.reminders import said_times
from kade.domain.core import names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_fit, doses, meds
from kade.language.cues import listed_names, means_a_booster
from kade.language.intents.common import Cue, Skip, Snooze, Took
from kade.language.intents.meds import CorrectDose, NotTaken, Recalled
from kade.language.reader import read
from kade.language.times.moments import Past
from kade.models.choices import Verb
from kade.models.meds import Dose, Med, StockEntry
from kade.models.schedule import ScheduleKind

Report = Took | Recalled | NotTaken | CorrectDose


@handles
def took(turn: Turn, intent: Took) -> None:
    perform(turn, *(report for each in _by_amount(turn, intent) for report in taking(turn, each)))


def _by_amount(turn: Turn, intent: Took) -> list[Took]:
    """In "2 ibuprofen and my Vyvanse", an amount belongs only to the med beside it."""
    first, *rest = listed_names(intent.name)
    if not rest or intent.ids or finding.fitting(turn.scope, intent.name, [Med]):
        return [intent]
    others = [one for name in rest if isinstance(one := read(f"took {name}", turn.scope.clock), Took) and one.name]
    if len(others) < len(rest) or not any(one.amount for one in [intent, *others]):
        return [intent]
    return [intent.but(name=first), *(intent.but(name=one.name, amount=one.amount) for one in others)]


def taking(turn: Turn, intent: Took) -> list[LogDose]:
    named = named_in(turn, intent)
    med_ids = [row.id if isinstance(row, Med) else row.med_id for row in named]
    intent = _if_told_late(turn.scope, said_times.placed(turn.scope, intent, med_ids), med_ids)
    rows = named or (_last_taken if intent.another else _unnamed)(turn, intent)
    report = _report(intent)
    return [report.of(row) if isinstance(row, Dose) else report.but(med_id=row.id).agreeing(FORM) for row in rows]


def _if_told_late(scope: Scope, intent: Took, med_ids: list[int]) -> Took:
    """At 7pm, "I took the morning ones" and "took it, forgot to log" are about the time they were due, not now."""
    if intent.past or intent.another or Cue.JUST_NOW in intent.cues:
        return intent

    def meant(rows: list[Dose]) -> list[Dose]:
        return dose_fit.labelled(scope, [dose for dose in rows if not med_ids or dose.med_id in med_ids], intent.label)

    start, end = scope.clock.span_of(scope.clock.today)
    has_lapsed = meant(doses.lapsed(scope, scope.now - start)) and not meant(doses.awaiting(scope))
    its_time_is_over = intent.label and not dose_fit.answers_to(intent.label, "", scope.med_clock.local().time())
    was_earlier = Cue.EARLIER in intent.cues or (its_time_is_over and intent.label not in dose_fit.PLACES)
    return intent.but(past=Past(start=start, end=end)) if has_lapsed and was_earlier else intent


def named_in(turn: Turn, intent: Report) -> Sequence[Med | Dose]:
    """What a report names. Empty if it only says "it" or "my meds"."""
    if intent.ids:
        return finding.find(turn, intent, Med, Dose)
    if not intent.name:
        # The rules read "my Pill" as a general word, but a med may be called just that.
        said = set(names.words(turn.inbound.text))
        return [med for med in meds.active(turn.scope) if set(names.words(med.name)) <= said]
    _check_the_booster(turn, intent)
    return _open_form(turn, intent) or finding.find(turn, intent, Med, Dose)


def _check_the_booster(turn: Turn, intent: Report) -> None:
    """Asks which med "the booster" is, where none plainly is."""
    active = meds.active(turn.scope) if means_a_booster(intent.name) else []
    if active and not finding.fitting(turn.scope, intent.name, [Med]):
        raise finding.which(turn, intent, active)


def _open_form(turn: Turn, intent: Report) -> list[Med]:
    """Where the name fits several forms of a drug, the one with a dose waiting. Otherwise it asks."""
    scope = turn.scope
    best = names.best(intent.name, meds.active(scope), finding.name_of)
    forms = med_names.every_form(scope, best)
    if len(forms) < 2:
        return []
    if isinstance(intent, NotTaken):
        waiting = {row.med_id for row in lately.last_changed(scope) if isinstance(row, Dose)}
    elif intent.past or intent.label:
        report = LogDose(**when_of(intent))
        waiting = {med.id for med in forms if report.fit(scope, med).sure}
    else:
        waiting = {dose.med_id for dose in doses.awaiting(scope)}
    meant = [med for med in forms if med.id in waiting]
    if len(meant) != 1:
        raise finding.which(turn, intent, forms)
    return meant


def putting_off(turn: Turn, intent: Skip | Snooze, med: Med | None) -> Sequence[Action]:
    scope = turn.scope
    if isinstance(intent, Skip):
        intent = said_times.placed(scope, intent, [med.id] if med else [])
        return [LogDose(med_id=med.id if med else None, status="skipped", **when_of(intent))]
    rows = dose_fit.unanswered(scope, med)
    if not rows:
        raise Refusal(Reason.NOT_FOUND, NONE_WAITING.format(name=med.name if med else "such", verb="snooze"))

    def snoozing(dose: Dose) -> Action:
        return answering(dose, Verb.SNOOZE, intent.until)

    return [snoozing(dose) for dose in dose_questions.due_together(scope, rows, snoozing)]


def when_of(intent: Report | Skip) -> dict[str, Any]:
    """The arguments of LogDose that say which dose is meant."""
    past = intent.past
    if past and past.end:
        return {"label": intent.label, "during": (past.start, past.end)}
    return {"label": intent.label, "at": past and past.start}


def _report(intent: Took) -> LogDose:
    report = LogDose(amount=intent.amount, **when_of(intent))
    return report.as_another() if intent.another else report


def same_or_another(turn: Turn, intent: Took, logged: Sequence[Dose], others: Sequence[Dose] = ()) -> Ask:
    scope, report = turn.scope, _report(intent)
    if not logged[1:]:
        return report.but(med_id=logged[0].med_id).same_or_another(scope, logged, others)
    return dose_questions.same_or_another(
        scope,
        logged,
        same=[report.of(dose) for dose in logged if report.at],
        another=intent.but(another=True),
        others=dose_questions.options_for(scope, others, report.of),
    )


def taken_last(rows: Sequence[Dose]) -> list[Dose]:
    latest = max((dose.taken_at for dose in rows if dose.taken_at), default=None)
    return [dose for dose in rows if latest and dose.taken_at == latest]


def meds_in_use(scope: Scope) -> list[Med]:
    """The active ones, and any stopped since a dose of the last day."""
    recent = {dose.med_id for dose in doses.between(scope, scope.now - timedelta(days=1), scope.now)}
    return [med for med in meds.every(scope) if med.active or med.id in recent]


def _last_taken(turn: Turn, intent: Took) -> list[Med]:
    """The med that "I took another" is about."""
    scope = turn.scope
    times = [(doses.last_taken(scope, med.id), med) for med in meds_in_use(scope)]
    latest = max((at for at, _ in times if at), default=None)
    if not times:
        raise Unread(Reply(phrases.NO_MEDS))
    rows = [med for at, med in times if latest is None or (at and latest - at < dose_fit.JUST_TAKEN)]
    if len(rows) > 1:
        raise finding.which(turn, intent, rows)
    return rows


def _unnamed(turn: Turn, intent: Took) -> Sequence[Med | Dose]:
    """What "took it" is about: the doses replied to, else those open, else whatever alone fits."""
    scope = turn.scope
    replied = [row for row in lately.replied_to(turn) if isinstance(row, Dose)]
    if replied and all(dose.taken_at for dose in replied):
        raise same_or_another(turn, intent, taken_last(replied))
    open_now = [] if intent.past else dose_fit.labelled(scope, doses.awaiting(scope), intent.label)
    rows = doses.at_hand(scope, [dose for dose in replied if not dose.taken_at] or open_now)
    found = _due_together(turn, intent, rows, may_correct=not replied) if rows else _with_none_open(turn, intent)
    if not (replied or intent.label or intent.past):
        _check_not_the_refill(turn, intent, finding.whole(scope, found))
    return found


def _check_not_the_refill(turn: Turn, intent: Took, likely: Sequence[Named]) -> None:
    """Minutes after a refill or a count of one med, "took one" is as likely that med as another's dose."""
    scope = turn.scope
    change = lately.recent_change(scope)
    if change is None:
        return
    entries = (scope.find(StockEntry, int(edit.row_id)) for edit in change.edits if edit.table == "stockentry")
    entry = next(filter(None, entries), None)
    prompted_since = any(dose.sent_at and dose.sent_at > change.at for dose in doses.awaiting(scope))
    if entry and not prompted_since and (med := scope.get(Med, entry.med_id)) not in likely:
        raise finding.which(turn, intent, [med, *likely])


def _with_none_open(turn: Turn, intent: Took) -> Sequence[Med | Dose]:
    in_use = meds_in_use(turn.scope)
    if not in_use:
        raise Unread(Reply(phrases.NO_MEDS))
    if Cue.ALL_MEDS not in intent.cues and (just_added := _just_added(turn.scope)):
        return just_added
    if len(in_use) == 1 and not (Cue.EVERY_ONE in intent.cues and intent.past):
        return in_use
    as_needed = [med for med in in_use if med.schedule.kind is ScheduleKind.AS_NEEDED]
    if not (intent.amount and as_needed):
        return _due_together(turn, intent, _fitting(turn, intent, in_use), may_correct=True)
    # "Took 3" says how many, which a scheduled dose does not need.
    touched = finding.whole(turn.scope, lately.last_changed(turn.scope))
    if just_named := [med for med in as_needed if med in touched]:
        return just_named
    raise finding.which(turn, intent, in_use)


def _just_added(scope: Scope) -> list[Med]:
    change = lately.recent_change(scope)
    rows = lately.changed(scope, change) if change and lately.adds(change, Med) else []
    return [row for row in rows if isinstance(row, Med)]


def _fitting(turn: Turn, intent: Took, in_use: list[Med]) -> list[Dose]:
    """With no dose open, those of any med that surely fit the time."""
    scope = turn.scope
    fits = [_report(intent).fit(scope, med) for med in in_use]
    logged = taken_last([fit.logged for fit in fits if fit.logged])
    rows = [fit.sure for fit in fits if fit.sure]
    if intent.past and intent.past.end:  # A med with two doses in that stretch is no less in it.
        rows += [dose for fit in fits for dose in fit.options]
    just_logged = not intent.past and any(
        scope.now - (dose.taken_at or scope.now) < dose_fit.JUST_TAKEN for dose in logged
    )
    if logged and (just_logged or not rows):
        raise same_or_another(turn, intent, logged, rows)
    if not rows:
        raise finding.which(turn, intent, in_use)
    return rows


def _due_together(turn: Turn, intent: Took, rows: list[Dose], *, may_correct: bool) -> list[Dose]:
    """The doses, if one report can be about them all. Otherwise it asks."""
    one_of_each_med = len(rows) == len({dose.med_id for dose in rows})
    is_of_a_stretch = intent.past and intent.past.end
    if Cue.EVERY_ONE in intent.cues and (is_of_a_stretch or (one_of_each_med and len(rows) == 2)):
        return rows  # "Took both", "took them all yesterday".
    if may_correct and intent.past and not intent.past.end:
        # "Actually I took it at 8:15" may correct the dose just logged, whatever else fits that time.
        just_logged = [row for row in lately.last_touched(turn.scope) if isinstance(row, Dose) and row.taken_at]
        rows = [*rows, *(dose for dose in just_logged if dose not in rows)]
    return dose_questions.due_together(turn.scope, rows, _report(intent).of)
