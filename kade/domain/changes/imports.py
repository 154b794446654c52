"""The life of an import: its yes or no, its meds, and taking all of it back."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any
from uuid import uuid4

from sqlmodel import SQLModel, col, delete, insert, select

from kade.domain.core import describe, journal, names, tables
from kade.domain.core.errors import Reason, Refusal, storable
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.domain.meds import meds, stock
from kade.models.imports import Import, ImportStatus, LeftOut, OfferedMed
from kade.models.journal import Change
from kade.models.meds import Dose, Med
from kade.models.messages import Inbound


def recent(scope: Scope) -> list[Import]:
    return scope.all(scope.select(Import).order_by(col(Import.id).desc()).limit(10))


def begin(scope: Scope, files: Sequence[str], folder: str, status: ImportStatus) -> Import:
    named = tuple(storable(name)[-200:] or "file" for name in files)
    return scope.add(Import(user_id=scope.user.id, status=status, files=named, folder=folder, created_at=scope.now))


def begin_from_chat(scope: Scope, message: Inbound) -> None:
    """Start importing a message's file. The message counts as answered, since the preview will be its reply."""
    job = begin(scope, [message.text], uuid4().hex, ImportStatus.READING)
    job.inbound_id, job.address, job.in_chat = message.id, message.audio, True
    message.audio, message.done_at = None, scope.now


def answer(job: Import, *, accept: bool) -> None:
    """Answer the preview. The host then stores an accepted import."""
    if job.status is not ImportStatus.PREVIEW:
        raise Refusal(Reason.CONFLICT, f"That import is not waiting for an answer: it is {job.status}.", "status")
    job.status = ImportStatus.STORING if accept else ImportStatus.CANCELLED


def note_added(job: Import, rows: Iterable[tuple[str, int]]) -> None:
    added = {table: list(runs) for table, runs in job.added.items()}
    for table, row_id in rows:
        runs = added.setdefault(table, [])
        first = runs.pop()[0] if runs and runs[-1][1] == row_id - 1 else row_id
        runs.append((first, row_id))
    job.added = added


def finish(scope: Scope, job: Import, receipt: str) -> None:
    """Mark it done. However many rows it added, the journal gets one small change, whose undo calls `take_back`."""
    job.summary = receipt
    if job.added or job.meds:
        Draft(scope).set(job, status=ImportStatus.DONE).record(receipt)
    job.status = ImportStatus.DONE


def fail(scope: Scope, job: Import, cause: str) -> None:
    take_back(scope, job)
    job.status, job.summary, job.address = ImportStatus.FAILED, f"{cause} Nothing was imported.", None


def take_back(scope: Scope, job: Import) -> None:
    """Delete what it added, except what the user has changed or added to since."""
    added = {
        table: {row_id for first, last in runs for row_id in range(first, last + 1)}
        for table, runs in job.added.items()
    }
    in_use = _in_use(scope, job, added)
    for table in reversed(SQLModel.metadata.sorted_tables):
        spare = added.get(table.name, set()) - in_use[table.name]
        for batch in tables.batches(spare):
            scope.session.exec(delete(table).where(table.c.id.in_(batch)))
    kept = sum(len(ids & in_use[table]) for table, ids in added.items())
    job.summary = f"I kept {describe.count(kept, 'thing')} that you have changed or used since." if kept else ""
    job.status, job.meds, job.added = ImportStatus.UNDONE, (), {}


def _in_use(scope: Scope, job: Import, added: dict[str, set[int]]) -> dict[str, set[Any]]:
    """Return the ids to keep, by table: rows that the user has changed since, their parents and their children."""
    later = scope.select(Change, Change.at >= job.created_at, col(Change.undone_at).is_(None), Change.turn != job.turn)
    in_use = journal.ids_by_table(journal.edits_of(scope.all(later)))
    order = [table.name for table in SQLModel.metadata.sorted_tables]
    parents_first = sorted(tables.links(), key=lambda link: order.index(link.child))
    for link in reversed(parents_first):
        children = tables.rows_where(scope.session, link.child, "id", in_use[link.child])
        in_use[link.parent] |= {getattr(child, link.column) for child in children}
    for link in parents_first:
        if link.owned and link.child in added:
            parents = in_use[link.parent] & added.get(link.parent, set())
            in_use[link.child] |= {row.id for row in tables.rows_where(scope.session, link.child, link.column, parents)}
    return in_use


def med_question(scope: Scope, offer: OfferedMed) -> str:
    extras = [
        f"{offer.stock:g} in stock" if offer.stock else "",
        describe.count(len(offer.history), "past dose") if offer.history else "",
    ]
    lines = [f"💊 {meds.summary(scope, offer.spec)}" + "".join(f", {extra}" for extra in extras if extra)]
    lines += [f"  Note: {caveat}." for caveat in offer.caveats]
    question = "Is that still right? Say no and I'll stop its reminders." if offer.is_stored else "Add this med?"
    return "\n".join([*lines, question])


def answer_med(scope: Scope, job: Import, name: str, *, accept: bool) -> None:
    offer = next((offer for offer in job.meds if offer.spec.name == name), None)
    if offer is None:
        raise Refusal(Reason.NOT_FOUND, f"{name} is no longer waiting for an answer.", "name")
    job.meds = tuple(other for other in job.meds if other is not offer)
    if accept and not offer.is_stored:
        _add_med(scope, offer)
    elif offer.is_stored and not accept and (med := names.same(name, meds.active(scope), lambda med: med.name)):
        meds.edit(scope, med, active=False)


def _add_med(scope: Scope, offer: OfferedMed) -> None:
    med = meds.add(scope, offer.spec)
    _add_history(scope, med, offer)
    if offer.stock:
        stock.count(scope, med, offer.stock)


def _add_history(scope: Scope, med: Med, offer: OfferedMed) -> None:
    """Past doses have no slot, and nothing more is sent about them."""
    logged = set(scope.all(select(Dose.due_at).where(Dose.med_id == med.id)))
    blank = Dose(user_id=scope.user.id, med_id=med.id, name=med.name, due_at=scope.now, prompt_at=scope.now)
    shared = blank.model_dump(exclude={"id"})
    past = [dose for dose in offer.history if dose.due_at <= scope.now and dose.due_at not in logged]
    if past:
        scope.session.exec(insert(Dose), params=[shared | dict(dose) | {"prompt_at": dose.due_at} for dose in past])


def left_out_lines(left_out: Sequence[LeftOut], most: int = sys.maxsize) -> list[str]:
    """Say what an import could not carry over, in `most` lines of `most` rows each."""
    lines = [f"• {', '.join([one.file, *describe.first_few(one.rows, most)])}: {one.why}" for one in left_out]
    rest = "…and {:,} more, listed in the console under Todos, Import"
    return ["Not carried over as it was:", *describe.first_few(lines, most, rest)] if lines else []
