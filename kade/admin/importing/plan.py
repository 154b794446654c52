"""What an import would add: counted for the preview, and in pieces small enough not to hold up a dose."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple, TypeVar

from sqlmodel import SQLModel

from kade.domain.core.scope import Scope
from kade.models.columns import Row
from kade.models.imports import LeftOut, OfferedMed

T = TypeVar("T")
Added = Iterable[tuple[str, int]]
"""The table and id of each new row."""
BATCH = 200
EXAMPLES = 8
"""How many things a preview shows."""


class Piece(NamedTuple):
    """The work of one transaction."""

    rows: int
    store: Callable[[Scope], Added]


@dataclass
class Plan:
    sources: list[str] = field(default_factory=list)
    new: Counter[str] = field(default_factory=Counter)
    """How many of each kind of thing, by its noun."""
    known: int = 0
    """How many things Kade has already."""
    overdue: int = 0
    examples: list[str] = field(default_factory=list)
    meds: list[OfferedMed] = field(default_factory=list)
    calendars: list[tuple[str, bytes]] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)

    def in_batches(self, items: Sequence[T], store: Callable[[Sequence[T], Scope], Added]) -> None:
        batches = (items[start : start + BATCH] for start in range(0, len(items), BATCH))
        self.pieces += [Piece(len(batch), partial(store, batch)) for batch in batches]

    @property
    def is_empty(self) -> bool:
        return not (self.pieces or self.meds or self.calendars)


def saved(scope: Scope, model: type[Row], rows: Sequence[dict[str, Any]]) -> list[tuple[str, int]]:
    """Insert plain values, which takes a fraction of the time of making an object of each. Ids come back in order."""
    if not rows:
        return []
    table = SQLModel.metadata.tables[str(model.__tablename__)]
    optional = {
        name: one.default for name, one in model.model_fields.items() if not (one.is_required() or name == "id")
    }
    whole = [optional | row | {"user_id": scope.user.id} for row in rows]
    ids = scope.session.connection().scalars(table.insert().returning(table.c.id, sort_by_parameter_order=True), whole)
    return [(table.name, row_id) for row_id in ids]
