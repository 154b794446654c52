"""A new med: its name, then clauses in any order. What has no one reading raises ValueError."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from kade.domain.core.walltime import Clock
from kade.language.guards import DOUBTS, NEGATIONS, is_plain
from kade.language.intents import AddMed
from kade.language.length import Length
from kade.language.moments import SaidTime
from kade.language.phrase import Phrase, readings
from kade.language.prescription_clauses import Clause, Step, clauses_of
from kade.language.repeat_days import recurrence_of
from kade.language.slots import UNITS
from kade.language.when import when_of
from kade.language.words import Words, bare, vocabulary
from kade.models.recurrence import Recurrence, Unit
from kade.models.schedule import TaperStep

_LONGEST_NAME = 6
_FORMS = vocabulary("drops spray patch pill shot injection")
_JOINING = vocabulary("at to for on in as and with my the daily weekly morning night evening")
_NOT_IN_A_NAME = NEGATIONS | DOUBTS | _JOINING | UNITS - _FORMS


def read_med(words: Words, clock: Clock) -> AddMed:
    if words[2:] and words[0].is_number and words[1].key in UNITS:  # "10mg of Lexapro".
        words = words[2 + (words[2].key == "of") :] + words[:2]
    for size in range(1, min(_LONGEST_NAME, len(words)) + 1):
        name = words[:size]
        if name[-1].key in _NOT_IN_A_NAME:
            break
        if (clauses := clauses_of(words[size:], clock)) is not None and is_plain(name):
            return _Draft(clauses).med(bare(name), clock)
    raise ValueError("not a name and a schedule")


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
        if self.fields.get("as_needed") and (times or phrase.daypart):
            raise ValueError("both at a time and as needed")
        repeat = self._course(phrase, repeat, repeat.starts_on or _first_day(times, clock), clock)
        return AddMed(name=name, times=times, repeat=repeat, **self.fields)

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
        """With several amounts, each goes with the times beside it."""
        phrases = [each for each in self.clauses if isinstance(each, Phrase)]
        amounts = [each for each in self.clauses if isinstance(each, str)]
        timed, place = [each for each in phrases if each.times], self.clauses.index
        if len(timed) == 1:
            whole = sum(phrases, Phrase())
            groups = [whole.settled_times()]
        else:
            if len({each.weekdays for each in timed} - {None}) > 1 or any(each.weekdays for each in timed[:-1]):
                raise ValueError("different days for different times")
            whole = sum((replace(each, times=None, daypart=None) if each.times else each for each in phrases), Phrase())
            groups = [each.settled_times() for each in timed]
        if len(amounts) > 1:
            order = [isinstance(each, str) for each in self.clauses if each in amounts or each in timed]
            if len(amounts) != len(groups) or any(a == b for a, b in pairwise(order)):
                raise ValueError("which amount is for which time")
            groups = [
                tuple(said.but(amount=each) for said in group) for each, group in zip(amounts, groups, strict=True)
            ]
        elif amounts and timed[1:] and place(timed[0]) < place(amounts[0]) < place(timed[-1]):
            raise ValueError("an amount for only some of the times")
        elif amounts:
            self.fields["amount"] = amounts[0]
        return whole, tuple(said for group in groups for said in group)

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
