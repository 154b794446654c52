"""Everything that Kade knows, as JSON."""

from collections.abc import Iterator

import sqlalchemy as sa
from pydantic_core import to_json
from sqlmodel import SQLModel
from sqlmodel.main import default_registry

from kade.models import snapshots
from kade.models.migrate import revisions
from kade.models.users import User
from kade.runtime import Runtime


def as_json(runtime: Runtime, user_id: str | None = None) -> Iterator[bytes]:
    """One object with an array for each table, in pieces, so that years of data need little memory."""
    yield b'{"format": %s, "exported_at": %s' % (to_json(revisions()[-1]), to_json(runtime.now()))
    with snapshots.frozen(runtime.database) as connection:
        for name, query in _queries(user_id):
            yield b",\n%s: [" % to_json(name)
            for index, row in enumerate(connection.execute(query.execution_options(yield_per=1000)).mappings()):
                yield (b",\n  " if index else b"\n  ") + to_json(dict(row))
            yield b"]"
    yield b"}\n"


def shown_fields() -> Iterator[tuple[sa.Table, type[SQLModel], list[str]]]:
    """Each table, parents first, with the fields that an export holds. One that is kept out of repr() is a secret."""
    models = {mapper.local_table: mapper.class_ for mapper in default_registry.mappers}
    for table in SQLModel.metadata.sorted_tables:
        yield table, models[table], [name for name, field in models[table].model_fields.items() if field.repr]


def _queries(user_id: str | None) -> Iterator[tuple[str, sa.Select[*tuple[object, ...]]]]:
    for table, model, fields in shown_fields():
        query = sa.select(*(table.c[name] for name in fields)).order_by(*table.primary_key)
        owner = table.c.id if model is User else table.c.get("user_id")
        if user_id is None:
            yield table.name, query
        elif owner is not None:
            yield table.name, query.where(owner == user_id)
