"""Trying the model settings, for `kade setup` and `kade doctor`."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from kade.agent import endpoint, model_ids, reviewer
from kade.agent.transport import NEEDS_WORKSPACE, ModelTrouble, Transport
from kade.agent.wire import Request
from kade.settings import Settings

_SECONDS = 30
_GREETING = [{"role": "user", "content": "Say OK."}]


@dataclass(frozen=True)
class Trial:
    setting: str
    """The one that names this model."""
    model: str
    trouble: ModelTrouble | None = None
    deprecated: bool = False
    retires_on: date | None = None


def trials(settings: Settings) -> Iterator[Trial]:
    """A call of a few tokens to each model in use, in the form that Kade will send."""
    service = endpoint.find(settings)
    if service is None:
        trouble = ModelTrouble("there is no key for the model service", mend=f"To add one, {endpoint.NO_KEY}.")
        yield Trial("KADE_MODEL", settings.kade_model, trouble)
        return
    transport = Transport(service)
    chat = Request(settings.kade_model, "", _GREETING, max_tokens=16)
    review = Request(endpoint.review_model(settings), "", _GREETING, output_schema=reviewer.SCHEMA, max_tokens=16)
    first = _try(transport, "KADE_MODEL", chat)
    yield first
    if review.model != chat.model:
        second = _try(transport, "KADE_REVIEW_MODEL", review)
        if not _same_fault(first, second):
            yield second


def _same_fault(first: Trial, second: Trial) -> bool:
    """A refused key, for one, is reported once."""
    if not (first.trouble and second.trouble) or second.trouble.about_the_model:
        return False
    return first.trouble.cause == second.trouble.cause


def _try(transport: Transport, setting: str, request: Request) -> Trial:
    try:
        transport.send(request, time.monotonic() + _SECONDS)
    except ModelTrouble as trouble:
        return Trial(setting, request.model, trouble)
    if model_ids.is_claude(request.model):
        with suppress(ModelTrouble):  # Only Anthropic's own service says when a model will be retired.
            life = transport.lifecycle(request.model, _SECONDS)
            retires_on = life.retires_at.date() if life.retires_at else None
            return Trial(setting, request.model, None, life.lifecycle == "deprecated", retires_on)
    return Trial(setting, request.model)


def needs_workspace(settings: Settings) -> bool:
    """Whether the key is of the kind that must name a workspace. Asking costs nothing."""
    if (service := endpoint.find(settings)) is None or service.openrouter:
        return False
    try:
        Transport(service).lifecycle(settings.kade_model, _SECONDS)
    except ModelTrouble as trouble:
        return trouble.cause == NEEDS_WORKSPACE
    return False
