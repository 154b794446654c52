"""Getting one response from the service before a deadline, or saying why not."""

import time
from concurrent.futures import Future
from functools import cached_property
from threading import Thread
from typing import TYPE_CHECKING

from pydantic import ValidationError

from kade.agent.endpoint import Endpoint
from kade.agent.wire import Json, Request, Response

if TYPE_CHECKING:
    from anthropic import Anthropic, APIStatusError

SILENT = "the model isn't answering"
_PAUSES = (0.5, 1.5)
"""Seconds before each retry, unless the service names its own."""
_CAUSES = {
    401: "the model service refused my key",
    402: "the model account is out of credit",
    403: "the model service refused my key",
    404: "the model service doesn't know that model or address",
    413: "that is too long for the model",
    429: "the model is over its rate limit",
    529: "the model is overloaded",
}


class ModelTrouble(Exception):
    """`cause` is one of our own fixed phrases: a service's error text can quote the user or the key."""

    def __init__(self, cause: str, *, passing: bool = False, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.passing = passing
        self.retry_after = retry_after


class Transport:
    def __init__(self, endpoint: Endpoint, version: str | None = None) -> None:
        self._endpoint = endpoint
        self._headers = {"anthropic-version": version} if version else {}

    @cached_property
    def sdk(self) -> "Anthropic":
        """Importing it takes a second or more. Its own retries are off because they wait past any deadline."""
        from anthropic import Anthropic

        url, key = self._endpoint.url, self._endpoint.key
        return Anthropic(api_key=key, base_url=url, max_retries=0, default_headers=self._headers)

    def send(self, request: Request, deadline: float) -> Response:
        """`deadline` is on the monotonic clock."""
        body = request.body(self._endpoint)
        for pause in _PAUSES:
            try:
                return self._within(body, deadline)
            except ModelTrouble as trouble:
                wait = pause if trouble.retry_after is None else trouble.retry_after
                if not trouble.passing or time.monotonic() + wait >= deadline:
                    raise
                time.sleep(wait)
        return self._within(body, deadline)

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
        from anthropic import APIConnectionError, APIStatusError

        try:
            raw = self.sdk.messages.with_raw_response.create(**body, timeout=seconds)
            return Response.model_validate_json(raw.http_response.content)
        except APIStatusError as error:
            raise _refused(error) from None
        except APIConnectionError:
            raise ModelTrouble(SILENT, passing=True) from None
        except ValidationError:
            raise ModelTrouble("the model service sent something I can't read", passing=True) from None


def _refused(error: "APIStatusError") -> ModelTrouble:
    status, after = error.status_code, error.response.headers.get("retry-after", "")
    passing = status in (408, 409, 429) or status >= 500
    cause = _CAUSES.get(status) or (SILENT if passing else f"the model service refused the request (HTTP {status})")
    if status == 400 and any(
        words in error.message.lower() for words in ("usage limit", "spend limit", "credit balance")
    ):
        cause = "the model account has reached its spending limit"
    return ModelTrouble(
        cause, passing=passing, retry_after=float(after) if after.replace(".", "", 1).isdecimal() else None
    )
