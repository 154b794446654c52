"""Playing one case through the real steps, on a database of its own."""

import time
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from kade.actions.perform import perform
from kade.actions.turn import Turn
from kade.admin.replay import Player
from kade.agent import tools
from kade.agent.loop import Agent
from kade.domain.outbox import inbox
from kade.domain.people import spend
from kade.evaluation import crowd, facts, grading
from kade.evaluation.cases import SET_UP_AT, ZONE, Case
from kade.models.choices import ChannelName, InboundKind
from kade.models.database import Database
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.settings import Settings
from kade.steps import inbound


@dataclass(frozen=True)
class Graded:
    faults: list[str]
    seconds: list[float]
    """For each message, from storing it to the model's last word."""
    spent: spend.Totals


def run(settings: Settings, case: Case) -> Graded:
    """Every message goes straight to the model, because the rules would answer many of them for it."""
    with closing(Database.throwaway()) as database:
        runtime = Runtime(settings, database)
        agent = _set_up(runtime, case)
        with runtime.reading(OWNER) as scope:
            before, seconds, faults = facts.snapshot(scope), [], []
        for number, text in enumerate(case.say):
            with runtime.writing(OWNER) as scope:
                kind = InboundKind.VOICE if case.voice else InboundKind.TEXT
                stored = inbox.receive(scope, ChannelName.LOCAL, str(number), text, kind=kind)
                options_open = bool(scope.user.question and scope.user.question.options)
            if options_open and inbound.answer_by_rules(runtime, stored.id):
                continue  # Only the rules can give a yes to a question of Kade's own.
            started = time.perf_counter()
            answer = agent.answer(OWNER, stored.id)
            seconds.append(time.perf_counter() - started)
            if answer.failure:
                faults = [answer.failure]
                break
            inbound.answer_by_model(runtime, stored.id)  # It finds the loop recorded, and only sends the reply.
        with runtime.reading(OWNER) as scope:
            faults = faults or grading.faults(case.expect, before, facts.snapshot(scope))
            if case.asks and not faults and scope.user.question is None:
                faults = ["wanted a question"]
            return Graded(faults, seconds, spend.month(scope))


def _set_up(runtime: Runtime, case: Case) -> Agent:
    """The model is off meanwhile, so that the hourly review costs nothing."""
    agent, runtime.agent = runtime.agent, None
    assert agent, "the caller has checked the settings"
    player = Player(runtime, ZONE, _instant(SET_UP_AT))
    for call in (*case.given, *(crowd.calls() if case.crowded else ())):
        with runtime.writing(OWNER) as scope:
            arguments = {name: value for name, value in call.items() if name != "tool"}
            perform(Turn(scope, 0, confirmed=True), tools.action_for(scope.clock, call["tool"], arguments))
    player.run_until(_instant(case.at))
    runtime.agent = agent
    agent.client.warm_up()
    return agent


def _instant(local: datetime) -> datetime:
    return local.replace(tzinfo=ZoneInfo(ZONE)).astimezone(UTC)
