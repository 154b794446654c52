"""The steps of import-files. Each finds its work done if it is run again."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from io import BytesIO
from pathlib import Path
from time import sleep
from typing import BinaryIO
from uuid import uuid4

from sqlmodel import col, select

from kade.admin.importing import planning, reading
from kade.admin.importing.files import MAX_BYTES, MAX_FILES, File, loaded
from kade.admin.importing.found import unreadable
from kade.admin.importing.plan import Plan
from kade.channels.base import ChannelError
from kade.chat import import_reports
from kade.domain.changes import imports
from kade.domain.core import transaction
from kade.domain.core.errors import Refusal
from kade.models.imports import Import, ImportStatus, LeftOut
from kade.models.messages import Inbound
from kade.models.runs import Ending
from kade.runtime import Runtime
from kade.steps import calendars, endings

_BUSY = (ImportStatus.READING, ImportStatus.STORING)
_PREVIEW_LIFE = timedelta(days=1)
_ORPHAN_LIFE = timedelta(hours=1)
_BREATH = 0.01
"""Seconds between two transactions, in which a waiting dose or message takes its turn."""

Progress = Callable[[int, int], None]


def _unwatched(done: int, total: int) -> None:
    """The progress of an import that nobody watches."""


def receive(
    runtime: Runtime, user_id: str, uploads: Sequence[tuple[str, BinaryIO]], *, accepted: bool = False
) -> Import:
    """Keep the files, and queue their import. Unless it is `accepted`, it will stop at its preview."""
    if not 0 < len(uploads) <= MAX_FILES:
        raise unreadable("The import", f"it takes from 1 to {MAX_FILES:,} files.")
    status = ImportStatus.STORING if accepted else ImportStatus.READING
    folder = runtime.settings.kade_home / "imports" / uuid4().hex
    try:
        _save(folder, uploads)
        with runtime.writing(user_id) as scope:
            return imports.begin(scope, [name for name, _ in uploads], folder.name, status)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def plan_for(runtime: Runtime, user_id: str, files: Sequence[File]) -> Plan:
    """Read the files and compare them with what Kade has. It changes nothing."""
    with runtime.reading(user_id) as scope:
        clock = scope.clock
    contents = reading.read(files, clock)
    with runtime.reading(user_id) as scope:
        return planning.make(scope, contents)


def preview_of(runtime: Runtime, user_id: str, files: Sequence[File]) -> tuple[str, Plan]:
    plan = plan_for(runtime, user_id, files)
    for name, data in plan.calendars:
        _count_events(plan, name, calendars.import_file(runtime, user_id, name, data, dry_run=True))
    with runtime.reading(user_id) as scope:
        return planning.preview(scope, [file.name for file in files], plan), plan


def waiting(runtime: Runtime) -> list[Import]:
    with runtime.database.read() as session:
        return list(session.exec(select(Import).where(col(Import.status).in_(_BUSY)).order_by(col(Import.id))))


def run(runtime: Runtime, import_id: int, progress: Progress = _unwatched) -> ImportStatus:
    """Take an import to its preview or, once it is accepted, to its end."""
    if (job := _job(runtime, import_id)) is None or job.status not in _BUSY:
        return job.status if job else ImportStatus.CANCELLED
    try:
        files = _files(runtime, job)
        if job.status is ImportStatus.READING:
            _preview(runtime, job, files)
        else:
            _store(runtime, job, plan_for(runtime, job.user_id, files), progress)
    except Refusal as refusal:
        give_up(runtime, import_id, refusal.message)
    status = (_job(runtime, import_id) or job).status
    if status not in (ImportStatus.PREVIEW, *_BUSY):
        shutil.rmtree(_folder(runtime, job), ignore_errors=True)
    return status


def give_up(runtime: Runtime, import_id: int, cause: str = "") -> None:
    """End an import that cannot go on, and take back the part that it had stored."""
    if (job := _job(runtime, import_id)) is None or job.status not in _BUSY:
        return
    with runtime.writing(job.user_id) as scope:
        job = scope.get(Import, import_id)
        imports.fail(scope, job, cause or "Something went wrong on my side; Kade's log says where.")
        import_reports.tell(scope, job)
    shutil.rmtree(_folder(runtime, job), ignore_errors=True)


def import_now(runtime: Runtime, user_id: str, name: str, data: bytes) -> None:
    """Import one file from start to end, without keeping it on disk, and report it in chat."""
    with runtime.writing(user_id) as scope:
        job = imports.begin(scope, [name], uuid4().hex, ImportStatus.STORING)
        job.in_chat = True
    try:
        _store(runtime, job, plan_for(runtime, user_id, [*loaded([(name, BytesIO(data))])]), _unwatched)
    except Refusal as refusal:
        give_up(runtime, job.id, refusal.message)


def ending(status: ImportStatus) -> Ending:
    if status is ImportStatus.FAILED:
        return endings.failed("Refused", "A file could not be read. Its sender has been told why.")
    names = {ImportStatus.PREVIEW: "Previewed", ImportStatus.DONE: "Imported"}
    return endings.done(names.get(status, "NothingWaiting"))


def sweep(runtime: Runtime) -> None:
    """Drop previews that were never answered, and the files of whatever has ended."""
    with runtime.database.read() as session:
        jobs = list(session.exec(select(Import).where(col(Import.status).in_([ImportStatus.PREVIEW, *_BUSY]))))
    for job in jobs:
        if job.status is ImportStatus.PREVIEW and job.created_at < runtime.now() - _PREVIEW_LIFE:
            with runtime.writing(job.user_id) as scope:
                imports.answer(scope.get(Import, job.id), accept=False)
    for folder in set((runtime.settings.kade_home / "imports").glob("*")) - {_folder(runtime, job) for job in jobs}:
        if folder.stat().st_mtime < (runtime.now() - _ORPHAN_LIFE).timestamp():
            shutil.rmtree(folder, ignore_errors=True)


def _job(runtime: Runtime, import_id: int) -> Import | None:
    with runtime.database.read() as session:
        return session.get(Import, import_id)


def _folder(runtime: Runtime, job: Import) -> Path:
    return runtime.settings.kade_home / "imports" / job.folder


def _save(folder: Path, uploads: Iterable[tuple[str, BinaryIO]]) -> None:
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    for index, file in enumerate(loaded(uploads)):
        (folder / str(index)).write_bytes(file.data)


def _files(runtime: Runtime, job: Import) -> list[File]:
    folder = _folder(runtime, job)
    if job.inbound_id and job.status is ImportStatus.READING:
        _save(folder, [(job.files[0], _download(runtime, job))])
    try:
        return [File(name, (folder / str(index)).read_bytes()) for index, name in enumerate(job.files)]
    except FileNotFoundError:
        raise unreadable(job.files[0], "I no longer have the file. Please send it again.") from None


def _download(runtime: Runtime, job: Import) -> BinaryIO:
    """Fetch a file that was dropped in a chat. A passing failure raises, to be retried."""
    with runtime.reading(job.user_id) as scope:
        message = scope.get(Inbound, job.inbound_id or 0)
    target = BytesIO()
    try:
        runtime.channels.download(message.channel, job.address or "", target, MAX_BYTES)
    except ChannelError as error:
        if error.permanent:
            raise unreadable(job.files[0], error.cause) from None
        raise
    target.seek(0)
    return target


def _count_events(plan: Plan, name: str, imported: calendars.Imported) -> None:
    plan.new["updated event" if imported.replaced else "event"] += imported.events
    if imported.unreadable:
        plan.left_out.append(LeftOut(file=name, why=f"{imported.unreadable} of its events are damaged"))


def _preview(runtime: Runtime, job: Import, files: Sequence[File]) -> None:
    text, plan = preview_of(runtime, job.user_id, files)
    with runtime.writing(job.user_id) as scope:
        job = scope.get(Import, job.id)
        if job.status is ImportStatus.READING:
            job.summary, job.left_out, job.address = text, tuple(plan.left_out), None
            job.status = ImportStatus.DONE if plan.is_empty else ImportStatus.PREVIEW
            import_reports.tell(scope, job, medical=bool(plan.meds))


def _store(runtime: Runtime, job: Import, plan: Plan, progress: Progress) -> None:
    """Store the plan, a transaction for each piece. After a crash, the new plan holds only what is still missing."""
    done = job.rows_done
    total = done + sum(piece.rows for piece in plan.pieces)
    for piece in plan.pieces:
        with transaction.writing(runtime.database, job.user_id, runtime.now(), job.turn) as scope:
            row = scope.get(Import, job.id)
            if row.status is not ImportStatus.STORING or row.rows_done != done:
                return  # Another process has taken it up.
            imports.note_added(row, piece.store(scope))
            row.rows_done, row.rows_total = (done := done + piece.rows), total
        progress(done, total)
        sleep(_BREATH)
    new_calendars = []
    for name, data in plan.calendars:
        imported = calendars.import_file(runtime, job.user_id, name, data, turn=job.turn)
        _count_events(plan, name, imported)
        if imported.calendar_id and not imported.replaced:
            new_calendars.append(("calendar", imported.calendar_id))

    with transaction.writing(runtime.database, job.user_id, runtime.now(), job.turn) as scope:
        row = scope.get(Import, job.id)
        if row.status is ImportStatus.STORING:
            imports.note_added(row, new_calendars)
            row.left_out, row.meds = tuple(plan.left_out), tuple(plan.meds)
            brought = f"{done:,} rows, after a restart" if job.rows_done else planning.counts(plan)
            headline = f"📥 Imported from {planning.source(job.files, plan)}: {brought}"
            imports.finish(scope, row, "\n  ".join([headline, *planning.remarks(plan)]))
            import_reports.tell(scope, row)
