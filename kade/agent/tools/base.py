"""From a typed function to a tool: its schema, the checking of its arguments, and its result."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict, create_model, model_validator

from kade.agent.wire import Json
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.outbox import inbox
from kade.models.columns import Row
from kade.models.messages import Inbound
from kade.models.usage import Asked

Result = Row | str | list[str] | None
"""The row that was saved, or lines to read. Receipts come from the journal, not from the tool."""
_LOOKED_BACK = 20
_KEPT = ("type", "enum", "required")


@dataclass
class Turn:
    """What a tool may need beyond its Scope. It gets one by having a `turn` parameter."""

    inbound: Inbound
    default_budget: float
    asked: list[Asked]
    over: bool = False
    """Set by a tool after which the model is not called again."""

    def ask(self, topic: str, question: str) -> None:
        """Kade puts the question to the user in its own words, whatever the model writes."""
        self.asked.append(Asked(topic=topic, text=question))

    def confirmed(self, scope: Scope, topic: str, question: str) -> bool:
        """Whether this message follows that very question, still open. If not, it is asked now."""
        self.require_answered(topic)
        earlier = [row for row in inbox.recent(scope, _LOOKED_BACK) if row.done_at]
        reply = inbox.reply_to(scope, earlier[-1]) if earlier else None
        lapses = timedelta(minutes=scope.preferences.question_minutes)
        if reply and question in reply.text and timedelta(0) <= scope.now - reply.at <= lapses:
            return True
        self.ask(topic, question)
        return False

    def require_answered(self, topic: str) -> None:
        """The model may not answer a question on the user's behalf."""
        if any(asked.topic == topic for asked in self.asked):
            raise Refusal(Reason.CONFLICT, "The user has not answered Kade's question yet. End your turn.")


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_left_out(cls, values: object) -> object:
        return given(**values) if isinstance(values, dict) else values


class Tool:
    def __init__(self, function: Callable[..., Result]) -> None:
        self.name = function.__name__
        self._function = function
        self._parameters = inspect.signature(function).parameters

    @cached_property
    def _arguments(self) -> type[Arguments]:
        fields: dict[str, Any] = {
            name: (parameter.annotation, ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in self._parameters.items()
            if name not in ("scope", "turn")
        }
        return create_model(self.name, __base__=Arguments, **fields)

    @cached_property
    def definition(self) -> Json:
        schema = self._arguments.model_json_schema()
        return {
            "name": self.name,
            "description": " ".join((self._function.__doc__ or "").split()),
            "input_schema": _plain(schema, schema.get("$defs", {})),
        }

    def __call__(self, scope: Scope, turn: Turn, values: object) -> Result:
        arguments = dict(self._arguments.model_validate(values))
        return self._function(scope, **arguments, **({"turn": turn} if "turn" in self._parameters else {}))


def _plain(schema: Json, definitions: Json) -> Json:
    """Only keywords that every model accepts. Bounds are still enforced, on the way in."""
    if "$ref" in schema:
        return _plain(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        return _plain(schema["anyOf"][0], definitions)
    plain = {key: schema[key] for key in _KEPT if key in schema}
    if "items" in schema:
        plain["items"] = _plain(schema["items"], definitions)
    if "properties" in schema:
        plain["properties"] = {name: _plain(inner, definitions) for name, inner in schema["properties"].items()}
    return plain


def given(**values: Any) -> dict[str, Any]:
    """Those that the model filled in."""
    return {name: value for name, value in values.items() if value is not None}


def needed(field: str, value: str | None) -> str:
    if value is None:
        raise Refusal(Reason.INVALID, f"Give the {field} of a new one, or the id of an existing one.", field)
    return value


def or_none(found: Sequence[str]) -> list[str] | str:
    return [*found] or "Nothing found."
