"""Between instants and what the user's clock and calendar say."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from kade.models.preferences import Preferences
from kade.models.recurrence import Recurrence, Unit

LOOKAHEAD = timedelta(days=366 * 12)
"""How far ahead a repeat's next day is looked for."""


def utcnow() -> datetime:
    return datetime.now(UTC)


def instant(day: date, at: time, zone: ZoneInfo) -> datetime:
    """Return a wall time in UTC. One that daylight saving skips comes later; a repeated one is the first."""
    return datetime.combine(day, at.replace(fold=0), zone).astimezone(UTC)


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def zone_named(name: str) -> str | None:
    """The IANA spelling of a zone name typed in any case."""
    return _zone_names().get(name.strip().lower().replace(" ", "_"))


@dataclass(frozen=True)
class Clock:
    """One instant, as one user lives it."""

    now: datetime
    zone: ZoneInfo
    preferences: Preferences = field(default_factory=Preferences)

    def local(self, moment: datetime | None = None) -> datetime:
        return (moment or self.now).astimezone(self.zone)

    def day_of(self, moment: datetime) -> date:
        """Return the user's day at that moment. It runs on past midnight, until `day_starts`."""
        local = self.local(moment)
        return local.date() - timedelta(local.time() < self.preferences.day_starts)

    @property
    def today(self) -> date:
        return self.day_of(self.now)

    def at(self, day: date, at: time) -> datetime:
        return instant(day, at, self.zone)

    def start_of(self, day: date) -> datetime:
        return self.at(day, self.preferences.day_starts)

    def span_of(self, first: date, last: date | None = None) -> tuple[datetime, datetime]:
        """Return the start and end of a day, or of the days from `first` to `last`."""
        return self.start_of(first), self.start_of((last or first) + timedelta(1))

    def next_time(self, at: time) -> datetime:
        day = self.local().date()
        return self.at(day, at) if self.at(day, at) > self.now else self.at(day + timedelta(1), at)

    def next_occurrence(self, repeat: Recurrence, after: datetime) -> datetime | None:
        """The first occurrence later than `after`. An interval counts from `after` itself."""
        if repeat.unit is Unit.MINUTE:
            moment = after + timedelta(minutes=repeat.every)
            wanted = self.local(moment).date()
            day = next(repeat.days(wanted, wanted + LOOKAHEAD), None)
            if day is None:
                return None
            return moment if day == wanted else self.at(day, self.preferences.default_time)
        first = self.local(after).date()
        times = repeat.times or (self.preferences.default_time,)
        for day in repeat.days(first, first + LOOKAHEAD):
            if later := [moment for at in times if (moment := self.at(day, at)) > after]:
                return min(later)
        return None

    def quiet_hours_around(self, moment: datetime) -> tuple[datetime, datetime] | None:
        """The start and end of the standing quiet hours that `moment` falls in, if it falls in any."""
        start, end = self.preferences.quiet_hours_start, self.preferences.quiet_hours_end
        local = self.local(moment)
        first_day = local.date() - timedelta(local.time() < start)
        span = self.at(first_day, start), self.at(first_day + timedelta(end < start), end)
        return span if span[0] <= moment < span[1] else None

    def next_prompt(self, repeat: Recurrence, after: datetime) -> datetime | None:
        """When a reminder or habit is next raised: as `next_occurrence`, but an interval rests in quiet hours."""
        moment = self.next_occurrence(repeat, after)
        night = self.quiet_hours_around(moment) if moment and repeat.unit is Unit.MINUTE else None
        if night is None:
            return moment
        return self.next_occurrence(repeat, night[1] - timedelta(minutes=repeat.every))

    def catch_up(self, repeat: Recurrence, due: datetime) -> tuple[datetime, datetime | None]:
        """Given an occurrence that has come due, return the latest one up to now and the one after that."""
        if repeat.unit is Unit.MINUTE and due < self.now:
            due = self.now - (self.now - due) % timedelta(minutes=repeat.every)
        while (following := self.next_prompt(repeat, due)) and following <= self.now:
            due = following
        return due, following
