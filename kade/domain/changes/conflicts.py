"""Finding the newer changes that an undo would destroy. It reads only the journal and the foreign keys."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlmodel import col

from kade.domain.core import journal, tables
from kade.domain.core.journal import ids_by_table
from kade.domain.core.scope import Scope
from kade.models.journal import Change, Edit
from kade.models.reminders import PROMPT_STATE

Thing = tuple[str, int | str]
"""A row, or one setting of the user's."""

_SCHEDULING = {"due_at", *PROMPT_STATE}
_ONE_SETTING = {"quiet_from": "quiet_until", "quiet_meds": "quiet_until", "med_timezone": "timezone"}


@dataclass
class Plan:
    """The edits to revert, or the change that cannot be undone and why."""

    edits: list[tuple[Change, Edit]] = field(default_factory=list)
    """Those to revert, newest first."""
    blocked: Change | None = None
    in_the_way: list[Change] = field(default_factory=list)
    """The newer changes that `blocked` cannot be undone without losing."""


def plan(scope: Scope, changes: Sequence[Change]) -> Plan:
    """Decide which edits of `changes` (newest first) to revert, or which newer changes forbid it."""
    newer, result = _newer_changes(scope, changes), Plan()
    shared = _shared_containers(scope, changes)
    for change in changes:
        for edit in reversed(change.edits):
            in_the_way = [one for thing in things(edit) for one in newer.get(thing, ()) if one.id > change.id]
            if edit.before is None:
                in_the_way += newer.get((f"under {edit.table}", edit.row_id), ())
            may_stay = edit.before is None and (edit.table, edit.row_id) in shared
            if not in_the_way:
                result.edits.append((change, edit))
            elif not (may_stay or _is_side_effect(change, edit)):
                return Plan([], change, sorted({one.id: one for one in in_the_way}.values(), key=lambda one: one.id))
    return result


def things(edit: Edit) -> set[Thing]:
    """What an edit changed. A row is one thing, but each of the user's settings is a thing of its own."""
    if edit.table != "user":
        return {(edit.table, edit.row_id)}
    columns = set(edit.after or {}) - {"preferences", "briefing_at"}
    return {("user", _ONE_SETTING.get(name, name)) for name in [*columns, *changed_preferences(edit)]}


def changed_preferences(edit: Edit) -> list[str]:
    before, after = ((image or {}).get("preferences", {}) for image in (edit.before, edit.after))
    return [name for name, value in before.items() if after.get(name) != value]


def _newer_changes(scope: Scope, changes: Sequence[Change]) -> dict[Thing, list[Change]]:
    """The changes still in force since these, by what they touched.

    One that touched a row which belongs to a row made by `changes` is also listed as "under" that.
    """
    own = {change.id for change in changes}
    found: dict[Thing, list[Change]] = defaultdict(list)
    for change in scope.all(scope.select(Change, Change.id > min(own), col(Change.undone_at).is_(None))):
        for edit in () if change.id in own else change.edits:
            for thing in things(edit):
                found[thing].append(change)
    if found:
        for table, ids in _created(changes).items():
            for root, below in _dependants(scope, table, {row_id: row_id for row_id in ids}):
                found[f"under {table}", root] += found.get(below, ())
    return found


def _created(changes: Sequence[Change]) -> dict[str, set[int | str]]:
    return ids_by_table(edit for edit in journal.edits_of(changes) if edit.before is None)


def _dependants(scope: Scope, table: str, roots: dict[int | str, int | str]) -> list[tuple[int | str, Thing]]:
    """Each row that deleting these would delete or unlink, with the root that it hangs from."""
    found: list[tuple[int | str, Thing]] = []
    for link in tables.links_to(table):
        children = tables.rows_where(scope.session, link.child, link.column, roots)
        below = {child.id: roots[getattr(child, link.column)] for child in children}
        found += [(root, (link.child, row_id)) for row_id, root in below.items()]
        if link.owned and below:
            found += _dependants(scope, link.child, below)
    return found


def _shared_containers(scope: Scope, changes: Sequence[Change]) -> set[Thing]:
    """The rows, such as a list, that these changes made only to put something in.

    If others have used one since, it stays, and the rest is undone without it.
    """
    created, edited = _created(changes), ids_by_table(journal.edits_of(changes))
    return {
        (link.parent, getattr(child, link.column))
        for link in tables.links()
        if not link.owned and link.parent in created
        for child in tables.rows_where(scope.session, link.child, "id", edited[link.child])
    }


def _is_side_effect(change: Change, edit: Edit) -> bool:
    """Whether the edit only rescheduled a row, because of a change to something else. Newer timing then stands."""
    causes = (other for other in change.edits if other.table != edit.table and not _only_reschedules(other))
    return _only_reschedules(edit) and any(causes)


def _only_reschedules(edit: Edit) -> bool:
    return bool(edit.before and edit.after) and set(edit.after or ()) <= _SCHEDULING
