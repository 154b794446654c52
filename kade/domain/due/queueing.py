"""Turning whatever has come due into messages. Running it twice, or late, is safe."""

import logging
from collections.abc import Callable, Collection
from typing import Any

from sqlalchemy.exc import OperationalError

from kade.domain.core.scope import Scope
from kade.domain.due import (
    advances,
    agenda,
    due_briefing,
    due_doses,
    due_habits,
    due_refills,
    due_reminders,
    due_routines,
    due_todos,
)
from kade.domain.due.agenda import DueColumn, Source
from kade.domain.events import announcing
from kade.domain.people import quiet

log = logging.getLogger(__name__)
_RUNNERS: dict[Source, Callable[[Scope, list[Any]], None]] = {
    Source.DOSES: due_doses.run,
    Source.REMINDERS: due_reminders.run,
    Source.ROUTINES: due_routines.run,
    Source.HABITS: due_habits.run,
    Source.EVENTS: announcing.run,
    Source.REFILLS: due_refills.run,
    Source.BRIEFING: lambda scope, _: due_briefing.run(scope),
    Source.DEADLINES: lambda scope, _: due_todos.raise_deadlines(scope),
    Source.SNOOZED_TODOS: due_todos.wake,
}
"""Each is given the rows that are due."""
_THROUGH_QUIET = (Source.DOSES, Source.REMINDERS)
"""These decide for each row whether do-not-disturb holds it."""


def run(scope: Scope, sources: Collection[Source] = tuple(Source)) -> bool:
    """Queue the user's due messages. Return False if some failed and are still due; the rest still ran."""
    is_quiet, sound = quiet.until(scope) is not None, True
    for source, columns in agenda.due_now(scope).items():
        if source in sources and (source in _THROUGH_QUIET or not is_quiet):
            sound &= _run_source(scope, source, columns)
    return sound


def _run_source(scope: Scope, source: Source, columns: list[DueColumn]) -> bool:
    """Run the rows together, so that they share messages. If that fails, run each alone to isolate the bad one."""
    try:
        rows = agenda.due_rows(scope, columns)
    except ValueError as error:
        log.error("Due %s could not be read: %s", source, type(error).__name__)
        return False
    if _attempt(scope, source, rows):
        return True
    failed = [row for row in rows if not _attempt(scope, source, [row])] if len(rows) > 1 else rows
    return not failed


def _attempt(scope: Scope, source: Source, rows: list[Any]) -> bool:
    try:
        with scope.session.begin_nested(), advances.recorded(scope, rows):
            _RUNNERS[source](scope, rows)
    except OperationalError:
        raise
    except Exception as error:
        log.error("Due %s failed with %s", source, type(error).__name__)
        return False
    return True
