"""Getting one response from the service before a deadline, or saying why not."""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property, partial
from threading import Thread
from typing import TYPE_CHECKING

from pydantic import BaseModel, ValidationError

from kade.agent.endpoint import Endpoint
from kade.agent.wire import Json, Request, Response
from kade.domain.core import trail

if TYPE_CHECKING:
    from anthropic import Anthropic, APIStatusError

SILENT = "the model isn't answering"
NEEDS_WORKSPACE = "the model key needs the id of its Anthropic workspace"
_UNKNOWN_MODEL = "the model service doesn't know that model or address"
_PAUSES = (0.5, 1.5)
"""Seconds before each retry, unless the service names its own."""
_NEW_KEY = "Make a new key with no expiry date, and give it to “kade setup model”."
_ADD_CREDIT = "Add credit or raise the limit, on the service's billing page."
_WORKSPACE = "Put the id from Settings, Workspaces (wrkspc_...) in ANTHROPIC_WORKSPACE_ID, or run “kade setup model”."
_BY_WORDS = (
    (("usage limit", "spend limit", "credit balance"), "the model account has reached its spending limit", _ADD_CREDIT),
    (("workspace",), NEEDS_WORKSPACE, _WORKSPACE),
    (("expired",), "the model key has expired", _NEW_KEY),
)
"""Words in a refusal's text, with the cause and its remedy. The status alone does not tell these apart."""
_BY_STATUS = {
    401: ("the model service refused my key, which may have expired", _NEW_KEY),
    402: ("the model account is out of credit", _ADD_CREDIT),
    403: ("the model service refused my key", _NEW_KEY),
    404: (_UNKNOWN_MODEL, "Check the model's name, since old ones are retired, and any ANTHROPIC_BASE_URL."),
    413: ("that is too long for the model", ""),
    429: ("the model is over its rate limit", ""),
    529: ("the model is overloaded", ""),
}


class ModelTrouble(Exception):
    """`cause` is one of our own fixed phrases: a service's error text can quote the user or the key."""

    def __init__(self, cause: str, *, passing: bool = False, retry_after: float | None = None, mend: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.passing = passing
        self.retry_after = retry_after
        self.mend = mend
        """What the owner can do, for trouble that lasts until they do it."""

    @property
    def about_the_model(self) -> bool:
        return self.cause == _UNKNOWN_MODEL


class Lifecycle(BaseModel):
    lifecycle: str = "active"
    retires_at: datetime | None = None


class Transport:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint

    @cached_property
    def sdk(self) -> "Anthropic":
        """Importing it takes a second or more. Its own retries are off because they wait past any deadline."""
        from anthropic import Anthropic

        url, key = self._endpoint.url, self._endpoint.key
        return Anthropic(api_key=key, base_url=url, max_retries=0, default_headers=self._endpoint.headers)

    def send(self, request: Request, deadline: float) -> Response:
        """`deadline` is on the monotonic clock."""
        attempt = partial(self._within, request.body(self._endpoint), deadline)
        for pause in _PAUSES:
            try:
                return trail.step("call-model", attempt)
            except ModelTrouble as trouble:
                wait = pause if trouble.retry_after is None else trouble.retry_after
                if not trouble.passing or time.monotonic() + wait >= deadline:
                    raise
                time.sleep(wait)
        return trail.step("call-model", attempt)

    def _within(self, body: Json, deadline: float) -> Response:
        # An HTTP timeout restarts with each byte, so a trickling response could outlast it for ever.
        seconds = deadline - time.monotonic()
        if seconds <= 0:
            raise ModelTrouble(SILENT)
        outcome: Future[Response] = Future()

        def post() -> None:
            try:
                outcome.set_result(self._post(body, seconds))
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=post, name="model-call", daemon=True).start()
        try:
            return outcome.result(seconds)
        except TimeoutError:
            raise ModelTrouble(SILENT) from None

    def _post(self, body: Json, seconds: float) -> Response:
        with _translated():
            raw = self.sdk.messages.with_raw_response.create(**body, timeout=seconds)
            return Response.model_validate_json(raw.http_response.content)

    def lifecycle(self, model: str, seconds: float) -> Lifecycle:
        """Whether the model is to be retired, from the Models API."""
        with _translated():
            raw = self.sdk.models.with_raw_response.retrieve(model, timeout=seconds)
            return Lifecycle.model_validate_json(raw.http_response.content)


@contextmanager
def _translated() -> Iterator[None]:
    from anthropic import APIConnectionError, APIStatusError

    try:
        yield
    except APIStatusError as error:
        raise _refused(error) from None
    except APIConnectionError:
        raise ModelTrouble(SILENT, passing=True) from None
    except ValidationError:
        raise ModelTrouble("the model service sent something I can't read", passing=True) from None


def _refused(error: "APIStatusError") -> ModelTrouble:
    status, said = error.status_code, error.message.lower()
    passing = status in (408, 409, 429) or status >= 500
    for signs, cause, mend in _BY_WORDS:
        if not passing and any(sign in said for sign in signs):
            return ModelTrouble(cause, mend=mend)
    unexplained = SILENT if passing else f"the model service refused the request (HTTP {status})"
    cause, mend = _BY_STATUS.get(status, (unexplained, ""))
    after = error.response.headers.get("retry-after", "")
    wait = float(after) if after.replace(".", "", 1).isdecimal() else None
    return ModelTrouble(cause, passing=passing, retry_after=wait, mend=mend)
