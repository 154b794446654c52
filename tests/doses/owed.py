"""What a user is owed, worked out from what they asked for. It shares no code with Kade."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

LATE = timedelta(hours=2)


@dataclass
class Prescription:
    times: dict = field(default_factory=dict)
    """Wall times by label."""
    weekdays: frozenset = frozenset(range(7))
    every_hours: int | None = None
    units: int = 1
    active: bool = True
    paused: bool = False
    critical: bool = False
    counted: int = 100
    counted_at: datetime | None = None

    @property
    def running(self):
        return self.active and not self.paused


@dataclass
class Ledger:
    """Undo is going back to an earlier copy of this."""

    zone: str
    meds: dict = field(default_factory=dict)
    taken: dict = field(default_factory=dict)
    """Dose id to (med, when, units)."""
    quiet_until: datetime | None = None
    meds_too: bool = False

    def owed(self, after, until):
        """(med, label, instant) for each dose in that time."""
        days = [(after + timedelta(n)).date() for n in range(-1, (until - after).days + 3)]
        return {
            (name, label, instant)
            for name, med in self.meds.items()
            for label, at in med.times.items()
            for day in days
            if med.running and day.weekday() in med.weekdays
            if after < (instant := datetime.combine(day, at, ZoneInfo(self.zone)).astimezone(UTC)) <= until
        }

    def is_quiet(self, now):
        return self.quiet_until is not None and now < self.quiet_until

    def holds(self, name, due, now):
        in_time_afterwards = self.is_quiet(now) and self.quiet_until - due < LATE
        return self.is_quiet(now) and not self.meds[name].critical and (self.meds_too or in_time_afterwards)

    def stock(self, name):
        med = self.meds[name]
        since = (units for whose, at, units in self.taken.values() if whose == name and at >= med.counted_at)
        return max(0, med.counted - sum(since))
