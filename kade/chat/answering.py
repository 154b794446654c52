"""Done, skip and snooze, by name or bare."""

from collections.abc import Sequence
from datetime import timedelta

from kade.chat import dosing, finding, phrases, todo_edits
from kade.chat.turn import Ask, Turn, handles, numbered, option
from kade.domain.core import names
from kade.domain.meds import doses
from kade.domain.outbox import buttons
from kade.domain.outbox.buttons import Answerable
from kade.domain.reminders import habits
from kade.domain.views import today
from kade.language.intents import Cancel, Done, Intent, Skip, Snooze, Took
from kade.models.choices import Kind, Progress, Verb
from kade.models.meds import Dose, Med
from kade.models.messages import Subject
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Todo

_COMPETES = timedelta(hours=24)
"""Anything raised longer ago than this is no rival to an open dose for a bare answer."""


@handles
def done(turn: Turn, intent: Done) -> None:
    _answer(turn, intent, Verb.DONE)


@handles
def skip(turn: Turn, intent: Skip) -> None:
    if not intent.name and not intent.ids and (intent.label or intent.past):
        intent = intent.but(kind=Kind.DOSE)
    _answer(turn, intent, Verb.SKIP)


@handles
def snooze(turn: Turn, intent: Snooze) -> None:
    _answer(turn, intent, Verb.SNOOZE)


def _answer(turn: Turn, intent: Done | Skip | Snooze, verb: Verb) -> None:  # noqa: C901
    scope = turn.scope
    until = intent.until if isinstance(intent, Snooze) else None
    bare = not (intent.name or intent.ids)
    if bare and (replied := _replied_to(turn, intent)):
        for subject in replied:
            buttons.press(scope, subject, verb, until)
        return None
    if bare and intent.kind in (Kind.DOSE, Kind.MED):
        if isinstance(intent, Done):
            return dosing.took(turn, Took(past=intent.past))
        return dosing.put_off(turn, intent, None)
    named: list[Answerable | Med] = [] if bare else finding.find(turn, intent, Todo, Reminder, Habit, Med, Dose)
    rows = named or _latest_open(turn, intent)
    for row in rows:
        if isinstance(row, Med) and isinstance(intent, Done) and len(rows) == 1:
            _check_not_the_course(turn, row)
        if isinstance(intent, Done) and (isinstance(row, Med) or (isinstance(row, Dose) and intent.past)):
            dosing.took(turn, finding.aimed(Took(past=intent.past), row))
        elif isinstance(row, Med) and not isinstance(intent, Done):
            dosing.put_off(turn, intent, row)
        elif isinstance(row, Habit) and not isinstance(intent, Snooze) and intent.past:
            status = Progress.DONE if verb is Verb.DONE else Progress.SKIPPED
            habits.log(scope, row, status, day=scope.clock.day_of(intent.past.start))
        elif not isinstance(row, Med):
            buttons.answer(scope, row, verb, until)
    return None


def _check_not_the_course(turn: Turn, med: Med) -> None:
    """ "Finished my amoxicillin", with no dose open, more likely means that the box is empty."""
    said = " ".join(names.words(turn.inbound.text))
    if ("finished" in said or "done with" in said) and all(d.med_id != med.id for d in doses.awaiting(turn.scope)):
        took = option(("took a dose", "took it", "a dose"), finding.aimed(Took(), med))
        stopped = option(("stopped it", "stop", "finished the course"), finding.aimed(Cancel(), med))
        raise Ask(phrases.DOSE_OR_COURSE.format(name=med.name), took, stopped, medical=True)


def _replied_to(turn: Turn, intent: Done | Skip | Snooze) -> list[Subject]:
    if turn.inbound.reply_to is None:
        return []
    about = [one for one in buttons.of_message(turn.scope, turn.inbound.reply_to) if one.kind is not Kind.CHANGE]
    live = [one for one in about if buttons.standing(turn.scope, one).verbs]
    rows = [row for one in live if isinstance(row := buttons.row_of(turn.scope, one), Dose)]
    if len({dose.due_at for dose in rows}) > 1:
        raise dosing.which_doses(turn, intent, rows)
    return live or about[:1]


def _latest_open(turn: Turn, intent: Done | Skip | Snooze) -> list[Answerable]:
    scope = turn.scope
    if turn.inbound.reply_to and (rows := [r for r in finding.replied_to(turn) if isinstance(r, Answerable)]):
        return rows
    raised = [(at, row) for at, row in buttons.still_open(scope) if intent.kind in (None, buttons.kind_of(row))]
    open_doses = doses.at_hand(scope, [row for _, row in raised if isinstance(row, Dose)])
    others = [(at, row) for at, row in raised if not isinstance(row, Dose)]
    if not open_doses and intent.kind is None:
        # A dose that has just lapsed is no longer open, but is what the user was last told about.
        lasts = timedelta(minutes=scope.preferences.missed_after_minutes)
        open_doses = [d for d in doses.lapsed(scope) if not others or (d.sent_at or d.due_at) + lasts > others[0][0]]
    rivals = [row for at, row in others if scope.now - at < _COMPETES]
    if open_doses and (rivals or len({dose.due_at for dose in open_doses}) > 1):
        options = dosing.dose_options(turn, intent, open_doses)
        options += [option(finding.label(scope, row), finding.aimed(intent, row)) for row in rivals[:5]]
        everything = [finding.aimed(intent, row) for row in [*open_doses, *rivals[:5]]]
        raise Ask(numbered(phrases.WHICH, options), *options, option(("both", "all"), *everything), medical=True)
    if open_doses:
        return [*open_doses]
    latest = [row for at, row in others if at == others[0][0]]
    if len(latest) > 1:
        raise finding.which(turn, intent, latest)
    touched = [row for row in finding.last_changed(scope) if isinstance(row, Answerable)]
    # Once the user has put a thing off and turned to another, a bare word is no longer surely about it.
    if latest and not (touched and latest[0].snoozed_until and latest[0] not in touched):
        return [*latest]
    raise _guess(turn, intent, touched, latest)


def _guess(turn: Turn, intent: Done | Skip | Snooze, touched: list[Answerable], put_off: Sequence[Answerable]) -> Ask:
    """Nothing is plainly waiting, so the likeliest thing is offered."""
    scope = turn.scope
    taken = dosing.taken_last([row for row in touched if isinstance(row, Dose)])
    if taken and isinstance(intent, Done):
        return dosing.same_or_another(turn, Took(), taken)
    likely = [row for row in touched if _unfinished(row)] or put_off
    current = likely[0] if likely else today.next_thing(scope, today.rollup(scope))
    if isinstance(intent, Done) and isinstance(current, Todo) and (step := todo_edits.open_step(current)):
        name = f"“{current.steps[step.index].text}”"
        yes: Intent = step
    elif len(likely) == 1 and not isinstance(intent, Skip):
        name, yes = finding.label(scope, likely[0]), finding.aimed(intent, likely[0])
    else:
        return Ask(phrases.NOTHING_OPEN)
    return Ask(phrases.DO_YOU_MEAN.format(name=name), option("yes", yes), option("no"))


def _unfinished(row: Answerable) -> bool:
    if isinstance(row, Reminder | Habit):
        return bool(row.due_at or row.open_for)
    return isinstance(row, Todo) and row.done_at is None
