"""A new med: its name, then clauses in any order. What has no one reading raises ValueError."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any, NamedTuple

from dateutil.relativedelta import relativedelta

from kade.domain.walltime import Clock
from kade.language.grammar import phrases_from
from kade.language.guards import DOUBTS, NEGATIONS, is_plain
from kade.language.intents import AddMed, SaidTime
from kade.language.patterns import leading
from kade.language.phrase import Phrase, is_whole_days, readings
from kade.language.rulebook import Rulebook
from kade.language.slots import UNITS
from kade.language.when import recurrence_of, when_of
from kade.language.words import Words, bare, spelled, vocabulary
from kade.models.recurrence import Recurrence, Unit
from kade.models.schedule import TaperStep

_LONGEST_NAME = 6
_LONGEST_CLAUSE = 10
_NOT_IN_A_NAME = (
    NEGATIONS | DOUBTS | vocabulary("at to for on in as and with my the daily weekly morning night evening")
)
_FILLER = "and | then | and then | take | taken | which is | its | it is | taper | tapering | dose | only"
_INSTRUCTION = """
    [take [it]] ((with | without | before | after) [a | my] [full glass of | glass of]
        (food | meal | meals | water | milk | snack | breakfast | lunch | dinner | eating | bed)
    | on a empty stomach | by mouth | under the tongue | no (alcohol | grapefruit | dairy | caffeine)
    | for (pain | anxiety | sleep | headache | headaches | migraine | migraines | nausea | allergies | adhd | asthma))
"""


class Step(NamedTuple):
    amount: str
    length: relativedelta


Clause = Phrase | Step | str | dict[str, Any]  # A string is an amount; a dict holds fields of AddMed.

clause = Rulebook[Clause]()
clause.fixed({"as_needed": True}, "(as | when | if) (needed | required | necessary) | prn")
clause.fixed({"critical": True}, "[mark [it] [as] | make it] critical")


@clause("<amount> [a day | daily] for <duration>", "<duration> (at | of | on) <amount>")
def taper_step(amount: str, duration: relativedelta) -> Step | None:
    return Step(amount, duration) if is_whole_days(duration) else None


@clause("<amount> [each]")
def amount(amount: str) -> str:
    return amount


@clause(
    "[with] [at least | minimum | min] <minutes> (apart | between [doses] | gap)",
    "[with] [a] [minimum | min] gap [of] <minutes>",
    "(at most | no more than | not more than | max | up to) [once] every <minutes>",
    "wait [at least] <minutes> [between doses]",
)
def gap(minutes: float) -> Clause:
    return {"min_gap_hours": minutes / 60}


A_DAY = "((a | per | each) day | daily | day | (in | per | every) [any] 24 (hours | h) | in a day)"


@clause(
    f"(max | maximum [of] | at most | no more than | not more than | up to | limit) <count> [doses | times] {A_DAY}",
    "(max | maximum) <count> [doses]",
    f"<count> [doses | times] {A_DAY} (max | maximum | at most)",
)
def maximum(count: int) -> Clause | None:
    return {"max_per_day": count} if count else None


@clause("[for] <count> [days] on [and | then] <off> [days] off")
def cycle(count: int, off: int) -> Clause:
    return {"cycle": (count, off)}


@clause("[for] <count> weeks on [and | then] <off> weeks off")
def cycle_in_weeks(count: int, off: int) -> Clause:
    return {"cycle": (7 * count, 7 * off)}


def read_med(words: Words, clock: Clock) -> AddMed:
    for size in range(1, min(_LONGEST_NAME, len(words) - 1) + 1):
        name = words[:size]
        if name[-1].key in _NOT_IN_A_NAME or name[-1].key in UNITS - {
            "drops",
            "spray",
            "patch",
            "pill",
            "shot",
            "injection",
        }:
            break
        if (clauses := _clauses(words[size:], clock)) and is_plain(name):
            return _Draft(clauses).med(bare(name), clock)
    raise ValueError("no schedule")


def _clauses(words: Words, clock: Clock) -> list[Clause] | None:
    found: list[Clause] = []
    while words:
        size, meaning = _next_clause(words, clock)
        if not size:
            return None
        found += [meaning] if meaning else []
        words = words[size:]
    return found


def _next_clause(words: Words, clock: Clock) -> tuple[int, Clause | None]:
    if (size := leading("note | notes", words)) and words[size:] and is_plain(words[size:], timed=True):
        return len(words), {"notes": spelled(words[size:])}
    if size := leading(_INSTRUCTION, words):
        return size, {"notes": bare(words[:size])}
    for size in range(min(len(words), _LONGEST_CLAUSE), 0, -1):
        if meaning := clause.read(words[:size], clock):
            return size, meaning
    for size, phrase in phrases_from(words, 0):
        counted = leading("on | days on | weeks on | doses", words[size:]) and words[size - 1].is_number
        measured = words[size:] and (words[size].key in UNITS or words[size].key == "apart")
        if not phrase.loose and not measured and not (counted and not _ends_clause(words, size)):
            return size, phrase
    return leading(_FILLER, words), None


def _ends_clause(words: Words, size: int) -> bool:
    """Whether the number before `size` is a time ("at 8 on Mondays") and not a count ("at 8am 21 on 7 off")."""
    return not any(word.key == "off" for word in words[size : size + 5])


@dataclass
class _Draft:
    clauses: list[Clause]
    fields: dict[str, Any] = field(default_factory=dict)

    def med(self, name: str, clock: Clock) -> AddMed:
        phrase, times = self._times()
        for each in self.clauses:
            for key, value in each.items() if isinstance(each, dict) else ():
                if key in self.fields and key != "notes":
                    raise ValueError("said twice")
                self.fields[key] = f"{self.fields[key]}, {value}" if key in self.fields else value
        if phrase.window or (phrase.per_day and phrase.per_day != len(times)):
            raise ValueError("the times do not add up")
        repeat = (
            self._interval(phrase, times, clock) if phrase.unit is Unit.MINUTE else self._days(phrase, times, clock)
        )
        if cycle := self.fields.pop("cycle", None):
            repeat = repeat.but(days_on=cycle[0], days_off=cycle[1])
        times = () if phrase.unit is Unit.MINUTE else times
        steps = [each for each in self.clauses if isinstance(each, Step)]
        first = repeat.starts_on or _first_day(times, clock)
        if len(steps) > 1:
            self.fields["taper"] = _taper(steps, first)
        if length := phrase.length or (steps[0].length if len(steps) == 1 else None):
            repeat = repeat.but(ends_on=first + length - timedelta(1))
        if steps and (phrase.length or phrase.ends or self.fields.get("amount")):
            raise ValueError("a step with no length or no amount")
        if len(steps) == 1:
            self.fields["amount"] = steps[0].amount
        if bool(times or "every_hours" in self.fields) == bool(self.fields.get("as_needed")):
            raise ValueError("it needs times, an interval or to be as needed")
        return AddMed(name=name, times=times, repeat=repeat, **self.fields)

    def _times(self) -> tuple[Phrase, tuple[SaidTime, ...]]:
        """With several amounts, each goes with the times beside it."""
        phrases = [each for each in self.clauses if isinstance(each, Phrase)]
        amounts = [each for each in self.clauses if isinstance(each, str)]
        timed = [each for each in phrases if each.times]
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
            if len(amounts) != len(groups) or any(a == b for a, b in zip(order, order[1:], strict=False)):
                raise ValueError("which amount is for which time")
            groups = [
                tuple(said.but(amount=each) for said in group) for each, group in zip(amounts, groups, strict=True)
            ]
        elif amounts:
            self.fields["amount"] = amounts[0]
        return whole, tuple(said for group in groups for said in group)

    def _days(self, phrase: Phrase, times: tuple[SaidTime, ...], clock: Clock) -> Recurrence:
        if (phrase.starts and phrase.starts.times) or (self.fields.get("as_needed") and phrase.repeats):
            raise ValueError("a start time or a schedule where none fits")
        return recurrence_of(replace(phrase, length=None), clock)

    def _interval(self, phrase: Phrase, times: tuple[SaidTime, ...], clock: Clock) -> Recurrence:
        """ "Every 6 hours as needed" is a minimum gap."""
        if times or phrase.daypart or "min_gap_hours" in self.fields:
            raise ValueError("an interval and a time of day")
        self.fields["min_gap_hours" if self.fields.get("as_needed") else "every_hours"] = (phrase.every or 1) / 60
        if phrase.starts:
            if any(not said.certain for said in phrase.starts.settled_times()):
                raise ValueError("am or pm is not said")
            self.fields["first_at"] = when_of(phrase.starts, clock).at
        repeat = recurrence_of(replace(phrase, unit=None, every=None, starts=None, length=None), clock)
        return repeat.but(starts_on=clock.local(self.fields["first_at"]).date()) if phrase.starts else repeat


def _first_day(times: tuple[SaidTime, ...], clock: Clock) -> date:
    """A course starts today unless all of today's times have passed."""
    local = clock.local()
    passed = bool(times) and all(max(readings(said)) <= local.time() for said in times)
    return local.date() + timedelta(passed)


def _taper(steps: list[Step], first: date) -> tuple[TaperStep, ...]:
    taper = []
    for step in steps:
        taper.append(TaperStep(first=first, last=first + step.length - timedelta(1), amount=step.amount))
        first += step.length
    return tuple(taper)
