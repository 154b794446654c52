"""Answering one stored message: by a button, by the rules, or with what the model did."""

from dataclasses import replace
from datetime import datetime

from kade.agent import record
from kade.agent.loop import Answer
from kade.chat import finding, general, med_adding, phrases, todo_edits, understanding
from kade.chat.turn import Ask, Reply, Turn, Unread, option
from kade.domain.core import describe, journal, names
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.transaction import attempt
from kade.domain.meds import doses, meds
from kade.domain.outbox import buttons, outbox
from kade.domain.people import quiet
from kade.domain.todos import todo_lists, todos
from kade.domain.views import today
from kade.language.intents import FreshStart, Rename
from kade.models.choices import Bucket, Clarity, InboundKind, MessageKind, Verb
from kade.models.journal import Change
from kade.models.users import Question

_QUOTED = 1500


def begun(turn: Turn) -> bool:
    """Whether the model has started on it. A retry must then carry on there, not read it afresh."""
    return record.find(turn.scope, turn.inbound.id) is not None


def by_rules(turn: Turn, why: str = phrases.NO_MODEL) -> Reply | None:
    """None when the message is for the model. With no model, `why` explains a message that is only kept."""
    try:
        with attempt(turn.scope):
            if turn.inbound.kind is InboundKind.BUTTON:
                buttons.press_action(turn.scope, turn.inbound.text)
                return Reply()
            return understanding.perform_all(turn, understanding.intents_of(turn))
    except Ask as ask:
        return ask.reply
    except Refusal as refusal:
        return Reply(f"{refusal.message} {phrases.NO_CHANGES}", medical=_concerns_a_med(turn))
    except Unread as unread:
        return None if turn.has_model else unread.instead or kept(turn, why)


def without_model(turn: Turn, why: str) -> Reply:
    return by_rules(replace(turn, has_model=False), why) or kept(turn, why)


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
        return without_model(turn, phrases.MODEL_FAILED.format(cause=failure))
    travelled = any("timezone" in (edit.after or {}) for change in changes for edit in change.edits)
    return (travelled and general.ask_about_meds(turn.scope)) or Reply(medical=answer.medical)


def _concerns_a_med(turn: Turn) -> bool:
    said = {word for word in names.words(turn.inbound.text) if len(word) > 2}
    return any(names.best(names.terms(med.name)[0], said, str) for med in meds.every(turn.scope))


def kept(turn: Turn, why: str) -> Reply:
    """Keep a message that nothing could read, whole, as a vague todo."""
    scope, clarify = turn.scope, None
    try:
        clarify = todo_edits.clarifying(todos.add(scope, turn.inbound.text, clarity=Clarity.VAGUE))
        lines = [phrases.KEPT.format(why=why), phrases.CLARIFY]
    except Refusal as refusal:
        lines = [phrases.KEPT_BEFORE.format(why=why) if refusal.reason is Reason.DUPLICATE else refusal.message]
    awaiting, named = doses.awaiting(scope), _concerns_a_med(turn)
    logged = any(edit.table == "dose" for change in journal.of_turn(scope) for edit in change.edits)
    if (awaiting or named) and not logged:
        lines.insert(1, phrases.NO_DOSE_LOGGED)
    about = awaiting or (doses.lapsed(scope) if named else [])
    return Reply(" ".join(lines), incomplete=None if about or named else clarify, about=about, medical=named)


def send(turn: Turn, reply: Reply, now: datetime, model_said: str | None = None) -> None:
    """Queue the one reply, and close the message. `now` is the real time; the turn's own is when it was sent."""
    scope, inbound = turn.scope, turn.inbound
    changes = journal.of_turn(scope)
    pressed = inbound.kind in (InboundKind.BUTTON, InboundKind.CHECK_MARK)
    reply = _with_question(turn, reply, changes, may_offer=not pressed and "?" not in (model_said or ""))
    heard = inbound.kind is InboundKind.VOICE and inbound.text and inbound.audio is None
    lines = [phrases.HEARD.format(text=describe.shortened(inbound.text, _QUOTED)) if heard else "", model_said or ""]
    lines += [*(change.receipt for change in changes), _held_by_quiet(turn, changes), reply.text]
    if model_said is not None and all(change.proposal for change in changes):
        lines.append(phrases.NO_CHANGES)
    elif not (changes or reply.text):
        lines.append(phrases.ALREADY_SO)
    if reply.options or reply.incomplete or "?" in (model_said or ""):
        scope.user.question = Question(
            asked_at=now, options=tuple(reply.options), incomplete=reply.incomplete.dump() if reply.incomplete else None
        )
    elif not pressed and understanding.has_seen(turn, scope.user.question):
        scope.user.question = None
    medical = reply.medical or any(c.proposal or any(e.table in ("med", "dose") for e in c.edits) for c in changes)
    about = [*(change for change in changes if change.edits), *reply.about]
    text = "\n".join(filter(None, lines))
    outbox.post(replace(scope, now=now), MessageKind.REPLY, text, about=about, answering=inbound, medical=medical)
    close(turn, now)


def _held_by_quiet(turn: Turn, changes: list[Change]) -> str:
    """Owns up when a receipt names a time that quiet will not keep."""
    scope, end = turn.scope, turn.scope.user.quiet_until
    if end is None or end <= scope.now:
        return ""
    for change in changes:
        times = [at for row in finding.changed(scope, change) for at in quiet.delayed(scope, row)]
        if any(describe.moment(scope.clock, at) in change.receipt for at in times):
            return phrases.HELD.format(end=describe.moment(scope.clock, end))
    return ""


def close(turn: Turn, now: datetime) -> None:
    turn.inbound.done_at = now
    record.drop(turn.scope, turn.inbound.id)
    turn.scope.user.last_seen_at = max(turn.scope.user.last_seen_at, turn.scope.now)


def _with_question(turn: Turn, reply: Reply, changes: list[Change], *, may_offer: bool) -> Reply:
    scope = turn.scope
    if proposed := [change.id for change in changes if change.proposal]:
        text, yes = phrases.READ_BACK, option(("yes", "save it"), med_adding.ConfirmMeds(change_ids=tuple(proposed)))
    elif (
        may_offer
        and not reply.options
        and (reply.incomplete is None or isinstance(reply.incomplete, Rename))
        and today.been_away(scope)
        and any(todo_lists.open_in(scope, bucket, 1) for bucket in (Bucket.TOP3, Bucket.TODAY))
    ):
        text, yes = phrases.FRESH_START, option(("yes", "fresh start"), FreshStart())
    else:
        return reply
    return replace(reply, text=f"{reply.text}\n{text}".strip(), options=[yes, option("no")])
