"""A real PostgreSQL on loopback, and fixtures that run a test on both databases."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

from kade.models.database import Database
from kade.models.migrate import migrate
from tests import needs


def _programs():
    """Debian keeps the server's programs off PATH."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return Path(found or needs.program("initdb")).resolve().parent


class Postgres:
    def __init__(self, port):
        self._root = f"postgresql://kade@127.0.0.1:{port}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"kade_{uuid4().hex}"
        with psycopg.connect(f"{self._root}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self._root}/{name}"


@contextmanager
def running(*, durable=False):
    programs = _programs()
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # It refuses to run as root.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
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


@pytest.fixture
def any_database(database_url):
    """A database of each kind in turn, with Kade's tables and no rows."""
    with closing(Database(database_url)) as database:
        migrate(database)
        yield database
