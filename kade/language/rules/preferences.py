"""Changing the durations and caps. Preferences checks their ranges, so that the reply can name the limit."""

from datetime import time as Time

from kade.language.intents.common import Intent, SetPreferences
from kade.language.loose.intents import Perhaps
from kade.language.rulebook import Priority, Rulebook
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import readings
from kade.language.words import Words

rule = Rulebook[Intent](priority=Priority.SPECIAL)

_SET = "[set | change | make | update | move | raise | lower] [my | the]"
_TO = "[to | at | is | of | for]"
_BRIEFING = "[daily] [morning] (briefing | briefings | brief | summary)"
_DAILY = "[daily | every (day | morning)]"
_FOLLOW_UPS = "(follow (up | ups) | followup | followups)"
_COUNTS = {
    "top3_cap": f"{_SET} (top 3 | top3) (cap | limit | max) {_TO} <count>",
    "today_cap": f"""
        {_SET} (today | today's) [list] (cap | limit | max) {_TO} <count>
        | (cap | limit) today (at | to) <count> [todos | items]
        | (allow | let me have) <count> (todos | items | things) (in | on) today
    """,
    "nudges_per_day": f"""
        [max | at most | only | no more than] <count> (nudge | nudges) (a | per) day
        | ({_SET} | limit) nudges [(a | per) day] to <count> [(a | per) day]
    """,
    "refill_days": f"""
        {_SET} refill (warning | warnings) {_TO} <count> days
        | warn me [about refills] <count> days (before (i run out | a refill) | ahead)
    """,
}
_MINUTES = {
    "snooze_minutes": f"""
        ((set | change | make) [my | the] [default] snooze [time | length | duration] | [my] default snooze [time])
        {_TO} <minutes> | snooze [for] <minutes> by default
    """,
    "question_minutes": f"{_SET} question timeout {_TO} <minutes> | questions (lapse | expire) after <minutes>",
    "reminder_follow_up_minutes": f"""
        {_SET} reminder {_FOLLOW_UPS} [to | after] <minutes> | follow up on reminders after <minutes>
    """,
    "missed_after_minutes": f"""
        [mark | count] [a] (dose | doses | meds) [as | is | are] (missed | not logged) after <minutes>
        | {_SET} missed [dose] (window | after) {_TO} <minutes>
    """,
    "late_limit_minutes": f"{_SET} late [dose] (limit | window) {_TO} <minutes>",
    "early_minutes": f"{_SET} early [dose] (limit | window) {_TO} <minutes>",
}
_MORNING_TIMES = {
    "briefing_time": f"""
        ({_SET} | [(send | give) [me] | i want | id like | turn on | enable | add | schedule | start] [a | my | the])
        {_BRIEFING} [time | on] {_DAILY} [to | for] <time> {_DAILY} [instead | from now on]
        | brief me {_DAILY} <time> {_DAILY}
    """,
    "day_starts": f"{_SET} day (starts | start) [time] [to] <time> | start my day <time>",
    "default_time": f"{_SET} default [reminder] time [to | is] <time>",
}


def _set(**values: object) -> SetPreferences:
    return SetPreferences(values=values)


def _register(name: str) -> None:
    if name in _COUNTS:
        rule(_COUNTS[name])(lambda count: _set(**{name: count}))
    elif name in _MINUTES:
        rule(_MINUTES[name])(lambda minutes: None if minutes % 1 else _set(**{name: int(minutes)}))
    else:
        rule(_MORNING_TIMES[name])(lambda time: _set(**{name: _morning(time)}))


def _morning(said: SaidTime) -> Time:
    if not said.certain and said.at.hour < 3:
        raise ValueError("am or pm is not said")
    return said.at


for _name in (*_COUNTS, *_MINUTES, *_MORNING_TIMES):
    _register(_name)

rule.fixed(
    _set(briefing_time=None),
    f"(turn off | stop | cancel | disable | no [more]) [the | my] {_BRIEFING} | [turn] [the | my] {_BRIEFING} off",
)
rule.fixed(
    _set(quiet_hours_start=Time(0), quiet_hours_end=Time(0)),
    "(turn off | disable | remove | no [more]) [the | my] quiet hours | [turn] quiet hours off",
)
rule.fixed(
    _set(nudges_per_day=0), "(turn off | stop | disable | no [more]) [the] nudges | nudges off | stop nudging me"
)


@rule(f"{_SET} quiet hours [to | are] [from | between] <time> [to | until | and] <end>")
def quiet_hours(time: SaidTime, end: SaidTime) -> SetPreferences | None:
    """With no am or pm, "10 to 7" runs overnight."""
    start = readings(time)[-1] if time.at.hour >= 6 else time.at
    if not time.certain and 0 < time.at.hour < 6:
        return None
    return _set(quiet_hours_start=start, quiet_hours_end=_morning(end))


_NO_PINGS = "((dont | do not | never) (message | text | ping | bug | bother | nudge) me | no (messages | pings))"


@rule(f"{_NO_PINGS} before <time> [in the mornings | every day | ever]", priority=Priority.SPECIAL)
def not_before(time: SaidTime) -> SetPreferences | None:
    return _set(quiet_hours_end=_morning(time)) if _morning(time).hour < 12 else None


@rule(f"{_NO_PINGS} after <time> [every (day | night) | ever]", priority=Priority.SPECIAL)
def not_after(time: SaidTime) -> SetPreferences | None:
    return _set(quiet_hours_start=readings(time)[-1]) if readings(time)[-1].hour >= 19 else None


_I_USUALLY = "i (usually | normally | always | generally | tend to)"


@rule(f"({_I_USUALLY} | i) sleep [from] <time> (to | until) <end>", f"({_I_USUALLY} | i) sleep <time> <end>")
def sleeping_hours(time: SaidTime, end: SaidTime) -> Perhaps:
    start = time.at if time.at.hour < 6 else readings(time)[-1]
    return Perhaps.of(_set(quiet_hours_start=start, quiet_hours_end=end.at))


@rule(f"{_I_USUALLY} go to (bed | sleep) <time> | my bedtime is <time>")
def bedtime(time: SaidTime) -> Perhaps:
    return Perhaps.of(_set(quiet_hours_start=time.at if time.at.hour < 6 else readings(time)[-1]))


@rule(
    f"{_I_USUALLY} (wake | get) up <time> | i (dont | do not | never) (wake | get) up (until | before) <time>",
    f"i (wake | get) up <time> [so] {_NO_PINGS} before (then | that)",
)
def waking_time(time: SaidTime) -> Perhaps:
    return Perhaps.of(_set(quiet_hours_end=_morning(time)))


@rule(f"{_SET} [monthly | model] budget {_TO} <number> [dollars | bucks | usd] [(a | per) month]")
def budget(number: float) -> SetPreferences:
    return _set(monthly_budget=number)


@rule(f"({_SET} [dose | med] {_FOLLOW_UPS} | follow up on (doses | meds)) [to | at | after] <body> minutes")
def dose_follow_ups(body: Words) -> SetPreferences:
    return _set(dose_follow_up_minutes=tuple(sorted(int(word.key) for word in body if word.key != "and")))
