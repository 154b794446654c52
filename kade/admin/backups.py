"""Taking and rotating backups, in `backups/` in the data folder."""

import shutil
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from filelock import FileLock

from kade.models import snapshots
from kade.models.database import Database
from kade.models.migrate import file_of, revision_of
from kade.runtime import Runtime
from kade.settings import Settings


class Occasion(StrEnum):
    DAILY = "daily"
    MIGRATION = "before-migration"
    RESTORE = "before-restore"
    MANUAL = "manual"


KEPT = {Occasion.DAILY: 14, Occasion.MIGRATION: 5, Occasion.RESTORE: 5}
"""Each kind rotates alone, so that a burst of one cannot push out another. Manual ones are never deleted."""


def folder(settings: Settings) -> Path:
    path = settings.kade_home / "backups"
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def existing(settings: Settings, occasion: str = "*") -> list[Path]:
    """Return the backups, oldest first."""
    return sorted(folder(settings).glob(f"kade-*Z-{occasion}.db"))


def take(settings: Settings, database: Database, occasion: Occasion, now: datetime) -> Path:
    file = folder(settings) / file_name(occasion, now)
    with FileLock(folder(settings) / ".lock"):
        for unfinished in folder(settings).glob(f"{snapshots.PARTIAL}*"):
            shutil.rmtree(unfinished)
        snapshots.save(database, file)
        if kept := KEPT.get(occasion):
            # If the clock was once ahead, the new file sorts among the old ones.
            earlier = [other for other in existing(settings, occasion) if other != file]
            for old in earlier[: -(kept - 1)]:
                old.unlink()
    return file


def daily(runtime: Runtime) -> Path | None:
    """Take today's backup. Return None if it had been taken already."""
    now = runtime.now()
    today = f"kade-{now.astimezone(UTC):%Y%m%d}"
    if any(file.name.startswith(today) for file in existing(runtime.settings, Occasion.DAILY)):
        return None
    return take(runtime.settings, runtime.database, Occasion.DAILY, now)


def in_use(database: Database) -> bool:
    if (file := file_of(database)) and not file.exists():
        return False
    with database.engine.connect() as connection:
        return revision_of(connection) is not None


def file_name(occasion: Occasion, now: datetime) -> str:
    moment = now.astimezone(UTC)
    return f"kade-{moment:%Y%m%dT%H%M%S}.{moment.microsecond // 1000:03}Z-{occasion}.db"
