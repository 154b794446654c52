"""Going back to a backup: what would be lost, and the restore itself."""

import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import Connection
from sqlmodel import Session, col, select

from kade.admin import backups, carry_over, revocations
from kade.admin.backups import Occasion
from kade.domain.core import describe, transaction
from kade.domain.outbox import outbox
from kade.models import snapshots
from kade.models.choices import MessageKind
from kade.models.database import Database
from kade.models.journal import Change
from kade.models.messages import Message
from kade.models.migrate import StorageError, file_of, migrate, revision_of, revisions
from kade.models.users import OWNER, User
from kade.settings import Settings

LAST_ALIVE = "last-alive"
"""The host touches this file, in the data folder, every few seconds."""
MARK_EVERY = timedelta(seconds=10)
_NAMED = 200
_WHY = "A backup was restored."


@dataclass(frozen=True)
class Loss:
    """One user's changes that are not in the backup."""

    user_id: str
    receipts: list[str]

    def lines(self) -> list[str]:
        named = [f"• {receipt}" for receipt in self.receipts[-_NAMED:]]
        unnamed = len(self.receipts) - len(named)
        return [f"• {unnamed:,} earlier ones", *named] if unnamed else named


def preview(settings: Settings, file: Path) -> list[str]:
    """What restoring would take away, in lines for the owner. Members' words are not shown."""
    with snapshots.opened(file, settings.kade_home) as backup, closing(Database(settings.database_url)) as database:
        if _is_damaged(database):
            return ["The present database is damaged. It will be set aside, with whatever is newer than the backup."]
        if not backups.in_use(database):
            return []
        with database.read() as present, backup.read() as staged:
            if revision_of(present.connection()) != revisions()[-1]:
                return ["The present database is in another format, so what it has gained since cannot be listed."]
            return [*_lost_changes(present, staged), *_members(present, staged)] or ["Nothing has changed since."]


def restore(settings: Settings, file: Path, now: datetime, *, running: bool) -> Path | None:
    """Replace the database with the backup. Return the copy kept of what it replaced, if there was anything."""
    with snapshots.opened(file, settings.kade_home) as backup, closing(Database(settings.database_url)) as database:
        kept = _set_aside(settings, database, now, running=running) if _is_damaged(database) else None
        used = backups.in_use(database)
        migrate(database, lambda: backups.take(settings, database, Occasion.MIGRATION, now))
        if used:
            kept = backups.take(settings, database, Occasion.RESTORE, now)
        snapshots.load(backup, database, lambda live: _prepare(settings, live, backup, now))
    return kept


def _is_damaged(database: Database) -> bool:
    file = file_of(database)
    return file is not None and file.exists() and not snapshots.is_sound(file)


def _set_aside(settings: Settings, database: Database, now: datetime, *, running: bool) -> Path:
    if running:
        raise StorageError("The database is damaged. Stop Kade, then restore again.")
    live, kept = file_of(database), backups.folder(settings) / f"damaged-{now:%Y%m%dT%H%M%S}Z.db"
    for suffix in ("", "-wal", "-shm"):
        if Path(f"{live}{suffix}").exists():
            shutil.move(f"{live}{suffix}", f"{kept}{suffix}")
    return kept


def _prepare(settings: Settings, live: Connection, backup: Database, now: datetime) -> None:
    """Ready the staged copy, while nothing can write to the live database."""
    with Session(live) as present, backup.write() as staged:
        losses = _losses(present, staged)
        carry_over.everything(present, staged, revocations.listed(settings), _last_alive(settings, now))
    for loss in losses:
        with transaction.writing(backup, loss.user_id, now) as scope:
            opening = "♻️ I was restored from a backup, so these changes are gone. Tell me any that you still want:"
            outbox.post(scope, MessageKind.DIGEST, "\n".join([opening, *loss.lines()]), why=_WHY)


def _last_alive(settings: Settings, now: datetime) -> datetime:
    """Return the last time that Kade can have answered anything: now, if this machine has no mark of it."""
    mark = settings.kade_home / LAST_ALIVE
    return min(now, datetime.fromtimestamp(mark.stat().st_mtime, UTC) + MARK_EVERY) if mark.exists() else now


def _losses(present: Session, staged: Session) -> list[Loss]:
    losses = []
    for user in staged.exec(select(User)).all():
        same = carry_over.is_same_person(present.get(User, user.id), user)
        known = set(staged.exec(select(Change.id).where(Change.user_id == user.id))) if same else set()
        untold = _untold(present, staged, user.id) if same else []
        if (same or user.id == OWNER) and (receipts := [*untold, *_receipts(present, user.id, known)]):
            losses.append(Loss(user.id, receipts))
    return losses


def _untold(present: Session, staged: Session, user_id: str) -> list[str]:
    """What an earlier restore took away, if this one would drop that notice before it is sent."""
    unsent = select(Message).where(Message.user_id == user_id, Message.why == _WHY, col(Message.sent_at).is_(None))
    notices = [notice for notice in present.exec(unsent) if staged.get(Message, notice.id) is None]
    return [line[2:] for notice in notices for line in notice.text.split("\n") if line.startswith("• ")]


def _receipts(present: Session, user_id: str, known: set[int]) -> list[str]:
    """The first line of each change in force that is not `known`. Answers to doses are carried over, not lost."""
    in_force = select(Change.id).where(Change.user_id == user_id, col(Change.undone_at).is_(None))
    newer = set(present.exec(in_force)) - known
    query = select(Change).where(Change.user_id == user_id, Change.id >= min(newer, default=0)).order_by(col(Change.id))
    changes = [change for change in present.exec(query) if change.id in newer] if newer else []
    lost = [change for change in changes if {edit.table for edit in change.edits} != {"dose"}]
    return [describe.shortened(change.receipt.partition("\n")[0], 200) for change in lost]


def _lost_changes(present: Session, staged: Session) -> Iterator[str]:
    for loss in _losses(present, staged):
        count = describe.count(len(loss.receipts), "change")
        if loss.user_id == OWNER:
            yield from [f"You lose {count} made since:", *loss.lines()]
        else:
            yield f"{loss.user_id} loses {count} made since, and will be told which."


def _members(present: Session, staged: Session) -> Iterator[str]:
    now, then = ({user.id: user for user in session.exec(select(User))} for session in (present, staged))
    for name in sorted({*now, *then} - {OWNER}):
        if carry_over.is_same_person(now.get(name), then.get(name)):
            continue
        if name in now:
            yield f"{name} was added since, and goes with all their data."
        if name in then and (name in now or carry_over.is_same_kade(present, staged)):
            yield f"{name} was removed since. Their data comes back, with a new token and no channels."
