"""Answers about doses, and questions about the log. Only a plain statement logs one."""

from kade.domain.core.medicines import is_a_medicine
from kade.domain.core.walltime import Clock
from kade.language.intents.common import DidITake, Intent, NextDose, Skip, Snooze, Took
from kade.language.intents.meds import NotTaken, Recalled
from kade.language.names import UNNAMED, Dose, Target
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.moments import Past, SaidTime, When
from kade.language.times.past import past_of
from kade.language.times.phrase import DAYPARTS, Phrase
from kade.models.meds import Recall

rule = Rulebook[Intent]()

_I = "[i | ive | i have] [just | already | finally | actually | also | definitely]"
_FORGOT = "[[i] [just] forgot to (log | say | tell you | mark | answer | reply) [it | that] [but]]"
_TOOK = f"{_FORGOT} {_I} (took | taken | swallowed | popped | did take)"
_MEAL = "[with (food | water | [my] coffee)]"
_JUST = """
    just now | [right] now | already | finally | a (few (minutes | seconds) | moment | second) ago
    | anyway | anyways | after all | in the end
"""
_WHEN = (
    f"{_MEAL} [[a (bit | little)] (late | early)] [[already] <past> [already] | {_JUST}] {_MEAL} [actually] {_FORGOT}"
)
_ANOTHER = "(another [one] | a (extra | second | 2nd | additional) [one] | one more)"
_SKIP = f"(skip | [im | i am] skipping | {_I} skipped)"


def _said(clock: Clock, dose: Dose, *phrases: Phrase | None) -> Past | None:
    """The time that the phrases give together. "My morning dose at 8" was at 8am."""
    phrase = sum(filter(None, phrases), Phrase())
    if phrase.times and not phrase.times[0].certain and not phrase.daypart and dose.label in DAYPARTS:
        phrase += Phrase(daypart=dose.label)
    return past_of(phrase, clock) if phrase.said else None


@rule(f"{_TOOK} {_ANOTHER} [<amount> [of]] [[of] <dose>] {_WHEN}", mood=Mood.STATEMENT, priority=Priority.SPECIAL)
def took_another(clock: Clock, dose: Dose = UNNAMED, past: Phrase | None = None, amount: str = "") -> Intent | None:
    report = took(clock, dose, past, amount=amount)
    return report and report.but(another=True)


@rule(
    f"{_TOOK} a <dose> {_WHEN}", f"{_I} (had | used) my <dose> {_WHEN}", mood=Mood.STATEMENT, priority=Priority.SPECIAL
)
def took_perhaps(clock: Clock, dose: Dose, past: Phrase | None = None) -> Intent | None:
    """As likely a nap or a coffee."""
    report = took(clock, dose, past)
    return report and report.but(guessed=bool(dose.name))


@rule(
    f"{_TOOK} <dose> <amount> {_WHEN}",
    f"[done] {_TOOK} [[my] <amount> [of] | some] [<dose>] {_WHEN}",
    f"{_TOOK} <whose> [<dose>] {_WHEN}",
    f"<earlier> {_TOOK} <dose> {_WHEN}",
    f"[<whose>] <dose> [is | are | was | were] taken {_WHEN}",
    f"(mark | log | record) [<whose>] <dose> [as] taken {_WHEN}",
    f"(log | record) that {_TOOK} <dose> {_WHEN}",
    mood=Mood.STATEMENT,
)
def took(
    clock: Clock,
    dose: Dose = UNNAMED,
    past: Phrase | None = None,
    whose: Phrase | None = None,
    earlier: Phrase | None = None,
    amount: str = "",
) -> Took | None:
    if past and past.slashed in ((1, 2), (1, 4), (3, 4)):
        return None  # "Took 1/2" is half a dose, and not a date.
    when = _said(clock, dose, past, whose, earlier)
    if when and when.start > clock.now and whose and whose.daypart and not past:  # Tonight's dose, taken early.
        return Took(name=dose.name, label=whose.daypart, amount=amount)
    return None if when and when.start > clock.now else Took(**dose._asdict(), past=when, amount=amount)


@rule(f"{_TOOK} <dose> with <label>", mood=Mood.STATEMENT)
def took_with_a_meal(clock: Clock, dose: Dose, label: str) -> Intent | None:
    """Once the time for that meal is over, it was not just now."""
    meal = past_of(Phrase(daypart=label), clock)
    return Took(**dose._asdict(), past=meal if meal.end and meal.end <= clock.now else None)


@rule(f"{_TOOK} <dose> (on time | earlier) [<past>]", mood=Mood.STATEMENT)
def took_on_time(clock: Clock, dose: Dose, past: Phrase | None = None) -> Intent | None:
    """A whole day stands for the time at which its dose was due."""
    return took(clock, dose, past or Phrase(days_on=0))


@rule(f"{_TOOK} <dose> <past> (not | instead of) <time>", mood=Mood.STATEMENT)
def took_at_another_time(clock: Clock, dose: Dose, past: Phrase, time: SaidTime) -> Intent | None:
    return took(clock, dose, past) if past.times else None


@rule(f"{_TOOK} <count> [[of] <dose>] {_WHEN}", mood=Mood.STATEMENT, priority=Priority.LOOSE)
def took_several(clock: Clock, count: int, dose: Dose = UNNAMED, past: Phrase | None = None) -> Intent | None:
    return took(clock, dose, past, amount=f"{count}x") if 0 < count < 10 else None


@rule(f"{_TOOK} [only] half [of] <dose> {_WHEN}", mood=Mood.STATEMENT, priority=Priority.LOOSE)
def took_half(clock: Clock, dose: Dose, past: Phrase | None = None) -> Intent | None:
    return took(clock, dose, past, amount="half")


_RETRACT = "[no | nope | my bad | scratch that | i lied | i was wrong] [wait | actually | sorry] [no]"
_REALLY = "[actually | really]"


@rule(
    f"{_RETRACT} [i] [still] {_REALLY} (didnt | did not | havent | have not | never) {_REALLY} (take | taken | took) "
    "[<whose>] <dose> [<past>] [yet] [after all | actually]",
    "(unlog | untake) <dose> [<past>]",
    "(mark | change) <dose> [as | to] not taken",
    mood=Mood.STATEMENT,
    priority=Priority.SPECIAL,
)
def not_taken(clock: Clock, dose: Dose, past: Phrase | None = None, whose: Phrase | None = None) -> NotTaken:
    return NotTaken(**dose._asdict(), past=_said(clock, dose, past, whose), guessed=bool(dose.name))


@rule(
    f"{_RETRACT} that was (my | the | a) <leader> (not | [i] [still] (havent | have not) (had | taken)) <dose> [yet]",
    f"{_RETRACT} [i] [still] {_REALLY} (havent | have not) {_REALLY} had <dose> [yet]",
    mood=Mood.STATEMENT,
)
def not_that_one(dose: Dose, leader: Dose | None = None) -> NotTaken | None:
    """As likely "I haven't had coffee"."""
    return NotTaken(**dose._asdict(), guessed=True) if dose.name else None


@rule(
    f"{_I} [totally | completely] (forgot | missed) [to take | taking] (<whose> [<dose>] | <dose>) [<past>] "
    "[completely | entirely]",
    "(mark | log | record) [<whose>] <dose> [as] forgotten",
    mood=Mood.STATEMENT,
    priority=Priority.LOOSE,
)
def forgot(clock: Clock, dose: Dose = UNNAMED, past: Phrase | None = None, whose: Phrase | None = None) -> Recalled:
    """As likely "I forgot my keys"."""
    when = _said(clock, dose, past, whose)
    return Recalled(**dose._asdict(), recall=Recall.FORGOTTEN, past=when, guessed=bool(dose.name))


@rule(
    "(mark | log | record) [<whose>] [<dose>] [<past>] [as] (unsure | not sure | uncertain)", priority=Priority.SPECIAL
)
def unsure(clock: Clock, dose: Dose = UNNAMED, past: Phrase | None = None, whose: Phrase | None = None) -> Recalled:
    return Recalled(**dose._asdict(), recall=Recall.UNSURE, past=_said(clock, dose, past, whose))


@rule(
    f"{_SKIP} [<dose>] [[for] <past> | this time]",
    f"{_SKIP} <whose> [<dose>]",
    "(mark | log | change) [<whose>] <dose> [as | to] skipped",
    "<dose> skipped",
    mood=Mood.STATEMENT,
)
def skip_dose(clock: Clock, dose: Dose = UNNAMED, past: Phrase | None = None, whose: Phrase | None = None) -> Skip:
    return Skip(**dose._asdict(), past=_said(clock, dose, past, whose))


@rule(f"{_SKIP} <name> [[for] <past> | this time]", mood=Mood.STATEMENT, priority=Priority.LOOSE)
def skip(clock: Clock, name: Target, past: Phrase | None = None) -> Skip:
    return Skip(**name, past=_said(clock, UNNAMED, past))


@rule("remind me (about | to take) <dose> <when> instead", priority=Priority.SPECIAL)
def remind_later(dose: Dose, when: When) -> Snooze | None:
    is_known = is_a_medicine(dose.name) and not when.repeat
    return Snooze(name=dose.name, until=when.at, guessed=True) if is_known else None


_DID_I = "(did i | have i) [already | actually | even | remember to]"
_YET = "[yet | already | or not]"
_UNSURE = "(check | tell me | [i] (cant | dont) remember | [im] not sure | i forget | do you know)"


@rule(
    f"[[i] cant remember] {_DID_I} (take | taken | log | logged) [<whose>] <dose> {_YET} [<past>] {_YET}",
    f"{_DID_I} (have | had | miss | forget [to take]) (<whose> | my) <dose> [<past>] [yet]",
    f"(what (did i take | have i taken) | {_DID_I} (take | taken) anything) [<past>] [yet | so far]",
    "(is | was | are | were) <dose> logged [<past>] [yet]",
    "(when | what time) did i [last] take <dose> [last | <past>]",
    "(when was | whens) (my | the) last (dose [of <dose>] | <dose> | time i took <dose>)",
    f"{_UNSURE} (if | whether) (i | ive | i have) [already] (took | taken) <dose> [<past>] [or not]",
    "[i] [already] took <dose> [<past>] (right | didnt i)",
    mood=Mood.QUESTION,
)
def did_i_take(clock: Clock, dose: Dose = UNNAMED, past: Phrase | None = None, whose: Phrase | None = None) -> DidITake:
    return DidITake(**dose._asdict(), past=_said(clock, dose, past, whose))


@rule(
    "(whens | when is | what time is | whats | what is) (my | the) next (dose [of <dose>] | <dose>) [due]",
    "(whens | when is) <dose> due [next]",
    mood=Mood.QUESTION,
)
def next_dose(dose: Dose = UNNAMED) -> NextDose | None:
    """As likely "when's my next train"."""
    return None if dose.label else NextDose(name=dose.name, guessed=bool(dose.name))
