"""A med that the user says they take, or have been put on, in their own words."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from kade.domain.core.walltime import Clock
from kade.language.guards import NEGATIONS
from kade.language.health.pieces import FILLER, Found, Piece, Told, day_and_rest
from kade.language.intents.common import AddMed
from kade.language.patterns import anywhere, leading
from kade.language.prescription import bare_strength, med_of
from kade.language.prescription_clauses import Clause, clauses_among
from kade.language.times.days import DAY_FIELDS
from kade.language.times.grammar import limited_effort
from kade.language.times.phrase import Phrase
from kade.language.word_classes import VERBS
from kade.language.words import Words, vocabulary

_STARTING = vocabulary("""
    take taking on start started starting begin beginning prescribed prescription script new put gave given added add
    use using supposed track
""")
_BEGINNING = _STARTING - {"take", "taking", "on"}
_LEADING_UP = _STARTING | vocabulary("""
    and plus but no doctor doc dr gp psych psychiatrist she he they has wants to be been med meds are currently some for
    course back can you as track told says said need from will ill
""")
_ITS_KIND = "blood pressure | heart | water | thyroid | adhd | anxiety | allergy | sleeping | cholesterol"
_AS_NEEDED = "(as | when | if | whenever) [i] (need | needed | required) | prn | now and then | occasionally"
_IDLE = FILLER | vocabulary("""
    and but only take taking with other for in on to per she he says said
    remind reminder med medicine new as usually booster normally said
""")
_STRENGTHS = vocabulary("mg mcg iu milligrams micrograms")
_NO_BRAND = vocabulary("another extra every other their there total under")
_ONE_EACH_TIME = "1 (every | a | at | in | daily | per)"


def told(piece: Piece) -> list[Told]:
    """Each new med. It is sure if it has its times, and nothing that was said of it was passed over."""
    drugs = piece.other_drugs or _named_by_strength(piece)
    if not drugs or _leans_on_a_med(piece, drugs):
        return []
    starts = [_with_its_amount(piece, drug) for drug in drugs]
    lead = {piece.words[at].key for at in piece.leftover(piece.find(_ITS_KIND)) if at < starts[0]}
    if lead - _LEADING_UP or piece.keys & (NEGATIONS - {"no", "not", "without"}):
        return []
    found = [
        _med(piece, name, said, is_introduced=bool(lead & _STARTING)) for name, said in _each(piece, drugs, starts)
    ]
    return [one for one in found if one] if all(found) else []


def _leans_on_a_med(piece: Piece, drugs: list[Found]) -> bool:
    """Whether it names one that they have, or one to time a dose from. Other readers take those."""
    names_their_own = any(med.text.lower() != "booster" for med in piece.own_meds)
    return names_their_own or any(piece.words[drug.start - 1].key == "after" for drug in drugs)


def _each(piece: Piece, drugs: list[Found], starts: list[int]) -> Iterator[tuple[str, Words]]:
    """Each drug's name, and what is said of it. A time said before the first is for them all."""
    words = piece.words
    shared = tuple(word for span in piece.times if span.end <= starts[0] for word in words[span.start : span.end])
    for drug, start, end in zip(drugs, starts, [*starts[1:], len(words)], strict=True):
        yield drug.text, words[start : drug.start] + words[drug.end : end] + shared


def _named_by_strength(piece: Piece) -> list[Found]:
    """An unknown word is a medicine if a strength follows it, as in "Inspiral 20 mg"."""
    for amount in piece.amounts[:1]:
        at = amount.start - 1
        is_a_strength = piece.words[amount.end - 1].key in _STRENGTHS
        if is_a_strength and at in piece.leftover(besides=_LEADING_UP | VERBS) and _may_be_a_brand(piece.words[at].key):
            return [Found(at, at + 1, piece.words[at].text)]
    return []


def _may_be_a_brand(word: str) -> bool:
    return len(word) > 4 and not word.endswith(("ly", "ed", "ing")) and word not in _NO_BRAND


def _with_its_amount(piece: Piece, drug: Found) -> int:
    """Where the words about a drug start: at the 10 of "10mg of Lexapro"."""
    end = drug.start - (drug.start > 0 and piece.words[drug.start - 1].key == "of")
    earlier = {other.end for other in piece.drugs}
    return next((one.start for one in piece.amounts if one.end == end and one.start not in earlier), drug.start)


def _med(piece: Piece, name: str, said: Words, *, is_introduced: bool) -> Told | None:
    clauses, passed_over = _clauses(said, piece.clock)
    med = med_of(name, clauses, piece.clock)
    if anywhere(_AS_NEEDED, said) and not med.is_timed:
        med = med.but(as_needed=True)
    recurs = any(isinstance(clause, Phrase) and clause.repeats for clause in clauses)
    if not recurs and anywhere("today | tonight | tomorrow", said) and not piece.keys & _BEGINNING:
        return None  # "Take ibuprofen tonight" is one dose.
    is_plain = is_introduced or recurs or _is_like_a_label(med)
    if not (is_plain or med.as_needed):
        return None
    return Told(med, sure=is_plain and all(word.key in _IDLE for word in passed_over))


def _clauses(said: Words, clock: Clock) -> tuple[list[Clause], Words]:
    """The clauses among the words, and the words that are in none."""
    said = tuple(word for at, word in enumerate(said) if not leading(_ONE_EACH_TIME, said[at:]))
    strength = bare_strength(said)
    clauses, passed_over = clauses_among(said[bool(strength) :], clock)
    return [*filter(None, [strength]), *map(_from_that_day, clauses)], passed_over


def schedule_in(words: Words, clock: Clock) -> AddMed | None:
    """The answer to "When do you take it?", among any other words."""
    with limited_effort(), suppress(ValueError, OverflowError):
        clauses, passed_over = _clauses(words, clock)
        med = med_of("", clauses, clock)
        return med if med.is_timed and all(word.key in _IDLE for word in passed_over) else None
    return None


def _from_that_day(clause: Clause) -> Clause:
    """The one day of "starting Wellbutrin tomorrow morning" is its first."""
    if not isinstance(clause, Phrase) or clause.repeats or not clause.said & DAY_FIELDS:
        return clause
    starts, rest = day_and_rest(clause)
    return replace(rest, starts=starts)


def _is_like_a_label(med: AddMed) -> bool:
    """Whether it has both a strength and a time, as "sertraline 50 at night" does."""
    has_a_strength = med.amount or any(said.amount for said in med.times)
    return bool(has_a_strength and (med.is_timed or med.daypart))
