"""Ordinary talk about doses, meds and habits, with no model: what its reader needs to know, and doing what it read."""

from dataclasses import replace

from kade.actions.asking import Ask, in_order
from kade.actions.turn import Turn
from kade.chat import finding, lately
from kade.chat.handlers import Reply, Unread, handle, handles, load
from kade.chat.lately import Named
from kade.domain.core import journal
from kade.domain.core.scope import Scope
from kade.domain.core.transaction import attempt
from kade.domain.meds import dose_fit, doses, meds
from kade.domain.reminders import habits
from kade.language.health import reader
from kade.language.health.pieces import InView, Known
from kade.language.intents.common import Intent
from kade.language.intents.meds import Together
from kade.language.loose.intents import Perhaps
from kade.language.loose.said import Reading
from kade.models.meds import Dose, Med
from kade.models.reminders import Habit

_ALL_WAITS = "None of that message is saved until you answer."
_ONE_AT_A_TIME = "Then tell me the next one again: I haven't saved it yet."


def readings(turn: Turn, text: str) -> list[Reading]:
    """The reading of the message, or of this part of it, if it is such talk."""
    scope = turn.scope
    own_meds = tuple(med.name for med in meds.every(scope))
    known = Known(own_meds, tuple(habit.title for habit in habits.active(scope)), *_in_view(turn))
    told = reader.read(text, scope.clock, known, turn.inbound.text)
    return [(told,)] if told else []


def _in_view(turn: Turn) -> tuple[InView, str]:
    """What was last raised or changed or, if that was a while ago, any dose that still has no answer."""
    scope = turn.scope
    rows = lately.pointed_at(turn)
    if not rows and _just_logged_a_habit(scope):
        return InView.HABIT_ENTRY, ""
    if not (rows := rows or [*doses.awaiting(scope)]):
        return InView.OLDER_DOSE if doses.lapsed(scope, dose_fit.LAST_NIGHT) else InView.NOTHING, ""
    names = {finding.name_of(row) for row in rows}
    if (sort := _sort_of(rows)) is InView.NOTHING:
        return InView.OLDER_DOSE if doses.awaiting(scope) else sort, ""
    return sort, names.pop() if len(names) == 1 else ""


def _just_logged_a_habit(scope: Scope) -> bool:
    change = lately.recent_change(scope)
    return change is not None and lately.touch([change], "habitentry")


def _sort_of(rows: list[Named]) -> InView:
    in_view = [row for row in rows if isinstance(row, Dose)]
    match rows:
        case _ if in_view and all(dose.taken_at for dose in in_view):
            return InView.LOGGED_DOSE
        case _ if in_view:
            return InView.OPEN_DOSE if in_view == rows else InView.OLDER_DOSE
        case [Med()]:
            return InView.MED
        case [Habit() as habit]:
            return InView.HABIT_NUDGE if habit.open_for else InView.HABIT_ENTRY
    return InView.NOTHING


@handles
def together(turn: Turn, intent: Together) -> Reply:
    """Where one part asks for something that it lacks, or names a med that Kade does not have, that is the reply."""
    if not intent.sure:
        return handle(turn, Perhaps.of(intent.but(sure=True)))
    requests = [request for stored in intent.requests if isinstance(request := load(stored), Intent)]
    earlier = len(journal.of_turn(turn.scope))
    try:
        replies = in_order(requests, lambda request: _handled(turn, request))
    except Ask as ask:
        if journal.of_turn(turn.scope)[earlier:]:  # The question takes these back, and may speak of them as logged.
            ask.message = f"{ask.message}\n{_ALL_WAITS}"
        raise
    asking = [reply for reply in replies if reply.options or reply.incomplete]
    question = asking[0] if asking else replies[-1]
    lines = [*(reply.text for reply in replies if reply not in asking), question.text]
    lines += [_ONE_AT_A_TIME] if asking[1:] else []
    text = "\n".join(dict.fromkeys(filter(None, lines)))
    return replace(question, text=text, medical=any(reply.medical for reply in replies))


def _handled(turn: Turn, request: Intent) -> Reply:
    try:
        with attempt(turn.scope):
            return handle(turn, request)
    except Unread as unread:
        if unread.instead and unread.instead.medical:
            return unread.instead
        raise
