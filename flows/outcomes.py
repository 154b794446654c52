"""How a run ended, named so that a list of runs in the Prefect UI reads as an account of the day."""

from typing import Any

from prefect.client.schemas.objects import State
from prefect.states import Completed, Failed

from kade.steps.faults import StepFailed
from kade.tasks.delivery import send_outbox
from kade.tasks.inbound import give_up

Outcome = State[Any]


def done(name: str) -> Outcome:
    return Completed(name=name)


def failed(name: str, message: str) -> Outcome:
    return Failed(name=name, message=message)


def unanswered(inbound_id: int, user_id: str, failure: StepFailed) -> Outcome:
    """Storage trouble leaves the message in the inbox, where the host tries it again. Anything else ends it."""
    if failure.passing:
        return failed("LeftInInbox", str(failure))
    give_up(inbound_id, failure.for_user)
    send_outbox(user_id)
    return failed("GaveUp", str(failure))
