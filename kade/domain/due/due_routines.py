"""Starting the routines whose time has come, and bringing back a snoozed step."""

from kade.domain.core.journal import refresh_copies
from kade.domain.core.scope import Scope
from kade.domain.due import backlog, nudges
from kade.domain.todos import routines
from kade.models.choices import Kind, MessageKind
from kade.models.todos import Routine


def run(scope: Scope, rows: list[Routine]) -> None:
    """After a downtime a routine starts once, for its latest occurrence."""
    owed = []
    for routine in rows:
        at, position = routine.snoozed_until or scope.now, routine.position
        if routine.repeat and (due_at := scope.reached(routine.due_at)):
            at, routine.due_at = scope.clock.catch_up(routine.repeat, due_at)
            position = 0
        routine.sqlmodel_update(routines.at_step(scope, routine, position))
        refresh_copies(scope, Kind.ROUTINE, routine.id)
        step = routines.current_step(routine)
        owed.append(backlog.Owed(routine, at, f"▶️ {step}{nudges.lateness(scope.clock, at)}", step))
    backlog.post(scope, MessageKind.REMINDER, owed)
