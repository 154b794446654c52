"""Why the domain says no."""

from collections.abc import Sequence
from enum import StrEnum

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


def invalid(error: ValidationError) -> Refusal:
    fault = error.errors()[0]
    field = ".".join(map(str, fault["loc"])) or None
    cause = fault["msg"].removeprefix("Value error, ")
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
