"""Every failure leaves in one shape: `ok: false`, `error`, `field`."""

import logging
import re
from typing import Any, Literal

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, Field, ValidationError
from sqlalchemy.exc import OperationalError
from starlette.exceptions import HTTPException

from kade.actions.asking import Ask
from kade.domain.core.errors import Reason, Refusal, in_plain_words, invalid, storable
from kade.web.access import AlreadyDone
from kade.web.console.rendering import bare_page

log = logging.getLogger(__name__)
_STATUS = {Reason.INVALID: 400, Reason.VAGUE: 400, Reason.NOT_FOUND: 404}
_UNION_MEMBER = re.compile(r"^[A-Z][a-z]+$|^constrained-|\[")
_UNPARSED = "The body is not UTF-8, is nested too deeply, or holds a number that is too long."


class Choice(BaseModel):
    label: str
    actions: list[dict[str, Any]] = Field(description="Send these to `/users/{id}/do` to pick it")


class Failure(BaseModel):
    ok: Literal[False] = False
    error: str
    field: str | None = None
    reason: Reason | None = None
    options: list[Choice] = Field(default=[], exclude_if=lambda value: not value, description="When it is a question")


def failure(status: int, error: str, field: str | None = None, reason: Reason | None = None) -> JSONResponse:
    body = Failure(error=storable(error), field=field and storable(field), reason=reason)
    return JSONResponse(body.model_dump(), status)


def _answer(
    request: Request, status: int, error: str, field: str | None = None, reason: Reason | None = None
) -> Response:
    """Report a failure as JSON, or as a page to a browser that asked for one."""
    if request.method != "GET" or "text/html" not in request.headers.get("accept", ""):
        return failure(status, error, field, reason)
    if status == 401:
        return bare_page("signin", status, expired=False)
    return bare_page("failure", status, missing=status == 404, error=error)


def _fault_in(error: RequestValidationError) -> tuple[str, str | None]:
    """The cause and the field. Where a field can take two forms, the one that got further is reported."""
    faults = error.errors()
    fault = max((one for one in faults if one["loc"][:2] == faults[0]["loc"][:2]), key=lambda one: len(one["loc"]))
    if fault["type"] == "json_invalid":
        return f"The body is not valid JSON, at character {fault['loc'][1]}: {fault['ctx']['error']}.", None
    cause = in_plain_words(fault)
    if field := ".".join(str(part) for part in fault["loc"][1:] if not _UNION_MEMBER.search(str(part)))[:200]:
        return f"{field}: {cause}.", field
    if fault["type"] == "value_error":
        return f"That can't work: {cause}.", None
    return "The body must be a JSON object, sent with Content-Type: application/json.", None


def install(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> Response:
        return _answer(request, _STATUS.get(refusal.reason, 409), refusal.message, refusal.field, refusal.reason)

    @app.exception_handler(Ask)
    async def asked(request: Request, ask: Ask) -> Response:
        options = [Choice(label=one.phrases[0], actions=[*one.requests]) for one in ask.options]
        body = Failure(error=ask.message, field=ask.field, reason=ask.reason, options=options)
        return JSONResponse(body.model_dump(), 409)

    @app.exception_handler(AlreadyDone)
    async def repeated(request: Request, done: AlreadyDone) -> Response:
        return JSONResponse({"ok": True, "changes": [{"receipt": receipt} for receipt in done.receipts]})

    @app.exception_handler(ValidationError)
    async def impossible(request: Request, error: ValidationError) -> Response:
        return await refused(request, invalid(error))

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> Response:
        return _answer(request, 400, *_fault_in(error), Reason.INVALID)

    @app.exception_handler(HTTPException)
    async def turned_away(request: Request, error: HTTPException) -> Response:
        # FastAPI reports whatever the JSON parser could not cope with in one vague phrase.
        unparsed = isinstance(error.__cause__, RecursionError | ValueError)
        response = _answer(request, error.status_code, _UNPARSED if unparsed else error.detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(OperationalError)
    async def unavailable(request: Request, error: OperationalError) -> Response:
        log.error("The database failed a request with %s", type(error.orig).__name__)
        return _answer(request, 503, "The database is busy, full or out of reach. Nothing was changed: try again.")
