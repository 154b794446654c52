"""Column types and the base of every table that belongs to a user."""

from enum import StrEnum
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlmodel import Field, SQLModel

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}


class ValueType(sa.TypeDecorator[Any]):
    """A typed value kept as JSON. Assign a new value to change it."""

    impl = sa.JSON(none_as_null=True)
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape
        self._adapter: TypeAdapter[Any] = TypeAdapter(shape)

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> Any:
        return None if value is None else self._adapter.dump_python(value, mode="json")

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> Any:
        return None if value is None else self._adapter.validate_python(value)


def stored(shape: Any, default: Any = None) -> Any:
    return Field(default=default, sa_column=sa.Column(ValueType(shape), nullable=default is None))


def choice(options: type[StrEnum], default: StrEnum | None = None) -> Any:
    """Make an enum column. It is plain text in every database, so that a new member needs no migration."""
    kind = sa.Enum(options, native_enum=False, length=20, values_callable=lambda members: [*map(str, members)])
    return Field(default=default, sa_column=sa.Column(kind, nullable=False))


def table_args(*items: Any) -> tuple[Any, ...]:
    """Add that ids are never reused, because a button in an old message may still name one."""
    return *items, {"sqlite_autoincrement": True}


class Row(SQLModel):
    id: int = Field(default=None, primary_key=True)
    user_id: str = Field(foreign_key="users.id", ondelete="CASCADE")
