"""Gives meaning to the rules of times.lark for days and recurrences. Nonsense raises ValueError."""

from dataclasses import replace
from datetime import date

from lark import Token, v_args

from kade.language.clock_tree import ClockTree
from kade.language.length import Length
from kade.language.phrase import LAST_DAY, Phrase
from kade.models.recurrence import Unit

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_GROUPS = {"weekday": (0, 1, 2, 3, 4), "workday": (0, 1, 2, 3, 4), "weekend": (5, 6), "mwf": (0, 2, 4)}
_ADVERBS = {
    "hourly": (1, "hour"),
    "daily": (1, "day"),
    "everyday": (1, "day"),
    "weekly": (1, "week"),
    "biweekly": (2, "week"),
    "fortnightly": (2, "week"),
    "monthly": (1, "month"),
    "quarterly": (3, "month"),
    "semiannually": (6, "month"),
    "annually": (1, "year"),
}


def _ordinal(word: str) -> int:
    return {"second": 2, "last": -1}.get(word) or int(word.rstrip("stndrh"))


@v_args(inline=True)
class CalendarTree(ClockTree):
    def merged(self, *parts: Phrase) -> Phrase:
        return sum(parts, Phrase())

    phrase = part = day = merged

    def day_for(self, day: Phrase, times: Phrase) -> Phrase:
        if times.loose:
            raise ValueError("a table for 4")
        return day + times

    def daypart(self, word: str) -> Phrase:
        return Phrase(daypart=str(word))

    def this_daypart(self, word: str) -> Phrase:
        return Phrase(daypart=str(word), days_on=0)

    def tonight(self) -> Phrase:
        return self.this_daypart("night")

    def last_daypart(self, word: str) -> Phrase:
        return Phrase(daypart=str(word), days_on=-1)

    def daypart_of(self, word: str, day: Phrase) -> Phrase:
        return self.daypart(word) + day

    def weekend(self) -> Phrase:
        return Phrase(weekend=True)

    def last_day(self) -> Phrase:
        return Phrase(month_day=LAST_DAY)

    def today(self) -> Phrase:
        return Phrase(days_on=0)

    def tomorrow(self) -> Phrase:
        return Phrase(days_on=1)

    def overmorrow(self) -> Phrase:
        return Phrase(days_on=2)

    def yesterday(self) -> Phrase:
        return Phrase(days_on=-1)

    def ereyesterday(self) -> Phrase:
        return Phrase(days_on=-2)

    def which(self, *words: str) -> int:
        return {"next": 1, "last": -1}.get(words[0], 0)

    def week(self, which: int) -> Phrase:
        return Phrase(week=which)

    def month(self, which: int) -> Phrase:
        return Phrase(months_on=which)

    def weekday_of_week(self, which: int, name: str) -> Phrase:
        return self.weekdays(name) + Phrase(week=which or None)

    def month_day(self, word: str) -> Phrase:
        if not 1 <= _ordinal(word) <= 31:
            raise ValueError("no such day of the month")
        return Phrase(month_day=_ordinal(word))

    def second_day(self) -> Phrase:
        return Phrase(month_day=2)

    def named_date(self, *words: Token) -> Phrase:
        month, day = words[:2] if words[0].type == "MONTH" else (words[1], words[0])
        year = int(words[2]) if words[2:] else None
        return self.month_day(day) + Phrase(month=MONTHS.index(month[:3]) + 1, year=year)

    def numeric_date(self, text: str) -> Phrase:
        if "-" in text:
            day = date.fromisoformat(text)
            return Phrase(year=day.year, month=day.month, month_day=day.day)
        first, second, *year = map(int, text.split("/"))
        return Phrase(slashed=(first, second), year=year[0] + 2000 * (year[0] < 100) if year else None)

    def weekdays(self, *names: str) -> Phrase:
        return Phrase(weekdays=tuple(sorted({WEEKDAYS.index(name[:3]) for name in names})))

    def weekday_range(self, first: str, last: str) -> Phrase:
        start, end = WEEKDAYS.index(first[:3]), WEEKDAYS.index(last[:3])
        return Phrase(weekdays=tuple(sorted((start + step) % 7 for step in range((end - start) % 7 + 1))))

    def ahead(self, length: Length) -> Phrase:
        return Phrase(ahead=length)

    def minutes_ahead(self, count: str) -> Phrase:
        if int(count) % 5 or not int(count):
            raise ValueError("only round numbers are minutes unsaid")
        return Phrase(ahead=Length(seconds=60 * int(count)), loose=True)

    def ago(self, length: Length) -> Phrase:
        return Phrase(ago=length)

    def shifted(self, length: Length, day: Phrase) -> Phrase:
        if not length.is_whole_days:
            raise ValueError("hours from a day")
        return day + Phrase(shift=length)

    def shifted_back(self, length: Length, day: Phrase) -> Phrase:
        return self.shifted(-length, day)

    def every_duration(self, length: Length) -> Phrase:
        if months := length.months:
            if length != Length(months=months):
                raise ValueError("months and days")
            return Phrase(unit=Unit.MONTH, every=months) if months % 12 else Phrase(unit=Unit.YEAR, every=months // 12)
        if length.seconds % 60:
            raise ValueError("too often")
        if not length.is_whole_days:
            return Phrase(unit=Unit.MINUTE, every=int(length.minutes))
        weeks, days = divmod(length.days, 7)
        return Phrase(unit=Unit.DAY, every=length.days) if days else Phrase(unit=Unit.WEEK, every=weeks)

    def every_unit(self, unit: str, count: int = 1) -> Phrase:
        return self.every_duration(self.duration(self.stretch(count, unit)))

    def every_quarter(self) -> Phrase:
        return self.adverb("quarterly")

    def every_other(self, unit: str) -> Phrase:
        return self.every_unit(unit, 2)

    def every_nth(self, nth: str, unit: str) -> Phrase:
        return self.every_unit(unit, _ordinal(nth))

    def adverb(self, word: str) -> Phrase:
        count, unit = _ADVERBS[word]
        return self.every_unit(unit, count)

    def every_weekday(self, days: Phrase) -> Phrase:
        return replace(days, recurs=True)

    def every_other_weekday(self, days: Phrase) -> Phrase:
        return days + self.every_other("week")

    def plural_weekdays(self, *names: str) -> Phrase:
        return self.every_weekday(self.weekdays(*names))

    def day_group(self, word: str = "weekend") -> Phrase:
        return Phrase(weekdays=_GROUPS[word.removesuffix("s")], recurs=True)

    def every_daypart(self, word: str) -> Phrase:
        return Phrase(daypart=word.removesuffix("ly").removesuffix("s"), recurs=True)

    def nth(self, word: str) -> int:
        return _ordinal(word)

    def nth_weekday(self, nth: int, name: str) -> Phrase:
        return self.weekdays(name) + Phrase(nth=nth, unit=Unit.MONTH)

    def monthly_on(self, word: str) -> Phrase:
        return self.month_day(word) + Phrase(unit=Unit.MONTH)

    def month_end(self) -> Phrase:
        return self.monthly_on("31")

    def month_start(self) -> Phrase:
        return self.monthly_on("1")

    def yearly_on(self, day: Phrase) -> Phrase:
        return day + Phrase(unit=Unit.YEAR)

    def how_often(self, *words: str) -> int:
        return 2 if words[0] == "twice" else int(words[0])

    def per_day(self, count: int, adverb: str = "daily") -> Phrase:
        if _ADVERBS[adverb] != (1, "day"):
            raise ValueError("which days is not said")
        return Phrase(per_day=count, recurs=True)

    def except_days(self, days: Phrase) -> Phrase:
        return Phrase(excepted=days.weekdays)

    def starts(self, *parts: Phrase) -> Phrase:
        return Phrase(starts=self.merged(*parts))

    def starts_now(self) -> Phrase:
        return Phrase(starts=Phrase(ahead=Length()))

    def ends(self, day: Phrase) -> Phrase:
        return Phrase(ends=day)

    def starts_ends(self, first: Phrase, last: Phrase) -> Phrase:
        return Phrase(starts=first, ends=last)

    def window(self, first: Phrase, last: Phrase) -> Phrase:
        return Phrase(window=(first.settled_times()[0], last.settled_times()[0]))

    def length(self, length: Length) -> Phrase:
        if not length.is_whole_days:
            raise ValueError("how long a thing takes, not how long it repeats")
        return Phrase(length=length)
