"""Stock, refills and the record of how it has gone."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from kade.domain.core.walltime import Clock
from kade.language.days import one_day
from kade.language.intents import Adherence, Intent, Refilled, Stock
from kade.language.length import Length
from kade.language.names import Dose
from kade.language.phrase import Phrase
from kade.language.rulebook import Mood, Priority, Rulebook

rule = Rulebook[Intent]()

_NOBODY = Dose("")
_WEIGHTS = ("mg", "mcg", "g", "milligrams")
_I = "[i | ive | i have] [just | already | finally]"
_GOT = f"{_I} (got | picked up | collected)"
_HOW_MANY = "[today] [[with | got | i got] <number> [more | new] [<unit>]] [today]"
_I_HAVE = "(i [only | still | now] have | ive [only] got | i have got | i got | there are | theres | [im] down to)"


@rule(
    "how (many | much) [(<unit> | doses | days) [of]] [<dose>] (do i have [left] | [is | are | have i got] left)",
    "when (will | do) i (run out [of <dose>] | need (a refill [(of | for | on) <dose>] | to refill <dose>))",
    "[check | show | whats] [my | the] stock [of <dose>] | (check | show | whats) <dose> stock",
    "do i need (a refill [(of | for | on) <dose>] | to refill <dose>) | am i running (low | out) [(on | of) <dose>]",
    mood=Mood.QUESTION,
)
def stock_left(dose: Dose = _NOBODY, unit: str = "") -> Stock:
    return Stock(name=dose.name, guessed=bool(dose.name))


@rule(
    f"[{_I_HAVE}] [only] <number> [<unit>] [of] [<dose>] (left | remaining | in stock | on hand)",
    f"[{_I_HAVE}] [only] <number> [<unit>] left (of | for) <dose>",
    f"{_I_HAVE} <number> <unit> of <dose>",
    "[set | update] (<dose> (stock | count | supply) | [the] stock [of | for] <dose>) [to | is | at] <number> [<unit>]",
    "<dose> [has] <number> [<unit>] (left | remaining | in stock)",
)
def stock(number: float, dose: Dose = _NOBODY, unit: str = "") -> Stock | None:
    return None if unit in _WEIGHTS else Stock(name=dose.name, count=number)


@rule(
    f"{_I} (refilled | restocked) [<dose>] {_HOW_MANY}",
    f"{_GOT} [a | my | the] (refill [(of | for | on) <dose>] | <dose> (refill | refilled)) {_HOW_MANY}",
    f"({_GOT} a refill of | {_I} refilled) <number> [<unit> [of]] <dose>",
    f"{_GOT} <number> more [<unit> [of]] <dose>",
    f"<dose> [is | was] refilled {_HOW_MANY}",
    mood=Mood.STATEMENT,
)
def refilled(dose: Dose = _NOBODY, number: float | None = None, unit: str = "") -> Refilled | None:
    return None if unit in _WEIGHTS else Refilled(name=dose.name, count=number)


@rule(f"{_I_HAVE} <number> <dose>", mood=Mood.STATEMENT, priority=Priority.LOOSE)
def stock_perhaps(number: float, dose: Dose) -> Stock:
    """As likely "I have 3 meetings"."""
    return Stock(name=dose.name, count=number, guessed=bool(dose.name))


@rule("[im | i am | [i] [just] ran] [all] out of <dose>", mood=Mood.STATEMENT)
def ran_out(dose: Dose) -> Stock | None:
    return Stock(name=dose.name, count=0, guessed=True) if dose.name else None


_ADHERENCE = """(
    [show [me] | whats | hows | how is | what is | give me | what was] [my | the] (
        ([med] adherence | (dose | med | meds) (history | log)) [report] [(for | of | on) <dose>]
        | <dose> (adherence | history)
    )
    | how (am i doing | have i been [doing] | did i do | consistent have i been) (with | on | taking) <dose>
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
    duration: Length | None = None,
    phrase: Phrase | None = None,
) -> Adherence | None:
    today = clock.today
    if duration:
        since = min(today, (-duration).after(today) + timedelta(1))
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
