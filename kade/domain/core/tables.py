"""The tables by the names that the journal uses, and the foreign keys between them."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from sqlmodel import Session, SQLModel, select
from sqlmodel.main import default_registry

_IDS_A_QUERY = 500


R = TypeVar("R")


@dataclass(frozen=True)
class Link:
    """A foreign key from `child.column` to a row of `parent`."""

    child: str
    column: str
    parent: str
    owned: bool
    """The child is deleted with its parent. Otherwise it only loses the link."""


def name_of(row: object) -> str:
    return type(row).__name__.lower()


@cache
def by_name() -> dict[str, type[SQLModel]]:
    return {mapper.class_.__name__.lower(): mapper.class_ for mapper in default_registry.mappers}


@cache
def links() -> list[Link]:
    """Every foreign key but the one to the user, which all rows have."""
    names: dict[Any, str] = {one.local_table: one.class_.__name__.lower() for one in default_registry.mappers}
    return [
        Link(name, key.parent.name, names[key.column.table], key.ondelete == "CASCADE" or not key.parent.nullable)
        for table, name in names.items()
        for key in table.foreign_keys
        if key.parent.name != "user_id"
    ]


def links_to(parent: str) -> list[Link]:
    return [link for link in links() if link.parent == parent]


def links_from(child: str) -> list[Link]:
    return [link for link in links() if link.child == child]


def batches(ids: Collection[Any]) -> Iterator[list[Any]]:
    """Split the ids into lists short enough for one query."""
    listed = list(ids)
    return (listed[start : start + _IDS_A_QUERY] for start in range(0, len(listed), _IDS_A_QUERY))


def rows_where(session: Session, name: str, column: str, values: Collection[Any]) -> list[Any]:
    table = by_name()[name]
    queries = (select(table).where(getattr(table, column).in_(batch)) for batch in batches(values))
    return [row for query in queries for row in session.exec(query)]


def distinct(rows: Iterable[R]) -> list[R]:
    """Return the rows in their order, each once."""
    return [*{id(row): row for row in rows}.values()]
