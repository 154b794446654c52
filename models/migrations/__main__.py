"""Drafts a migration from the difference between the tables and the migrations so far."""

import argparse
import subprocess
import sys
from contextlib import closing
from typing import Any, Literal

import sqlalchemy as sa
from alembic import command
from alembic.autogenerate.api import AutogenContext
from alembic.config import Config
from sqlmodel import SQLModel

from kade.models.database import Database
from kade.models.migrate import SCRIPTS, revisions, upgrade


def _render(kind: str, item: Any, context: AutogenContext) -> str | Literal[False] | None:
    """A migration names SQLAlchemy's own types, so that it stays as it is when Kade's types change."""
    if kind == "type" and isinstance(item, sa.Enum):
        return f"sa.String(length={item.length})"
    if kind == "type" and isinstance(item, sa.TypeDecorator):
        return f"sa.{item.impl_instance!r}"
    if kind in ("column", "primary_key", "foreign_key") and {"id", "user_id"} <= {*item.table.c.keys()}:
        columns = [item.name] if kind == "column" else item.columns.keys()
        if (kind, columns) == ("column", ["id"]):
            context.imports.add("from kade.models.migrations.parts import owned")
            return "*owned()"
        if columns in (["id"], ["user_id"]):
            return None
    return False


def _is_modelled(name: str | None, kind: str, _: object) -> bool:
    return kind != "table" or name in SQLModel.metadata.tables


def draft(name: str) -> None:
    known = revisions()
    with closing(Database("sqlite://", poolclass=sa.StaticPool)) as database, database.engine.connect() as connection:
        upgrade(connection, known[-1])
        options = {"render_item": _render, "include_name": _is_modelled, "render_as_batch": True}
        config = Config(attributes={"connection": connection, **options})
        config.set_main_option("script_location", str(SCRIPTS))
        command.revision(config, name, autogenerate=True, rev_id=f"{len(known) + 1:04}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help='what changes, such as "add med colour"')
    draft(parser.parse_args().name)
    for step in (["check", "--fix-only"], ["format"]):
        subprocess.run([sys.executable, "-m", "ruff", *step, "--quiet", (SCRIPTS / "versions").resolve()], check=True)
