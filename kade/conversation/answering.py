"""Done, skip and snooze, by name or bare."""

from datetime import timedelta

from kade.conversation import dosing, finding, phrases
from kade.conversation.turn import Ask, Reply, Turn, handles, numbered, option
from kade.domain import habits, subjects
from kade.domain.subjects import Answerable
from kade.language.intents import Done, Skip, Snooze, Took
from kade.models.choices import DoseStatus, Kind, Progress, Verb
from kade.models.meds import Dose, Med
from kade.models.messages import Subject
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_COMPETES = timedelta(hours=4)
"""Anything raised longer ago than this is no rival to an open dose for a bare answer."""


@handles
def done(turn: Turn, intent: Done) -> Reply | None:
    return _answer(turn, intent, Verb.DONE)


@handles
def skip(turn: Turn, intent: Skip) -> Reply | None:
    if not intent.name and not intent.ids and (intent.label or intent.past):
        intent = intent.but(kind=Kind.DOSE)
    return _answer(turn, intent, Verb.SKIP)


@handles
def snooze(turn: Turn, intent: Snooze) -> Reply | None:
    return _answer(turn, intent, Verb.SNOOZE)


def _answer(turn: Turn, intent: Done | Skip | Snooze, verb: Verb) -> Reply | None:
    scope = turn.scope
    until = intent.until if isinstance(intent, Snooze) else None
    bare = not (intent.name or intent.ids)
    if bare and (replied := _replied_to(turn, intent)):
        for subject in replied:
            subjects.press(scope, subject, verb, until)
        return None
    if bare and intent.kind in (Kind.DOSE, Kind.MED):
        return dosing.took(turn, Took()) if isinstance(intent, Done) else dosing.put_off(turn, intent, None)
    rows = _latest_open(turn, intent) if bare else finding.find(turn, intent, Todo, Reminder, Habit, Med, Dose)
    for row in rows:
        if isinstance(row, Med) and isinstance(intent, Done):
            dosing.took(turn, finding.aimed(Took(), row))
        elif isinstance(row, Med) and not isinstance(intent, Done):
            dosing.put_off(turn, intent, row)
        elif isinstance(row, Habit) and isinstance(intent, Skip) and intent.past:
            habits.log(scope, row, Progress.SKIPPED, day=scope.clock.day_of(intent.past.start))
        elif not isinstance(row, Med):
            subjects.answer(scope, row, verb, until)
    return None


def _replied_to(turn: Turn, intent: Done | Skip | Snooze) -> list[Subject]:
    if turn.inbound.reply_to is None:
        return []
    about = [one for one in subjects.of_message(turn.scope, turn.inbound.reply_to) if one.kind is not Kind.CHANGE]
    live = [one for one in about if subjects.standing(turn.scope, one).verbs]
    rows = [row for one in live if isinstance(row := subjects.row_of(turn.scope, one), Dose)]
    if len({dose.due_at for dose in rows}) > 1:
        raise dosing.which_doses(turn, intent, rows)
    return live or about[:1]


def _latest_open(turn: Turn, intent: Done | Skip | Snooze) -> list[Answerable]:
    scope = turn.scope
    if turn.inbound.reply_to and (rows := [r for r in finding.replied_to(turn) if isinstance(r, Answerable)]):
        return rows
    raised = [(at, row) for at, row in subjects.still_open(scope) if intent.kind in (None, subjects.kind_of(row))]
    doses = [row for _, row in raised if isinstance(row, Dose)]
    others = [(at, row) for at, row in raised if not isinstance(row, Dose)]
    if not doses and intent.kind is None:
        # A dose that has just lapsed is no longer open, but is what the user was last told about.
        lapsed = dosing.just_lapsed(scope)
        doses = [dose for dose in lapsed if not others or (dose.sent_at or dose.due_at) + _COMPETES / 2 > others[0][0]]
    rivals = [row for at, row in others if scope.now - at < _COMPETES]
    if doses and (rivals or len({dose.due_at for dose in doses}) > 1):
        options = dosing.dose_options(turn, intent, doses)
        options += [option(finding.label(scope, row), finding.aimed(intent, row)) for row in rivals[:5]]
        everything = [finding.aimed(intent, row) for row in [*doses, *rivals[:5]]]
        raise Ask(numbered(phrases.WHICH, options), *options, option(("both", "all"), *everything), medical=True)
    if doses:
        return [*doses]
    if latest := [row for at, row in others if at == others[0][0]]:
        if len(latest) > 1:
            raise finding.which(turn, intent, latest)
        return latest
    touched = [row for row in finding.last_touched(scope) if isinstance(row, Answerable)]
    if any(isinstance(row, Dose) and row.status is DoseStatus.TAKEN for row in touched) and isinstance(intent, Done):
        raise dosing.same_or_another(turn, Took(), next(row for row in touched if isinstance(row, Dose)))
    if len(touched) == 1 and not isinstance(touched[0], Dose) and not isinstance(intent, Skip):
        name = finding.label(scope, touched[0])
        raise Ask(f"{name}?", option(("yes", name), finding.aimed(intent, touched[0])), option("no"))
    raise Ask(phrases.NOTHING_OPEN)
