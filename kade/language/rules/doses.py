"""Answers about doses, and questions about the log and the stock."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from kade.domain.walltime import Clock
from kade.language.days import one_day
from kade.language.intents import Adherence, DidITake, Intent, Past, Refilled, Skip, Stock, Took
from kade.language.names import Dose, Target
from kade.language.phrase import Phrase
from kade.language.rulebook import Mood, Rulebook

rule = Rulebook[Intent]()

_TOOK = "[i | ive | i have] [just | already | finally] (took | taken | swallowed)"
_WHEN = "[with (food | water)] [<past> | just now | now | already | earlier] [with (food | water)]"
_ANOTHER = "(another [one] | a (extra | second | 2nd | additional) [one] | one more)"
_NOBODY = Dose("")


def _gone(clock: Clock, *said: Past | None) -> Past | None:
    """The one time that was said, which must have begun."""
    [past] = [each for each in said if each] or [None]
    if past and past.start > clock.now:
        raise ValueError("still to come")
    return past


@rule(f"{_TOOK} {_ANOTHER} [<amount> [of]] [<dose>] {_WHEN}", mood=Mood.STATEMENT)
def took_another(clock: Clock, dose: Dose = _NOBODY, past: Past | None = None, amount: str = "") -> Took:
    return Took(**dose._asdict(), past=_gone(clock, past), amount=amount, another=True)


@rule(
    f"[done] {_TOOK} [<amount> [of]] [<dose>] {_WHEN}",
    f"{_TOOK} <dose> <amount> {_WHEN}",
    f"{_TOOK} <whose> [<dose>] {_WHEN}",
    f"<past> {_TOOK} <dose>",
    f"<dose> [is | are] taken {_WHEN}",
    f"(mark | log) <dose> [as] taken {_WHEN}",
    mood=Mood.STATEMENT,
)
def took(
    clock: Clock, dose: Dose = _NOBODY, past: Past | None = None, whose: Past | None = None, amount: str = ""
) -> Took:
    return Took(**dose._asdict(), past=_gone(clock, past, whose), amount=amount)


@rule(f"{_TOOK} <count> [of] <dose> {_WHEN}", mood=Mood.STATEMENT)
def took_several(clock: Clock, count: int, dose: Dose, past: Past | None = None) -> Took | None:
    return Took(**dose._asdict(), past=_gone(clock, past), amount=str(count)) if 0 < count < 10 else None


_SKIP = "(skip | [im | i am] skipping | [i | ive | i have] skipped)"


@rule(
    f"{_SKIP} [<dose>] [[for] <past> | this time]",
    f"{_SKIP} <whose> [<dose>]",
    "mark <dose> [as] skipped",
    mood=Mood.STATEMENT,
)
def skip_dose(dose: Dose = _NOBODY, past: Past | None = None, whose: Past | None = None) -> Skip:
    return Skip(**dose._asdict(), past=past or whose)


@rule(f"{_SKIP} <name> [[for] <past> | this time]", mood=Mood.STATEMENT)
def skip(name: Target, past: Past | None = None) -> Skip:
    return Skip(**name, past=past)


@rule(
    "(did i | have i) [already] (take | taken | log | logged) [<whose>] <dose> [yet | already] [<past>] [yet | already | or not]",
    "(when | what time) did i [last] take <dose> [last | <past>]",
    "(when was | whens) (my | the) last (dose [of <dose>] | <dose> | time i took <dose>)",
    "(check | tell me | i (cant | dont) remember | [im] not sure) (if | whether) i (took | have taken) <dose> [<past>]",
    mood=Mood.QUESTION,
)
def did_i_take(dose: Dose = _NOBODY, past: Past | None = None, whose: Past | None = None) -> DidITake:
    return DidITake(**dose._asdict(), past=past or whose)


@rule(
    "how (many | much) [<unit> [of] | doses [of] | days of] [<dose>] (do i have [left] | [is | are | have i got] left)",
    "when (will | do) i (run out of | need (a refill (of | for | on) | to refill)) <dose>",
    "(check | show | whats) [my | the] (stock [of <dose>] | <dose> stock)",
    mood=Mood.QUESTION,
)
def stock_left(dose: Dose = _NOBODY, unit: str = "") -> Stock:
    return Stock(name=dose.name)


@rule(
    "[i have | ive got | i have got | i got | there are | i only have] [only] <number> [<unit>] [of] [<dose>] (left | remaining | in stock)",
    "i have <number> <unit> of <dose>",
    "[set | update] (<dose> (stock | count) | [the] stock (of | for) <dose>) [to | is | at] <number> [<unit>]",
    "<dose> <number> [<unit>] left",
)
def stock(number: float, dose: Dose = _NOBODY, unit: str = "") -> Stock | None:
    return None if unit in _WEIGHTS else Stock(name=dose.name, count=number)


_WEIGHTS = ("mg", "mcg", "g", "milligrams")
_GOT = "[i | ive | i have] [just | already] (got | picked up | collected)"
_HOW_MANY = "[[with | got] <number> [<unit> | more]]"


@rule(
    f"[i | ive | i have] [just | already] (refilled | restocked) [<dose>] {_HOW_MANY}",
    f"{_GOT} [a | my | the] (refill [(of | for | on) <dose>] | <dose> (refill | refilled)) {_HOW_MANY}",
    f"{_GOT} <number> more [<unit> [of]] <dose>",
    f"<dose> [is] refilled {_HOW_MANY}",
    mood=Mood.STATEMENT,
)
def refilled(dose: Dose = _NOBODY, number: float | None = None, unit: str = "") -> Refilled | None:
    return None if unit in _WEIGHTS else Refilled(name=dose.name, count=number)


_ADHERENCE = """(
    [show [me] | whats | hows | how is | what is | give me] [my | the]
        ((adherence | dose history | med history | dose log) [report] [(for | of | on) <dose>] | <dose> (adherence | history))
    | how (am i doing | have i been [doing] | did i do) (with | on | taking) <dose>
    | how many (doses [of <dose>] | <dose> doses) (did i miss | have i missed)
)"""


@rule(
    f"{_ADHERENCE} [since <since> | (from | between) <since> (to | until | through | and) <through>]",
    f"{_ADHERENCE} [for | over | in] (the (last | past) | past) <duration>",
    f"{_ADHERENCE} [for | over | in] <phrase>",
    f"{_ADHERENCE} [for | over | in] [last] <duration>",
    mood=Mood.QUESTION,
)
def adherence(
    clock: Clock,
    dose: Dose = _NOBODY,
    since: date | None = None,
    through: date | None = None,
    duration: relativedelta | None = None,
    phrase: Phrase | None = None,
) -> Adherence | None:
    today = clock.today
    if duration:
        since = min(today, today - duration + timedelta(1))
    elif phrase and phrase.said == {"week"}:
        since = today + timedelta(7 * (phrase.week or 0) - today.weekday())
        through = since + timedelta(6)
    elif phrase and phrase.said == {"months_on"}:
        since = today + relativedelta(months=phrase.months_on or 0, day=1)
        through = since + relativedelta(day=31)
    elif phrase:
        since = through = one_day(phrase, clock, -1)
    last = min(through or today, today)
    return None if since and since > last else Adherence(name=dose.name, first=since, last=since and last)
