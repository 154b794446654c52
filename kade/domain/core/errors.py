"""Why the domain says no."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any

from pydantic import ValidationError

from kade.models.columns import Row


class Reason(StrEnum):
    INVALID = "invalid"
    NOT_FOUND = "not_found"
    BUCKET_FULL = "bucket_full"
    VAGUE = "vague"
    DUPLICATE = "duplicate"
    CONFLICT = "conflict"
    NEEDS_ANSWER = "needs_answer"


class Refusal(Exception):
    """Nothing was changed. `message` is for the user; str() holds none of their text, so it is safe to log."""

    def __init__(self, reason: Reason, message: str, field: str | None = None, rows: Sequence[Row] = ()) -> None:
        super().__init__(reason)
        self.reason = reason
        self.message = message
        self.field = field
        self.rows = rows
        """What stands in the way: the bucket's todos, or the existing copy."""


_PLAIN_WORDS = {
    "missing": "this is needed",
    "greater_than": "use more than {gt}",
    "greater_than_equal": "use {ge} or more",
    "less_than_equal": "use {le} or less",
    "string_too_short": "this can't be empty",
    "string_too_long": "use {max_length} characters or fewer",
    "too_long": "give {max_length} at most",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "use a whole number"),
    **dict.fromkeys(("float_type", "float_parsing", "finite_number"), "use a number"),
    **dict.fromkeys(("time_type", "time_parsing"), "give a time such as 22:00"),
    **dict.fromkeys(("date_type", "date_parsing", "date_from_datetime_parsing"), "give a date such as 2030-01-31"),
}


def in_plain_words(fault: Mapping[str, Any]) -> str:
    """What is wrong with a value, from one of pydantic's errors."""
    if words := _PLAIN_WORDS.get(fault["type"]):
        return words.format(**fault.get("ctx", {}))
    return str(fault["msg"]).removeprefix("Value error, ")


def invalid(error: ValidationError) -> Refusal:
    fault = error.errors()[0]
    field = ".".join(map(str, fault["loc"])) or None
    cause = in_plain_words(fault)
    return Refusal(Reason.INVALID, f"{field}: {cause}." if field else f"That can't work: {cause}.", field)


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and no database takes half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


def checked(text: str, field: str, limit: int, *, required: bool = True) -> str:
    text = storable(text).strip()
    if required and not text:
        raise Refusal(Reason.INVALID, f"The {field} is empty.", field)
    if len(text) > limit:
        raise Refusal(Reason.INVALID, f"The {field} is over the limit of {limit:,} characters.", field)
    return text
