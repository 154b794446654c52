"""What a message asks for, given the question that Kade last asked."""

from collections.abc import Sequence
from datetime import timedelta

from kade.actions.asking import Ask, option
from kade.actions.base import Action
from kade.actions.doses import LogDose
from kade.actions.perform import perform
from kade.actions.stock import Refill, SetPortion
from kade.actions.turn import Turn
from kade.chat import phrases, welcome
from kade.chat.handlers import Reply, Unread, handle, load
from kade.chat.todos import held_talk
from kade.domain.core import describe
from kade.domain.core.scope import Scope
from kade.domain.outbox import buttons
from kade.language import completions
from kade.language.answers import read_answer
from kade.language.intents.common import (
    AddMed,
    Done,
    Intent,
    Move,
    Remark,
    Rename,
    Skip,
    SmallTalk,
    Snooze,
    Stock,
    Took,
)
from kade.language.intents.meds import AskNewTime
from kade.language.loose.intents import MakeItA, ReadAs
from kade.language.reader import read, read_when
from kade.language.rules.welcome import Welcome
from kade.models.choices import InboundKind
from kade.models.users import Question

Request = Intent | Action
_CLOCK_SKEW = timedelta(seconds=5)
"""The channel's clock is not ours."""
_COUNTED: dict[type, str] = {Refill: "refill", SetPortion: "dose_uses", Stock: "count"}
"""The field that a bare number fills."""


def requests_of(turn: Turn) -> list[Request]:
    if turn.inbound.kind is InboundKind.CHECK_MARK:
        return [Done()]
    question = turn.scope.user.question
    intent = held_talk.follow_up(turn) or read(turn.inbound.text, turn.scope.clock)
    if question and is_open(turn, question):
        return _with_a_question_open(turn, question, intent)
    if question and (intent is None or _assents(intent)) and _answer_to(turn, question, may_ask=False):
        raise Unread if intent is None and turn.has_model else Ask(phrases.LAPSED)
    if intent is None:
        raise Unread
    return [intent]


def _with_a_question_open(turn: Turn, question: Question, intent: Intent | None) -> list[Request]:
    answered = _answer_to(turn, question, may_ask=True)
    if answered is not None and not _overtaken(turn, question, intent):
        return answered
    if len(question.options) > 1 and _assents(intent):
        choices = describe.listed((f"“{one.phrases[0]}”" for one in question.options), "or")
        raise Ask(phrases.STILL_ASKING.format(choices=choices), *question.options, medical=True)
    asked_by_the_model = turn.has_model and not (question.options or question.incomplete)
    if intent is None or (asked_by_the_model and _may_answer(intent)):
        raise Unread
    return [intent]


def answers(turn: Turn, question: Question) -> bool:
    return _answer_to(turn, question, may_ask=False) is not None


def has_seen(turn: Turn, question: Question | None) -> bool:
    """A message sent before the question was asked neither answers it nor moves on from it."""
    return question is not None and turn.scope.now + _CLOCK_SKEW >= question.asked_at


def is_open(turn: Turn, question: Question) -> bool:
    return has_seen(turn, question) and turn.scope.is_recent(question.asked_at)


def _assents(intent: Intent | None) -> bool:
    return isinstance(intent, SmallTalk) and intent.remark is Remark.OK


def _overtaken(turn: Turn, question: Question, intent: Intent | None) -> bool:
    """ "done" or "skip" belongs to a prompt that came after the question."""
    raised = buttons.still_open(turn.scope) if isinstance(intent, Done | Skip | Snooze | Took) else []
    return any(at > question.asked_at for at, _ in raised)


def _answer_to(turn: Turn, question: Question, *, may_ask: bool) -> list[Request] | None:
    """None if the message does not answer it."""
    text = turn.inbound.text
    picked = read_answer(text, [one.phrases for one in question.options]) if question.options else None
    if picked is not None:
        return [load(stored) for stored in question.options[picked].requests]
    incomplete = load(question.incomplete) if question.incomplete else None
    if isinstance(incomplete, Welcome):
        return [*welcome.answered(turn.scope, incomplete, text)] or None
    readings = _completed(turn.scope, incomplete, text) if incomplete else []
    if readings[1:] and may_ask:
        raise _which_hour(turn.scope, [one for one in readings if isinstance(one, LogDose)])
    return readings or None


def _completed(scope: Scope, request: Request, text: str) -> list[Request]:
    """The request with what it lacked, once for each way that the text can be read."""
    clock = scope.clock
    if isinstance(request, AddMed) and (said := completions.schedule(text, clock)):
        return [request.but(**said.model_dump(exclude={"name"}, exclude_defaults=True))]
    if isinstance(request, AskNewTime) and (said := completions.schedule(text, clock)) and said.times:
        return [request.answered(said.times)]
    if isinstance(request, MakeItA) and (when := read_when(text, clock)):
        return [request.but(when=when)]
    if isinstance(request, Rename) and (title := completions.title(text, clock)):
        return [request.but(title=title)]
    if isinstance(request, ReadAs) and completions.is_the_thing_itself(text, clock):
        return [request.but(text=text.strip())]
    if type(request) in _COUNTED and (count := completions.count(text)) is not None:
        return [request.but(**{_COUNTED[type(request)]: count})]
    if isinstance(request, LogDose) and (span := request.span(scope)):
        return [request.without("day", "during").but(at=at) for at in completions.times_within(text, *span, clock)]
    return []


def _which_hour(scope: Scope, readings: Sequence[LogDose]) -> Ask:
    hours = {describe.hour(scope.clock, one.at): one for one in readings if one.at}
    options = [option((hour[-2:], hour), one) for hour, one in hours.items()]
    first, second = hours
    return Ask(phrases.WHICH_HOUR.format(first=first, second=second), *options, medical=True)


def _may_answer(intent: Intent | None) -> bool:
    """Whether, after a question of the model's, it could be the answer rather than a new request."""
    if isinstance(intent, SmallTalk):
        return intent.remark is not Remark.THANKS
    return isinstance(intent, Move | Rename) or (isinstance(intent, Took) and intent.another)


def perform_all(turn: Turn, requests: Sequence[Request]) -> Reply:
    """If one asks, none is performed, and the answer brings the others with it."""
    reply = Reply() if requests else Reply(phrases.LEFT_ALONE)
    done: list[Request] = []
    for batch in _batches(requests):
        try:
            reply = _perform(turn, batch)
        except Ask as ask:
            raise ask.among(done, requests[len(done) + len(batch) :]) from None
        done += batch
    return reply


def _batches(requests: Sequence[Request]) -> list[list[Request]]:
    """Actions that follow each other go together, so that one question covers them all."""
    batches: list[list[Request]] = []
    for request in requests:
        if isinstance(request, Action) and batches and isinstance(batches[-1][0], Action):
            batches[-1].append(request)
        else:
            batches.append([request])
    return batches


def _perform(turn: Turn, batch: list[Request]) -> Reply:
    if isinstance(batch[0], Intent):
        return handle(turn, batch[0])
    perform(turn, *(action for action in batch if isinstance(action, Action)))
    return Reply()
