"""What a user is owed, worked out from what they asked for. It shares no code with Kade."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

LATE = timedelta(hours=2)
USES = {"1 tablet": 1, "2 tablets": 2, "1 1/2 tablets": 1.5, "20 XR": 1, "5/325 tablet": 1, "2 x 10mg": 2, "½ tab": 0.5}


@dataclass
class Prescription:
    times: dict = field(default_factory=dict)
    """Wall times by label."""
    weekdays: frozenset = frozenset(range(7))
    every_hours: int | None = None
    follows: tuple | None = None
    """(med, hours, cut-off)."""
    amount: str = "1 tablet"
    change: tuple | None = None
    """(first day, amount)."""
    cycle: tuple | None = None
    """(first day, days on, days off)."""
    taper: tuple = ()
    """(first day, last day, amount) for each step."""
    active: bool = True
    paused: bool = False
    critical: bool = False
    counted: int = 100
    counted_at: datetime | None = None
    refills: tuple = ()
    """(when, how many) since the count."""

    @property
    def running(self):
        return self.active and not self.paused

    def falls_on(self, day):
        first, on, off = self.cycle or (day, 1, 0)
        in_taper = not self.taper or any(start <= day <= end for start, end, _ in self.taper)
        in_cycle = first <= day and (day - first).days % (on + off) < on
        return self.running and day.weekday() in self.weekdays and in_taper and in_cycle

    def amount_on(self, day):
        for first, last, amount in self.taper:
            if first <= day <= last:
                return amount
        return self.change[1] if self.change and self.change[0] <= day else self.amount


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
            if med.falls_on(day)
            if after < (instant := datetime.combine(day, at, ZoneInfo(self.zone)).astimezone(UTC)) <= until
        }

    def is_quiet(self, now):
        return self.quiet_until is not None and now < self.quiet_until

    def holds(self, name, due, now):
        in_time_afterwards = self.is_quiet(now) and self.quiet_until - due < LATE
        return self.is_quiet(now) and not self.meds[name].critical and (self.meds_too or in_time_afterwards)

    def stock(self, name):
        """Plays the doses and refills since the count in order. Stock never goes below none."""
        med = self.meds[name]
        doses = [(at, -units) for whose, at, units in self.taken.values() if whose == name and at >= med.counted_at]
        left = med.counted
        for _, quantity in sorted([*doses, *med.refills]):
            left = max(0, left + quantity)
        return left
