"""Reports of doses taken or put off, and questions about the log."""

from collections.abc import Sequence
from datetime import timedelta

from kade.conversation import finding, phrases
from kade.conversation.turn import Ask, Reply, Turn, Unread, handles, numbered, option
from kade.domain import describe, dose_fit, doses, meds, subjects
from kade.domain.dose_fit import Fit
from kade.domain.errors import Reason, Refusal
from kade.domain.scope import Scope
from kade.language.intents import About, DidITake, Skip, Snooze, Took
from kade.models.choices import DoseStatus, Kind, Verb
from kade.models.meds import Dose, Med
from kade.models.schedule import ScheduleKind
from kade.models.users import Option

_SAME = ("the same dose", "same", "same one", "no")
_ANOTHER = ("another", "an extra dose", "extra", "a second dose", "a new one")
_JUST_NOW = timedelta(hours=1)


def dose_options(turn: Turn, intent: About, rows: Sequence[Dose]) -> list[Option]:
    """One for each due time, since doses due together are answered together."""
    options = []
    for due_at in sorted({dose.due_at for dose in rows}):
        together = [dose for dose in rows if dose.due_at == due_at]
        name = describe.listed(describe.dose(turn.scope.clock, dose) for dose in together)
        parts = dose_fit.parts_of_day(turn.scope.clock.local(due_at).hour)
        ways = [name, describe.hour(turn.scope.clock, due_at), *parts, *(d.label for d in together if d.label)]
        options.append(option(ways, finding.aimed(intent, *together)))
    return options


def which_doses(turn: Turn, intent: About, rows: Sequence[Dose]) -> Ask:
    options = dose_options(turn, intent, rows)
    both = option(("both", "all"), finding.aimed(intent, *rows))
    return Ask(numbered(phrases.WHICH_DOSE, options), *options, both, medical=True)


def same_or_another(turn: Turn, intent: Took, logged: Dose, others: Sequence[Dose] = ()) -> Ask:
    scope = turn.scope
    facts = {"dose": describe.dose(scope.clock, logged), "standing": doses.standing(scope, logged)}
    retimed = [finding.aimed(intent, logged)] if intent.past and not intent.past.end else []
    another = finding.aimed(intent.but(another=True), scope.get(Med, logged.med_id))
    options = [option(_SAME, *retimed), *dose_options(turn, intent, others), option(_ANOTHER, another)]
    text = numbered(phrases.ALSO_LOGGED.format(**facts), options) if others else phrases.SAME_OR_ANOTHER.format(**facts)
    return Ask(text, *options, medical=True)


def just_lapsed(scope: Scope) -> list[Dose]:
    recent = doses.between(scope, scope.now - timedelta(hours=6), scope.now)
    return [dose for dose in recent if dose.status in (DoseStatus.MISSED, DoseStatus.NOT_REMINDED)]


def _fit(scope: Scope, med: Med, intent: Took | Skip) -> Fit:
    if intent.past and intent.past.end:
        return dose_fit.during(scope, med, intent.past.start, intent.past.end, intent.label)
    return dose_fit.at(scope, med, intent.past.start if intent.past else scope.now, intent.label)


def _take(scope: Scope, dose: Dose, intent: Took) -> None:
    past = intent.past
    at = None if past is None else min(dose.due_at, scope.now) if past.end else past.start
    doses.take(scope, dose, at, intent.amount)


@handles
def took(turn: Turn, intent: Took) -> None:
    scope = turn.scope
    named: list[Med | Dose]
    if intent.name or intent.ids:
        named = finding.find(turn, intent, Med, Dose)
    elif intent.another:
        named = [*_last_taken(turn, intent)]
    else:
        named = [*_unnamed(turn, intent)]
    for index, row in enumerate(named):
        try:
            if isinstance(row, Dose):
                _take(scope, row, intent)
            else:
                _took_med(turn, row, intent)
        except Ask as ask:
            # Asking changes nothing, so the answer has to bring the other meds with it.
            rest = [finding.aimed(intent, other).dump() for other in named[:index] + named[index + 1 :]]
            options = [one.but(intents=[*one.intents, *rest]) for one in ask.reply.options]
            raise Ask(ask.reply.text, *options, medical=True) from None


def _took_med(turn: Turn, med: Med, intent: Took) -> None:
    scope = turn.scope
    fit = _fit(scope, med, intent)
    at = intent.past.start if intent.past else None
    if at and intent.past and intent.past.end:
        at += (min(intent.past.end, scope.now) - at) / 2
    if intent.another and not (fit.sure and fit.sure.status is DoseStatus.PENDING and fit.sure.due_at <= scope.now):
        doses.take_extra(scope, med, at, intent.amount)
    elif fit.sure:
        _take(scope, fit.sure, intent)
    elif med.schedule.kind is ScheduleKind.AS_NEEDED and not _repeats(scope, fit, intent):
        doses.take_extra(scope, med, at, intent.amount)
    elif fit.logged:
        raise same_or_another(turn, intent, fit.logged, fit.options)
    else:
        extra = option((_ANOTHER[1], *_ANOTHER), finding.aimed(intent.but(another=True), med))
        options = [*dose_options(turn, intent, fit.options), extra]
        current = any(doses.is_current(scope, dose, scope.now) and dose.due_at < scope.now for dose in fit.options)
        raise Ask(numbered(phrases.WHICH_DOSE if current else phrases.NO_DOSE_DUE, options), *options)


def _repeats(scope: Scope, fit: Fit, intent: Took) -> bool:
    """An as-needed dose reported within minutes of the last is more likely the same report, sent twice."""
    at = intent.past.start if intent.past else scope.now
    return bool(fit.logged and fit.logged.taken_at and abs(at - fit.logged.taken_at) < timedelta(minutes=10))


def _last_taken(turn: Turn, intent: Took) -> list[Med]:
    scope = turn.scope
    times = [(doses.last_taken(scope, med.id), med) for med in meds.active(scope)]
    latest = max((at for at, _ in times if at), default=None)
    if not times:
        raise Unread(Reply(phrases.NO_MEDS))
    rows = [med for at, med in times if latest is None or (at and latest - at < _JUST_NOW)]
    if len(rows) > 1:
        raise finding.which(turn, intent, rows)
    return rows


def _unnamed(turn: Turn, intent: Took) -> Sequence[Med | Dose]:
    """ "took it": the doses replied to, else those open, else whatever alone fits."""
    scope = turn.scope
    replied = [row for row in finding.replied_to(turn) if isinstance(row, Dose)]
    if replied and all(dose.taken_at for dose in replied):
        raise same_or_another(turn, intent, replied[0])
    awaiting = dose_fit.labelled(scope, doses.awaiting(scope), intent.label)
    if intent.past:
        awaiting = []
    rows = [dose for dose in replied if not dose.taken_at] or awaiting
    if not rows:
        active = meds.active(scope)
        if len(active) < 2:
            return active or _no_meds()
        fits = [_fit(scope, med, intent) for med in active]
        logged = max((fit.logged for fit in fits if fit.logged), key=lambda d: d.taken_at or d.due_at, default=None)
        rows = [fit.sure for fit in fits if fit.sure]
        if logged and (not rows or (not intent.past and scope.now - (logged.taken_at or scope.now) < _JUST_NOW)):
            raise same_or_another(turn, intent, logged, rows)
        if not rows:
            raise finding.which(turn, intent, active)
    if len({dose.due_at for dose in rows}) > 1:
        raise which_doses(turn, intent, rows)
    return rows


def _no_meds() -> list[Med]:
    raise Unread(Reply(phrases.NO_MEDS))


def put_off(turn: Turn, intent: Skip | Snooze, med: Med | None) -> None:
    """Skip or snooze a med's open dose, else the one still to come today, else one that lapsed today."""
    scope = turn.scope
    verb, until = (Verb.SNOOZE, intent.until) if isinstance(intent, Snooze) else (Verb.SKIP, None)
    past, label = (intent.past, intent.label) if isinstance(intent, Skip) else (None, "")
    start, end = (past.start, past.end) if past and past.end else scope.clock.span_of(scope.clock.today)
    if past and not past.end:
        start, end = past.start - _JUST_NOW, past.start + _JUST_NOW
    unlogged = [
        d for d in doses.between(scope, start, end, med) if d.status not in (DoseStatus.TAKEN, DoseStatus.SKIPPED)
    ]
    awaiting = [] if past else [dose for dose in doses.awaiting(scope) if med is None or dose.med_id == med.id]
    rows = dose_fit.labelled(scope, awaiting, label) or dose_fit.labelled(scope, unlogged, label)
    taken = dose_fit.labelled(scope, [d for d in doses.between(scope, start, end, med) if d.taken_at], label)
    if not rows and verb is Verb.SKIP and len(taken) == 1:
        text = phrases.SKIPPED_INSTEAD.format(
            dose=describe.dose(scope.clock, taken[0]), standing=doses.standing(scope, taken[0])
        )
        raise Ask(text, option("yes", finding.aimed(intent, taken[0])), option("no"), medical=True)
    if not rows:
        raise Refusal(Reason.NOT_FOUND, phrases.NO_DOSE_TO.format(name=med.name if med else "such", verb=verb))
    if len({dose.due_at for dose in rows}) > 1:
        raise which_doses(turn, intent, rows)
    for dose in rows:
        subjects.answer(scope, dose, verb, until)


@handles
def did_i_take(turn: Turn, intent: DidITake) -> Reply:
    scope = turn.scope
    asked = finding.find(turn, intent.but(kind=Kind.MED), Med) if intent.name or intent.ids else meds.active(scope)
    if not asked:
        raise Unread(Reply(phrases.NO_MEDS))
    start, end = scope.clock.span_of(scope.clock.today)
    if intent.past:
        start, end = intent.past.start, intent.past.end or intent.past.start + 2 * _JUST_NOW
        start -= timedelta(0) if intent.past.end else 2 * _JUST_NOW
    awaiting, lines, shown = doses.awaiting(scope), [], []
    for med in asked:
        carried = [dose for dose in awaiting if dose.med_id == med.id and dose.due_at < start and not intent.past]
        rows = dose_fit.labelled(scope, carried + doses.between(scope, start, end, med), intent.label)
        lines += [f"{describe.dose(scope.clock, dose)}: {doses.standing(scope, dose)}" for dose in rows]
        if not any(dose.taken_at for dose in rows):
            last = doses.last_taken(scope, med.id)
            lines.append(
                f"{med.name}: " + (f"last taken {describe.moment(scope.clock, last)}" if last else "none logged")
            )
        shown += [dose for dose in rows if dose in awaiting]
    return Reply("\n".join(["From the log:", *(f"• {line}" for line in lines)]), about=shown, medical=True)
