"""Giving an export's rows ids that are free here, and making their references follow."""

import re
from collections import defaultdict
from functools import cache
from typing import Any

from pydantic import BaseModel
from sqlmodel import SQLModel

from kade.domain.core import tables
from kade.domain.core.scope import Scope
from kade.models import snapshots
from kade.models.messages import Inbound

_UNUSUAL_NAMES = {"reply_to": "message", "through_id": "inbound"}
_TURN_OF_A_MESSAGE = re.compile(r"inbound-(\d+)")


@cache
def _target(field: str) -> str | None:
    """The table that a field such as `refill_todo_id` refers to, whether or not it is a foreign key."""
    named = (name for name in tables.by_name() if name != "user" and f"_{field}".endswith(f"_{name}_id"))
    return _UNUSUAL_NAMES.get(field) or next(named, None)


class Renumbering:
    """In an empty Kade every row keeps its id."""

    def __init__(self) -> None:
        self.known: dict[str, dict[int, int]] = defaultdict(dict)
        """By table, the id here of each row that Kade has already."""
        self.new: dict[str, set[int]] = defaultdict(set)
        self._shifts: dict[str, int] = {}

    def reserve(self, scope: Scope) -> None:
        """Set ids aside for the new rows, so that nothing added meanwhile takes one."""
        connection = scope.session.connection()
        highest = snapshots.id_counters(connection)
        for name, ids in self.new.items():
            self._shifts[name] = max(0, highest.get(name, 0) + 1 - min(ids, default=1))
        snapshots.raise_counters(connection, {n: max(ids) + self._shifts[n] for n, ids in self.new.items() if ids})

    def row(self, model: type[SQLModel], row: dict[str, Any]) -> dict[str, Any]:
        moved = {name: self._followed(model, name, value) for name, value in row.items()}
        moved["id"] = self.id_of(model.__name__.lower(), row["id"])
        if "row_id" in row:
            moved["row_id"] = self.id_of(row["kind"], row["row_id"]) or 0
        if turn := _TURN_OF_A_MESSAGE.fullmatch(row.get("turn", "")):
            moved["turn"] = Inbound.turn_of(self.id_of("inbound", int(turn[1])) or 0)
        return moved

    def id_of(self, table: str, old: int) -> int | None:
        """None for a row that was not carried over. No reference may lead outside the import."""
        return old + self._shifts[table] if old in self.new.get(table, ()) else self.known[table].get(old)

    def _followed(self, owner: type[BaseModel], field: str, value: Any) -> Any:
        if isinstance(value, BaseModel):
            return value.model_copy(update={name: self._followed(type(value), name, part) for name, part in value})
        if isinstance(value, tuple):
            return tuple(self._followed(owner, field, part) for part in value)
        if isinstance(value, int) and (table := _target(field)):
            return self.id_of(table, value) or (None if owner.model_fields[field].default is None else 0)
        return value
