"""Answering a message ahead of a slow one, such as a memo or one that the model hangs on, where order cannot matter."""

from dataclasses import replace

from kade.actions.turn import Turn
from kade.chat import care, lately, replying, understanding
from kade.chat.handlers import Reply
from kade.domain.core import journal
from kade.domain.meds import meds
from kade.domain.outbox import inbox
from kade.language import topics
from kade.language.intents.common import Done, Remind, Skip, Snooze, Took
from kade.language.reader import read
from kade.models.journal import Change


def reply(turn: Turn) -> Reply | None:
    """For distress, an answer to a dose or a new reminder. None, with nothing changed, if it has to wait its turn."""
    if _question_is_open(turn):
        return None
    if comfort := care.answer(turn):
        return comfort
    if not isinstance(read(turn.inbound.text, turn.scope.clock), Took | Done | Skip | Snooze | Remind):
        return None
    with turn.scope.session.begin_nested() as trial:
        answer = replying.by_rules(replace(turn, has_model=True))
        asks = answer is None or answer.options or answer.incomplete
        if not asks and _stands_alone(turn, journal.of_turn(turn.scope)):
            return answer
        trial.rollback()
    return None


def _question_is_open(turn: Turn) -> bool:
    """The slow message may be the answer to it."""
    question = turn.scope.user.question
    return bool(question and (question.options or question.incomplete) and understanding.is_open(turn, question))


def _stands_alone(turn: Turn, changes: list[Change]) -> bool:
    mine = turn.inbound
    others = (row for row in inbox.waiting(turn.scope.session) if row.user_id == mine.user_id)
    ahead = " ".join(row.text for row in others if (row.sent_at, row.id) < (mine.sent_at, mine.id))
    edits = journal.edits_of(changes)
    if edits and all(edit.table == "reminder" and edit.before is None for edit in edits):
        return not topics.speaks_of_all_reminders(ahead)
    if changes and all(lately.touch([change], "dose") for change in changes):
        return not (meds.is_one_named(turn.scope, ahead) or topics.speaks_of_doses(ahead))
    return False
