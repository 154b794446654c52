"""Noticing that the clock has been set back, and putting the schedule right."""

import logging
from datetime import datetime, timedelta

from kade.domain.due import rewinding
from kade.runtime import Runtime

log = logging.getLogger(__name__)
AFTER_A_LEAP = timedelta(seconds=5)
OTHERWISE = timedelta(minutes=10)
"""Going back over time that Kade has lived through repeats reminders, so the clock gets a while to be put right."""


class ClockWatch:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._behind_since: dict[str, datetime] = {}

    def tick(self) -> float:
        """Returns the seconds until it should look again."""
        now = self._runtime.now()
        with self._runtime.database.read() as session:
            ahead = rewinding.users_ahead(session, now)
        self._behind_since = {user: min(now, self._behind_since.get(user, now)) for user in ahead}
        for user_id, since in self._behind_since.items():
            if self._is_settled(user_id, now - since):
                with self._runtime.writing(user_id) as scope:
                    rewinding.rewind(scope)
                log.warning("The clock has gone back, so what was done by the earlier reading is scheduled again.")
        return 1

    def _is_settled(self, user_id: str, waited: timedelta) -> bool:
        with self._runtime.reading(user_id) as scope:
            setback = rewinding.setback(scope)
        return setback.plausible and waited >= (AFTER_A_LEAP if setback.after_a_leap else OTHERWISE)
