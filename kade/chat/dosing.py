"""Reports of doses taken or put off."""

from collections.abc import Sequence
from datetime import timedelta

from kade.chat import finding, phrases, said_times
from kade.chat.turn import Ask, Reply, Turn, Unread, handles, numbered, option
from kade.domain.core import describe
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import dose_fit, doses, meds
from kade.domain.meds.dose_fit import Fit
from kade.domain.outbox import buttons
from kade.language.intents import About, Skip, Snooze, Took
from kade.models.choices import DoseStatus, Verb
from kade.models.meds import Dose, Med
from kade.models.schedule import ScheduleKind
from kade.models.users import Option

_SAME = ("the same dose", "same", "same one", "no")
_ANOTHER = ("another", "an extra dose", "extra", "a second dose", "a new one")
_DAY_WORDS: dict[int, tuple[str, ...]] = {-1: ("yesterday", "yesterday's", "last night"), 0: ("today", "today's")}
_JUST_NOW = timedelta(hours=1)


def dose_options(turn: Turn, intent: About, rows: Sequence[Dose]) -> list[Option]:
    """One for each due time, since doses due together are answered together."""
    clock, options = turn.scope.clock, []
    for due_at in sorted({dose.due_at for dose in rows}):
        together = [dose for dose in rows if dose.due_at == due_at]
        name = describe.listed(describe.dose(clock, dose) for dose in together)
        name += ", still to come" if due_at > clock.now else ""
        parts = dose_fit.parts_of_day(clock.local(due_at).hour)
        days = _DAY_WORDS.get((clock.day_of(due_at) - clock.today).days, ())
        days += ("tonight",) if "today" in days and "night" in parts else ()
        ways = [name, describe.hour(clock, due_at), *parts, *days, *(d.label for d in together if d.label)]
        options.append(option(ways, finding.aimed(intent, *together)))
    return options


def which_doses(turn: Turn, intent: About, rows: Sequence[Dose]) -> Ask:
    options = dose_options(turn, intent, rows)
    both = option(("both", "all"), finding.aimed(intent, *rows))
    return Ask(numbered(phrases.WHICH_DOSE, options), *options, both, medical=True)


def same_or_another(turn: Turn, intent: Took, logged: Sequence[Dose], others: Sequence[Dose] = ()) -> Ask:
    """Several are `logged` when they were taken together."""
    scope, first = turn.scope, logged[0]
    names = describe.listed(describe.dose(scope.clock, dose) for dose in logged)
    facts = {"doses": f"{names} {'are' if logged[1:] else 'is'}", "standing": doses.standing(scope, first)}
    retimed = [finding.aimed(intent, *logged)] if intent.past and not intent.past.end else []
    another = intent.but(another=True)
    if not logged[1:]:
        another = finding.aimed(another, scope.get(Med, first.med_id))
    options = [option(_SAME, *retimed), *dose_options(turn, intent, others), option(_ANOTHER, another)]
    text = numbered(phrases.ALSO_LOGGED.format(**facts), options) if others else phrases.SAME_OR_ANOTHER.format(**facts)
    return Ask(text, *options, medical=True)


def taken_last(rows: Sequence[Dose]) -> list[Dose]:
    latest = max((dose.taken_at for dose in rows if dose.taken_at), default=None)
    return [dose for dose in rows if latest and dose.taken_at == latest]


def meds_in_use(scope: Scope) -> list[Med]:
    """The active ones, and any stopped since a dose of the last day."""
    recent = {dose.med_id for dose in doses.between(scope, scope.now - timedelta(days=1), scope.now)}
    return [med for med in meds.every(scope) if med.active or med.id in recent]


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
    named: list[Med | Dose] = finding.find(turn, intent, Med, Dose) if intent.name or intent.ids else []
    intent = said_times.placed(scope, intent, [row.id if isinstance(row, Med) else row.med_id for row in named])
    named = named or [*(_last_taken if intent.another else _unnamed)(turn, intent)]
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
        raise same_or_another(turn, intent, [fit.logged], fit.options)
    elif not fit.options:
        yes = option(("yes", "log it", *_ANOTHER), finding.aimed(intent.but(another=True), med))
        raise Ask(phrases.OFF_SCHEDULE.format(name=med.name), yes, option("no"), medical=True)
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
    times = [(doses.last_taken(scope, med.id), med) for med in meds_in_use(scope)]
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
        raise same_or_another(turn, intent, taken_last(replied))
    awaiting = dose_fit.labelled(scope, doses.awaiting(scope), intent.label)
    if intent.past:
        awaiting = []
    rows = doses.at_hand(scope, [dose for dose in replied if not dose.taken_at] or awaiting)
    if not rows:
        active = meds_in_use(scope)
        if len(active) < 2:
            return active or _no_meds()
        fits = [_fit(scope, med, intent) for med in active]
        logged = taken_last([fit.logged for fit in fits if fit.logged])
        rows = [fit.sure for fit in fits if fit.sure]
        if logged and (not rows or (not intent.past and scope.now - (logged[0].taken_at or scope.now) < _JUST_NOW)):
            raise same_or_another(turn, intent, logged, rows)
        if not rows:
            raise finding.which(turn, intent, active)
    both = intent.both and len(rows) == len({dose.med_id for dose in rows}) == 2
    if intent.past and not intent.past.end and not replied:
        # "Actually I took it at 8:15" may correct the dose just logged, whatever else fits that time.
        just_logged = [row for row in finding.last_touched(scope) if isinstance(row, Dose) and row.taken_at]
        rows = [*rows, *(dose for dose in just_logged if dose not in rows)]
    if len({dose.due_at for dose in rows}) > 1 and not both:
        raise which_doses(turn, intent, rows)
    return rows


def _no_meds() -> list[Med]:
    raise Unread(Reply(phrases.NO_MEDS))


def put_off(turn: Turn, intent: Skip | Snooze, med: Med | None) -> None:
    """Skip or snooze a med's open dose, else the one still to come today, else one that lapsed today."""
    scope = turn.scope
    if isinstance(intent, Skip):
        intent = said_times.placed(scope, intent, [med.id] if med else [])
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
        buttons.answer(scope, dose, verb, until)
