"""Answering one stored message: by a button, by the rules, or with what the model did."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlmodel import col

from kade.actions.asking import Ask, option
from kade.actions.edits import ApplyEdit
from kade.actions.perform import perform
from kade.actions.todos import FreshStart
from kade.actions.turn import Turn
from kade.agent import record
from kade.agent.loop import Answer
from kade.chat import guessing, lately, loose_ends, phrases, pressing, understanding
from kade.chat.handlers import Reply, Unread
from kade.chat.meds import dose_notice
from kade.chat.todos import vague_queue
from kade.domain.core import describe, journal
from kade.domain.core.errors import Refusal
from kade.domain.core.scope import Scope
from kade.domain.core.transaction import attempt
from kade.domain.outbox import buttons, inbox, outbox, small_print
from kade.domain.people import quiet
from kade.domain.todos import routines, todo_lists
from kade.domain.views import today
from kade.language.intents.common import Rename
from kade.models.choices import Bucket, InboundKind, MessageKind, Verb
from kade.models.journal import Change
from kade.models.messages import Message

_QUOTED = 1500
_TROUBLE_IS_NEWS_AFTER = timedelta(hours=24)


def begun(turn: Turn) -> bool:
    """Whether the model has started on it. A retry must then carry on there, not read it afresh."""
    return record.find(turn.scope, turn.inbound.id) is not None


def by_rules(turn: Turn, trouble: str = "") -> Reply | None:
    """None when the message is for the model. `trouble` is why a model that is set up cannot take it."""
    question = None if turn.inbound.kind in inbox.PRESSES else loose_ends.passed_over(turn)
    reply = _answered(turn, trouble)
    return loose_ends.picked_up(turn, reply, question) if reply and question else reply


def _answered(turn: Turn, trouble: str) -> Reply | None:
    try:
        reply = _performed(turn)
    except Ask as ask:
        return Reply.asking(ask)
    except Refusal as refusal:
        return Reply(f"{refusal.message} {phrases.NO_CHANGES}", medical=dose_notice.names_a_med(turn))
    except Unread as unread:
        return None if turn.has_model else _by_guessing(turn, unread.instead, trouble)
    return Reply.asking(*turn.questions) if turn.questions else reply


def _performed(turn: Turn) -> Reply:
    turn.questions.clear()
    with attempt(turn.scope):
        if turn.inbound.kind is InboundKind.BUTTON:
            pressing.press(turn)
            return Reply()
        if turn.inbound.kind is InboundKind.EDIT:
            perform(turn, ApplyEdit(inbound_id=turn.inbound.id))
            return Reply()
        return understanding.perform_all(turn, understanding.requests_of(turn))


def without_model(turn: Turn, trouble: str = "") -> Reply:
    return by_rules(replace(turn, has_model=False), trouble) or Reply()


def _by_guessing(turn: Turn, otherwise: Reply | None, trouble: str) -> Reply:
    reply = guessing.answer(turn, otherwise)
    notice = trouble and phrases.ON_MY_OWN.format(cause=trouble)
    if not notice or _said_lately(turn.scope, notice):
        return reply
    return replace(reply, text=_lines(reply.text, notice))


def _said_lately(scope: Scope, words: str) -> bool:
    replies = scope.select(Message, Message.kind == MessageKind.REPLY, Message.at > scope.now - _TROUBLE_IS_NEWS_AFTER)
    return scope.first(replies.where(col(Message.text).contains(words, autoescape=True))) is not None


def means_nothing(turn: Turn) -> bool:
    """A check mark on a message that asked for nothing is a nod, and needs no reply."""
    if turn.inbound.kind is not InboundKind.CHECK_MARK:
        return False
    about = buttons.of_message(turn.scope, turn.inbound.reply_to) if turn.inbound.reply_to else []
    return not any(Verb.DONE in buttons.standing(turn.scope, subject).verbs for subject in about)


def by_model(turn: Turn, answer: Answer) -> Reply:
    changes, failure = journal.of_turn(turn.scope), answer.failure
    if failure and changes:
        return kept(turn, phrases.MODEL_STOPPED.format(cause=failure))
    if failure:
        return without_model(turn, failure)
    reply = Reply.asking(*answer.asked) if answer.asked else Reply()
    return replace(reply, medical=reply.medical or answer.medical)


def kept(turn: Turn, why: str) -> Reply:
    """Keep the message whole in the vague queue, when something went wrong while it was being read."""
    reply = vague_queue.keep(turn, turn.inbound.text, why)
    return dose_notice.added(turn, reply, doubtful=True)


def send(turn: Turn, reply: Reply, now: datetime, answer: Answer | None = None) -> None:
    """Queue the one reply, and close the message. `now` is the real time; the turn's own is when it was sent."""
    scope, changes = turn.scope, journal.of_turn(turn.scope)
    model_asks = answer is not None and "?" in answer.text
    if not (model_asks or reply.alone or turn.inbound.kind in inbox.PRESSES):
        reply = _offering_a_fresh_start(scope, reply)
    _remember_question(turn, reply, now, model_asks=model_asks)
    medical = reply.medical or lately.are_medical(changes)
    about = [*(change for change in changes if change.edits), *routines.moved_on_by(scope, changes), *reply.about]
    text = _text(turn, reply, changes, answer)
    outbox.post(replace(scope, now=now), MessageKind.REPLY, text, about=about, answering=turn.inbound, medical=medical)
    close(turn, now)


def _text(turn: Turn, reply: Reply, changes: list[Change], answer: Answer | None) -> str:
    if reply.alone:
        return reply.text
    receipts = [*(change.receipt for change in changes), *filter(None, [_held_by_quiet(turn, changes)])]
    if answer is None or (answer.failure and not answer.not_done):
        return _lines(_heard(turn), *receipts, reply.text or ("" if changes else phrases.ALREADY_SO))
    said = small_print.unlike_it(answer.text)
    words = _lines(_heard(turn), said, "" if reply.text in said else reply.text)
    return small_print.under(words, receipts, answer.not_done)


def _lines(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def _heard(turn: Turn) -> str:
    transcript = turn.inbound.text if turn.by_voice and turn.inbound.audio is None else ""
    return transcript and phrases.HEARD.format(text=describe.shortened(transcript, _QUOTED))


def _remember_question(turn: Turn, reply: Reply, now: datetime, *, model_asks: bool) -> None:
    user = turn.scope.user
    if reply.options or reply.incomplete or model_asks:
        user.question = reply.question(now)
    elif turn.inbound.kind not in inbox.PRESSES and understanding.has_seen(turn, user.question):
        user.question = None


def _held_by_quiet(turn: Turn, changes: list[Change]) -> str:
    """Owns up when a receipt names a time that quiet will not keep."""
    scope, end = turn.scope, turn.scope.user.quiet_until
    if end is None or end <= scope.now:
        return ""
    for change in changes:
        times = [at for row in lately.changed(scope, change) for at in quiet.delayed(scope, row)]
        if any(describe.hour(scope.clock, at) in change.receipt for at in times):
            return phrases.HELD.format(end=describe.moment(scope.clock, end))
    return ""


def close(turn: Turn, now: datetime) -> None:
    turn.inbound.done_at = now
    record.drop(turn.scope, turn.inbound.id)
    turn.scope.user.last_seen_at = max(turn.scope.user.last_seen_at, turn.scope.now)


def _offering_a_fresh_start(scope: Scope, reply: Reply) -> Reply:
    """Someone who has been away for days is offered one, unless the reply has a question that matters more."""
    asks = reply.options or (reply.incomplete and not isinstance(reply.incomplete, Rename))
    if (asks and not vague_queue.is_kept(reply)) or not today.been_away(scope):
        return reply
    if not any(todo_lists.open_in(scope, bucket, 1) for bucket in (Bucket.TOP3, Bucket.TODAY)):
        return reply
    options = [option(("yes", "fresh start"), FreshStart()), option("no")]
    return replace(reply, text=_lines(reply.text, phrases.FRESH_START), options=options)
