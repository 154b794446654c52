"""Stock, refills and the record of how it has gone."""

from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from kade.domain.core.medicines import COMMON
from kade.domain.core.walltime import Clock
from kade.language.common_patterns import I_HAVE
from kade.language.intents.common import Adherence, Intent, Refilled, Stock
from kade.language.intents.meds import DoseUses, NameOnReport, PlanRefills, RefillNews, RunningLow
from kade.language.names import UNNAMED, Dose
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.days import one_day
from kade.language.times.length import Length
from kade.language.times.phrase import Phrase
from kade.models.meds import RefillStep

rule = Rulebook[Intent]()

_WEIGHTS = ("mg", "mcg", "g", "milligrams")
_GOT = f"{I_HAVE} (got | picked up | collected)"
_SCRIPT = "(script | prescription | rx)"
_HOW_MANY = """
    [today | <since>] [[with | got | i got] <number> [more | new] [<unit>]] [today]
    [[with | for] [a] <supply> day [supply]]
"""
_I_HAVE = "(i [only | still | now] have | ive [only] got | i have got | i got | there are | theres | [im] down to)"


@rule(
    "how (many | much) [(<unit> | doses | days) [of]] [<dose>] (do i have [left] [now] | [is | are | have i got] left)",
    "when (will | do) i (run out [of <dose>] | need (a refill [(of | for | on) <dose>] | to refill <dose>))",
    "[check | show | whats] [my | the] stock [of <dose>] | (check | show | whats) <dose> stock",
    "do i need (a refill [(of | for | on) <dose>] | to refill <dose>) | am i running (low | out) [(on | of) <dose>]",
    mood=Mood.QUESTION,
)
def stock_left(dose: Dose = UNNAMED, unit: str = "") -> Stock:
    return Stock(name=dose.name, guessed=bool(dose.name))


@rule(
    f"[{_I_HAVE}] [only] <number> [<unit>] [of] [<dose>] (left | remaining | in stock | on hand)",
    f"[{_I_HAVE}] [only] <number> [<unit>] left (of | for) <dose>",
    f"{_I_HAVE} <number> <unit> of <dose>",
    "[set | update] (<dose> (stock | count | supply) | [the] stock [of | for] <dose>) [to | is | at] <number> [<unit>]",
    "<dose> [has] <number> [<unit>] (left | remaining | in stock)",
)
def stock(number: float, dose: Dose = UNNAMED, unit: str = "") -> Stock | None:
    return None if unit in _WEIGHTS else Stock(name=dose.name, count=number, unit=unit)


@rule(
    f"{I_HAVE} (refilled | restocked) [<dose>] {_HOW_MANY}",
    f"{_GOT} [a | my | the] (refill [(of | for | on) <dose>] | <dose> (refill | refilled)) {_HOW_MANY}",
    f"({_GOT} a refill of | {I_HAVE} refilled) <number> [<unit> [of]] <dose>",
    f"{_GOT} <number> more [<unit> [of]] <dose>",
    f"<dose> [is | was] [last] (refilled | filled) {_HOW_MANY}",
    f"({_GOT} | {I_HAVE} filled) (<dose> {_SCRIPT} | (my | the) {_SCRIPT} [(for | of) <dose>]) {_HOW_MANY}",
    mood=Mood.STATEMENT,
)
def refilled(
    clock: Clock,
    dose: Dose = UNNAMED,
    number: float | None = None,
    unit: str = "",
    since: date | None = None,
    supply: int | None = None,
) -> Refilled | None:
    if unit in _WEIGHTS or (since and since > clock.today) or _names_a_script(dose):
        return None
    return Refilled(name=dose.name, count=number, unit=unit, day=since, supply_days=supply)


def _names_a_script(dose: Dose) -> bool:
    """Whether a slot has swallowed a word that a pattern spells out."""
    return not {"script", "prescription", "rx", "refill", "new"}.isdisjoint(dose.name.casefold().split())


@rule(
    f"{I_HAVE} (picked up | collected | filled) <dose> {_HOW_MANY}",
    f"{I_HAVE} (picked up | collected) <number> [<unit> [of]] <dose> [today | <since>]",
    mood=Mood.STATEMENT,
    priority=Priority.GUESS,
)
def picked_up(
    clock: Clock,
    dose: Dose,
    number: float | None = None,
    unit: str = "",
    since: date | None = None,
    supply: int | None = None,
) -> Intent | None:
    """As likely "picked up the kids", so it takes a number, a date or the name of a known medicine."""
    known = any(word in COMMON for word in dose.name.casefold().split())
    report = refilled(clock, dose, number, unit, since, supply) if known or number or since or supply else None
    return report and report.but(guessed=True)


@rule(
    "[a | one | every] (dose of <dose> | <dose> dose) uses <number> [<unit>]",
    "<dose> uses <number> [<unit>] (a | per) dose",
)
def dose_uses(dose: Dose, number: float, unit: str = "") -> DoseUses:
    return DoseUses(name=dose.name, count=number)


_CONTACT = "(message | call | ask | email | text | contact | phone)"
_WARN = f"(remind | warn | tell) me [to {_CONTACT} <person> | to (refill | reorder) [it]] <duration> before"
_EVERY = "(every <supply> days | every month | monthly | once a month)"


@rule(
    f"<dose> (needs | requires) a [new | fresh] {_SCRIPT} {_EVERY} [from <person>] "
    f"[[and] {_WARN} [(i run | it runs) out]]",
    f"i need a new (<dose> {_SCRIPT} | {_SCRIPT} for <dose>) {_EVERY} [from <person>]",
    "<dose> is a <supply> day (supply | script | prescription)",
    priority=Priority.SPECIAL,
)
def needs_a_script(dose: Dose, supply: int = 30, person: str | None = None, duration: Length | None = None) -> Intent:
    return PlanRefills(name=dose.name, supply_days=supply, prescriber=person, lead_days=_days(duration))


@rule(
    f"{_WARN} (i run out of <dose> | <dose> runs out)",
    "(set | change) <dose> (refill [warning | lead time] | lead time) to <duration>",
    priority=Priority.SPECIAL,
)
def lead_time(dose: Dose, duration: Length, person: str | None = None) -> Intent | None:
    plan = PlanRefills(name=dose.name, prescriber=person, lead_days=_days(duration), guessed=True)
    return plan if dose.name else None


def _days(duration: Length | None) -> int | None:
    if duration and not duration.is_whole_days:
        raise ValueError("not a number of days")
    return round(duration.minutes / (24 * 60)) if duration else None


@rule(
    "[the | my] pharmacy (is [still] out of | (doesnt | does not | didnt) have | has no | ran out of) "
    "<dose> [again | yet] [(they (said | say | think) [maybe] | until) <day>]",
    "<dose> is [still] (out of stock | on backorder | backordered) [again]",
    f"{I_HAVE} (asked | messaged | called | emailed) <person> "
    f"(for | about) (<dose> {_SCRIPT} | a new <dose> {_SCRIPT})",
    f"{I_HAVE} requested (<dose> | a new <dose>) {_SCRIPT}",
    f"<dose> {_SCRIPT} (is | was | has been) sent [in]",
    mood=Mood.STATEMENT,
)
def at_the_pharmacy(dose: Dose, person: str = "", day: date | None = None) -> Intent | None:
    news = RefillNews(name=dose.name, step=RefillStep.CHECK_PHARMACY, guessed=bool(dose.name))
    return None if _names_a_script(dose) else news


@rule(
    f"<dose> [{_SCRIPT}] (is | are) ready (for pickup | for pick up | to (pick up | collect) | at the pharmacy)",
    f"<dose> {_SCRIPT} is ready",
    mood=Mood.STATEMENT,
)
def ready(dose: Dose) -> Intent | None:
    return None if _names_a_script(dose) else RefillNews(name=dose.name, step=RefillStep.PICK_UP, guessed=True)


@rule("put [the name] <person> on (my | the) [med] report", "[the] name on (my | the) [med] report is <person>")
def name_on_report(person: str) -> Intent:
    return NameOnReport(name=person)


@rule(f"{_I_HAVE} <number> <dose>", mood=Mood.STATEMENT, priority=Priority.LOOSE)
def stock_perhaps(number: float, dose: Dose) -> Stock:
    """As likely "I have 3 meetings"."""
    return Stock(name=dose.name, count=number, guessed=bool(dose.name))


@rule("[im | i am | [i] [just] ran] [all] out of <dose>", mood=Mood.STATEMENT)
def ran_out(dose: Dose) -> Stock | None:
    return Stock(name=dose.name, count=0, guessed=True) if dose.name else None


@rule(
    "[im | i am] ((running | getting) low | low | (almost | nearly) out | running out) (on | of) <dose>",
    "<dose> is (running (low | out) | (almost | nearly) (out | gone))",
    mood=Mood.STATEMENT,
    priority=Priority.SPECIAL,
)
def running_low(dose: Dose) -> RunningLow | None:
    return RunningLow(name=dose.name, guessed=True) if dose.name else None


_ADHERENCE = """(
    [show [me] | whats | hows | how is | what is | give me | what was] [my | the] (
        ([med] adherence | (dose | med | meds) (history | log)) [report] [(for | of | on) <dose>]
        | <dose> (adherence | history) | (med | meds | prescriber) report | side effects
    )
    | (make | print | give me | i need) [me] a [med] report for [my | the] (doctor | dr | psych | psychiatrist | gp)
    | how (am i doing | have i been [doing] | did i do | consistent have i been) (with | on | taking) <dose>
    | how many (doses [of <dose>] | <dose> doses) (did i miss | have i missed)
    | how many [doses of] <dose> (have i (had | taken) | did i take)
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
    dose: Dose = UNNAMED,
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
