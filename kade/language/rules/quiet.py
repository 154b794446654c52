"""Do-not-disturb and travel."""

from dataclasses import replace
from datetime import date, datetime

from kade.domain.core.walltime import Clock
from kade.language.intents.common import Back, Intent, MoveMeds, Quiet, Travel
from kade.language.patterns import fits, leading
from kade.language.reasons import cut_at_pauses, is_a_reason, is_a_remark
from kade.language.rulebook import Priority, Rulebook
from kade.language.times.grammar import phrase_of
from kade.language.times.moments import SaidTime, When
from kade.language.times.phrase import Phrase
from kade.language.times.ranges import days_in, hours_in
from kade.language.times.waits import waits_in
from kade.language.times.when import next_showing, when_of
from kade.language.word_classes import HAPPENINGS, VERBS
from kade.language.words import Words

rule = Rulebook[Intent]()

_PINGS = "(notifications | reminders | messages | pings | alerts)"
_QUIET = f"""(
    shut up | shut it | [be | go | stay | keep | i need [some]] (quiet | silent) [mode | time] | silence
    | hush | shush | shh | shhh | stfu | leave me (alone | be) | go away
    | [turn on | set | enable | start | go] (dnd | do not disturb) [mode] [on]
    | (dont | do not) (disturb | bother | bug | ping | message | text | interrupt | talk to) [me]
    | (dont | do not) be (pinging | bothering | messaging | texting) me
    | (mute | silence | pause | hold | snooze) (everything | [all] [my] {_PINGS}) | mute [yourself | all]
    | no [more] {_PINGS} | stop (messaging | pinging | bothering | texting | talking to) me
)"""
_MEDS = "[my | the | for] (meds | doses | pills | med reminders)"
_MEDS_TOO = f"""(
    [and] [hold | mute | that means] {_MEDS} (too | as well | also | included) | (including | even | and) {_MEDS}
)"""
_OCCUPIED = "[a] (call | calls | work | nap) | deep work"
_YOU_MAY_TALK = "you can (talk | speak | text | message | ping) [[to] me] [again | now]"
_DND = "(dnd | do not disturb | quiet [mode | time])"


@rule(f"{_QUIET} [<until>] {_MEDS_TOO}", f"{_QUIET} {_MEDS_TOO} <until>", _MEDS_TOO, priority=Priority.SPECIAL)
def quiet_with_meds(until: datetime | None = None) -> Quiet:
    return Quiet(until=until, meds_too=True)


@rule(f"{_QUIET} [<phrase>] (from | between) <time> (to | until | and) <end> [<day>]", priority=Priority.SPECIAL)
def quiet_between(
    clock: Clock, time: SaidTime, end: SaidTime, phrase: Phrase | None = None, day: date | None = None
) -> Quiet | None:
    on = (phrase or Phrase()) + Phrase(days_on=(day - clock.today).days if day else None)
    start = when_of(on + Phrase(times=(time,)), clock)
    later = replace(clock, now=start.at)
    return None if start.repeat else Quiet(start=start.at, until=next_showing(end, later))


@rule(
    f"{_QUIET} [<until> | for a (bit | while) | for now]",
    f"(stop (bugging | nagging) me | (turn off | stop) [all] {_PINGS} | nothing) <until>",
)
def quiet(until: datetime | None = None) -> Quiet:
    return Quiet(until=until)


@rule(f"{_QUIET} [for] [the rest of] <lead>", priority=Priority.LOOSE)
def quiet_during(clock: Clock, lead: Words) -> Quiet | None:
    """As in "this afternoon", "on Saturday" and "this weekend"."""
    phrase = phrase_of(lead[leading("the", lead) :])
    if phrase and (phrase.times or phrase.repeats):
        return None
    if phrase and phrase.daypart:
        start, end = hours_in(lead[leading("the", lead) :], clock)
    else:
        first, last = days_in(lead, clock)
        start, end = clock.span_of(first, last)
    return Quiet(start=start if start > clock.now else None, until=end) if end > clock.now else None


@rule(f"<body> [so] [please] {_QUIET} [until then]", priority=Priority.LOOSE)
@rule(f"{_QUIET} [<until>] [because] <body>")
def quiet_for_a_reason(clock: Clock, body: Words, until: datetime | None = None) -> Quiet | None:
    """As in "in meetings till 3, don't bug me"."""
    waits = waits_in(body)
    if len(waits) == 1 and waits[0].phrase.window and not until and all(map(_is_why, cut_at_pauses(body))):
        when = when_of(waits[0].phrase, clock)
        return None if when.repeat else Quiet(start=when.at, until=when.until)
    is_a_length = all({"for", "until"} & {word.key for word in body[: span.start + 1]} for span in waits)
    if len(waits) + bool(until) != 1 or not is_a_length or not all(map(_is_why, cut_at_pauses(body))):
        return None
    return Quiet(until=until or when_of(waits[0].phrase, clock).at)


@rule(f"[<body>] {_QUIET} (from | after) <when>", priority=Priority.GUESS)
def quiet_from(clock: Clock, when: When, body: Words = ()) -> Quiet | None:
    """It lasts until the morning."""
    until = replace(clock, now=when.at).next_time(clock.preferences.quiet_hours_end)
    is_an_hour = when.times and not when.repeat
    return Quiet(start=when.at, until=until) if is_an_hour and all(map(_is_why, cut_at_pauses(body))) else None


def _is_why(clause: Words) -> bool:
    names_an_occasion = len(clause) < 4 and clause[0].key not in VERBS and _is_an_occasion(clause[-1].key)
    return is_a_reason(clause) or names_an_occasion or fits(_OCCUPIED, clause)


def _is_an_occasion(key: str) -> bool:
    return key in HAPPENINGS or key.removesuffix("s") in HAPPENINGS


rule.fixed(
    Back(),
    f"[im | i am] back [now | again] | unmute [yourself] | {_YOU_MAY_TALK}",
    f"(resume | unmute | unpause) [my] {_PINGS} | stop being quiet",
    f"(end | stop | cancel | turn off | disable) [the] {_DND} | [turn] {_DND} [is] (off | over)",
)


@rule(f"<body> [so] {_YOU_MAY_TALK}", priority=Priority.LOOSE)
def back_for_a_reason(body: Words) -> Back | None:
    return Back() if is_a_remark(body, any_opening=True) else None


@rule(
    "(im | i am | were | we are) [now | back | currently | back home | home] (in | on) <zone> [time] [now]",
    "[i | ive | i have | we] [just] ((landed | arrived) in | (moved | flew | got) to) <zone>",
    "[back [home]] in <zone> [now]",
    "[set | change | switch | update] [my | the] (timezone | time zone | zone) [to | is] <zone> [time]",
    "(switch to | use) <zone> time",
)
def travel(zone: str) -> Travel:
    return Travel(zone=zone)


rule.fixed(MoveMeds(), "(move | switch | put) [my | the] (meds | doses) (to | on) local time")
