"""The steps of inbound-dm. Each finds its work already done if it is run again."""

from collections.abc import Iterator
from contextlib import contextmanager

from kade.actions.turn import Turn
from kade.chat import care, overtaking, phrases, replying
from kade.chat.handlers import Reply
from kade.domain.core import transaction
from kade.language.wording import wording_of
from kade.models.choices import InboundKind
from kade.models.messages import Inbound
from kade.runtime import Runtime


def _waiting(runtime: Runtime, inbound_id: int) -> Inbound | None:
    with runtime.database.read() as session:
        inbound = session.get(Inbound, inbound_id)
    return inbound if inbound and inbound.done_at is None else None


@contextmanager
def _turn(runtime: Runtime, inbound_id: int) -> Iterator[Turn | None]:
    """The message as of when it was sent, or None once it is answered."""
    if (seen := _waiting(runtime, inbound_id)) is None:
        yield None
        return
    with transaction.writing(runtime.database, seen.user_id, seen.sent_at, seen.turn) as scope:
        inbound = scope.get(Inbound, inbound_id)
        budget, has_model = runtime.settings.kade_monthly_budget, runtime.agent is not None
        turn = Turn(scope, budget, inbound, wording_of(inbound.text), has_model)
        yield None if inbound.done_at else turn


def answer_by_rules(runtime: Runtime, inbound_id: int) -> bool:
    """False if it needs the model."""
    with _turn(runtime, inbound_id) as turn:
        if turn is None:
            return True
        if replying.means_nothing(turn):
            replying.close(turn, runtime.now())
            return True
        if replying.begun(turn):
            return False
        reply = care.answer(turn) or replying.by_rules(turn)
        if reply is None and runtime.agent and (cause := runtime.agent.client.unavailable(turn.scope)):
            reply = replying.without_model(turn, cause)
        if reply:
            replying.send(turn, reply, runtime.now())
        return reply is not None


def answer_out_of_turn(runtime: Runtime, inbound_id: int) -> bool:
    """Answer it while an earlier message is still being worked on. False if it has to wait."""
    with _turn(runtime, inbound_id) as turn:
        if turn and (reply := overtaking.reply(turn)):
            replying.send(turn, reply, runtime.now())
            return True
        return False


def answer_by_model(runtime: Runtime, inbound_id: int) -> None:
    if (inbound := _waiting(runtime, inbound_id)) is None:
        return
    answer = runtime.agent and runtime.agent.answer(inbound.user_id, inbound_id)
    with _turn(runtime, inbound_id) as turn:
        if turn and answer:
            replying.send(turn, replying.by_model(turn, answer), runtime.now(), answer)
        elif turn:
            replying.send(turn, replying.without_model(turn), runtime.now())


def answer(runtime: Runtime, inbound_id: int) -> None:
    if not answer_by_rules(runtime, inbound_id):
        answer_by_model(runtime, inbound_id)


def keep_unread(runtime: Runtime, inbound_id: int) -> None:
    """The last resort, for a message that keeps crashing its steps."""
    with _turn(runtime, inbound_id) as turn:
        if turn:
            worded = turn.inbound.text and turn.inbound.kind in (InboundKind.TEXT, InboundKind.VOICE)
            unchanged = Reply(f"{phrases.CRASHED}. {phrases.NO_CHANGES}")
            replying.send(turn, replying.kept(turn, phrases.CRASHED) if worded else unchanged, runtime.now())


def decline(runtime: Runtime, inbound_id: int, text: str) -> None:
    with _turn(runtime, inbound_id) as turn:
        if turn:
            replying.send(turn, Reply(text), runtime.now())
