"""Gives meaning to the rules of times.lark for days, their parts and distances. Nonsense raises ValueError."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from lark import Token, v_args

from kade.language.times.clock_tree import ClockTree
from kade.language.times.length import Length
from kade.language.times.phrase import DAYPARTS, LAST_DAY, Phrase

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_HOLIDAYS = {"christmas": (12, 25), "xmas": (12, 25), "halloween": (10, 31), "valentines": (2, 14)}
_HOLIDAYS |= {"newyear": (1, 1), "nye": (12, 31)}
_PERIODS = {"eow": "week", "eom": "month", "eoy": "year"}
_FRIDAY = 4
_STAGES = {"early": (0, 1), "mid": (2, 15), "late": (3, 24)}  # The day of a week, and of a month.
_ONE_ON = (
    (Phrase(days_on=1), Length(days=1)),
    (Phrase(week=1), Length(days=7)),
    (Phrase(months_on=1), Length(months=1)),
)


def _is_a_round_time(dotted: str) -> bool:
    hour, minute = map(int, dotted.split("."))
    return hour < 24 and minute % 5 == 0


def _month(name: str, year: str | None = None) -> Phrase:
    return Phrase(month=MONTHS.index(name[:3]) + 1, year=int(year) if year else None)


def ordinal(word: str) -> int:
    return {"second": 2, "last": -1}.get(word) or int(word.rstrip("stndrh"))


@v_args(inline=True)
class DayTree(ClockTree):
    def merged(self, *parts: Phrase) -> Phrase:
        """In "tonight before bed", the landmark says more than the part of the day."""
        if landmark := next((part.daypart for part in parts if part.is_a_landmark), None):
            hour = DAYPARTS[landmark].usual.hour
            parts = tuple(
                replace(part, daypart=landmark) if part.daypart and hour in DAYPARTS[part.daypart].hours else part
                for part in parts
            )
        return sum(parts, Phrase())

    part = day = merged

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

    def side(self, word: str) -> str:
        return str(word)

    def landmark(self, side: str, word: str) -> Phrase:
        if f"{side} {word}" not in DAYPARTS:
            raise ValueError("not a landmark of the day")
        return self.daypart(f"{side} {word}")

    def lunch_break(self, word: str) -> Phrase:
        if word != "lunch":
            raise ValueError("only lunch is a break")
        return self.daypart(word)

    def weekend(self) -> Phrase:
        return Phrase(weekend=True)

    def next_weekend(self) -> Phrase:
        return Phrase(weekend=True, week=1)

    def in_the_half(self, half: str) -> Phrase:
        return self.daypart("morning" if half == "am" else "afternoon")

    def half_of_day(self, day: Phrase, half: str) -> Phrase:
        return day + self.in_the_half(half)

    def evening_of(self, day: Phrase) -> Phrase:
        return day + self.daypart("evening")

    def same_time(self, day: Phrase) -> Phrase:
        for other, length in _ONE_ON:
            if day == other:
                return self.ahead(length)
        raise ValueError("only tomorrow, next week and next month are a plain distance")

    def first_thing(self, ordinal: str, when: str = "morning") -> Phrase:
        if ordinal != "1st" or when not in ("morning", "am"):
            raise ValueError("only first thing in the morning is a time")
        return self.daypart("morning")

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
        return {"next": 1, "following": 1, "last": -1}.get(words[-1], 0)

    def week(self, which: int) -> Phrase:
        return Phrase(week=which)

    def month(self, which: int) -> Phrase:
        return Phrase(months_on=which)

    def year(self, which: int) -> Phrase:
        return Phrase(years_on=which)

    def week_after_next(self) -> Phrase:
        return Phrase(week=2)

    def weekday_after_next(self, name: str) -> Phrase:
        return self.weekday_of_week(2, name)

    def in_month(self, name: str, year: str | None = None) -> Phrase:
        return _month(name, year)

    def edge(self, *words: str) -> int:
        return 1 if words[0] in ("start", "beginning") else LAST_DAY

    def period(self, word: str) -> str:
        return str(word)

    def edge_of_period(self, edge: int, *rest: Any) -> Phrase:
        """A week ends on Friday."""
        *which, period = rest
        on = which[0] if which else None
        if period == "week":
            return Phrase(weekdays=(0 if edge == 1 else _FRIDAY,), week=on or None)
        if period == "month":
            return Phrase(month_day=edge, months_on=on)
        return Phrase(month_day=edge, month=1 if edge == 1 else 12, years_on=on)

    def edge_of_month(self, edge: int, name: str) -> Phrase:
        return Phrase(month_day=edge) + _month(name)

    def month_end_day(self) -> Phrase:
        return Phrase(month_day=LAST_DAY)

    def stage_of_period(self, stage: str, which: int, period: str) -> Phrase:
        weekday, month_day = _STAGES[stage]
        if period == "year":
            raise ValueError("too vague")
        if period == "week":
            return Phrase(weekdays=(weekday,), week=which)
        return Phrase(month_day=month_day, months_on=which)

    def stage_of_month(self, stage: str, name: str) -> Phrase:
        return Phrase(month_day=_STAGES[stage][1]) + _month(name)

    def stage(self, *words: str) -> str:
        return "mid" if "middle" in words else str(words[0])

    def period_end(self, word: str) -> Phrase:
        return self.edge_of_period(LAST_DAY, _PERIODS[word])

    def nth(self, word: str) -> int:
        return ordinal(word)

    def nth_day(self, nth: int, name: str) -> Phrase:
        return self.weekdays(name) + Phrase(nth=nth)

    def nth_day_of_month(self, nth: int, name: str, which: int) -> Phrase:
        return self.nth_day(nth, name) + self.month(which)

    def nth_day_in(self, nth: int, name: str, month: str, year: str | None = None) -> Phrase:
        return self.nth_day(nth, name) + _month(month, year)

    def weekdays_from_now(self, *words: str) -> Phrase:
        """Counts from tomorrow, so on a Friday "two Fridays from now" is in 14 days."""
        count = int(words[0]) if words[1:] else 1
        return self.weekdays(words[-1]) + Phrase(nth=count, days_on=0)

    def week_on(self, day: Phrase) -> Phrase:
        return self.shifted(Length(days=7), day)

    def week_today(self) -> Phrase:
        return self.week_on(self.today())

    def fortnight_today(self) -> Phrase:
        return self.shifted(Length(days=14), self.today())

    def working_days(self, count: str = "1") -> Phrase:
        return Phrase(working_days=int(count))

    def holiday(self, name: str, eve: str = "") -> Phrase:
        day = date(2000, *_HOLIDAYS[name]) - timedelta(bool(eve))
        return Phrase(month=day.month, month_day=day.day)

    def eve(self, word: str) -> str:
        return word

    def dotted_date(self, text: str) -> Phrase:
        return self.numeric_date(text.replace(".", "/"))

    def dotted_date_at(self, text: str, times: Phrase) -> Phrase:
        return self.dotted_date(text) + times

    def bare_dotted_date(self, text: str) -> Phrase:
        """Nobody asks for one minute past three, but "9.10" is as likely a time as a date."""
        if _is_a_round_time(text):
            raise ValueError("a date or a time")
        return self.dotted_date(text) + Phrase(loose=True)

    def dotted_beside_a_day(self, *parts: Phrase | str) -> Phrase:
        """ "Tomorrow 9.10" is a time, and "Friday 15.01" a date."""
        [text] = [part for part in parts if isinstance(part, str)]
        [day] = [part for part in parts if isinstance(part, Phrase)]
        if day.said == {"weekdays"} and not _is_a_round_time(text):
            return day + self.dotted_date(text)
        return day + self.clock(self.written(text))

    def weekday_of_week(self, which: int, name: str) -> Phrase:
        return self.weekdays(name) + Phrase(week=which or None)

    def month_day(self, word: str) -> Phrase:
        if not 1 <= ordinal(word) <= 31:
            raise ValueError("no such day of the month")
        return Phrase(month_day=ordinal(word))

    def second_day(self) -> Phrase:
        return Phrase(month_day=2)

    def named_date(self, *words: Token) -> Phrase:
        month, day = words[:2] if words[0].type == "MONTH" else (words[1], words[0])
        return self.month_day(day) + _month(month, *words[2:])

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

    def few_ahead(self, unit: str) -> Phrase:
        return self.ahead(self.stretch(5 if unit == "minute" else 3, unit))

    def ago(self, length: Length) -> Phrase:
        return Phrase(ago=length)

    def shifted(self, length: Length, day: Phrase) -> Phrase:
        if not length.is_whole_days:
            raise ValueError("hours from a day")
        return day + Phrase(shift=length)

    def shifted_back(self, length: Length, day: Phrase) -> Phrase:
        return self.shifted(-length, day)
