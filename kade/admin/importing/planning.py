"""From the contents of some files to the plan for importing them, and the plan in words."""

from collections.abc import Iterator, Sequence

from sqlmodel import select

from kade.admin.importing import new_export_rows, new_habits, new_todos
from kade.admin.importing.found import Found, unreadable
from kade.admin.importing.plan import EXAMPLES, Added, Plan
from kade.channels.parts import pieces
from kade.domain.core import describe, names
from kade.domain.core.errors import storable
from kade.domain.core.scope import Scope
from kade.domain.meds import meds
from kade.domain.notes import notes
from kade.models.notes import Note

_SOURCES = 3


def make(scope: Scope, contents: Sequence[Found]) -> Plan:
    plan = Plan()
    for found in contents:
        if found.export is not None and len(contents) > 1:
            raise unreadable(found.name, "import an export of Kade by itself.")
        if found.export is not None:
            new_export_rows.add_to(plan, scope, found)
        plan.meds += found.meds
        if found.calendar:
            plan.calendars.append((found.name, found.calendar))
    new_todos.add_to(plan, scope, contents)
    new_habits.add_to(plan, scope, contents)
    _add_notes(plan, scope, contents)
    _drop_known_meds(plan, scope, contents)
    plan.sources = [*dict.fromkeys(found.kind for found in contents if found.kind)]
    plan.left_out = [one for found in contents for one in found.left_out]
    return plan


def _add_notes(plan: Plan, scope: Scope, contents: Sequence[Found]) -> None:
    texts = dict.fromkeys(part for found in contents for text in found.notes for part in _note_sized(text))
    known = set(scope.all(select(Note.text).where(Note.user_id == scope.user.id))) if texts else set()
    fresh = [text for text in texts if text and text not in known]
    plan.known += len(known & texts.keys())
    plan.new["note"] += len(fresh)
    plan.examples += [f"{describe.shortened(text)} (note)" for text in fresh[:EXAMPLES]]
    plan.in_batches(fresh, _store_notes)


def _note_sized(text: str) -> Iterator[str]:
    """Cut a text into as many notes as it needs."""
    return (part.strip() for part in pieces(storable(text), notes.MAX_TEXT, len))


def _store_notes(texts: Sequence[str], scope: Scope) -> Added:
    return [("note", scope.add(notes.unsaved(scope, text)).id) for text in texts]


def _drop_known_meds(plan: Plan, scope: Scope, contents: Sequence[Found]) -> None:
    """Take the meds that are in use out of the plan: an import never edits one."""
    taken = {names.key(med.name) for med in meds.active(scope)}
    fresh = [offer for offer in plan.meds if names.key(offer.spec.name) not in taken]
    plan.known += len(plan.meds) - len(fresh)
    plan.meds = fresh
    for found in contents:
        for name in (offer.spec.name for offer in found.meds if names.key(offer.spec.name) in taken):
            found.leave_out("", f"you take {name} already, so its schedule here stays, and its past doses are left out")


def source(files: Sequence[str], plan: Plan) -> str:
    shown = [describe.shortened(name, 60) for name in files[:_SOURCES]]
    shown += [f"{len(files) - _SOURCES} more"] if len(files) > _SOURCES else []
    return f"{describe.listed(shown)} ({', '.join(plan.sources)})"


def counts(plan: Plan) -> str:
    kinds = sorted(plan.new.items(), key=lambda kind: kind[0].startswith("other"))
    new = describe.listed(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in kinds if n)
    return new or ("only meds" if plan.meds else "nothing new")


def preview(scope: Scope, files: Sequence[str], plan: Plan) -> str:
    examples = [*plan.examples[:EXAMPLES], *(meds.summary(scope, offer.spec) for offer in plan.meds)]
    lines = [f"📥 {source(files, plan)} {'holds' if len(files) == 1 else 'hold'} {counts(plan)}."]
    return "\n".join([*lines, *(f"• {example}" for example in examples), *remarks(plan)])


def _until_then(plan: Plan) -> str:
    if any(offer.is_stored for offer in plan.meds):
        return "Until you say no, each is prompted as it was in the other Kade."
    return "None is added or prompted before its own yes."


def remarks(plan: Plan) -> list[str]:
    lines = [
        plan.known and f"{plan.known:,} already here, and not copied.",
        plan.overdue and f"{plan.overdue:,} overdue: counted under Overdue, not sent one by one.",
        plan.meds and f"{describe.count(len(plan.meds), 'med')} to confirm, one by one. {_until_then(plan)}",
    ]
    return [line for line in lines if isinstance(line, str)]
