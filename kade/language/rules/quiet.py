"""Do-not-disturb and travel."""

from dataclasses import replace
from datetime import date, datetime

from kade.domain.walltime import Clock
from kade.language.intents import Back, Intent, Quiet, SaidTime, Travel
from kade.language.phrase import Phrase, readings
from kade.language.rulebook import Rulebook
from kade.language.when import when_of

rule = Rulebook[Intent]()

_QUIET = """(
    shut up | [be | go | stay | keep] (quiet | silent) [mode | time] | hush | shush | shh | shhh | stfu | silence
    | leave me alone | [turn on | set | enable] (dnd | do not disturb) [on] | (dont | do not) (disturb | bother | bug | ping | message) [me]
    | (mute | silence | pause | hold | snooze) (everything | [all] [my] (notifications | reminders | messages)) | mute [yourself]
    | no [more] (reminders | notifications | messages | pings) | stop (messaging | pinging | bothering) me
)"""
_MEDS_TOO = (
    "([and] [hold | mute] [my | the] meds (too | as well | also | included) | (including | even | and) [my | the] meds)"
)
_DND = "(dnd | do not disturb | quiet [mode | time])"


@rule(f"{_QUIET} [<until>] {_MEDS_TOO}", f"{_QUIET} {_MEDS_TOO} <until>", _MEDS_TOO)
def quiet_with_meds(until: datetime | None = None) -> Quiet:
    return Quiet(until=until, meds_too=True)


@rule(f"{_QUIET} [<phrase>] (from | between) <time> (to | until | and) <end> [<day>]")
def quiet_between(
    clock: Clock, time: SaidTime, end: SaidTime, phrase: Phrase | None = None, day: date | None = None
) -> Quiet | None:
    on = (phrase or Phrase()) + Phrase(days_on=(day - clock.today).days if day else None)
    start = when_of(on + Phrase(times=(time,)), clock)
    later = replace(clock, now=start.at)
    return None if start.repeat else Quiet(start=start.at, until=min(map(later.next_time, readings(end))))


@rule(f"{_QUIET} [<until> | for a (bit | while) | for now]")
def quiet(until: datetime | None = None) -> Quiet:
    return Quiet(until=until)


rule.fixed(
    Back(),
    "[im | i am] back [now] | unmute | you can (talk | speak) [again | now] | resume (notifications | reminders)",
    f"(end | stop | cancel | turn off | disable) {_DND} | [turn] {_DND} (off | over)",
)


@rule(
    "(im | i am | were | we are) [now | back | currently | back home] (in | on) <zone> [time] [now]",
    "[i | ive | i have | we] [just] (landed | arrived) in <zone> | [i | ive | i have] [just] moved to <zone>",
    "back [home] in <zone> [now]",
    "[set | change | switch | update] [my | the] (timezone | time zone | zone) [to | is] <zone> [time]",
    "(switch to | use) <zone> time",
)
def travel(zone: str) -> Travel:
    return Travel(zone=zone)
