"""What can be done to anything with a name. The patterns are loose, so these rules give way to the others."""

from datetime import date, datetime, timedelta

from kade.domain.core.walltime import Clock
from kade.language.grammar import phrase_of
from kade.language.intents import Cancel, Done, Intent, Move, Pause, Rename, Reopen, Resume, Snooze
from kade.language.length import Length
from kade.language.moments import SaidTime, When
from kade.language.names import IT, Dose, Target, target_of
from kade.language.past import past_of
from kade.language.patterns import fits
from kade.language.phrase import Phrase
from kade.language.repeat_intents import OtherHalf
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.when import when_of
from kade.language.words import Words, vocabulary
from kade.models.choices import Kind

rule = Rulebook[Intent](priority=Priority.LOOSE)

_DONE = "(done | complete | completed | finished)"
_I = "[i | ive | i have] [just | already | finally]"
_SNOOZE = "(snooze | postpone | delay | defer)"
_MOVE = "(move | change | reschedule | shift | switch | push | bump | update | set)"
_FOR_GOOD = "[instead | from now on | going forward]"
_ON_ADVICE = (
    "[my | the] (doc | doctor | dr | psych | prescriber) (said | told me) [to [(stop | drop | quit) [it]] | so]"
)
_IRREGULAR = vocabulary("bought paid sent made got wrote went fed ran found ate drank")


@rule(
    f"(mark | set) [<name>] [as | to] {_DONE}",
    "(check | tick | cross) (off <name> | <name> off [[of] (the | my) list])",
)
@rule(
    f"[im | i am | its | thats | all | its all | thats all] [just | already | finally] {_DONE} [now | already]",
    f"done and (done | dusted) | done done | [theyre] both [of them] [are] {_DONE} | {_I} (did | done) both [of them]",
    "[im | i am] [all | finally] (done | finished) with <name>",
    f"{_I} (finished | completed | did | done) <name> [already | just now | today | <past>]",
    "complete <name>",
    f"<name> [is | are] [all | now | both | finally] {_DONE} [now | already | [for] today | <past>]",
    mood=Mood.STATEMENT,
)
def done(clock: Clock, name: Target = IT, past: Phrase | None = None) -> Done | None:
    when = past_of(past, clock) if past else None
    return None if when and when.start > clock.now else Done(**name, past=when)


@rule(
    "(reopen | unsnooze | uncheck | unfinish) <name>",
    "mark <name> [as] (not done | undone | open | incomplete)",
)
def reopen(name: Target) -> Reopen:
    return Reopen(**name)


@rule(
    f"{_SNOOZE} [<name>] <until>",
    "snooze [<name> | [them] all] [again | for now | for a (bit | while)]",
    "put [<name>] off <until>",
    "(remind | ask | ping | nudge | tell) me again [about <name>] <until>",
    "(remind | ask) me about <name> again <until>",
    "(remind | ask) me [again] later | later | not [right] now | in a bit | remind me again",
)
def snooze(name: Target = IT, until: datetime | None = None) -> Snooze | None:
    ends_in_a_number = name["name"].rpartition(" ")[2].isdecimal()
    return None if ends_in_a_number and not until else Snooze(**name, until=until)


@rule(
    f"{_SNOOZE} [<name>] [for] [another] <count> [more]", "(give me | gimme) [another] <count>", priority=Priority.GUESS
)
def snooze_minutes(clock: Clock, count: int, name: Target = IT) -> Snooze | None:
    return Snooze(**name, until=clock.now + timedelta(minutes=count)) if 0 < count <= 180 else None


@rule("(give me | gimme | in | i need) <duration>", "<count> more minutes", mood=Mood.STATEMENT)
def snooze_for(clock: Clock, duration: Length | None = None, count: int = 0) -> Snooze | None:
    length = duration or Length(seconds=60 * count)
    return None if length.is_whole_days else Snooze(until=length.from_now(clock))


_BUSY = """(
    [im | i am] [still] (
        in (a meeting | meetings | class | bed [already] | the (car | shower) | the middle of something)
        | on (a call | the (phone | bus | train)) | driving | busy | eating | out | not (home | up) [yet] | at work
    ) [right now | rn | atm]
    | [i] cant [right now | now | rn | atm] | not [right] now | no answer | [theyre | they are] closed
)"""
_TRY = "[give me | gimme | [ill] (try | do it) [again] | (ask | remind | ping) me [again]]"


@rule(
    f"{_BUSY} {_TRY} (<until> | <count> [more [minutes]])",
    f"{_BUSY} {_TRY} <when>",
    "<count> more",
    mood=Mood.STATEMENT,
    priority=Priority.GUESS,
)
def busy(clock: Clock, until: datetime | None = None, count: int = 0, when: When | None = None) -> Snooze | None:
    """As in "in a meeting, 20 min". It means this only if something is waiting."""
    if when:
        return None if when.repeat else Snooze(until=when.at, guessed=True)
    return (
        Snooze(until=until or clock.now + timedelta(minutes=count), guessed=True) if until or 0 < count <= 180 else None
    )


@rule(
    f"{_MOVE} [the | my] <label> (dose [of <dose>] | <dose>) to <when> {_FOR_GOOD}",
    f"{_MOVE} [the | my] <dose> <label> (dose | time) to <when> {_FOR_GOOD}",
    priority=Priority.USUAL,
)
def move_dose(label: str, when: When, dose: Dose | None = None) -> Move | None:
    return None if when.day else Move(name=dose.name if dose else "", label=label, when=when)


@rule(
    f"{_MOVE} <name> from <time> to <when>",
    f"{_MOVE} (the | my) <time> [dose of] <name> to <when> {_FOR_GOOD}",
    f"{_MOVE} [the time (of | for | on)] <name> [time | back | up] (to | until) <when> {_FOR_GOOD}",
    f"{_MOVE} <name> to <when> (instead of | not) <time>",
    "reschedule <name> for <when>",
    "(make (it | that) | i meant) <when> [instead]",
    f"[thats | its | that is | <name> is] [way | a bit] too (early | late | soon)"
    f" (make it | {_MOVE} it to | try | lets do) <when>",
)
def move(when: When, name: Target = IT, time: SaidTime | None = None) -> Move | None:
    """An old time picks among a med's doses. It cannot pick a reminder."""
    return None if time and name == Target(name="", kind=Kind.REMINDER) else Move(**name, when=when, old=time)


@rule(
    "(make (it | that) | i meant | i mean | i said) <when> (not | instead of) <phrase>",
    "[i meant | i said] not <phrase> (but | i meant | make it) <when>",
    priority=Priority.USUAL,
)
def correct_time(when: When, phrase: Phrase) -> Move:
    """As in "I meant Monday, not Friday"."""
    return Move(when=when)


@rule("[no] not <time> <end>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def correct_hour(clock: Clock, time: SaidTime, end: SaidTime) -> Move:
    """As in "not 3, 4"."""
    return Move(when=when_of(Phrase(times=(end,)), clock))


@rule(
    "(no | [no] (i meant | i mean | i said | make (it | that) | its)) [in the] <lead> [not (am | pm)]",
    mood=Mood.STATEMENT,
)
def correct_half(lead: Words) -> Intent | None:
    """As in "I meant pm"."""
    return OtherHalf(pm=lead[0].key == "pm") if fits("am | pm", lead) else None


@rule("[no] (i meant | i said | make (it | that)) today [not <day>] | today not <day>", priority=Priority.USUAL)
def correct_to_today(clock: Clock, day: date | None = None) -> Move:
    """It keeps its hour if that is still to come."""
    return Move(when=When(at=clock.now + timedelta(hours=1), day=clock.today))


@rule("no [sorry | wait] <when>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def correct_when(when: When) -> Move | None:
    """As in "no next Thursday"."""
    return Move(when=when) if when.day or when.times else None


@rule("[no] not <day> <when>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def correct_day(day: date, when: When) -> Move | None:
    """As in "not Wednesday, Thursday". "Not Wednesday at 3" offers nothing in its place."""
    return Move(when=when, was_on=day) if when.day and when.day != day and not when.repeat else None


@rule(
    "make <name> <when> [instead]",
    "<name> is due <when>",
    "[[i] take] <name> [is] <when> (instead | from now on | going forward)",
    "[i] only take <name> <when>",
    priority=Priority.GUESS,
)
def move_perhaps(name: Target, when: When) -> Move:
    """As likely "make dinner at 6"."""
    return Move(**name, when=when, guessed=True)


@rule("<name> [on] <lead> only", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def only_on(clock: Clock, name: Target, lead: Words) -> Intent | None:
    days = phrase_of(lead)
    return move_perhaps(name, when_of(days, clock)) if days and days.recurs and days.weekdays else None


@rule(
    "rename <name> (to | as) <title>",
    "change the (name | title) of <name> to <title>",
    "(change | make) <name> [to] say <title>",
)
def rename(name: Target, title: str) -> Rename:
    return Rename(**name, title=title)


_HOW_LONG = "[until <later_day> | [for [the next]] <duration> | for now | for a (bit | while) | until further notice]"


@rule(
    f"(pause | suspend | hold) <name> [while (im | i am | were | we are) (away | on (holiday | vacation))] {_HOW_LONG}",
    f"put <name> on (hold | pause) {_HOW_LONG}",
)
def pause(clock: Clock, name: Target, later_day: date | None = None, duration: Length | None = None) -> Pause | None:
    if later_day == clock.today or (duration and not duration.is_whole_days):
        return None
    return Pause(**name, resumes_on=duration.after(clock.today) if duration else later_day)


@rule(
    "(resume | unpause | reactivate | restart) <name> [again | now | today]",
    "start [taking] <name> again",
    "(im | i am) (back on <name> | taking <name> again)",
    "turn <name> back on",
)
def resume(name: Target) -> Resume:
    return Resume(**name)


@rule("(deactivate | discontinue) <dose>", priority=Priority.USUAL)
@rule(
    "[i | ive | i have] (stopped | quit | stop) taking <dose>",
    f"[i | ive | i have] (stopped | quit) [taking] <dose> [because] {_ON_ADVICE}",
    "(im | i am) no longer (on | taking) <dose> | i no longer take <dose>",
    "(i (dont | do not) take | (im | i am) not (on | taking)) <dose> (anymore | any more)",
    mood=Mood.STATEMENT,
)
def deactivate(dose: Dose) -> Cancel | None:
    return None if dose.label else Cancel(name=dose.name, kind=Kind.MED if dose.name else None)


rule.fixed(
    Cancel(name="all", kind=Kind.REMINDER),
    "(cancel | delete | remove | clear) all [of] [my | the] reminders",
    priority=Priority.SPECIAL,
)


@rule(
    "(remove | delete | drop | take) <name> (from | off) [of] (the | my) ([todo | to do] list | todos | meds)",
    "(delete | remove | scrap | deactivate | get rid of | turn off | forget about | stop tracking) <name>",
    "(stop reminding | (dont | do not) remind) me (to | about | of) <name> [anymore]",
)
def cancel(name: Target) -> Cancel:
    return Cancel(**name)


@rule(
    "[i | we] ((dont | do not) (need | want) | no longer need) <name> [anymore | any more | now]", mood=Mood.STATEMENT
)
def no_longer_needed(name: Target) -> Cancel | None:
    """Only where it is called a reminder: "I don't need the Vyvanse" may be about today."""
    return Cancel(**name) if name["kind"] is Kind.REMINDER and name["name"] else None


@rule("(cancel | drop | stop | forget) <body>", priority=Priority.GUESS)
def cancel_perhaps(body: Words) -> Cancel | None:
    """ "Cancel Netflix" may be a thing to do."""
    name = target_of(body)
    return name and Cancel(**name, guessed=bool(name["name"]) and not name["kind"] and body[0].key not in ("the", "my"))


@rule(f"{_I} <body> [already | today]", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def done_perhaps(body: Words) -> Done | None:
    """ "Paid the rent" finishes "pay rent", if there is such a thing."""
    verb = body[0].key
    told = verb in _IRREGULAR or (verb.endswith("ed") and not verb.endswith("eed"))
    told |= verb == "took" and any(word.key in ("out", "back", "down") for word in body)
    name = target_of(body) if told else None
    return Done(name=name["name"], guessed=True) if name and not name["kind"] else None
