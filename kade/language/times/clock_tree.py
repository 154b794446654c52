"""Gives meaning to the rules of times.lark for times of day and durations. Nonsense raises ValueError."""

import re
from datetime import time
from typing import Any, NamedTuple

from lark import Token, Transformer, v_args

from kade.language.times.length import Length
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import DAYPARTS, Phrase, settle, window_of

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "h": 3600}
_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_MONTHS = {"month": 1, "year": 12, "decade": 120}


class Face(NamedTuple):
    """`shift` is the minutes past or to the hour, which apply after am or pm: ten to 12pm is 11:50.

    `since` is the first hour of a range that is worded like such a time: "2 to 3pm".
    """

    hour: int
    minute: int = 0
    second: int = 0
    certain: bool = False
    loose: bool = False
    shift: int = 0
    label: str = ""
    since: int | None = None


def _face(hour: str, minute: str = "0", second: str = "0", loose: bool = False) -> Face:
    return Face(int(hour), int(minute), int(second), hour.startswith("0") or int(hour) > 12, loose)


def _named_hour(hour: str) -> Face:
    return Face(12 * (hour == "noon"), certain=True, label=str(hour)) if hour.isalpha() else _face(hour)


def _in_half_of_day(face: Face, words: tuple[str, ...]) -> Face:
    """Apply an am or pm that is among the words."""
    if "am" not in words and "pm" not in words:
        return face
    if (face.hour > 12 and "am" in words) or (face.hour == 0 and "pm" in words):
        raise ValueError("am or pm contradicts the hour")
    hour = face.hour if face.hour > 12 else face.hour % 12 + 12 * ("pm" in words)
    return face._replace(hour=hour, certain=True)


def _length(count: float, unit: str) -> Length:
    if unit in _SECONDS:
        return Length(seconds=round(count * _SECONDS[unit]))
    if unit in _DAYS:
        days, seconds = divmod(round(count * _DAYS[unit] * 86_400), 86_400)
        return Length(days=days, seconds=seconds)
    if (months := count * _MONTHS[unit]) % 1:
        raise ValueError("part of a month")
    return Length(months=int(months))


@v_args(inline=True)
class ClockTree(Transformer[Token, Any]):
    def hour_alone(self, hour: str) -> Face:
        return _face(hour, loose=True)

    def run_together(self, digits: str) -> Face:
        return _face(digits[:-2], digits[-2:], loose=True)

    def written(self, text: str) -> Face:
        hour, minute, *second = re.split("[:.]", text)
        return _face(hour, minute, second[0] if second else "0", loose="." in text)

    def spoken(self, hour: str, minute: str) -> Face:
        return _face(hour, minute, loose=True)

    spoken_oh = spoken

    def continental(self, hour: str, minute: str) -> Face:
        return _face(hour, minute)._replace(certain=True)

    def noon(self, *words: str) -> Face:
        *number, name = sorted(words)
        if number not in ([], ["12"], ["12:00"]):
            raise ValueError("noon and midnight are at 12")
        return _named_hour(name)

    def minutes(self, *words: str) -> Face:
        if words[-1] in ("half", "quarter", "quarters"):
            return Face(0, shift=int(60 * self.fraction(*words)))
        if not 0 < int(words[0]) < 60:
            raise ValueError("not minutes of an hour")
        return Face(0, shift=int(words[0]), loose=len(words) == 1)

    def past_hour(self, minutes: Face, hour: str) -> Face:
        return _named_hour(hour)._replace(shift=minutes.shift)

    def to_hour(self, minutes: Face, hour: str) -> Face:
        if minutes.loose and minutes.shift not in (5, 10, 20, 25):
            return _named_hour(hour)._replace(since=minutes.shift)
        if minutes.shift == 30:
            raise ValueError("nobody says half to")
        return _named_hour(hour)._replace(shift=-minutes.shift, loose=minutes.loose)

    def quarter_to(self, hour: str) -> Face:
        return _face(hour)._replace(shift=-15)

    def minutes_past(self, minutes: str, face: Face) -> Face:
        return face._replace(shift=self.minutes(minutes).shift, loose=False)

    def minutes_to(self, minutes: str, face: Face) -> Face:
        return face._replace(shift=-self.minutes(minutes).shift, loose=False)

    def hundred_hours(self, digits: str) -> Phrase:
        return self.clock(self.run_together(digits)._replace(certain=True, loose=False))

    def hundred(self, hour: str) -> Face:
        return _face(hour)._replace(certain=True)

    def half_past(self, hour: str) -> Face:
        return _face(hour, "30", loose=True)

    def military(self, face: Face) -> Phrase:
        if face.loose or not face.certain:
            raise ValueError("a duration")
        return self.clock(face)

    def clock(self, face: Face, *words: str) -> Phrase:
        face = _in_half_of_day(face, words)
        midnight = (face.hour, face.minute) == (24, 0)
        time(0 if midnight else face.hour, face.minute, face.second)  # Raises for 25:00 and 7:75.
        minutes = (face.hour * 60 + face.minute + face.shift) % (1440 if face.certain else 720)
        label = face.label if face.shift >= 0 else ""
        said = SaidTime(at=time(*divmod(minutes, 60), face.second), certain=face.certain, label=label)
        if face.since is None:
            return Phrase(times=(said,), loose=face.loose and not words)
        if not said.certain:
            raise ValueError("two numbers, and nothing to mark them as hours")
        return Phrase(window=window_of(self.clock(_face(str(face.since))).settled_times()[0], said))

    def close_of_business(self, *_: str) -> Phrase:
        return Phrase(times=(SaidTime(at=time(17)),))

    def at(self, word: str) -> str:
        return word

    def time(self, *parts: Phrase | str) -> Phrase:
        [clock] = [part for part in parts if isinstance(part, Phrase)]
        if clock.window and not any(isinstance(part, str) and part in DAYPARTS for part in parts):
            return clock
        [said] = clock.settled_times()
        for part in parts:
            if isinstance(part, str) and part in DAYPARTS:
                said = settle(said, str(part))
        return Phrase(times=(said,), loose=clock.loose and len(parts) == 1)

    def times(self, *each: Phrase) -> Phrase:
        if any(one.window for one in each):
            [only] = each
            return only
        return Phrase(times=tuple(said for one in each for said in one.times or ()), loose=each[0].loose)

    def count(self, *words: str) -> float:
        return 2 if "couple" in words else 1 if words[0].isalpha() else float(words[0])

    def fraction(self, *words: str) -> float:
        return (int(words[0]) if words[1:] and words[0].isdecimal() else 1) / (2 if words[-1] == "half" else 4)

    def slashed_fraction(self, text: str) -> float:
        if text not in ("1/4", "1/2", "3/4"):
            raise ValueError("more likely a date")
        return int(text[0]) / int(text[2])

    def tens_and_units(self, first: str, second: str) -> int:
        if int(first) < 20 or int(first) % 10 ** len(second):
            raise ValueError("two numbers")
        return int(first) + int(second)

    def unit(self, word: str) -> str:
        return str(word)

    def stretch(self, count: float, unit: str) -> Length:
        return _length(count, unit)

    def whole(self, unit: str) -> Length:
        return _length(1, unit)

    def and_fraction(self, *parts: float | str) -> Length:
        [unit] = [part for part in parts if isinstance(part, str) and part.isalpha()]
        return _length(sum(float(part) for part in parts if part != unit), unit)

    def hours_minutes(self, hours: str, minutes: str) -> Length:
        if len(minutes) < 2:
            raise ValueError("as likely a count of something")
        return Length(seconds=3600 * int(hours) + 60 * int(minutes))

    def duration(self, *stretches: Length) -> Length:
        if (total := sum(stretches, Length())) == Length():
            raise ValueError("no time at all")
        return total
