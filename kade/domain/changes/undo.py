"""Undoing changes. An undo reverts just what it names, or refuses and says what has changed since."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy.exc import IntegrityError
from sqlmodel import col, update

from kade.domain.changes import after_undo, conflicts, reverting
from kade.domain.changes.reverting import Reverted
from kade.domain.core import describe, journal
from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.outbox import inbox
from kade.models.choices import Kind
from kade.models.journal import Change

_MOST_RECEIPTS = 20
_MOST_NAMED = 3


def last_turn(scope: Scope) -> None:
    """Revert the latest turn that changed something and is not undone yet.

    A turn that cannot be reverted is refused once. The next undo passes over it, and the refusal says so.
    """
    latest = _latest(scope, scope.turn)
    if latest is None:
        raise Refusal(Reason.NOT_FOUND, "There is nothing to undo.")
    turn = latest.turn
    try:
        _undo(scope, [change for change in reversed(journal.of_turn(scope, turn)) if not change.undone_at])
    except Refusal as refusal:
        scope.even_if_refused.append(lambda later: _pass_over(later, turn))
        earlier = _latest(scope, scope.turn, turn)
        offer = f"\nAnother “undo” takes back the change before it: {_sentence(earlier)}" if earlier else ""
        raise Refusal(refusal.reason, refusal.message + offer, refusal.field, refusal.rows) from None


def one(scope: Scope, change: Change) -> None:
    if change.undone_at:
        raise Refusal(Reason.CONFLICT, "That is already undone.")
    _undo(scope, [change])


def _latest(scope: Scope, *other_than_turns: str) -> Change | None:
    in_force = col(Change.undone_at).is_(None), col(Change.passed_over_at).is_(None)
    skipped = [*other_than_turns, *inbox.overtaking_turns(scope)]
    others = scope.select(Change, *in_force, col(Change.turn).not_in(skipped))
    return scope.first(others.order_by(col(Change.id).desc()))


def _pass_over(scope: Scope, turn: str) -> None:
    of_turn = update(Change).where(col(Change.user_id) == scope.user.id, col(Change.turn) == turn)
    scope.session.exec(of_turn.values(passed_over_at=scope.now))


def _undo(scope: Scope, changes: Sequence[Change]) -> None:
    """`changes` are newest first. All those that have edits are reverted, or none is."""
    lasting, undoable = [one for one in changes if not one.edits], [one for one in changes if one.edits]
    if not undoable:
        raise Refusal(Reason.CONFLICT, f"This can't be undone: {_sentence(lasting[0])}")
    plan = conflicts.plan(scope, undoable)
    if plan.blocked:
        raise Refusal(Reason.CONFLICT, _changed_since(plan.blocked, plan.in_the_way))
    with scope.session.begin_nested():
        reverted = _revert(scope, plan, undoable[0])
        _settle(scope, reverted)
        for change in undoable:
            change.undone_at = scope.now
        for change in lasting:
            change.passed_over_at = scope.now
        journal.refresh_copies(scope, Kind.CHANGE, *(change.id for change in undoable))
        for receipt in _receipts(scope, undoable, lasting, reverted):
            journal.note(scope, receipt, undone_at=scope.now)


def _revert(scope: Scope, plan: conflicts.Plan, newest: Change) -> list[Reverted]:
    try:
        return reverting.revert(scope, plan.edits)
    except reverting.MovedOn as moved:
        message = f"I left this alone, because it has run its course since: {_sentence(moved.change)}"
    except IntegrityError:
        message = f"I left this alone, because something newer has taken its place: {_sentence(newest)}"
    raise Refusal(Reason.CONFLICT, message)


def _settle(scope: Scope, reverted: Sequence[Reverted]) -> None:
    for each in reverted:
        if each.row is not None:
            after_undo.check(scope, each.row)
            after_undo.settle(scope, each.row, each.edit, each.change.at)
    for table, row_ids in journal.ids_by_table(each.edit for each in reverted).items():
        journal.refresh_copies(scope, table, *row_ids)


def _receipts(
    scope: Scope, undone: Sequence[Change], lasting: Sequence[Change], reverted: Sequence[Reverted]
) -> list[str]:
    standings: dict[int, dict[str, None]] = defaultdict(dict)
    for each in reverted:
        if each.row is not None and (line := after_undo.standing(scope, each.row)):
            standings[each.change.id][line] = None
    if len(undone) > _MOST_RECEIPTS:
        lines = {line: None for of_change in standings.values() for line in of_change}
        receipts = [f"↩️ Undone: all {len(undone):,} changes, starting with {undone[-1].headline}{''.join(lines)}"]
    else:
        receipts = [f"↩️ Undone: {change.headline}{''.join(standings[change.id])}" for change in undone]
    receipts[-1] += "".join(f"\n  This can't be undone: {change.headline}" for change in lasting[:_MOST_NAMED])
    return receipts


def _changed_since(blocked: Change, newer: Sequence[Change]) -> str:
    lines = [f"• {change.headline}" for change in newer[-_MOST_NAMED:]]
    if unnamed := len(newer) - len(lines):
        lines.insert(0, f"• {describe.count(unnamed, 'earlier change')}")
    opening = f"I left this alone: {blocked.headline}\nIt has changed again since:"
    return "\n".join([opening, *lines, "To go back that far, undo the newer change first."])


def _sentence(change: Change) -> str:
    return change.headline.rstrip(".:") + "."
