"""Reads when to be warned of something: "a week and a day before", "the night before", "the morning of"."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from kade.domain.core.walltime import Clock
from kade.language.patterns import fits, leading
from kade.language.times.grammar import length_of
from kade.language.words import Words, is_set_off
from kade.models.recurrence import Value

_DAY = 24 * 60
_MINUTE = timedelta(minutes=1)
_BEFORE = "before | beforehand | ahead [of time] | earlier | prior | in advance"


class Lead(Value):
    """A heads-up `minutes` before. With `at`, those are whole days, and it comes at that time of day."""

    minutes: int
    at: time | None = None

    def minutes_before(self, start: datetime, clock: Clock) -> int:
        """ "The morning of" something early is an hour before it. That of an all-day event is 0, its usual time."""
        if self.at is None:
            return self.minutes
        local = clock.local(start)
        minutes = (start - clock.at(local.date() - self.minutes * _MINUTE, self.at)) // _MINUTE
        return max(minutes, 0 if local.time() == time() else 60)


WARN_ME = """
    ([i] [also] (want | need) | (id | i (would | should)) like | [also] (give | send) me | add | set | put)
        [a | another]
        (heads up | reminder | warning | nudge | alert | ping) [for (it | that)]
    | (remind | warn | ping | tell | nudge | alert | text) me [again | also] [(about | of) (it | that)]
    | let me know | [a | another] (heads up | reminder)
"""
_SET_LEADS = {
    "[on] [the] (night | evening) before": Lead(minutes=_DAY, at=time(19)),
    "a few days (before | ahead | early)": Lead(minutes=3 * _DAY),
    "[on] [the] morning before": Lead(minutes=_DAY, at=time(9)),
    "[on] [the] (morning | day) of [it] | on the (morning | day) | that (morning | day)": Lead(minutes=0, at=time(8)),
}


def minutes_in(words: Words) -> int | None:
    """As in "25 min", "an hour", "the day" and "a month", which counts as 30 days."""
    length = length_of(words[leading("the", words) :])
    return round(replace(length, months=0, days=length.days + 30 * length.months).minutes) if length else None


def _lead(words: Words, *, shares_before: bool = False) -> Lead | None:
    """One heads-up. In "a week and a day before", the first `shares_before` with the second."""
    if set_lead := next((lead for pattern, lead in _SET_LEADS.items() if fits(pattern, words)), None):
        return set_lead
    size = next((size for size in (3, 2, 1) if words[size:] and fits(_BEFORE, words[-size:])), 0)
    minutes = minutes_in(words[: len(words) - size]) if size or shares_before else None
    return Lead(minutes=minutes) if minutes and (size or minutes >= _DAY) else None


def leads_in(words: Words) -> tuple[Lead, ...]:
    """As in "the night before and an hour before". "An hour and a half before" is one."""
    for at, word in enumerate(words[1:], 1):
        if (word.key == "and" or is_set_off(word)) and (first := _lead(words[:at], shares_before=True)):
            others = leads_in(words[at + leading("and [again | also | then]", words[at:]) :])
            return (first, *others) if others else ()
    return (only,) if words and (only := _lead(words)) else ()
