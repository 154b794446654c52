"""Finishing, renaming, pausing or removing anything with a name. These loose patterns give way to the others."""

from datetime import date

from kade.domain.core.walltime import Clock
from kade.language.common_patterns import I_HAVE
from kade.language.intents.common import Cancel, Done, Intent, Pause, Rename, Reopen, Resume
from kade.language.names import IT, Dose, Target, target_of
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.length import Length
from kade.language.times.past import past_of
from kade.language.times.phrase import Phrase
from kade.language.word_classes import is_past
from kade.language.words import Words
from kade.models.choices import Kind

rule = Rulebook[Intent](priority=Priority.LOOSE)

_DONE = "(done | complete | completed | finished)"
_ON_ADVICE = (
    "[my | the] (doc | doctor | dr | psych | prescriber) (said | told me) [to [(stop | drop | quit) [it]] | so]"
)


@rule(
    f"(mark | set) [<name>] [as | to] {_DONE}",
    "(check | tick | cross) (off <name> | <name> off [[of] (the | my) list])",
)
@rule(
    f"[im | i am | its | thats | all | its all | thats all] [just | already | finally] {_DONE} [now | already]",
    f"done and (done | dusted) | done done | [theyre] both [of them] [are] {_DONE}",
    f"{I_HAVE} (did | done) both [of them]",
    "[im | i am] [all | finally] (done | finished) with <name>",
    f"{I_HAVE} (finished | completed | did | done) <name> [already | just now | today | <past>]",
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


@rule(f"{I_HAVE} <body> [already | today]", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def done_perhaps(body: Words) -> Done | None:
    """ "Paid the rent" finishes "pay rent", if there is such a thing."""
    verb = body[0].key
    may_be_a_dose = verb in ("took", "taken", "had") and not any(word.key in ("out", "back", "down") for word in body)
    told = is_past(verb) and not may_be_a_dose
    name = target_of(body) if told else None
    return Done(name=name["name"], guessed=True) if name and not name["kind"] else None
