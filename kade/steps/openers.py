"""The daily step in which the model, about once a month, writes fresh openers. It is shown nothing of the user's."""

from contextlib import suppress

from pydantic import BaseModel, ValidationError

from kade.agent import endpoint
from kade.agent.transport import ModelTrouble
from kade.agent.wire import Json, Request, Response
from kade.domain.core.scope import Scope
from kade.domain.due import openers
from kade.domain.people import spend
from kade.models.usage import Purpose
from kade.runtime import Runtime
from kade.steps.due_work import user_ids

_LINES: Json = {"type": "array", "items": {"type": "string"}}
_SCHEMA: Json = {
    "type": "object",
    "properties": {"doses": _LINES, "habits": _LINES},
    "required": ["doses", "habits"],
    "additionalProperties": False,
}
_ASK = f"Write {openers.WANTED} of each, of {openers.LONGEST} characters at most."


class _Written(BaseModel):
    doses: list[str] = []
    habits: list[str] = []


def write_openers(runtime: Runtime) -> None:
    """A model that fails is tried again the next day. The lines already there serve meanwhile."""
    if runtime.agent is None:
        return
    for user_id in user_ids(runtime):
        if _is_worth_asking(runtime, user_id):
            with suppress(ModelTrouble):
                runtime.agent.client.ask(user_id, Purpose.UPKEEP, _request(runtime), keep=_keep)


def _is_worth_asking(runtime: Runtime, user_id: str) -> bool:
    """The second half of the month's budget is left for the user's own messages."""
    with runtime.reading(user_id) as scope:
        spare = spend.month(scope).cost < spend.budget(scope, runtime.settings.kade_monthly_budget) / 2
        return spare and openers.are_stale(scope)


def _request(runtime: Runtime) -> Request:
    system = runtime.prompts.system(mode_hint=runtime.settings.agentic_mode_hint, job="openers")
    messages = [{"role": "user", "content": _ASK}]
    return Request(endpoint.review_model(runtime.settings), system, messages, output_schema=_SCHEMA)


def _keep(scope: Scope, response: Response) -> None:
    """An unreadable answer is kept as no lines, so that it is not paid for again every day."""
    written = _Written()
    with suppress(ValidationError):
        written = _Written.model_validate_json(response.json_text)
    openers.keep(scope, written.doses, written.habits)
