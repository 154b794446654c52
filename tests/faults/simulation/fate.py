"""The time, the dice, and the database that obeys them."""

import sqlite3
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from random import Random

from sqlalchemy.exc import OperationalError

from kade.models.database import Database

START = datetime(2027, 3, 13, 13, tzinfo=UTC)
"""The clocks go forward in Chicago that night."""


class Crash(BaseException):
    """The process is gone. No handler of Kade's catches this."""


class Fate:
    def __init__(self, seed):
        self.dice = Random(seed)
        self.time, self.skew = START, timedelta(0)
        """The true time, and how wrong the machine's clock is."""
        self.calm, self.dead = True, False
        self.faults, self.trace = Counter(), []

    def clock(self):
        return self.time + self.skew

    def note(self, event):
        self.trace.append(f"{self.time:%d %H:%M:%S} {event}")

    def strikes(self, chances, where=""):
        """At most one fault of those given, each with its chance."""
        if self.dead:
            raise Crash
        roll = 1 if self.calm else self.dice.random()
        for fault, chance in chances.items():
            if (roll := roll - chance) < 0:
                self.faults[f"{where}{fault}"] += 1
                self.note(f"FAULT {where}{fault}")
                return fault
        return None

    def crash(self):
        """Whatever Kade's `finally` blocks try from here on fails too."""
        self.dead = True
        raise Crash


class FragileDatabase(Database):
    def __init__(self, url, fate):
        super().__init__(url)
        self._fate = fate

    @contextmanager
    def write(self):
        with super().write() as session:
            yield session
            self._suffer({"crash before a commit": 0.04, "commit fails": 0.04})
        self._suffer({"crash after a commit": 0.04, "commit succeeds and reports failure": 0.02})

    def _suffer(self, chances):
        if fault := self._fate.strikes(chances):
            if fault.startswith("crash"):
                self._fate.crash()
            raise OperationalError("COMMIT", None, sqlite3.OperationalError("disk I/O error"))
