"""The things said about a new med, other than its name. Each is one clause."""

from typing import Any, NamedTuple

from kade.domain.core.walltime import Clock
from kade.language.guards import is_plain
from kade.language.intents.common import Chain
from kade.language.names import Dose
from kade.language.patterns import leading
from kade.language.rulebook import Rulebook
from kade.language.times.grammar import phrases_from
from kade.language.times.length import Length
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import Phrase
from kade.language.words import Words, bare, spelled, vocabulary
from kade.models.amounts import DOSE, unit_named

A_DAY = "((a | per | each) day | daily | day | (in | per | every) [any] 24 (hours | h) | in a day)"

CUT_OFF = """(
    [but | and] ((not | never) (after | past | later than) | no later than) | [with [a]] (cutoff | cut off) [at | of]
)"""
MOST = "<count> [<dose_word> | <unit>]"
AFTER = "after ([i (take | took | have) | taking] <leader> | the (1st | previous) [one | dose] | that)"

_LONGEST_CLAUSE = 10
_NOT_A_LEADER = vocabulary(
    "food meal meals eating waking wake work school coffee bed and daily only cutoff cut critical"
)
_FILLER = """
    and | then [stop] | take | taken | i take it | (which | it) is | its | taper | tapering | dose | only | cycle | for
    | like | usually
"""
_INSTRUCTION = """
    [take [it]] ((with | without | before | after) [a | my] [full glass of | glass of]
        (food | meal | meals | water | milk | snack | breakfast | lunch | dinner | eating | bed | coffee)
    | on [a] empty stomach | by mouth | under the tongue | no (alcohol | grapefruit | dairy | caffeine)
    | for (pain | anxiety | panic | sleep | headache | headaches | migraine | migraines | nausea | allergies | adhd
        | asthma | depression | blood pressure))
"""


class Step(NamedTuple):
    amount: str
    length: Length


Clause = Phrase | Step | str | dict[str, Any]  # A string is an amount; a dict holds fields of AddMed.

clause = Rulebook[Clause]()
clause.fixed({"as_needed": True}, "(as | when | whenever | if) (needed | required | necessary | i need [it]) | prn")
clause.fixed({"critical": True}, "[mark [it] [as] | marked | make it | as] critical")
clause.fixed(
    {"from_last_dose": True},
    "(from | after) ((the | my) last (dose | one) | when i [last] (take | took) it | i take it | each dose)",
)


@clause("<amount> [a day | daily] (for | x) <duration>", "<duration> (at | of | on) <amount>")
def taper_step(amount: str, duration: Length) -> Step | None:
    return Step(amount, duration) if duration.is_whole_days else None


@clause("<amount>")
def amount(amount: str) -> str:
    return amount


@clause("[with | i have] <number> [<unit>] (left | in stock | on hand)", "(stock [of | is] | i have) <number> [<unit>]")
def stock(number: float, unit: str = "") -> Clause | None:
    return None if unit.endswith("g") else {"stock": number, "stock_unit": unit}


@clause("(first | next) dose [is] <phrase>")
def first_dose(phrase: Phrase) -> Clause:
    return Phrase(starts=phrase)


@clause(
    "[with] [at least | minimum [of] | min] <minutes> (apart | between [doses] | gap)",
    "[with] [a] [minimum | min] gap [of] <minutes>",
    "(at most | no more than | not more than | max | up to) [once] every <minutes>",
    "wait [at least] <minutes> [between [doses]]",
)
def gap(minutes: float) -> Clause:
    return {"min_gap_hours": minutes / 60}


@clause(
    f"((max | maximum) [of] | at most | no more than | not more than | up to | limit) {MOST} {A_DAY}",
    f"(max | maximum) {MOST}",
    f"{MOST} {A_DAY} (max | maximum | at most)",
    f"daily (max | maximum) [of] {MOST}",
)
def maximum(count: int, unit: str = "", dose_word: str = "") -> Clause | None:
    return maximum_of(count, unit, dose_word) if count else None


def maximum_of(count: int, unit: str, dose_word: str) -> dict[str, Any]:
    """The unit is left empty where the user did not say what the maximum counts."""
    return {"max_per_day": count, "max_unit": DOSE if dose_word else unit_named(unit) or ""}


def chain_of(minutes: float, leader: Dose | None) -> Chain:
    """With no leader named, a dose follows the one before it of the same med."""
    if leader and not leader.name:
        raise ValueError("after which med is not said")
    return Chain(hours=minutes / 60, name=leader.name if leader else "")


@clause(f"[again] <minutes> {AFTER}", "again <minutes> later")
def follows(minutes: float, leader: Dose | None = None) -> Clause | None:
    name = leader.name.casefold().split() if leader else []
    return None if _NOT_A_LEADER & {*name} else {"follows": chain_of(minutes, leader)}


@clause(f"{CUT_OFF} <time>")
def cut_off(time: SaidTime) -> Clause:
    return {"not_after": time}


@clause(
    "[for] <count> [days] on [and | then] <off> [days] off",
    "for <count> days [and] then <off> days off",
    "on [for] <count> days [and | then] off [for] <off> [days]",
)
def cycle(count: int, off: int) -> Clause:
    return {"cycle": (count, off)}


@clause("[for] <count> weeks on [and | then] <off> [weeks] off")
def cycle_in_weeks(count: int, off: int) -> Clause:
    return {"cycle": (7 * count, 7 * off)}


def only_clauses(words: Words, clock: Clock) -> list[Clause] | None:
    """None unless every word is in a clause."""
    found: list[Clause] = []
    while words:
        size, meaning = _next_clause(words, clock)
        if not size:
            return None
        found += [meaning] if meaning else []
        words = words[size:]
    return found


def clauses_among(words: Words, clock: Clock) -> tuple[list[Clause], Words]:
    """The clauses that can be found in loose talk, and the words that are in none."""
    found: list[Clause] = []
    passed_over: Words = ()
    while words:
        size, meaning = _next_clause(words, clock)
        found += [meaning] if meaning else []
        passed_over += () if size else words[:1]
        words = words[size or 1 :]
    return found, passed_over


def _next_clause(words: Words, clock: Clock) -> tuple[int, Clause | None]:
    if (size := leading("note | notes", words)) and words[size:] and is_plain(words[size:], timed=True):
        return len(words), {"notes": spelled(words[size:])}
    if size := leading(_INSTRUCTION, words):
        return size, {"notes": bare(words[:size])}
    for size in range(min(len(words), _LONGEST_CLAUSE), 0, -1):
        if meaning := clause.read(words[:size], clock):
            return size, meaning
    for size, phrase in phrases_from(words, 0):
        stray = words[size - 1].is_number and words[size - 2].key in ("am", "pm")  # "At 8am 20" may be an amount.
        if not (_may_be_a_number(words[:size], phrase) or stray or _runs_into_a_clause(words, size, clock)):
            return size, phrase
    if leading("[take] with", words) and len(words) < 6 and is_plain(words) and not any(w.is_number for w in words):
        return len(words), {"notes": bare(words)}
    return leading(_FILLER, words), None


def _may_be_a_number(said: Words, phrase: Phrase) -> bool:
    """A bare "3" may be part of a name. "Around 3" and "8, 12 and 4" are times."""
    is_a_list = len(phrase.times or ()) > 1 and any(word.key == "and" or "," in word.before for word in said[1:])
    return bool(phrase.loose) and not (is_a_list or said[0].key in ("around", "about"))


def _runs_into_a_clause(words: Words, size: int, clock: Clock) -> bool:
    """Whether a phrase has swallowed the start of what follows, as the 21 of "at 8am, 21 on, 7 off"."""
    spans = (words[start:end] for start in range(max(1, size - 3), size) for end in range(size + 1, size + 8))
    return any(clause.read(span, clock) for span in spans if size < len(words))
