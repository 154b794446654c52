"""Answering a message that the rules cannot read, with no model: each part gets the first reading that fits."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain

from kade.actions.asking import Ask
from kade.actions.turn import Turn
from kade.chat import afterthoughts, care, finding, lately, note_edits, prompt_talk, welcome
from kade.chat.events import event_talk
from kade.chat.handlers import Reply, Unread, handle, handle_each
from kade.chat.meds import dose_notice, health_talk
from kade.chat.todos import held_talk, vague_queue
from kade.domain.core import describe, journal
from kade.domain.core.errors import Refusal
from kade.domain.core.transaction import attempt
from kade.domain.meds import meds
from kade.domain.outbox import buttons
from kade.language.loose import framing, kinds, parts
from kade.language.loose.intents import KeepUnclear, Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.reader import Guess
from kade.language.loose.said import Reading
from kade.language.rules.welcome import Welcome

_STILL_IN_MIND = timedelta(minutes=45)
_UNBURDENED = "It's out of your head now. 💛"
_SORRY = "I'm sorry it's a hard one. 💛"
_TICKED = "Already ticked, so not added: {parts}."
_LEFT_OUT = "I saved nothing for {parts}."
_ASK_AGAIN = "I haven't done this part yet, so tell me again once you've answered: {parts}."


@dataclass(frozen=True)
class Outcome:
    """What came of one part. Its changes are in the journal."""

    guess: Guess
    reply: Reply
    is_chat: bool = False


def answer(turn: Turn, otherwise: Reply | None = None) -> Reply:
    """`otherwise` is what the rules would say, having read the message and found nothing that it fits."""
    text, scope = turn.inbound.text, turn.scope
    guesses = parts.guesses(text, scope.clock, [med.name for med in meds.every(scope)], _in_view(turn))
    if not any(guess.is_a_plain_request for guess in guesses) and (comfort := care.staying_with(turn)):
        return comfort
    for reading in chain(_in_context(turn, text), afterthoughts.readings(turn, text)) if guesses else ():
        if reply := _tried(turn, reading):
            return replace(reply, medical=reply.medical or dose_notice.names_a_med(turn))
    if otherwise and len(guesses) < 2:
        return _second_opinion(turn, guesses, otherwise)
    if not guesses:
        return dose_notice.added(turn, vague_queue.keep(turn, text), doubtful=True)
    return _part_by_part(turn, guesses)


def _part_by_part(turn: Turn, guesses: list[Guess]) -> Reply:
    open_parts = [guess for guess in guesses if not guess.said.clause.ticked]
    prompted = _follows_a_prompt(turn)
    outcomes = [_outcome(turn, guess, parts.readings(guess, guesses, prompted=prompted)) for guess in open_parts]
    reply = _together(turn, outcomes, [guess for guess in guesses if guess.said.clause.ticked])
    if _is_an_introduction(turn, outcomes):
        return handle(turn, Welcome())
    return dose_notice.added(turn, reply, doubtful=parts.may_report_a_dose(open_parts))


def _is_an_introduction(turn: Turn, outcomes: list[Outcome]) -> bool:
    """Whether a newcomer's first message only says hello, or wonders how Kade or its help with meds works."""
    said = {one.guess.kind for one in outcomes}
    only_talks = all(one.is_chat or one.guess.kind is Kind.HELP for one in outcomes) and not said & kinds.ADDING
    is_curious = said & {Kind.HELLO, Kind.HELP, Kind.MED_CHANGE, Kind.MISSED} or framing.greets(turn.inbound.text)
    return bool(only_talks and is_curious) and welcome.is_first_message(turn.scope)


def _in_view(turn: Turn) -> str:
    rows = lately.pointed_at(turn)
    return describe.shortened(finding.name_of(rows[0])) if len(rows) == 1 else ""


def _follows_a_prompt(turn: Turn) -> bool:
    """Whether this is the first thing said since Kade, not long ago, raised something that is still open."""
    scope = turn.scope
    raised = [at for at, _ in buttons.still_open(scope)[:1] if scope.now - at < _STILL_IN_MIND]
    return any(scope.user.last_seen_at <= at for at in raised)


def _in_context(turn: Turn, text: str) -> Iterator[Reading]:
    """The readings that rest on what Kade holds or has just raised. They go before any guess at the kind."""
    for subject in (health_talk, note_edits, held_talk, event_talk, prompt_talk):
        yield from subject.readings(turn, text)


def _second_opinion(turn: Turn, guesses: list[Guess], otherwise: Reply) -> Reply:
    """ "Delete my old photos" names no todo, because it is one. Only the likeliest kind can overrule the rules."""
    if not (guesses and guesses[0].is_sure):
        return otherwise
    if (otherwise.medical or guesses[0].kind in kinds.OF_MEDS) and guesses[0].said.terms(parts.ONLY_A_DOSE):
        return otherwise  # It names a med that Kade does not know, which is worth saying.
    readings = [one for one in guesses[0].readings(most_kinds=1) if not isinstance(one[0], Respond)]
    return next(filter(None, (_tried(turn, reading) for reading in readings)), otherwise)


def _outcome(turn: Turn, guess: Guess, readings: Iterator[Reading]) -> Outcome:
    for reading in chain(_in_context(turn, guess.said.text), readings):
        if reply := _tried(turn, reading):
            return Outcome(guess, reply, is_chat=isinstance(reading[0], Respond))
    return Outcome(guess, _tried(turn, (KeepUnclear(text=guess.said.text),)) or Reply())


def _tried(turn: Turn, reading: Reading) -> Reply | None:
    """None, with nothing changed, if the reading does not fit."""
    turn.questions.clear()
    try:
        with attempt(turn.scope):
            reply = handle_each(turn, reading)
    except Unread:
        return None
    except Ask as ask:
        return Reply.asking(ask)
    except Refusal as refusal:
        return Reply(refusal.message)
    return Reply.asking(*turn.questions) if turn.questions else reply


def _together(turn: Turn, outcomes: list[Outcome], ticked: list[Guess]) -> Reply:
    """One reply for all the parts. It has one question at most, and names each part that came to nothing."""
    doing = [one for one in outcomes if not one.is_chat]
    chat = [one for one in outcomes if one.is_chat]
    if not doing and not ticked:
        return _most_worth_answering(chat).reply
    saved = bool(journal.of_turn(turn.scope))
    # With nothing saved, only what might have been is worth a mention.
    question, lines = _account(doing, [one for one in chat if saved or one.reply.options], ticked)
    text = "\n".join(dict.fromkeys(filter(None, [_kind_word(chat) if saved else "", *lines])))
    about = [row for one in doing for row in one.reply.about]
    return replace(question, text=text, about=about, medical=any(one.reply.medical for one in outcomes))


def _most_worth_answering(chat: list[Outcome]) -> Outcome:
    """Sadness comes first, then any feeling, then what may be worth keeping. Among equals it is the longest."""
    heartfelt = [one for one in chat if one.guess.is_heartfelt]
    sad = [one for one in heartfelt if one.guess.kind is Kind.LOW]
    keepable = [one for one in chat if one.reply.options]
    return max(sad or heartfelt or keepable or chat, key=lambda one: len(one.guess.said.words))


def _kind_word(chat: list[Outcome]) -> str:
    feelings = [one.guess.kind for one in chat if one.guess.is_heartfelt]
    if not feelings:
        return ""
    return _UNBURDENED if feelings[0] is Kind.STUCK else _SORRY


def _account(doing: list[Outcome], chat: list[Outcome], ticked: list[Guess]) -> tuple[Reply, list[str]]:
    """The one question, and the reply's lines, which end with it."""
    asking = [one for one in doing if one.reply.options or one.reply.incomplete]
    question, unasked = _one_question(asking)
    return question, [
        *(one.reply.text for one in doing if one not in asking),
        _naming(_TICKED, ticked),
        _naming(_LEFT_OUT, [one.guess for one in chat if one.guess.has_substance]),
        _naming(_ASK_AGAIN, [one.guess for one in unasked]),
        question.text,
    ]


def _one_question(asking: list[Outcome]) -> tuple[Reply, list[Outcome]]:
    """The question to ask, and the parts whose own must wait. An unclear part is safe in the queue, so it can."""
    pressing = [one for one in asking if not vague_queue.is_kept(one.reply)] or asking[:1]
    if not pressing:
        return Reply(), []
    replies = [one.reply for one in pressing]
    if replies[1:] and all([option.phrases[0] for option in one.options] == ["yes", "no"] for one in replies):
        return Reply.asking(*(Ask(one.text, *one.options, medical=one.medical) for one in replies)), []
    return replies[0], pressing[1:]


def _naming(sentence: str, guesses: list[Guess]) -> str:
    quoted = describe.listed(f"“{describe.shortened(guess.said.text)}”" for guess in guesses) if guesses else ""
    return quoted and sentence.format(parts=quoted)
