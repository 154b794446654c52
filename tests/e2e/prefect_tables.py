"""Making a Prefect server's first start cheap: its migrations take as long as all the rest of it."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from tests.e2e.harness import clean_environment

_SAVED = user_cache_path("kade", appauthor=False) / "test-prefect" / f"{version('prefect')}.db"


def copy_into(folder):
    """Give a server's folder a database with Prefect's tables and no runs."""
    _SAVED.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{_SAVED}.lock"):
        if not _SAVED.exists():
            _make()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    shutil.copy(_SAVED, folder / "prefect.db")


def _make():
    with TemporaryDirectory(dir=_SAVED.parent) as home:
        upgrade = [sys.executable, "-P", "-m", "prefect", "server", "database", "upgrade", "--yes"]
        subprocess.run(upgrade, env=clean_environment() | {"PREFECT_HOME": home}, cwd=home, check=True)
        with closing(sqlite3.connect(Path(home, "prefect.db"))) as database:
            database.execute("VACUUM INTO ?", [str(whole := Path(home, "whole.db"))])
        whole.replace(_SAVED)
