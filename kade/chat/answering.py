"""Done, skip and snooze, by name or bare."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from kade.actions import dose_questions
from kade.actions.answers import Press, answering
from kade.actions.asking import Ask, numbered, option
from kade.actions.base import Action
from kade.actions.habits import LogHabit
from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.chat import finding, lately, phrases
from kade.chat.events import event_edits
from kade.chat.handlers import Unread, handles
from kade.chat.meds import dosing
from kade.chat.todos import todo_edits
from kade.domain.core.scope import Scope
from kade.domain.meds import doses
from kade.domain.outbox import buttons
from kade.domain.outbox.buttons import Answerable
from kade.domain.views import today
from kade.language.intents.common import Cancel, Cue, Done, Intent, Skip, Snooze, Took
from kade.models.choices import Kind, Progress, Verb
from kade.models.meds import Dose, Med
from kade.models.messages import Subject
from kade.models.reminders import Habit, Reminder
from kade.models.todos import Routine, Todo

_COMPETES = timedelta(hours=24)
"""Anything raised longer ago than this is no rival to an open dose for a bare answer."""
JUST_RAISED = timedelta(hours=1)
_STILL_TOGETHER = timedelta(hours=3)
_MOST_RIVALS = 5


@handles
def done(turn: Turn, intent: Done) -> None:
    _answer(turn, intent, Verb.DONE)


@handles
def skip(turn: Turn, intent: Skip) -> None:
    if not (intent.name or intent.ids or intent.kind) and (intent.label or intent.past):
        intent = _skip_of_a_day(turn, intent)
    if not event_edits.skipped(turn, intent):
        _answer(turn, intent, Verb.SKIP)


def _skip_of_a_day(turn: Turn, intent: Skip) -> Skip:
    """ "Skip for today" answers the habit or reminder just raised. Otherwise only a dose has a day to name."""
    raised = [row for row in lately.pointed_at(turn) if isinstance(row, Habit | Reminder) and row.open_for]
    is_today = intent.past and turn.scope.clock.day_of(intent.past.start) == turn.scope.clock.today
    return intent.but(past=None) if raised and is_today and not intent.label else intent.but(kind=Kind.DOSE)


@handles
def snooze(turn: Turn, intent: Snooze) -> None:
    if intent.guessed and not (intent.name or intent.ids or _was_just_raised(turn)):
        raise Unread
    if intent.guessed and not (intent.name or intent.ids) and (prompted := just_prompted(turn)):
        perform(turn, *(answering(row, Verb.SNOOZE, intent.until) for row in prompted))  # "Still in bed".
    elif intent.name or intent.ids or intent.kind or not event_edits.snoozed(turn, intent.until):
        _answer(turn, intent, Verb.SNOOZE)


def just_prompted(turn: Turn) -> list[Answerable]:
    """What Kade's last prompt was about, if that is still what "it" means."""
    pointed = lately.pointed_at(turn)
    return [row for _, row in buttons.still_open(turn.scope) if row in pointed]


def _was_just_raised(turn: Turn) -> bool:
    raised = buttons.still_open(turn.scope)
    return bool(turn.inbound.reply_to) or any(turn.scope.now - at < JUST_RAISED for at, _ in raised)


def _answer(turn: Turn, intent: Done | Skip | Snooze, verb: Verb) -> None:
    until = intent.until if isinstance(intent, Snooze) else None
    if intent.name or intent.ids:
        rows: Sequence[Answerable | Med] = finding.find(turn, intent, Todo, Reminder, Habit, Med, Dose, Routine)
    elif replied := _replied_to(turn, intent):
        perform(turn, *(Press(subject_id=subject.id, verb=verb, until=until) for subject in replied))
        return
    elif intent.kind in (Kind.DOSE, Kind.MED):
        perform(turn, *_of_any_dose(turn, intent))
        return
    else:
        rows = _latest_open(turn, intent)
    if isinstance(intent, Done) and len(rows) == 1 and isinstance(rows[0], Med):
        _check_not_the_course(turn, intent, rows[0])
    perform(turn, *(action for row in rows for action in _actions(turn, intent, verb, row)))


def _of_any_dose(turn: Turn, intent: Done | Skip | Snooze) -> Sequence[Action]:
    if isinstance(intent, Done):
        return dosing.taking(turn, Took(past=intent.past))
    return dosing.putting_off(turn, intent, None)


def _actions(turn: Turn, intent: Done | Skip | Snooze, verb: Verb, row: Answerable | Med) -> Sequence[Action]:
    if isinstance(row, Med) and not isinstance(intent, Done):
        return dosing.putting_off(turn, intent, row)
    past, until = (None, intent.until) if isinstance(intent, Snooze) else (intent.past, None)
    if isinstance(row, Med) or (isinstance(row, Dose) and past and verb is Verb.DONE):
        return dosing.taking(turn, finding.aimed(Took(past=past), row))
    if isinstance(row, Habit) and past:
        status = Progress.DONE if verb is Verb.DONE else Progress.SKIPPED
        return [LogHabit(id=row.id, status=status, day=turn.scope.clock.day_of(past.start))]
    return [answering(row, verb, until)]


def _check_not_the_course(turn: Turn, intent: Done, med: Med) -> None:
    """ "Finished my amoxicillin", with no dose open, more likely means that the box is empty."""
    if Cue.FINISHED in intent.cues and not intent.ids and all(d.med_id != med.id for d in doses.awaiting(turn.scope)):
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
        raise dose_questions.which(turn.scope, rows, lambda dose: finding.aimed(intent, dose))
    return live or about[:1]


def _latest_open(turn: Turn, intent: Done | Skip | Snooze) -> Sequence[Answerable]:
    """What a bare answer is about: the doses that are open, or else the latest thing raised."""
    scope = turn.scope
    if replied := [row for row in lately.replied_to(turn) if isinstance(row, Answerable)]:
        return replied
    open_doses, others = _still_open(scope, intent.kind)
    open_doses = _in_mind(scope, open_doses, others[0][0] if others else None, or_lapsed=intent.kind is None)
    if Cue.BOTH in intent.cues and (together := _raised_together(scope, open_doses, others)):
        return together
    if not open_doses:
        return _latest_raised(turn, intent, [row for at, row in others if at == others[0][0]])
    rivals = [row for at, row in others if scope.now - at < _COMPETES][:_MOST_RIVALS]
    if rivals or len({dose.due_at for dose in open_doses}) > 1:
        raise _dose_or_other(scope, intent, open_doses, rivals)
    return open_doses


def _in_mind(scope: Scope, open_doses: list[Dose], other_at: datetime | None, *, or_lapsed: bool) -> list[Dose]:
    """The doses that a bare answer may mean. `other_at` is when anything else was last raised."""
    were_put_off = all(dose.prompt_at > scope.now for dose in open_doses)
    if open_doses and not (were_put_off and other_at and scope.is_recent(other_at)):
        return open_doses
    return _just_lapsed(scope, since=other_at) if or_lapsed else []


def _raised_together(
    scope: Scope, open_doses: list[Dose], others: list[tuple[datetime, Answerable]]
) -> list[Answerable]:
    """What "both done" means: two things, if just those were raised lately."""
    lately = [*open_doses, *(row for at, row in others if scope.now - at < _STILL_TOGETHER)]
    return lately if len(lately) == 2 and len({dose.due_at for dose in open_doses}) < 2 else []


def _still_open(scope: Scope, kind: Kind | None) -> tuple[list[Dose], list[tuple[datetime, Answerable]]]:
    """The open doses, and everything else with when it was raised, latest first."""
    raised = [(at, row) for at, row in buttons.still_open(scope) if kind in (None, buttons.kind_of(row))]
    open_doses = doses.at_hand(scope, [row for _, row in raised if isinstance(row, Dose)])
    return open_doses, [(at, row) for at, row in raised if not isinstance(row, Dose)]


def _just_lapsed(scope: Scope, since: datetime | None) -> list[Dose]:
    """A dose that has just lapsed is no longer open, but is what the user was last told about."""
    lasts = timedelta(minutes=scope.preferences.missed_after_minutes)
    return [dose for dose in doses.lapsed(scope) if since is None or (dose.sent_at or dose.due_at) + lasts > since]


def _dose_or_other(
    scope: Scope, intent: Done | Skip | Snooze, open_doses: list[Dose], rivals: Sequence[Answerable]
) -> Ask:
    options = dose_questions.options_for(scope, open_doses, lambda dose: finding.aimed(intent, dose))
    options += [option(finding.label(scope, row), finding.aimed(intent, row)) for row in rivals]
    everything = option(("both", "all"), *(finding.aimed(intent, row) for row in [*open_doses, *rivals]))
    return Ask(numbered(phrases.WHICH, options), *options, everything, medical=True)


def _latest_raised(turn: Turn, intent: Done | Skip | Snooze, latest: Sequence[Answerable]) -> Sequence[Answerable]:
    if len(latest) > 1:
        raise finding.which(turn, intent, latest)
    touched = [row for row in lately.last_changed(turn.scope) if isinstance(row, Answerable)]
    # Once the user has put a thing off and turned to another, a bare word is no longer surely about it.
    put_off = [row for row in latest if not isinstance(row, Dose) and row.snoozed_until and row not in touched]
    if latest and not (touched and put_off):
        return latest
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
        return _do_you_mean(f"“{current.steps[step.index].text}”", step)
    if len(likely) == 1 and not isinstance(intent, Skip):
        return _do_you_mean(finding.label(scope, likely[0]), finding.aimed(intent, likely[0]))
    return Ask(phrases.NOTHING_OPEN)


def _do_you_mean(name: str, yes: Intent) -> Ask:
    return Ask(phrases.DO_YOU_MEAN.format(name=name), option("yes", yes), option("no"))


def _unfinished(row: Answerable) -> bool:
    if isinstance(row, Reminder | Habit):
        return bool(row.due_at or row.open_for)
    return isinstance(row, Todo) and row.done_at is None
