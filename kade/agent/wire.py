"""A request to the Messages API, and its response."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, Field, NonNegativeInt, field_validator

from kade.agent import model_ids
from kade.agent.endpoint import Endpoint

Json = dict[str, Any]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


@dataclass(frozen=True)
class Request:
    model: str
    system: str
    messages: Sequence[Mapping[str, Any]]
    tools: Sequence[Json] = ()
    output_schema: Json | None = None
    max_tokens: int = 4096
    """Thinking counts toward it."""
    cache: bool = False

    def body(self, endpoint: Endpoint) -> Json:
        body: Json = {"model": endpoint.model_id(self.model), "max_tokens": self.max_tokens}
        if self.tools:
            body["tools"] = [*self.tools]
        if system := self._system():
            # The cached prefix runs tools, system, messages, so this one marker covers the tools too.
            marker = {"cache_control": {"type": "ephemeral"}} if self.cache else {}
            body["system"] = [{"type": "text", "text": system, **marker}]
        output: Json = {"effort": "low"} if model_ids.thinks_by_default(self.model) else {}
        if self.output_schema and model_ids.is_claude(self.model):
            output["format"] = {"type": "json_schema", "schema": self.output_schema}
        return {**body, "messages": [*self.messages], **({"output_config": output} if output else {})}

    def _system(self) -> str:
        """Ollama and its kind drop `output_config.format`, so other models are asked for the form in words."""
        if self.output_schema is None or model_ids.is_claude(self.model):
            return self.system
        form = f"Answer with one JSON object and nothing else. Its schema: {json.dumps(self.output_schema)}"
        return f"{self.system}\n\n{form}".strip()


class CacheWrites(BaseModel):
    ephemeral_1h_input_tokens: NonNegativeInt = 0


class CostDetails(BaseModel):
    upstream_inference_cost: Dollars | None = None


class Usage(BaseModel):
    input_tokens: NonNegativeInt | None = None
    output_tokens: NonNegativeInt | None = None
    cache_creation_input_tokens: NonNegativeInt | None = None
    cache_read_input_tokens: NonNegativeInt | None = None
    cache_creation: CacheWrites | None = None
    # OpenRouter adds these three.
    cost: Dollars | None = None
    is_byok: bool | None = None
    cost_details: CostDetails | None = None


class Response(BaseModel):
    content: list[Json]
    """As it came, because thinking blocks must go back untouched."""
    stop_reason: str | None = None
    usage: Usage = Usage()

    @field_validator("content")
    @classmethod
    def _usable(cls, blocks: list[Json]) -> list[Json]:
        needs = {"text": ("text",), "tool_use": ("id", "name")}
        needed = (block.get(key) for block in blocks for key in needs.get(str(block.get("type")), ()))
        if not all(isinstance(value, str) for value in needed):
            raise ValueError("a block is incomplete")
        # The API can send a blank text block, and refuses to be sent one.
        return [block for block in blocks if block.get("type") != "text" or block["text"].strip()]

    @property
    def text(self) -> str:
        return text_of(self.content)

    @property
    def json_text(self) -> str:
        """The JSON object in its text, without any code fence or sentence around it."""
        return self.text[self.text.find("{") : self.text.rfind("}") + 1]


def blocks_of(content: Sequence[Json], kind: str) -> list[Json]:
    return [block for block in content if block.get("type") == kind]


def text_of(content: Sequence[Json]) -> str:
    return "\n".join(block["text"].strip() for block in blocks_of(content, "text"))
