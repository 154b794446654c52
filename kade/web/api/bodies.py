"""Request bodies, as other programs write them."""

import re
from difflib import get_close_matches
from functools import cache
from typing import Any, ClassVar

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_snake

from kade.domain.core.errors import Reason, Refusal, storable

OneOrMore = BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)
_EMPTY: tuple[object, ...] = (None, "", [], {})
_BOOKKEEPING = {"id", "user_id", "source", "client", "request_id", "created_at", "updated_at", "timestamp"}
_SAYS_WHEN = re.compile(r"time|da(y|te)|due|deadline|hour|minute|schedul|remind|repeat|recur|rule|cron|when|until|_at$")


def spelled(**synonyms: str) -> BeforeValidator:
    """Let an enum take any letter case or spacing, and these other words for its members."""

    def read(value: object) -> object:
        word = re.sub(r"[\s_-]", "", value.lower()) if isinstance(value, str) else ""
        return synonyms.get(word, word) or value

    return BeforeValidator(read)


def also(*names: str, **options: Any) -> Any:
    """An optional field that goes by several names. The first is its own."""
    others = ", ".join(f"`{name}`" for name in names[1:])
    return Field(default=None, validation_alias=AliasChoices(*names), description=f"Or {others}", **options)


class Body(BaseModel):
    """A field that Kade does not know is refused, unless it is empty or the sender's own bookkeeping."""

    model_config = ConfigDict(extra="allow", str_strip_whitespace=True, allow_inf_nan=False, validate_by_name=True)
    shown_as: ClassVar[type[BaseModel] | None] = None
    """Its read-only fields are let through beside its id, so that a row can be fetched, changed and sent back."""

    @model_validator(mode="before")
    @classmethod
    def _usable_fields(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        fields, known = {to_snake(storable(name[:100])): value for name, value in data.items()}, _names(cls)
        strangers = fields.keys() - known - _BOOKKEEPING - cls._sent_back(fields)
        unknown = sorted(name for name in strangers if fields[name] not in _EMPTY)
        for name in unknown:
            meant = get_close_matches(name, known, n=1, cutoff=0.75)
            if meant or known.keys().isdisjoint(fields) or not cls._can_do_without(name):
                hint = f"Did you mean {meant[0]}?" if meant else f"It takes {', '.join(cls.model_fields)}."
                raise Refusal(Reason.INVALID, f"This has no field called {name}. {hint}", name)
        return {name: fields[name] for name in [*_one_name_each(fields, known), *unknown]}

    @classmethod
    def _sent_back(cls, fields: dict[str, Any]) -> set[str]:
        """Return the read-only names to let through when the body is a fetched row, which is told by its id."""
        shown = set(cls.shown_as.model_fields if cls.shown_as else ())
        return shown if "id" in fields or "id" not in shown else set()

    @classmethod
    def _can_do_without(cls, name: str) -> bool:
        return False

    def given(self, *names: str) -> dict[str, Any]:
        """Those of these fields that were sent and are not null."""
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def sent(self, *names: str) -> dict[str, Any]:
        """Those of these fields that were sent, null or not."""
        return {name: getattr(self, name) for name in names if name in self.model_fields_set}


class LooseBody(Body):
    """Where no dose or reminder is at stake, an unknown field is `ignored`, unless it looks misspelt or says when."""

    @classmethod
    def _can_do_without(cls, name: str) -> bool:
        return not _SAYS_WHEN.search(name)


def _one_name_each(fields: dict[str, Any], known: dict[str, str]) -> list[str]:
    """The known names that were sent. Of two for one field, an empty one gives way."""
    chosen: dict[str, str] = {}
    for name in sorted(filter(known.get, fields), key=lambda name: fields[name] in _EMPTY):
        twin = chosen.setdefault(known[name], name)
        if fields[name] not in (*_EMPTY, fields[twin]):
            raise Refusal(Reason.INVALID, f"{twin} and {name} are the same field. Send one.", name)
    return [*chosen.values()]


@cache
def _names(body: type[Body]) -> dict[str, str]:
    """Each name that is accepted, with the field that it stands for."""
    names = {name: name for name in body.model_fields}
    for name, field in body.model_fields.items():
        if isinstance(field.validation_alias, AliasChoices):
            names |= dict.fromkeys(map(str, field.validation_alias.choices), name)
    return names
