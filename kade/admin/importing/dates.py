"""Dates as files spell them. A date with a time of day is an aware datetime."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from dateutil import parser
from dateutil.relativedelta import relativedelta

from kade.admin.importing.found import Entry, Found
from kade.domain.core.walltime import Clock, zone_named
from kade.language.places import country_of
from kade.language.reader import read_when

_NUMERIC = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)(?:\2\d{2,4}|(?<=/\d)|(?<=/\d\d))(?![\d/:-])")
_OFFSET = re.compile(r" \(?(?:GMT|UTC)([+-]\d\d?(?::?\d\d)?)\)?")
"""As in "(GMT+1)". Left as it is, dateutil would read it as an hour behind."""
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime.combine(date(1899, 12, 30), time())
YEARS = range(1990, 2200)
_LONGEST = 100
RECENTLY = timedelta(days=90)
"""How far back a date with no year can be."""
_NO_TIME = (time(), time(23, 59), time(23, 59, 59))
"""How apps that always store a time say "on that day"."""
_UNLIKE = (datetime.combine(date(2000, 1, 1), time(0)), datetime.combine(date(2004, 3, 2), time(1)))
"""Parsed with each of these as the default, a text shows which parts it leaves out."""


def in_zone(clock: Clock, name: str) -> Clock:
    """The clock of a row that names its own zone."""
    zone = zone_named(name)
    return replace(clock, zone=ZoneInfo(zone)) if zone else clock


def day_of(moment: date | None, clock: Clock) -> date | None:
    """Its date on the clock's calendar."""
    return clock.local(moment).date() if isinstance(moment, datetime) else moment


def without_midnight(moment: date | None, clock: Clock) -> date | None:
    if isinstance(moment, datetime) and clock.local(moment).time().replace(microsecond=0) in _NO_TIME:
        return clock.local(moment).date()
    return moment


class Dates:
    """Reads the dates of one file. Whether 3/4 is in March is decided once, from all of them."""

    def __init__(self, found: Found, samples: Iterable[str] = ()) -> None:
        self._found = found
        self._read: dict[tuple[str, str], date | None] = {}
        numeric = [match for text in samples if (match := _NUMERIC.search(text[:_LONGEST]))]
        self._day_first = _order_shown(numeric)
        if self._day_first is None and any(int(match[1]) != int(match[3]) for match in numeric):
            self._day_first = self._order_by_custom(numeric[0])

    def read(self, text: str, clock: Clock | None = None) -> date | None:
        """Return the date or instant in the text, or None unless it is certainly one."""
        clock = clock or self._found.clock
        if (key := (text, clock.zone.key)) not in self._read:
            self._read[key] = self._parsed(self._plain(text, clock), clock)
        return self._read[key]

    def day(self, text: str) -> date | None:
        """As `read`, without any time of day."""
        return day_of(self.read(text), self._found.clock)

    def is_calendar_date(self, text: str) -> bool:
        """Whether it names a day and a month, as "5 Jan" does and "tomorrow" or "5pm" does not."""
        with suppress(ValueError, OverflowError):
            return self._loose(text, self._found.clock) is not None
        return False

    def _plain(self, text: str, clock: Clock) -> str:
        """Ready a text for the parser: keep a range's last date, and a zone as an offset unless it is the clock's."""
        text = unicodedata.normalize("NFKC", text[: 2 * _LONGEST]).replace(" @ ", " ")
        text = _OFFSET.sub(r" \1", text)
        for month in (1, 7):
            own = clock.local().replace(month=month, day=1).tzname() or ""
            text = re.sub(rf" \(?{own}\b\)?", "", text) if own.isalpha() else text
        start, _, end = text.partition("→")
        return (end if end and self.is_calendar_date(end) else start).strip()

    def _parsed(self, text: str, clock: Clock) -> date | None:
        if not text or len(text) > _LONGEST:
            return None
        with suppress(ValueError, OverflowError):
            moment = _exact(text) or self._loose(text, clock) or _relative(text, clock)
            if isinstance(moment, datetime) and moment.tzinfo is None:
                moment = clock.at(moment.date(), moment.time())
            return moment if moment and moment.year in YEARS else None
        return None

    def due(self, entry: Entry, text: str, clock: Clock | None = None) -> None:
        """Set the entry's due date, or else keep the text."""
        clock = clock or self._found.clock
        entry.due = without_midnight(self.read(text, clock), clock)
        if text and entry.due is None:
            self._found.keep_as_text(entry, "date", text)

    def _loose(self, text: str, clock: Clock) -> date | None:
        numeric = _NUMERIC.search(text)
        is_ambiguous = numeric and int(numeric[1]) != int(numeric[3]) and max(int(numeric[1]), int(numeric[3])) <= 12
        if is_ambiguous and self._day_first is None:
            raise ValueError("day and month could be either way round")
        try:
            read = partial(parser.parse, text, dayfirst=bool(numeric and self._day_first), tzinfos=_utc_only)
            one, other = (read(default=default) for default in _UNLIKE)
        except parser.ParserError:
            return None
        if (one.month, one.day) != (other.month, other.day):
            return None
        if one.year != other.year:
            one = _in_its_likely_year(one, clock.today)
        return one if one.hour == other.hour else one.date()

    def _order_by_custom(self, example: re.Match[str]) -> bool | None:
        zone = self._found.clock.zone.key
        if example[2] == ".":
            return True
        if country_of(zone) in (None, "CA"):
            self._found.leave_out("", f"dates like {example[0]} could be either way round: write them as 2030-01-31")
            return None
        day_first = country_of(zone) not in ("US", "PH")
        order = "day first" if day_first else "month first"
        self._found.leave_out("", f"dates like {example[0]} were read {order}, as is usual in {zone}")
        return day_first


def _order_shown(numeric: list[re.Match[str]]) -> bool | None:
    """Whether the day comes first, if some number over 12 shows it."""
    shown = {int(match[1]) > 12 for match in numeric if max(int(match[1]), int(match[3])) > 12}
    return shown.pop() if len(shown) == 1 else None


def _exact(text: str) -> date | None:
    if _SERIAL.fullmatch(text):
        days = float(text.replace(",", "."))
        moment = _SPREADSHEET_EPOCH + timedelta(minutes=round(days * 24 * 60))
        return moment.date() if days.is_integer() else moment
    for kind in (date, datetime):
        with suppress(ValueError):
            return kind.fromisoformat(text)
    return None


def _utc_only(name: str | None, offset: int | None) -> object:
    """Names like CST mean different zones in different countries."""
    if name and offset is None:
        raise ValueError("an unclear zone")
    return UTC if offset == 0 else offset


def _in_its_likely_year(moment: datetime, today: date) -> datetime:
    """A date with no year is recently overdue, or else still to come."""
    years = (moment + relativedelta(year=today.year + step) for step in (-1, 0, 1))
    return next(one for one in years if one.date() >= today - RECENTLY)


def _relative(text: str, clock: Clock) -> date | None:
    """As in "tomorrow at 9am". It is read from the start of the day, so that "today" has not passed."""
    when = read_when(text, replace(clock, now=clock.start_of(clock.today)))
    if when is None or when.repeat or text.isdecimal():
        return None
    return when.at if when.times else clock.local(when.at).date()
