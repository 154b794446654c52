"""Answering words of suicide, self-harm or an overdose, before the rules or a model see them."""

from datetime import timedelta

from kade.actions.turn import Turn
from kade.chat import understanding
from kade.chat.handlers import Reply
from kade.domain.core.scope import Scope
from kade.domain.meds import meds
from kade.domain.outbox import inbox
from kade.language import helplines
from kade.language.answers import read_answer
from kade.language.distress import Danger, distress_in, is_over
from kade.language.distress_signs import says_false_alarm
from kade.language.wording import wording_of
from kade.models.users import Option

NOT_KEPT = "(not kept)"
"""Takes the message's place, so that no summary, prompt or export can quote it."""
_WAVED_AWAY = "(a false alarm)"
_STILL_HURTING = timedelta(minutes=20)
_SET_ASIDE = "set_aside"
_NOTHING_SAVED = {Danger.CRISIS: "I've saved nothing from that message.", Danger.OVERDOSE: "No dose was logged."}
_IF_MISREAD = "If I misread it, say “false alarm” and I'll take it as an ordinary message."
_GLAD = "Glad to hear it, and sorry for the scare. If I set something aside, tell me again."
_WAVING_AWAY = ("false alarm", "you misread", "log it")
"""Not "I'm fine", which people say when they are not."""


def answer(turn: Turn) -> Reply | None:
    """The reply to a message in distress, whose words are then dropped. None for any other message."""
    scope, text = turn.scope, turn.inbound.text
    if turn.inbound.kind in inbox.PRESSES or _take_back(turn):
        return None
    found = distress_in(text, scope.clock, [med.name for med in meds.every(scope)])
    if not (found and found.plain) and (relief := _all_clear(turn)):
        return relief
    if found is None:
        return None
    turn.inbound.text = NOT_KEPT
    said = f"{helplines.reply_to(found, scope.user.timezone)}\n{_NOTHING_SAVED[found.danger]}"
    if found.plain and found.danger is Danger.CRISIS:
        return Reply(said, alone=True)
    return _overrulable(said, text)


def staying_with(turn: Turn) -> Reply | None:
    """The reply to more talk just after distress, which is not kept either. None at any other time."""
    danger = _danger_just_now(turn.scope)
    if danger is None:
        return None
    text, turn.inbound.text = turn.inbound.text, NOT_KEPT
    return _overrulable(f"{helplines.staying_with(danger, turn.scope.user.timezone)}\n{_NOTHING_SAVED[danger]}", text)


def _all_clear(turn: Turn) -> Reply | None:
    """The reply to "I'm safe" just after distress, and to a "false alarm" that comes too late to take anything back."""
    text, danger = turn.inbound.text, _danger_just_now(turn.scope)
    if danger and is_over(danger, text, turn.scope.clock):
        turn.inbound.text = _WAVED_AWAY
        return Reply(helplines.relieved(danger, turn.scope.user.timezone), alone=True)
    return Reply(_GLAD) if says_false_alarm(text) else None


def _danger_just_now(scope: Scope) -> Danger | None:
    """What the user's last message was taken for, if that was minutes ago and was distress."""
    row = inbox.previous(scope)
    if not (row and row.text == NOT_KEPT and scope.now - row.sent_at < _STILL_HURTING):
        return None
    reply = inbox.reply_to(scope, row)
    return Danger.OVERDOSE if reply and _NOTHING_SAVED[Danger.OVERDOSE] in reply.text else Danger.CRISIS


def _overrulable(said: str, text: str) -> Reply:
    """The reply, with the offer to read `text` as an ordinary message after all."""
    misread = Option(phrases=_WAVING_AWAY, requests=({_SET_ASIDE: text},))
    return Reply(f"{said} {_IF_MISREAD}", [misread], alone=True)


def _take_back(turn: Turn) -> bool:
    """After "false alarm", put the words that were set aside in this message's place. Returns whether it did."""
    question = turn.scope.user.question
    requests = [request for one in question.options for request in one.requests] if question else []
    if not (question and requests and _SET_ASIDE in requests[0]):
        return False
    turn.scope.user.question = None
    waved_away = says_false_alarm(turn.inbound.text) or read_answer(turn.inbound.text, [_WAVING_AWAY]) is not None
    if not (waved_away and understanding.is_open(turn, question)):
        return False
    for earlier in inbox.recent(turn.scope, 5):
        earlier.text = _WAVED_AWAY if earlier.text == NOT_KEPT else earlier.text
    turn.inbound.text = requests[0][_SET_ASIDE]
    turn.wording = wording_of(turn.inbound.text)
    return True
