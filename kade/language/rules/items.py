"""What can be done to anything with a name. The patterns are loose, so these rules are tried last."""

from datetime import date, datetime, timedelta

from dateutil.relativedelta import relativedelta

from kade.domain.walltime import Clock
from kade.language.intents import Cancel, Done, Intent, Move, Pause, Rename, Resume, SaidTime, Snooze, When
from kade.language.names import Dose, Target
from kade.language.phrase import Phrase, is_whole_days
from kade.language.rulebook import Mood, Rulebook
from kade.language.when import when_of
from kade.models.choices import Kind

rule = Rulebook[Intent]()

_DONE = "(done | complete | completed | finished)"
_I_HAVE = "[i | ive | i have] [just | already | finally]"
_SNOOZE = "(snooze | postpone | delay | defer)"
_MOVE = "(move | change | reschedule | shift | switch | push | bump | update | set)"


@rule(f"mark [<name>] [as] {_DONE}", "(check | tick | cross) (off <name> | <name> off [(the | my) list])")
@rule(
    f"[im | i am | its | thats | all | its all] [just | already | finally] {_DONE} [now | already]",
    "[im | i am] [all | finally] (done | finished) with <name>",
    f"{_I_HAVE} (finished | completed | did | done) <name> [already | today]",
    "complete <name>",
    f"<name> [is | are] [all | now | both] {_DONE} [now | already | today | for today]",
    mood=Mood.STATEMENT,
)
def done(name: Target | None = None) -> Done:
    return Done(**name or {})


@rule(f"{_SNOOZE} [<name>] [for] <count> [more]")
def snooze_minutes(clock: Clock, count: int, name: Target | None = None) -> Snooze | None:
    return (
        Snooze(**name or {}, until=clock.now + timedelta(minutes=count))
        if 0 < count <= 180 and not (name and name["name"])
        else None
    )


@rule(
    f"{_SNOOZE} [<name>] <until>",
    "snooze [<name>]",
    "(push | put | move) [<name>] (back | off) <until>",
    "(remind | ask | ping | nudge | tell) me again [about <name>] <until>",
    "(remind | ask) me [again] later | later | not now | in a bit | remind me again",
)
def snooze(name: Target | None = None, until: datetime | None = None) -> Snooze:
    return Snooze(**name or {}, until=until)


@rule("(give me | gimme) <duration>")
def snooze_for(clock: Clock, duration: relativedelta) -> Snooze | None:
    return None if is_whole_days(duration) else Snooze(until=when_of(Phrase(ahead=duration), clock).at)


@rule(
    f"{_MOVE} [the | my] <label> (dose [of <dose>] | <dose>) to <when>",
    f"{_MOVE} [the | my] <dose> <label> (dose | time) to <when>",
)
def move_dose(label: str, when: When, dose: Dose | None = None) -> Move | None:
    return None if when.day else Move(name=dose.name if dose else "", label=label, when=when)


@rule(
    f"{_MOVE} <name> from <time> to <when>",
    f"{_MOVE} (the | my) <time> <name> to <when>",
    f"{_MOVE} [the time (of | for | on)] <name> [time] (to | for | until) <when> [instead [of <time>]]",
    "make <name> <when> [instead]",
    "<name> is due <when>",
)
def move(name: Target, when: When, time: SaidTime | None = None) -> Move:
    return Move(**name, when=when, old=time)


@rule("rename <name> (to | as) <title>", "change the (name | title) of <name> to <title>")
def rename(name: Target, title: str) -> Rename:
    return Rename(**name, title=title)


@rule(
    "(pause | suspend | hold) <name> [until <day> | for <duration> | for now]",
    "put <name> on (hold | pause) [until <day> | for <duration>]",
)
def pause(clock: Clock, name: Target, day: date | None = None, duration: relativedelta | None = None) -> Pause | None:
    if duration and not is_whole_days(duration):
        return None
    if day == clock.today:
        return None
    return Pause(**name, resumes_on=clock.today + duration if duration else day)


@rule(
    "(resume | unpause | reactivate | restart) <name>",
    "start [taking] <name> again",
    "(im | i am) back on <name>",
    "turn <name> back on",
)
def resume(name: Target) -> Resume:
    return Resume(**name)


@rule("(deactivate | discontinue) <dose>")
@rule(
    "[i | ive | i have] (stopped | quit | stop) taking <dose>",
    "(im | i am) no longer (on | taking) <dose>",
    "i no longer take <dose>",
    "(i (dont | do not) take | (im | i am) not (on | taking)) <dose> (anymore | any more)",
    mood=Mood.STATEMENT,
)
def deactivate(dose: Dose) -> Cancel | None:
    return None if dose.label else Cancel(name=dose.name, kind=Kind.MED if dose.name else None)


@rule(
    "(remove | delete | drop | take) <name> (from | off) [of] (the | my) ([todo | to do] list | todos | reminders)",
    "(cancel | delete | remove | drop | stop | scrap | deactivate | get rid of | turn off | forget [about]) <name>",
    "(stop reminding | (dont | do not) remind) me (to | about | of) <name> [anymore]",
)
def cancel(name: Target) -> Cancel:
    return Cancel(**name)
