"""A real PostgreSQL on loopback, and fixtures that run a test on both databases."""

import os
import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

from kade.models.database import Database
from kade.models.migrate import migrate
from tests import databases, needs
from tests.servers.loopback import free_port


def _programs():
    """Debian keeps the server's programs off PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found or needs.program("initdb")).resolve().parent


class Postgres:
    def __init__(self, port):
        self._root = f"postgresql://kade@127.0.0.1:{port}"

    def new_database(self, copying="template1"):
        """The URL of an empty database, or of a copy of the one at another URL, which must be closed."""
        name = f"kade_{uuid4().hex}"
        with psycopg.connect(f"{self._root}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {copying.rpartition('/')[2]}")
        return f"{self._root}/{name}"

    @cached_property
    def with_tables(self):
        """The URL of a database to copy, with Kade's tables and no rows."""
        with closing(Database(url := self.new_database())) as database:
            migrate(database)
        return url


@contextmanager
def running(*, durable=False):
    programs = _programs()
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # It refuses to run as root.
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [programs / program, "-D", Path(folder, "data"), *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=kade", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        # A zone other than UTC shows up any instant that is stored or read as wall time.
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c timezone=Asia/Kathmandu -c fsync={durable}"
        run("pg_ctl", "start", "--wait", "--log", Path(folder, "log"), "-o", options)
        try:
            yield Postgres(port)
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


@pytest.fixture(scope="session")
def postgres():
    with running() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind in turn."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'kade.db'}"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_database(request, tmp_path):
    """A database of each kind in turn, with Kade's tables and no rows."""
    if request.param == "sqlite":
        database = databases.with_tables(f"sqlite:///{tmp_path / 'kade.db'}")
    else:
        server = request.getfixturevalue("postgres")
        database = Database(server.new_database(copying=server.with_tables))
    with closing(database):
        yield database
