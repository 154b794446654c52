"""The tool loop. Each pass reads the record and takes the one next step, so a retry carries on where it stopped."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from threading import Lock

from kade.actions.arguments import FORMATS
from kade.actions.asking import Ask
from kade.actions.turn import Turn
from kade.agent import caching, endpoint, model_ids, packet, record, toolbox, tools
from kade.agent.client import MODEL_FAILED, ModelClient
from kade.agent.prompts import Prompts
from kade.agent.record import Next
from kade.agent.transport import ModelTrouble
from kade.agent.wire import Request, text_of
from kade.domain.core import journal, trail, transaction
from kade.domain.core.errors import storable
from kade.domain.core.scope import Scope
from kade.domain.meds import meds
from kade.language.wording import wording_of
from kade.models.database import Database
from kade.models.messages import Inbound, Steering
from kade.models.usage import Asked, Exchange, Purpose
from kade.settings import Settings

MAX_TURNS = 5
_FAILURES = {
    Next.ASK: "that took more steps than I allow myself",
    Next.CUT_OFF: "the model's answer was cut off",
    Next.DECLINED: "the model declined to answer",
}
_EMPTY = "the model sent an empty answer"


@dataclass(frozen=True)
class Answer:
    """The model's reply. What it changed is in the journal, whether or not the loop failed afterwards."""

    text: str = ""
    failure: str | None = None
    """Completes "because ...", and never quotes the user or the service."""
    medical: bool = False
    asked: tuple[Asked, ...] = ()
    not_done: tuple[str, ...] = ()


class Agent:
    def __init__(
        self, settings: Settings, client: ModelClient, database: Database, now: Callable[[], datetime], prompts: Prompts
    ) -> None:
        self.client = client
        self._settings = settings
        self._database = database
        self._now = now
        self._prompts = prompts
        self._busy: defaultdict[str, Lock] = defaultdict(Lock)

    def answer(self, user_id: str, inbound_id: int) -> Answer:
        """Call it outside any transaction. None is open while the model thinks, so buttons are never held up."""
        with self._busy[user_id]:
            with transaction.reading(self._database, user_id, self._now()) as scope:
                inbound = scope.get(Inbound, inbound_id)
            try:
                answer = self._loop(inbound, self.client.deadline())
            except ModelTrouble as trouble:
                answer = Answer(failure=trouble.cause)
        if answer.failure:
            trail.note_trouble(MODEL_FAILED, answer.failure)
        return answer

    def _loop(self, inbound: Inbound, deadline: float) -> Answer:
        while True:
            with self._as_sent(inbound) as scope:
                if scope.get(Inbound, inbound.id).done_at:
                    return Answer()
                exchange = record.find(scope, inbound.id) or self._begin(scope, inbound)
                if exchange.stop_reason == Next.TOOLS:
                    self._run_tools(scope, inbound, exchange)
                if exchange.stop_reason != Next.ASK or exchange.calls >= MAX_TURNS:
                    return _outcome(scope, exchange)
                cache = caching.pays(scope.session, inbound.received_at)
            model = self._settings.kade_model
            offered = tools.definitions(lean=model_ids.is_claude(model))
            request = Request(model, exchange.system, exchange.messages, offered, cache=cache)
            keep = partial(record.keep, inbound.id, exchange.calls)
            self.client.ask(inbound.user_id, Purpose.CHAT, request, deadline=deadline, keep=keep)

    def _as_sent(self, inbound: Inbound) -> AbstractContextManager[Scope]:
        return transaction.writing(self._database, inbound.user_id, inbound.sent_at, inbound.turn)

    def _begin(self, scope: Scope, inbound: Inbound) -> Exchange:
        """Record the prompt and the first message. They are frozen here, because thinking blocks are bound to them."""
        steering = inbound.steering or Steering()
        prompts = self._prompts.for_user(scope.user.id)
        prompt = prompts.system(steering.category, steering.prompt_name)
        toned = prompts.system(steering.category, steering.prompt_name, steering.mode_hint)
        # The tone travels with the message, so that a hint does not spoil the cached prefix.
        opening = packet.opening(scope, inbound, tone=toned.removeprefix(prompt).strip())
        return record.begin(scope, inbound.id, f"{prompt}\n\n{packet.GUIDE} {FORMATS}", opening)

    def _run_tools(self, scope: Scope, inbound: Inbound, exchange: Exchange) -> None:
        turn = Turn(scope, self._settings.kade_monthly_budget, inbound, wording_of(inbound.text), has_model=True)
        turn.removals = toolbox.removals(scope, exchange.messages)
        turn.questions = [Ask(asked.text, topic=asked.topic) for asked in exchange.asked]
        response = exchange.messages[-1]["content"]
        results = toolbox.run(turn, response)
        exchange.messages = (*exchange.messages, {"role": "user", "content": results})
        exchange.asked += tuple(ask.stored() for ask in turn.questions[len(exchange.asked) :])
        # Calls with no words beside them are how the model says that it has more to do.
        finished = text_of(response) and toolbox.all_changed(results)
        exchange.stop_reason = Next.CHANGED if finished else Next.ASK


def _outcome(scope: Scope, exchange: Exchange) -> Answer:
    so_far = Answer(asked=exchange.asked, not_done=tuple(toolbox.not_done(exchange.messages)))
    if exchange.stop_reason not in (Next.REPLY, Next.CHANGED):
        return replace(so_far, failure=_FAILURES[Next(exchange.stop_reason or "")])
    last = exchange.messages[-2 if exchange.stop_reason == Next.CHANGED else -1]
    said = storable(text_of(last["content"])) if last["role"] == "assistant" else ""
    if not (said or exchange.asked or journal.of_turn(scope)):
        return replace(so_far, failure=_EMPTY)
    return replace(so_far, text=said, medical=meds.is_one_named(scope, " ".join([said, *so_far.not_done])))


def open_agent(settings: Settings, database: Database, now: Callable[[], datetime], prompts: Prompts) -> Agent | None:
    """None with no key, or when switched off. The SDK is not imported until the first call."""
    service = endpoint.find(settings)
    if service is None or not settings.kade_agent_enabled:
        return None
    return Agent(settings, ModelClient(settings, service, database, now), database, now, prompts)
