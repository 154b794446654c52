"""Gives meaning to the rules of times.lark for recurrences and whole phrases. Nonsense raises ValueError."""

from dataclasses import replace
from itertools import combinations

from lark import v_args

from kade.language.times.day_tree import DayTree, ordinal
from kade.language.times.length import Length
from kade.language.times.phrase import Phrase, window_of
from kade.models.recurrence import Unit

_GROUPS = {"weekday": (0, 1, 2, 3, 4), "workday": (0, 1, 2, 3, 4), "weekend": (5, 6), "mwf": (0, 2, 4), "tth": (1, 3)}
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


def _stopping(interval: Phrase, end: Phrase) -> Phrase:
    if interval.unit is not Unit.MINUTE:
        raise ValueError("how long a thing takes, not how long it repeats")
    return interval + Phrase(stops=end)


@v_args(inline=True)
class RepeatTree(DayTree):
    def phrase(self, *parts: Phrase) -> Phrase:
        """Times of day that go on for some days are daily: "at 8am and 8pm for 10 days"."""
        if any(first.times and then.is_a_landmark for first, then in combinations(parts, 2)):
            raise ValueError("in 'at 5 before dinner', dinner describes the thing to do")
        whole = self.merged(*parts)
        goes_on = whole.said & {"length", "ends"} and whole.said <= {"times", "length", "starts", "ends"}
        weekly = whole.said == {"times", "weekdays", "length"} and whole.length and whole.length.days % 7 == 0
        is_a_repeat = whole.times and (goes_on or (weekly and whole.length != Length(days=7))) and not whole.loose
        return replace(whole, recurs=True) if is_a_repeat else whole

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

    def interval_for(self, gap: Length | str, length: Length) -> Phrase:
        interval = self._interval(gap)
        if length.is_whole_days:
            return interval + self.length(length)
        return _stopping(interval, self.ahead(length))

    def interval_until(self, gap: Length | str, end: Phrase) -> Phrase:
        return _stopping(self._interval(gap), end)

    def _interval(self, gap: Length | str) -> Phrase:
        return self.every_duration(gap) if isinstance(gap, Length) else self.every_unit(gap)

    def every_quarter(self) -> Phrase:
        return self.adverb("quarterly")

    def every_other(self, unit: str) -> Phrase:
        return self.every_unit(unit, 2)

    def every_nth(self, nth: str, unit: str) -> Phrase:
        return self.every_unit(unit, ordinal(nth))

    def adverb(self, word: str) -> Phrase:
        count, unit = _ADVERBS[word]
        return self.every_unit(unit, count)

    def every_weekday(self, days: Phrase) -> Phrase:
        return replace(days, recurs=True)

    def every_other_weekday(self, days: Phrase) -> Phrase:
        return days + self.every_other("week")

    def every_other_weekend(self) -> Phrase:
        return self.every_other_weekday(self.weekdays("sat"))

    def alternate_weekdays(self, name: str) -> Phrase:
        return self.every_other_weekday(self.weekdays(name))

    def every_nth_weekday(self, nth: str, name: str) -> Phrase:
        if nth == "2nd":
            raise ValueError("every 2nd Thursday may be monthly, or every two weeks")
        return self.nth_weekday(ordinal(nth), name)

    def every_last_weekday(self, name: str) -> Phrase:
        return self.nth_weekday(-1, name)

    def plural_weekdays(self, *names: str) -> Phrase:
        return self.every_weekday(self.weekdays(*names))

    def day_group(self, word: str = "weekend") -> Phrase:
        return Phrase(weekdays=_GROUPS[word.removesuffix("s")], recurs=True)

    def weeknights(self) -> Phrase:
        return self.day_group("weekday") + self.daypart("night")

    def school_nights(self) -> Phrase:
        return Phrase(weekdays=(0, 1, 2, 3, 6), recurs=True) + self.daypart("night")

    def every_daypart(self, word: str) -> Phrase:
        return Phrase(daypart=word.removesuffix("ly").removesuffix("s"), recurs=True)

    def nth_weekday(self, nth: int, name: str) -> Phrase:
        return self.weekdays(name) + Phrase(nth=nth, unit=Unit.MONTH)

    def monthly_on(self, word: str) -> Phrase:
        return self.month_day(word) + Phrase(unit=Unit.MONTH)

    def twice_a_month(self, first: str, second: str) -> Phrase:
        return self.monthly_on(first) + Phrase(second_month_day=self.month_day(second).month_day)

    def month_end(self) -> Phrase:
        return self.monthly_on("31")

    def before_month_end(self, length: Length) -> Phrase:
        if length != Length(days=length.days):
            raise ValueError("not a number of days")
        return Phrase(unit=Unit.MONTH, before_end=length.days)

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
        return Phrase(excepted=days.weekdays, recurs=True)

    def not_days(self, days: Phrase) -> Phrase:
        """This alone makes no repeat: "Monday not Friday" is a correction."""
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
        [start], [end] = first.settled_times(), last.settled_times()
        return Phrase(window=window_of(start, end))

    def dashed_window(self, first: Phrase, last: Phrase) -> Phrase:
        if first.loose and last.loose:
            raise ValueError("two numbers, and nothing to mark them as hours")
        return self.window(first, last)

    def plain_window(self, first: Phrase, last: Phrase) -> Phrase:
        if last.loose:
            raise ValueError("the number may be the start of what follows")
        return self.window(first, last)

    def length(self, length: Length) -> Phrase:
        if not length.is_whole_days:
            raise ValueError("how long a thing takes, not how long it repeats")
        return Phrase(length=length)
