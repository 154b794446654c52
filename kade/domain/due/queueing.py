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
from kade.domain.due.agenda import Source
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
    """False if one source failed. The others still ran, and it is still due."""
    is_quiet, sound = quiet.until(scope) is not None, True
    for source, columns in agenda.due_now(scope).items():
        if source not in sources or (is_quiet and source not in _THROUGH_QUIET):
            continue
        try:
            with scope.session.begin_nested():
                rows = agenda.due_rows(scope, columns)
                with advances.recorded(scope, rows):
                    _RUNNERS[source](scope, rows)
        except OperationalError:
            raise
        except Exception as error:
            log.error("Due %s failed with %s", source, type(error).__name__)
            sound = False
    return sound
