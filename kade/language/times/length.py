"""A length of time as it was said: 24 hours is not a day, which may have 23."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from kade.domain.core.walltime import Clock


@dataclass(frozen=True)
class Length:
    months: int = 0
    days: int = 0
    seconds: int = 0

    def __add__(self, other: "Length") -> "Length":
        return Length(self.months + other.months, self.days + other.days, self.seconds + other.seconds)

    def __neg__(self) -> "Length":
        return Length(-self.months, -self.days, -self.seconds)

    @property
    def is_whole_days(self) -> bool:
        return not self.seconds

    @property
    def minutes(self) -> float:
        """Raises ValueError for months and years, which have no one length."""
        if self.months:
            raise ValueError("not a fixed length")
        return self.days * 1440 + self.seconds / 60

    def after(self, day: date) -> date:
        return day + relativedelta(months=self.months, days=self.days)

    def last_day(self, first: date) -> date:
        return self.after(first) - timedelta(1)

    def from_now(self, clock: Clock) -> datetime:
        """Days keep the wall time across a clock change; hours are elapsed time."""
        local = clock.local()
        start = clock.at(self.after(local.date()), local.time()) if self.months or self.days else clock.now
        return start + timedelta(seconds=self.seconds)
