"""Talk that only makes sense of what Kade holds, or has just spoken of: choosing the rules that apply."""

from collections.abc import Iterator

from kade.actions.turn import Turn
from kade.chat import at_hand, finding, lately
from kade.chat.handlers import load
from kade.domain.core import names
from kade.domain.meds import doses
from kade.domain.outbox import buttons
from kade.domain.todos import todo_lists
from kade.language.held import follow_ups, reader
from kade.language.held.intents import Did
from kade.language.intents.common import About, Intent
from kade.language.intents.lists import AnswerSteps, TakeOffList, TickSteps
from kade.language.intents.projects import Fetched
from kade.language.loose.intents import Perhaps
from kade.language.loose.said import Reading
from kade.language.positions import EVERY
from kade.models.todos import Routine

_FINISHING = (Did, Fetched, AnswerSteps, TickSteps)


def follow_up(turn: Turn) -> Intent | None:
    """What the message means of the routine under way or the list at hand, if it is one of their phrases."""
    of_a_project = _of_a_project(turn, is_list=True) or _of_a_project(turn, is_list=False)
    return _of_a_routine(turn) or of_a_project or _of_what_was_shown(turn)


def _of_what_was_shown(turn: Turn) -> Intent | None:
    """With something waiting for an answer, "all done" is that answer."""
    intent = reader.follow_up(turn.inbound.text, turn.scope.clock, follow_ups.of_what_was_shown)
    shown = at_hand.shown(turn, (EVERY,)) if intent and not buttons.still_open(turn.scope) else None
    return intent if shown and shown.is_fresh else None


def _of_a_routine(turn: Turn) -> Intent | None:
    scope = turn.scope
    intent = reader.follow_up(turn.inbound.text, scope.clock, follow_ups.of_a_routine)
    if intent is None or doses.awaiting(scope):
        return None
    latest = lately.replied_to(turn) or [row for _, row in buttons.still_open(scope)[:1]]
    return next((intent.but(name=row.name) for row in latest if isinstance(row, Routine)), None)


def _of_a_project(turn: Turn, *, is_list: bool) -> Intent | None:
    book = follow_ups.of_a_list if is_list else follow_ups.of_a_project
    intent = reader.follow_up(turn.inbound.text, turn.scope.clock, book)
    project = at_hand.project(turn) if intent else None
    if intent is None or project is None or project.is_list != is_list:
        return None
    if isinstance(intent, TakeOffList):  # "No worries" names nothing on it.
        present = todo_lists.in_project(turn.scope, project)
        if not all(names.best(item, present, finding.name_of) for item in intent.items):
            return None
    return intent if isinstance(intent, About) else intent.but(name=project.name)


def readings(turn: Turn, text: str) -> Iterator[Reading]:
    """The ways to take the message, or this part of it, where the exact rules had none that fitted."""
    message, question = turn.inbound.text, turn.scope.user.question
    is_whole = text.strip() == message.strip()
    if is_whole and question and question.incomplete and turn.scope.is_recent(question.asked_at):
        empty = load(question.incomplete)
        if isinstance(empty, Intent) and (filled := reader.contents(text, empty)):
            yield (filled,)
    if is_whole and (reports := reader.reports(text, turn.scope.clock)):
        yield reports
    is_doubtful = not is_whole and reader.is_hedged(message)
    for intent in reader.readings(text, turn.scope.clock):
        yield (Perhaps.of(intent) if is_doubtful and isinstance(intent, (*_FINISHING, About)) else intent,)
