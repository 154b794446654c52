"""The model's tools. Each is made from the actions that name it, so its schema cannot drift from what they take."""

import json
from dataclasses import dataclass
from functools import cache, cached_property

from pydantic import ValidationError

from kade.actions.base import Action, catalogue
from kade.agent.lookups import LOOKUPS
from kade.agent.wire import Json
from kade.domain.core.errors import Reason, Refusal, invalid
from kade.domain.core.walltime import Clock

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


def definitions() -> list[Json]:
    """For the model, which pays by the byte: an argument that several tools share is spelled out only once."""
    first_with: dict[str, str] = {}
    return [_sharing(tool.definition, first_with) for tool in every().values()]


def _sharing(definition: Json, first_with: dict[str, str]) -> Json:
    properties = dict(definition["input_schema"]["properties"])
    for name, schema in properties.items():
        owner = first_with.setdefault(json.dumps([name, schema]), definition["name"])
        if schema.get("type") == "object" and owner != definition["name"]:
            properties[name] = {"type": "object", "description": f"As in {owner}"}
    return definition | {"input_schema": definition["input_schema"] | {"properties": properties}}


def action_for(clock: Clock, name: str, arguments: object) -> Action:
    if name not in every():
        raise Refusal(Reason.NOT_FOUND, "There is no such tool.")
    return every()[name].action(clock, arguments)


def _without_nulls(arguments: Json) -> Json:
    """A model sends null for what it means to leave out."""

    def cleaned(value: object) -> object:
        if isinstance(value, list):
            return [cleaned(item) for item in value]
        return _without_nulls(value) if isinstance(value, dict) else value

    return {name: cleaned(value) for name, value in arguments.items() if value is not None}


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
