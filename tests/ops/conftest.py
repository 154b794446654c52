import os
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from kade.admin.startup import open_runtime
from kade.cli.main import app
from kade.settings import load_settings
from tests.ops.managers import Managers
from tests.ops.populated import populate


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


@pytest.fixture
def household(home, database_url, monkeypatch):
    """A Kade in use, on each kind of database in turn."""
    monkeypatch.setenv("KADE_DATABASE_URL", database_url)
    opened = open_runtime(load_settings())
    with closing(opened.database):
        populate(opened)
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
