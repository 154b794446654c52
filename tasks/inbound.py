"""Answering one stored message."""

from kade.steps import faults, inbound, voice
from kade.tasks.base import runtime, step


@step(timeout=60)
def answer_by_rules(inbound_id: int) -> bool:
    return inbound.answer_by_rules(runtime(), inbound_id)


# The agent keeps its own deadline, which a setting can raise to ten minutes.
@step(timeout=11 * 60)
def answer_by_model(inbound_id: int) -> None:
    inbound.answer_by_model(runtime(), inbound_id)


@step(timeout=10 * 60, retry_after=(1, 5, 15))
def fetch_audio(inbound_id: int) -> None:
    voice.fetch(runtime(), inbound_id)


# The first memo waits for the weights to download. The transcriber stops a stalled process much sooner.
@step(timeout=3 * 60 * 60, retry_after=(1, 5))
def transcribe(inbound_id: int) -> None:
    voice.transcribe(runtime(), inbound_id)


@step(timeout=60)
def give_up(inbound_id: int, cause: str) -> None:
    faults.give_up(runtime(), inbound_id, cause)
