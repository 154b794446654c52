import os
import shutil
import socket
from contextlib import closing
from datetime import timedelta
from functools import cache
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kade.admin.startup import open_runtime
from kade.cli import checks
from kade.cli.main import app
from kade.settings import checked, load_settings
from tests.ops.managers import Managers
from tests.ops.populated import START, populate


@pytest.fixture(autouse=True)
def speech_is_not_loaded(monkeypatch):
    """Doctor takes seconds to load it, and tests/speech/test_trial.py covers that."""
    monkeypatch.setattr(checks, "load_problem", lambda _: None)


@pytest.fixture
def closed():
    """An address that refuses connections, on a port that the test holds."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def home(own_settings):
    return Path(os.environ["KADE_HOME"])


@pytest.fixture
def kade(home):
    """Runs a command, and holds it to its exit status."""

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(app, [*map(str, arguments)], input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def runtime(home):
    opened = open_runtime(load_settings())
    with closing(opened.database):
        yield opened


@pytest.fixture(scope="session")
def new_household(tmp_path_factory):
    """Gives the URL of a new copy of one populated database, on a PostgreSQL server or else in a folder."""

    @cache
    def original(server):
        folder = tmp_path_factory.mktemp("household")
        url = server.new_database() if server else f"sqlite:///{folder}/kade.db"
        with closing((opened := open_runtime(checked(folder, {"kade_database_url": url}))).database):
            populate(opened)
        return url

    def copy(server, folder):
        if server:
            return server.new_database(copying=original(server))
        return f"sqlite:///{shutil.copy(original(None).removeprefix('sqlite:///'), folder)}"

    return copy


@pytest.fixture(params=["sqlite", "postgresql"])
def household(request, new_household, home, tmp_path, monkeypatch):
    """A Kade in use, on each kind of database in turn. Its clock is where `populate` leaves it."""
    server = request.getfixturevalue("postgres") if request.param == "postgresql" else None
    monkeypatch.setenv("KADE_DATABASE_URL", new_household(server, tmp_path))
    opened = open_runtime(load_settings())
    opened.now = lambda: START + timedelta(hours=1)
    with closing(opened.database):
        yield opened


@pytest.fixture
def idle_managers(tmp_path, monkeypatch):
    """They accept every command, and start nothing."""
    stand_ins = Managers(tmp_path)
    for name, value in stand_ins.env.items():
        monkeypatch.setenv(name, value)
    return stand_ins


@pytest.fixture
def managers(idle_managers, home):
    with idle_managers.starting_kade(home):
        yield idle_managers
