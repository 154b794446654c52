"""The steps of deliver-due, wake-snoozed and build-med-schedule."""

import random
from collections.abc import Collection

from sqlmodel import select

from kade.domain.due import advances, agenda, queueing
from kade.domain.due.agenda import Source
from kade.domain.meds import planning
from kade.models.users import User
from kade.runtime import Runtime

_USERS_A_LOOK = 25


def queue_due(runtime: Runtime, sources: Collection[Source] = tuple(Source)) -> bool:
    """Put everything now due in the outbox. False if some of it failed and is still due."""
    sound, tried = True, set[str]()
    while due := [user_id for user_id in _users_due(runtime) if user_id not in tried]:
        # Several processes may be at this. Each takes a few users at random and looks again, so they share the work.
        for user_id in random.sample(due, min(len(due), _USERS_A_LOOK)):
            tried.add(user_id)
            with runtime.writing(user_id) as scope:
                sound &= queueing.run(scope, sources)
    return sound


def _users_due(runtime: Runtime) -> list[str]:
    with runtime.database.read() as session:
        return agenda.users_due(session, runtime.now())


def user_ids(runtime: Runtime) -> list[str]:
    with runtime.database.read() as session:
        return list(session.exec(select(User.id)))


def plan_doses(runtime: Runtime) -> None:
    for user_id in user_ids(runtime):
        with runtime.writing(user_id) as scope:
            planning.extend(scope)


def forget_old_advances(runtime: Runtime) -> None:
    with runtime.database.write() as session:
        advances.forget_old(session, runtime.now())


def note_downtime(runtime: Runtime) -> None:
    """The next message to each user will say that buttons pressed meanwhile were not received."""
    for user_id in user_ids(runtime):
        with runtime.writing(user_id) as scope:
            scope.user.resumed_at = scope.now
