"""A new med: its name, then clauses in any order. What has no one reading raises ValueError."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from kade.domain.core.medicines import COMMON
from kade.domain.core.walltime import Clock
from kade.language.guards import DOUBTS, NEGATIONS, is_plain
from kade.language.intents.common import AddMed
from kade.language.prescription_clauses import Clause, Step, only_clauses
from kade.language.slots import UNITS
from kade.language.times.length import Length
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import Phrase, readings
from kade.language.times.repeat_days import recurrence_of
from kade.language.times.when import when_of
from kade.language.words import Words, bare, vocabulary
from kade.models.recurrence import Recurrence, Unit
from kade.models.schedule import TaperStep

_LONGEST_NAME = 6
_FORMS = vocabulary("drops spray patch pill shot injection")
_JOINING = vocabulary("at to for on in as and with my the daily weekly morning night evening")
_AFTER_A_STRENGTH = _JOINING | vocabulary("every once twice a when starting from tomorrow")
_NOT_IN_A_NAME = vocabulary("i im ive take taking took is") | NEGATIONS | DOUBTS | _JOINING | UNITS - _FORMS


def read_med(words: Words, clock: Clock) -> AddMed:
    if words[3:] and words[0].key == "a" and words[1].is_number:  # "A 10mg booster".
        words = words[1:]
    if words[2:] and words[0].is_number and words[1].key in UNITS:  # "10mg of Lexapro".
        words = words[2 + (words[2].key == "of") :] + words[:2]
    for size in range(1, min(_LONGEST_NAME, len(words)) + 1):
        name = words[:size]
        if name[-1].key in _NOT_IN_A_NAME:
            break
        strength = bare_strength(words[size:]) if bare(name).casefold() in COMMON else ""
        if (clauses := only_clauses(words[size + bool(strength) :], clock)) is not None and is_plain(name):
            return med_of(bare(name), [strength, *clauses] if strength else clauses, clock)
    raise ValueError("not a name and a schedule")


def bare_strength(words: Words) -> str:
    """The 50 of "sertraline 50 at night". Its unit is not guessed: for some drugs it is mcg."""
    ends_there = not words[1:] or words[1].key in _AFTER_A_STRENGTH
    return words[0].key if words and words[0].is_number and float(words[0].key) > 12 and ends_there else ""


def med_of(name: str, clauses: list[Clause], clock: Clock) -> AddMed:
    return _Draft([*clauses]).med(name, clock)


@dataclass
class _Draft:
    clauses: list[Clause]
    fields: dict[str, Any] = field(default_factory=dict)

    def med(self, name: str, clock: Clock) -> AddMed:
        self._join_first_step()
        phrase, times = self._times()
        self._gather()
        if phrase.window or (times and phrase.per_day and phrase.per_day != len(times)):
            raise ValueError("the times do not add up")
        if self.fields.pop("from_last_dose", False) and phrase.unit is not Unit.MINUTE:
            raise ValueError("only hours count from the last dose")
        if phrase.unit is Unit.MINUTE:
            repeat, times = self._interval(phrase, times, clock), ()
        else:
            repeat = self._days(phrase, clock)
        self._check_kind(timed=bool(times or phrase.daypart))
        repeat = self._course(phrase, repeat, repeat.starts_on or _first_day(times, clock), clock)
        daypart = "" if times else phrase.daypart or ""
        return AddMed(name=name, times=times, repeat=repeat, daypart=daypart, **self.fields)

    def _check_kind(self, *, timed: bool) -> None:
        chained, untimed = "follows" in self.fields, self.fields.keys() & {"as_needed", "every_hours"}
        if self.fields.get("as_needed") and timed:
            raise ValueError("both at a time and as needed")
        if untimed and (chained or "not_after" in self.fields):
            raise ValueError("no time of day to follow or to cut off")
        if chained and timed == bool(self.fields["follows"].name):
            raise ValueError("a dose follows either another med or a time of its own")

    def _join_first_step(self) -> None:
        """In "40mg at 8am for 3 days then 20mg for 2 days", the time parts the first step's halves."""
        match self.clauses:
            case [str(amount), Phrase(length=Length() as length) as phrase, Step(), *_]:
                self.clauses[:2] = [replace(phrase, length=None), Step(amount, length)]

    def _gather(self) -> None:
        for each in self.clauses:
            for key, value in each.items() if isinstance(each, dict) else ():
                if key in self.fields and key != "notes":
                    raise ValueError("said twice")
                self.fields[key] = f"{self.fields[key]}, {value}" if key in self.fields else value

    def _course(self, phrase: Phrase, repeat: Recurrence, first: date, clock: Clock) -> Recurrence:
        """Whatever is counted in days counts from the first day that has a dose."""
        steps = [each for each in self.clauses if isinstance(each, Step)]
        if steps and (phrase.length or phrase.ends or self.fields.get("amount")):
            raise ValueError("a step with no length or no amount")
        if phrase.length and phrase.ends:
            raise ValueError("two ends")
        if len(steps) == 1:
            self.fields["amount"] = steps[0].amount
        elif steps:
            self.fields["taper"] = _taper(steps, first)
        if length := phrase.length or (steps[0].length if len(steps) == 1 else None):
            repeat = repeat.but(starts_on=first, ends_on=self._last_day(length, first, clock))
        if cycle := self.fields.pop("cycle", None):
            repeat = repeat.but(starts_on=first, days_on=cycle[0], days_off=cycle[1])
        if repeat.every == 1 or repeat.starts_on:
            return repeat
        return repeat.but(starts_on=next(repeat.but(every=1).days(first, first + timedelta(366)), first))

    def _last_day(self, length: Length, first: date, clock: Clock) -> date:
        """Every 8 hours for 2 days is six doses, whatever the hour of the first."""
        if "every_hours" not in self.fields:
            return length.last_day(first)
        end = length.from_now(replace(clock, now=self.fields.get("first_at", clock.now)))
        return max(first, clock.local(end - timedelta(hours=self.fields["every_hours"])).date())

    def _times(self) -> tuple[Phrase, tuple[SaidTime, ...]]:
        """Return what is said of the days, and the times of day, each with the amount said beside it."""
        phrases = [each for each in self.clauses if isinstance(each, Phrase)]
        timed = [each for each in phrases if each.times]
        if len(timed) == 1:
            whole = sum(phrases, Phrase())
            groups = [whole.settled_times()]
        else:
            whole = _days_of(phrases, timed)
            groups = [each.settled_times() for each in timed]
        amounts = self._amounts(timed)
        times = (said.but(amount=amount) for amount, group in zip(amounts, groups, strict=True) for said in group)
        return whole, tuple(times)

    def _amounts(self, timed: list[Phrase]) -> list[str]:
        """Each timed phrase's own amount. A single amount is the med's, and leaves them all empty."""
        amounts = [each for each in self.clauses if isinstance(each, str)]
        is_amount = [isinstance(each, str) for each in self.clauses if each in amounts or each in timed]
        if len(amounts) > 1:
            if len(amounts) != len(timed) or any(one == other for one, other in pairwise(is_amount)):
                raise ValueError("which amount is for which time")
            return amounts
        if any(is_amount[1:-1]):
            raise ValueError("an amount for only some of the times")
        if amounts:
            self.fields["amount"] = amounts[0]
        return [""] * len(timed)

    def _days(self, phrase: Phrase, clock: Clock) -> Recurrence:
        if (phrase.starts and phrase.starts.times) or (self.fields.get("as_needed") and phrase.repeats):
            raise ValueError("a start time or a schedule where none fits")
        return recurrence_of(replace(phrase, length=None), clock)

    def _interval(self, phrase: Phrase, times: tuple[SaidTime, ...], clock: Clock) -> Recurrence:
        """Taken as needed, "every 6 hours" is a minimum gap. A time of day is that of the first dose."""
        starts = (phrase.starts or Phrase()) + Phrase(times=times or None)
        if "min_gap_hours" in self.fields or len(times) > 1 or (phrase.daypart and not times):
            raise ValueError("an interval and times of day")
        self.fields["min_gap_hours" if self.fields.get("as_needed") else "every_hours"] = (phrase.every or 1) / 60
        if any(not said.certain for said in starts.settled_times()):
            raise ValueError("am or pm is not said")
        if starts.said:
            self.fields["first_at"] = clock.now if starts.is_now else when_of(starts, clock).at
        repeat = recurrence_of(replace(phrase, unit=None, every=None, starts=None, length=None), clock)
        return repeat.but(starts_on=clock.local(self.fields["first_at"]).date()) if starts.said else repeat


def _days_of(phrases: list[Phrase], timed: list[Phrase]) -> Phrase:
    """All the phrases as one, without their times. Only the last time may name the days."""
    if any(each.weekdays for each in timed[:-1]):
        raise ValueError("different days for different times")
    return sum((replace(each, times=None, daypart=None) if each.times else each for each in phrases), Phrase())


def _first_day(times: tuple[SaidTime, ...], clock: Clock) -> date:
    """A course starts today unless all of today's times have passed."""
    local = clock.local()
    passed = bool(times) and all(max(readings(said)) <= local.time() for said in times)
    return local.date() + timedelta(passed)


def _taper(steps: list[Step], first: date) -> tuple[TaperStep, ...]:
    taper = []
    for step in steps:
        taper.append(TaperStep(first=first, last=step.length.last_day(first), amount=step.amount))
        first = step.length.after(first)
    return tuple(taper)
