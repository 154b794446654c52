"""Drafts a migration from the difference between the tables and the migrations so far."""

import argparse
import subprocess
import sys
from contextlib import closing
from typing import Any, Literal

import sqlalchemy as sa
from alembic import command
from alembic.autogenerate import renderers
from alembic.config import Config
from alembic.operations import MigrateOperation
from sqlmodel import SQLModel

from kade.models.database import Database
from kade.models.migrate import SCRIPTS, revisions, upgrade


class _DialectStatements(MigrateOperation):
    """What the tables add by hand for one database, such as full-text search. Alembic cannot see it."""

    def __init__(self, dialect: str) -> None:
        self.dialect = dialect
        self.statements: list[str] = []
        SQLModel.metadata.create_all(sa.create_mock_engine(f"{dialect}://", self._note), checkfirst=False)

    def _note(self, statement: Any, *_: Any, **__: Any) -> None:
        if isinstance(statement, sa.DDL):
            self.statements.append(" ".join(str(statement).split()))


@renderers.dispatch_for(_DialectStatements)
def _render_statements(_: object, operation: _DialectStatements) -> str:
    calls = "".join(f"\nop.execute({statement!r})" for statement in operation.statements)
    return f"if op.get_bind().dialect.name == {operation.dialect!r}:{calls}" if calls else ""


def _plain_type(kind: str, item: Any, _: object) -> str | Literal[False]:
    """A migration names SQLAlchemy's own types, so that it stays as it is when Kade's types change."""
    if kind == "type" and isinstance(item, sa.Enum):
        return f"sa.String(length={item.length})"
    if kind == "type" and isinstance(item, sa.TypeDecorator):
        return f"sa.{item.impl_instance!r}"
    return False


def _is_modelled(name: str | None, kind: str, _: object) -> bool:
    return kind != "table" or name in SQLModel.metadata.tables


def draft(name: str) -> None:
    known = revisions()

    def add_statements(_: object, __: object, scripts: list[Any]) -> None:
        if not known:
            scripts[0].upgrade_ops.ops += [_DialectStatements("sqlite"), _DialectStatements("postgresql")]
        scripts[0].downgrade_ops.ops = []

    with closing(Database("sqlite://", poolclass=sa.StaticPool)) as database, database.engine.connect() as connection:
        if known:
            upgrade(connection, known[-1])
        options = {"render_item": _plain_type, "include_name": _is_modelled, "render_as_batch": bool(known)}
        config = Config(attributes={"connection": connection, "process_revision_directives": add_statements, **options})
        config.set_main_option("script_location", str(SCRIPTS))
        command.revision(config, name, autogenerate=True, rev_id=f"{len(known) + 1:04}")
    subprocess.run([sys.executable, "-m", "ruff", "format", (SCRIPTS / "versions").resolve()], check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help='what changes, such as "add med colour"')
    parser.add_argument("--first", action="store_true", help="replace every migration: only before the first release")
    arguments = parser.parse_args()
    if arguments.first:
        for file in (SCRIPTS / "versions").glob("[0-9]*.py"):
            file.unlink()
    draft(arguments.name)
