"""What a message asks for, given the question that Kade last asked."""

import re
from datetime import timedelta

from kade.chat import answering, dosing, general, med_adding, med_edits, med_records, phrases, timing, todo_edits
from kade.chat.turn import Ask, Reply, Turn, Unread, load, perform
from kade.domain.core import describe, names
from kade.domain.core.walltime import Clock
from kade.domain.outbox import buttons
from kade.language.answers import read_answer
from kade.language.intents import AddMed, Done, Intent, Move, Remark, Rename, Skip, SmallTalk, Snooze, Took
from kade.language.reader import read
from kade.models.choices import InboundKind
from kade.models.users import Question

HANDLER_MODULES = (answering, dosing, general, med_adding, med_edits, med_records, timing, todo_edits)
"""Importing them is what registers their handlers."""
_MEANT = re.compile(r"(?:(?:oh|no|sorry),? )?i meant? (?:to )?(.+)", re.IGNORECASE)
_CLOCK_SKEW = timedelta(seconds=5)
"""The channel's clock is not ours."""


def intents_of(turn: Turn) -> list[Intent]:
    if turn.inbound.kind is InboundKind.CHECK_MARK:
        return [Done()]
    scope, question = turn.scope, turn.scope.user.question
    answered = _answer_to(question, turn.inbound.text, scope.clock) if question else None
    lapses = timedelta(minutes=scope.preferences.question_minutes)
    if question and (not has_seen(turn, question) or scope.now - question.asked_at > lapses):
        question = None
    intent = read(turn.inbound.text, scope.clock)
    if question and answered is not None and not _overtaken(turn, question, intent):
        return answered
    assents = isinstance(intent, SmallTalk) and intent.remark is Remark.OK
    if answered and (assents or intent is None):
        raise Unread(Reply(phrases.LAPSED)) if intent is None else Ask(phrases.LAPSED)
    if question and len(question.options) > 1 and assents:
        choices = describe.listed((f"“{one.phrases[0]}”" for one in question.options), "or")
        raise Ask(phrases.STILL_ASKING.format(choices=choices), *question.options, medical=True)
    for_model = question and turn.has_model and not (question.options or question.incomplete)
    if intent is None or (for_model and _may_answer(intent)):
        raise Unread
    return [intent]


def has_seen(turn: Turn, question: Question | None) -> bool:
    """A message sent before the question was asked neither answers it nor moves on from it."""
    return question is not None and turn.scope.now + _CLOCK_SKEW >= question.asked_at


def _overtaken(turn: Turn, question: Question, intent: Intent | None) -> bool:
    """ "done" or "skip" belongs to a prompt that came after the question."""
    raised = buttons.still_open(turn.scope) if isinstance(intent, Done | Skip | Snooze | Took) else []
    return any(at > question.asked_at for at, _ in raised)


def _answer_to(question: Question, text: str, clock: Clock) -> list[Intent] | None:
    """None if the text does not answer it."""
    picked = read_answer(text, [one.phrases for one in question.options]) if question.options else None
    if picked is not None:
        return [load(stored) for stored in question.options[picked].intents]
    completed = _completed(load(question.incomplete), text, clock) if question.incomplete else None
    return [completed] if completed else None


def _completed(intent: Intent, text: str, clock: Clock) -> Intent | None:
    if isinstance(intent, AddMed):
        # Read as the end of the request, so that an answer can say all that the request could have.
        readings = (read(f"add med X {joint} {text}", clock) for joint in ("", "at"))
        for said in readings:
            if isinstance(said, AddMed) and said.name == "X" and med_adding.is_timed(said):
                return intent.but(**said.model_dump(exclude={"name"}, exclude_defaults=True))
        return None
    if isinstance(intent, Rename):
        meant = _MEANT.fullmatch(text.strip())
        return intent.but(title=meant[1]) if meant and read(text, clock) is None else None
    words = names.words(text)
    numbers = [word for word in words if word.isdecimal() and len(word) < 7]
    return intent.but(count=int(numbers[0])) if len(words) < 4 and numbers and numbers == words[:1] else None


def _may_answer(intent: Intent | None) -> bool:
    """Whether, after a question of the model's, it could be the answer rather than a new request."""
    if isinstance(intent, SmallTalk):
        return intent.remark is not Remark.THANKS
    return isinstance(intent, Move | Rename) or (isinstance(intent, Took) and intent.another)


def perform_all(turn: Turn, intents: list[Intent]) -> Reply:
    reply = Reply() if intents else Reply(phrases.LEFT_ALONE)
    for index, intent in enumerate(intents):
        try:
            reply = perform(turn, intent)
        except Ask as ask:
            # Asking changes nothing, so each answer has to bring the other requests with it.
            before, after = ([other.dump() for other in part] for part in (intents[:index], intents[index + 1 :]))
            options = [one.but(intents=[*before, *one.intents, *after]) for one in ask.reply.options]
            raise Ask(ask.reply.text, *options, medical=ask.reply.medical) from None
    return reply
