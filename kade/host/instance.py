"""One host for each data folder, and how the other commands find it. It imports nothing heavy."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from kade.saving import saving


@dataclass(frozen=True)
class Presence:
    url: str
    token: str = field(repr=False)
    pid: int
    prefect_url: str
    warning: str | None = None
    """Set while no message is reaching the owner."""


class AlreadyRunning(Exception):
    def __init__(self, home: Path) -> None:
        other = running(home)
        where = f" at {other.url} (process {other.pid})" if other else ""
        super().__init__(f"Kade is already running on {home}{where}. Stop it first, or set another KADE_HOME.")


@contextmanager
def claim(home: Path) -> Iterator[None]:
    """The system drops the lock when the process ends, however it ends."""
    lock = _lock(home)
    try:
        # `claimed` holds the lock for an instant.
        lock.acquire(timeout=1)
    except Timeout:
        raise AlreadyRunning(home) from None
    try:
        _file(home).unlink(missing_ok=True)
        yield
    finally:
        _file(home).unlink(missing_ok=True)
        lock.release()


def claimed(home: Path) -> bool:
    """True from the first moment of `kade up`, before it serves."""
    if not home.is_dir():
        return False
    try:
        with _lock(home).acquire(timeout=0):
            return False
    except Timeout:
        return True


def publish(home: Path, presence: Presence) -> None:
    with saving(_file(home)) as file:
        file.write(json.dumps(asdict(presence)).encode())


def running(home: Path) -> Presence | None:
    try:
        return Presence(**json.loads(_file(home).read_text(encoding="utf-8"))) if claimed(home) else None
    except FileNotFoundError:
        return None


def _lock(home: Path) -> FileLock:
    return FileLock(home / "host.lock")


def _file(home: Path) -> Path:
    return home / "host.json"
