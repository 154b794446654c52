"""The model's tools. Each is made from the actions that name it, so its schema cannot drift from what they take."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from pydantic import ValidationError

from kade.actions.base import Action, catalogue
from kade.agent.lookups import LOOKUPS
from kade.agent.wire import Json
from kade.domain.core.errors import Reason, Refusal, invalid
from kade.domain.core.walltime import Clock
from kade.models.preferences import Preferences

_KEPT = ("type", "enum", "required")


@dataclass(frozen=True)
class Tool:
    name: str
    actions: tuple[type[Action], ...]

    @cached_property
    def _schemas(self) -> dict[type[Action], Json]:
        whole = {action: action.model_json_schema() for action in self.actions}
        return {action: _plain(schema, schema.get("$defs", {})) for action, schema in whole.items()}

    @cached_property
    def definition(self) -> Json:
        schemas = self._schemas.values()
        properties = {name: field for schema in schemas for name, field in schema["properties"].items()}
        required = [name for name in properties if all(name in schema.get("required", ()) for schema in schemas)]
        return {
            "name": self.name,
            "description": " ".join(" ".join(action.__doc__ or "" for action in self.actions).split()),
            "input_schema": {"type": "object", "properties": properties} | ({"required": required} if required else {}),
        }

    def action(self, clock: Clock, arguments: object) -> Action:
        """The action that a call asks for: the first that takes all of its arguments."""
        if not isinstance(arguments, dict):
            raise Refusal(Reason.INVALID, "The arguments must be an object.")
        given = _without_nulls(arguments)
        unknown = {action: given.keys() - schema["properties"].keys() for action, schema in self._schemas.items()}
        chosen = min(unknown, key=lambda action: len(unknown[action]))
        if field := min(unknown[chosen], default=None):
            raise Refusal(Reason.INVALID, f"{field}: it cannot be given here.", field)
        try:
            return chosen.model_validate(given, context=clock)
        except ValidationError as error:
            raise invalid(error) from None
        except OverflowError:
            raise Refusal(Reason.INVALID, "A number or date is out of range.") from None


@cache
def every() -> dict[str, Tool]:
    actions = [action for action in (*catalogue().values(), *LOOKUPS) if action.tool]
    names = dict.fromkeys(action.tool for action in actions)
    return {name: Tool(name, tuple(action for action in actions if action.tool == name)) for name in names}


def definitions(*, lean: bool = False) -> list[Json]:
    """For the model, which pays by the byte. An argument that several tools share is spelled out only once.

    `lean` also leaves out "type": "string", which some models other than Claude cannot do without.
    """
    first_with: dict[str, str] = {}
    shortened = []
    for tool in every().values():
        whole = tool.definition["input_schema"]
        schema = whole | {"properties": {}}
        for name, field in whole["properties"].items():
            first = first_with.setdefault(json.dumps([name, field]), tool.name)
            if field.get("type") == "object" and first != tool.name:
                field = {"type": "object", "description": f"As in {first}"}
            elif field.get("enum") == [*Preferences.model_fields]:  # The context lists them.
                field = {"type": "string"}
            schema["properties"][name] = field
        shortened.append(tool.definition | {"input_schema": _untyped(schema) if lean else schema})
    return shortened


def _untyped(schema: Json) -> Json:
    lean = {key: value for key, value in schema.items() if (key, value) != ("type", "string")}
    if "items" in schema:
        lean["items"] = _untyped(schema["items"])
    if "properties" in schema:
        lean["properties"] = {name: _untyped(field) for name, field in schema["properties"].items()}
    return lean


def action_for(clock: Clock, name: str, arguments: object) -> Action:
    if name not in every():
        raise Refusal(Reason.NOT_FOUND, "There is no such tool.")
    return every()[name].action(clock, arguments)


def _without_nulls(given: Any) -> Any:
    """A model sends null for what it means to leave out."""
    if isinstance(given, dict):
        return {name: _without_nulls(value) for name, value in given.items() if value is not None}
    return [*map(_without_nulls, given)] if isinstance(given, list) else given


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
