import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa
from sqlmodel import SQLModel

from kade.admin import backups, restoring
from kade.admin.startup import open_runtime
from kade.domain.meds import doses, meds
from kade.domain.notes import notes
from kade.models import migrate as migrating
from kade.models.database import Database
from kade.models.migrate import VERSION, migrate, revision_of, revisions, upgrade
from kade.settings import load_settings
from tests.ops.populated import FORMATS, NOTE, START, rows

STALE = "The tables changed: run `make migration NAME=...`."


def _tables(connection):
    inspector = sa.inspect(connection)
    parts = (inspector.get_columns, inspector.get_foreign_keys, inspector.get_unique_constraints, inspector.get_indexes)
    return {name: {repr(_as_text(item)) for part in parts for item in part(name)} for name in SQLModel.metadata.tables}


def _as_text(item):
    """A partial index's condition has no repr of its own, and a column added later has a default for old rows."""
    item = {**item, "default": None}
    return {**item, "dialect_options": {key: str(value) for key, value in item.get("dialect_options", {}).items()}}


def _extras(connection):
    """Indexes and triggers, some of which Alembic cannot see, and which tables never reuse an id."""
    query = {
        "sqlite": "SELECT name, sql LIKE '%AUTOINCREMENT%' FROM sqlite_master",
        "postgresql": "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public'",
    }[connection.dialect.name]
    return {row for row in connection.execute(sa.text(query)) if VERSION.name not in row[0]}


def test_migrations_build_the_same_tables_as_a_new_database(database_url, tmp_path, request):
    other = f"sqlite:///{tmp_path / 'new.db'}"
    if not database_url.startswith("sqlite"):
        other = request.getfixturevalue("postgres").new_database()
    with closing(Database(database_url)) as migrated, closing(Database(other)) as new:
        migrate(new)
        with migrated.engine.connect() as connection, new.engine.connect() as reference:
            upgrade(connection, "head")
            assert _tables(connection) == _tables(reference), STALE
            assert _extras(connection) == _extras(reference), STALE


@pytest.mark.parametrize("revision", sorted(sample.stem for sample in FORMATS.glob("*.db")))
def test_data_from_every_earlier_format_is_still_there(revision, database_url, home, monkeypatch):
    monkeypatch.setenv("KADE_DATABASE_URL", database_url)
    settings = load_settings()
    restoring.restore(settings, FORMATS / f"{revision}.db", START, running=False)
    runtime = open_runtime(settings)
    with closing(runtime.database), runtime.reading("me") as scope:
        kept = rows(runtime.database)
        assert [note.text for note in notes.search(scope, "locker")] == [NOTE]
        [med] = meds.active(scope)
        assert doses.last_taken(scope, med.id).isoformat() == "2027-01-12T14:00:00+00:00"
    with closing(sqlite3.connect(f"{(FORMATS / f'{revision}.db').as_uri()}?mode=ro", uri=True)) as old:
        for name in kept.keys() & {name for (name,) in old.execute("SELECT name FROM sqlite_master")}:
            assert len(kept[name]) == old.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0] > 0, name


@pytest.fixture
def next_version(household, tmp_path, monkeypatch):
    """Gives Kade one more migration, as an upgrade would."""

    def add(*statements):
        scripts = shutil.copytree(migrating.SCRIPTS, tmp_path / "migrations")
        lines = ["import sqlalchemy as sa", "from alembic import op", "revision = '9000'"]
        lines += [f"down_revision = {revisions()[-1]!r}", "def upgrade():", *(f"    {line}" for line in statements)]
        (scripts / "versions" / "9000_next.py").write_text("\n".join(lines))
        monkeypatch.setattr(migrating, "SCRIPTS", scripts)

    return add


def _revision(database):
    with database.engine.connect() as connection:
        return revision_of(connection)


def test_upgrade_takes_a_backup_first_and_keeps_rows_of_a_rebuilt_table(household, next_version):
    before, was = rows(household.database), revisions()[-1]
    recreate = "always" if household.database.is_sqlite else "auto"
    next_version(
        f"with op.batch_alter_table('med', recreate={recreate!r}) as med:",
        "    med.add_column(sa.Column('colour', sa.String()))",
    )
    open_runtime(household.settings).database.close()
    assert (_revision(household.database), rows(household.database)) == ("9000", before)
    [backup] = backups.existing(household.settings, backups.Occasion.MIGRATION)
    with closing(Database(f"sqlite:///{backup}")) as kept:
        assert (_revision(kept), rows(kept)) == (was, before)


def test_failed_upgrade_changes_nothing(household, next_version):
    before, was = rows(household.database), revisions()[-1]
    next_version("op.drop_column('todo', 'steps')", "op.execute('DELETE FROM dose')", "raise ZeroDivisionError")
    with pytest.raises(ZeroDivisionError):
        open_runtime(household.settings)
    assert (_revision(household.database), rows(household.database)) == (was, before)


def test_database_from_a_newer_kade_is_refused_untouched(household, kade):
    backup = kade("backup").stdout.strip()
    with household.database.engine.begin() as connection:
        connection.execute(VERSION.update().values(version_num="9999"))
    before = rows(household.database)
    household.database.close()
    file = migrating.file_of(household.database)
    image = file and file.read_bytes()
    for command in (["token"], ["export"], ["user", "add", "kim"], ["restore", backup], ["doctor"]):
        assert "newer Kade" in kade(*command, status=1).output
    assert (file and file.read_bytes()) == image
    assert (_revision(household.database), rows(household.database)) == ("9999", before)


def test_workers_that_start_together_make_one_database(database_url, monkeypatch):
    monkeypatch.setenv("KADE_DATABASE_URL", database_url)
    with ThreadPoolExecutor(4) as pool:
        runtimes = list(pool.map(open_runtime, [load_settings()] * 4))
    assert len(rows(runtimes[0].database)["users"]) == 1
    for runtime in runtimes:
        runtime.database.close()
