"""A stretch of a message, with the med, amount and time that it names picked out."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from kade.domain.core import medicines, names
from kade.domain.core.walltime import Clock
from kade.language.amounts import amount_of
from kade.language.intents.common import Intent
from kade.language.names import leading_label
from kade.language.patterns import leading
from kade.language.times.days import DAY_FIELDS
from kade.language.times.length import Length
from kade.language.times.mentions import owner_of
from kade.language.times.moments import Past
from kade.language.times.past import past_of
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import Span, spans
from kade.language.words import Word, Words, bare, is_set_off, keys, split, vocabulary

DOSE_WORDS = vocabulary("med meds pill pills tablet tablets tabs capsule capsules dose doses dosage")
FILLER = vocabulary("""
    a about actually again ah all already also am anyway anyways approx around at babe both btw cheers cool dear
    definitely em finally fyi got great haha have hey hun i im indeed is it its ive just kade kind like lol love mate
    me mine my now of oh ok one ones oops please quick really right roughly so sorry thanks that thats the them then
    these this those tho though too ugh um wait was well were whoops ya yeah yep yes yup
    argh aye shoot darn bugger crap damn ffs fk fuck och omg shit tbh
""")
SOMEONE_ELSE = vocabulary("he she his her him their gave give son daughter kid kids husband wife mom mum dad dog cat")
ERRANDS = vocabulary(
    "buy pick picked order refill call ask pack bring book get collect collected pharmacy appointment costs cost paid"
    " check measure"
)
_RELEASES = "xr | ir | er | sr | la | cr | xl | xt | pm"
_PARTS_OF_A_DOSE = {"half": "half", "quarter": "quarter", "couple": "2x"}
_PLACES_IN_THE_DAY = {"1st": "first", "second": "second", "2nd": "second", "3rd": "third"}
_JOINTS = vocabulary("and but so because then since plus")
_OF_A_DENIAL = vocabulary("no nope do done yet")
_BEFORE_A_STRENGTH = vocabulary("to not is its on from took was now")
_TIME_UNITS = "am | pm | minute | hour | day | week | past"
_SOMETHING_ELSE = "[i] (need | have) to | [i] gotta | remind me | whats | what is | i [just] (forgot | never | didnt)"
_TAKING_IT_NOW = "(taking | having) (it | them) [right] now"
_BEFORE_A_NEED = _JOINTS | vocabulary("i dont not wont no when if also you please")
_LAST_HOUR = 12
_LONGEST_NAME = 3
_LONGEST_AMOUNT = 6
_DISTINCTIVE = 6
"""A word this long names a med by itself, and may be misspelled. A shorter one, such as "iron", must be exact."""
_MOST_PIECES_IN_A_DOSE = 9


class InView(Enum):
    """What Kade raised, or the user changed, most recently. It is what "it" means."""

    NOTHING = auto()
    OPEN_DOSE = auto()
    OLDER_DOSE = auto()
    """One has no answer, but its time ran out or other things were raised with it."""
    LOGGED_DOSE = auto()
    MED = auto()
    HABIT_NUDGE = auto()
    HABIT_ENTRY = auto()


class Known(NamedTuple):
    meds: tuple[str, ...] = ()
    habits: tuple[str, ...] = ()
    in_view: InView = InView.NOTHING
    name_in_view: str = ""
    """That of the med or habit in view, if there is only one."""


class Told(NamedTuple):
    """Unless every word of the piece is accounted for, it is not `sure`, and waits for a yes."""

    intent: Intent
    sure: bool = True


class Found(NamedTuple):
    """A value, and the words that gave it."""

    start: int = 0
    end: int = 0
    text: str = ""

    def __bool__(self) -> bool:
        return bool(self.text)

    @property
    def places(self) -> range:
        return range(self.start, self.end)


@dataclass(frozen=True)
class Piece:
    words: Words
    clock: Clock
    known: Known
    joint: str = ""
    """The word that joins it to the piece before, such as "but"."""

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(word.key for word in self.words)

    def find(self, pattern: str) -> Found:
        """The first run of words that fits a pattern with no slots."""
        for at in range(len(self.words)):
            if size := leading(pattern, self.words[at:]):
                return Found(at, at + size, bare(self.words[at : at + size]))
        return Found()

    @cached_property
    def drugs(self) -> list[Found]:
        """Each medicine that it names, the user's own or not."""
        found, at = [], 0
        while at < len(self.words):
            size = _name_size(self.words[at:], self.known.meds)
            found += [Found(at, at + size, bare(self.words[at : at + size]))] if size else []
            at += size or 1
        return found

    @cached_property
    def own_meds(self) -> list[Found]:
        return [drug for drug in self.drugs if _is_theirs(self.words[drug.start : drug.end], self.known.meds)]

    @cached_property
    def other_drugs(self) -> list[Found]:
        return [drug for drug in self.drugs if drug not in self.own_meds]

    @property
    def drug_name(self) -> str:
        """That of the first medicine that it names, or ""."""
        return self.drugs[0].text if self.drugs else ""

    @property
    def names_a_dose(self) -> bool:
        return bool(self.drugs or self.keys & DOSE_WORDS)

    def is_the_old_one(self, at: int) -> bool:
        """Whether the amount or time that starts there is being replaced, as in "20, not 40" and "from 40 to 20"."""
        before = keys(self.words[max(0, at - 2) : at])
        return bool(re.search(r"\b(not|from|instead of|usual)$", before))

    @cached_property
    def label(self) -> Found:
        """Which dose of the day: the "morning" of "my morning one", the "9am" of "the 9am Ritalin", or "second"."""
        named = {drug.start for drug in self.drugs}
        for at, word in enumerate(self.words):
            before = self.words[at - 1].key if at else ""
            label, size = leading_label(self.words[at:])
            if before in ("my", "the") and word.key in _PLACES_IN_THE_DAY:
                label, size = _PLACES_IN_THE_DAY[word.key], 1
            elif before in ("my", "the") and not label and word.text.isdecimal():
                label, size = leading_label(split(f"{word.text} o'clock"))[0], 1
            following = self.words[at + size].key if self.words[at + size :] else ""
            describes_a_dose = at + size in named or following in DOSE_WORDS | vocabulary("one ones")
            if label and describes_a_dose and before not in ("at", "this", "last", "every", "to", "around"):
                return Found(at, at + size, label)
        return Found()

    @cached_property
    def _measures(self) -> list[Found]:
        """The amounts that can be nothing else: they have a unit, a fraction or an "x"."""
        found, at = [], 0
        while at < len(self.words):
            ends = range(min(len(self.words), at + _LONGEST_AMOUNT), at, -1)
            amounts = (Found(at, end, amount_of(self.words[at:end]) or _pieces(self.words[at:end])) for end in ends)
            amount = next(filter(None, amounts), None)
            found += [amount] if amount else []
            at = amount.end if amount else at + 1
        return found

    @cached_property
    def times(self) -> list[Span]:
        """Its time phrases, with "last night's" among them."""
        masked = tuple(self._as_time_sees_it(at) for at in range(len(self.words)))
        owners = [*_owners(masked)]
        owned = {at for span in owners for at in range(span.start, span.end)}
        return sorted([*owners, *(span for span in spans(masked) if owned.isdisjoint(range(span.start, span.end)))])

    def _as_time_sees_it(self, at: int) -> Word:
        """The 150 of "upped it to 150" is not ten to two, and the 7 of "took it about 7" is no count."""
        word = self.words[at]
        if at in self._not_times or self._is_a_strength(at):
            return Word("and", "and", word.before, word.after)
        is_roughly = word.key == "around" or (word.key in ("about", "like") and self._follows_a_name(at))
        only_an_hour_follows = [one.is_number for one in self.words[at + 1 :]] == [True]
        return word._replace(key="at") if is_roughly and only_an_hour_follows else word

    def _is_a_strength(self, at: int) -> bool:
        text = self.words[at].text
        if not (at and text.isdecimal() and int(text[:6]) > _LAST_HOUR) or leading(_TIME_UNITS, self.words[at + 1 :]):
            return False
        return self._follows_a_name(at) or self.words[at - 1].key in _BEFORE_A_STRENGTH

    def _follows_a_name(self, at: int) -> bool:
        return at > 0 and (self.words[at - 1].key in ("it", "them") or any(drug.end == at for drug in self.drugs))

    @cached_property
    def _not_times(self) -> frozenset[int]:
        return frozenset(at for found in [*self.drugs, self.label, *self._measures] for at in found.places)

    @cached_property
    def _timed(self) -> frozenset[int]:
        return frozenset(at for span in self.times for at in range(span.start, span.end))

    @cached_property
    def amounts(self) -> list[Found]:
        """Each amount, in order. A small bare number is a count ("2x"), and a large one a strength with no unit."""
        taken = self._timed | self._not_times
        loose = (Found(at, at + 1, self._bare_amount(at)) for at in range(len(self.words)) if at not in taken)
        return sorted([*self._measures, *filter(None, loose)])

    def _bare_amount(self, at: int) -> str:
        word = self.words[at]
        if word.key in _PARTS_OF_A_DOSE:
            return _PARTS_OF_A_DOSE[word.key]
        if at and self.words[at - 1].key in ("all", "both"):
            return ""  # "Took all three" counts the meds, and not the pills of one.
        if not word.is_number or word.text.lower() == "one" or not 0 < float(word.key) < 100_000:
            return ""
        return f"{word.key}x" if float(word.key) <= _MOST_PIECES_IN_A_DOSE else word.key

    @cached_property
    def phrase(self) -> Phrase:
        """All that it says of time. Raises ValueError where that disagrees with itself."""
        return sum((span.phrase for span in self.times), Phrase())

    @property
    def past(self) -> Past | None:
        """When it says that something happened. Raises ValueError for a time to come, or a repeat."""
        return self.past_of(self.times)

    def past_of(self, times: list[Span]) -> Past | None:
        """None for no time, and for "now"."""
        phrase = sum((span.phrase for span in times if span.phrase != Phrase(ahead=Length())), Phrase())
        return past_of(phrase, self.clock) if phrase.said else None

    def leftover(self, *accounted_for: Found, besides: frozenset[str] = frozenset()) -> list[int]:
        """The places of the words that are no med, amount, time or filler, nor among those given."""
        found = [*self.drugs, self.label, *self.amounts, *accounted_for]
        used = self._timed | {at for one in found for at in one.places}
        idle = FILLER | DOSE_WORDS | besides
        return [at for at, word in enumerate(self.words) if at not in used and word.key not in idle]

    @property
    def is_only_a_denial(self) -> bool:
        """As "no wait, I didn't" is."""
        denial = self.find("didnt | did not | havent | have not | hadnt | lied")
        return bool(denial) and not (self.times or self.drugs or self.leftover(denial, besides=_OF_A_DENIAL))

    def cut_up(self) -> list["Piece"]:
        """Its clauses. One that only adds an amount or a time, as "but only half" does, stays with the one before."""
        whole = self._timed | {at for found in self._measures for at in found.places}
        firsts = {found.start for found in self._measures} | {span.start for span in self.times}
        starts = [at for at in range(1, len(self.words)) if self._may_start_at(at) and at not in whole - firsts]
        pieces: list[Piece] = []
        for start, end in zip([0, *starts], [*starts, len(self.words)], strict=True):
            words = self.words[start:end]
            piece = replace(self, words=words, joint=words[0].key if words[0].key in _JOINTS else "")
            if pieces and piece._is_only_a_detail():
                pieces[-1] = replace(pieces[-1], words=pieces[-1].words + words)
            else:
                pieces.append(piece)
        return pieces

    def for_each_day(self) -> list["Piece"]:
        """A copy for each day of "took it today and yesterday"."""
        match self.times:
            case [first, second] if self.find("took | taken | had") and self.words[first.end].key == "and":
                is_two_days = all(span.phrase.said & DAY_FIELDS for span in (first, second))
                kept = (
                    self.words[: first.end] + self.words[second.end :],
                    self.words[: first.start] + self.words[second.start :],
                )
                return [replace(self, words=words) for words in kept] if is_two_days else [self]
        return [self]

    def _may_start_at(self, at: int) -> bool:
        word, before = self.words[at], self.words[at - 1]
        runs_on = (
            word.key in ("its", "im") and at > 1 and before.key not in _JOINTS | {"when", "if", "think", "actually"}
        )
        turns_to_else = at > 1 and before.key not in _BEFORE_A_NEED and leading(_SOMETHING_ELSE, self.words[at:])
        after_a_reason = at > 1 and before.key in ("up", "home", "back") and leading(_TAKING_IT_NOW, self.words[at:])
        return word.key in _JOINTS or is_set_off(word) or runs_on or bool(turns_to_else or after_a_reason)

    def _is_only_a_detail(self) -> bool:
        shading = _JOINTS | {"only", "not", "more", "instead", "starting", "from", "ish", "every"}
        return bool(self.times or self.amounts) and not (self.drugs or self.label or self.leftover(besides=shading))


def _pieces(words: Words) -> str:
    """As a count, "one and a half" and "x2" are "1.5x" and "2x". Other words give ""."""
    said = keys(words)
    if found := re.fullmatch(r"(?:([1-9]) (?:and )?)?(1/[24]|3/4|(?<=and )a half)", said):
        return f"{int(found[1] or 0) + float(Fraction(found[2].replace('a half', '1/2'))):g}x"
    times = re.fullmatch(r"x ?([1-9])", said)
    return f"{times[1]}x" if times else ""


def day_and_rest(phrase: Phrase) -> tuple[Phrase, Phrase]:
    """What a phrase says of the day, and all else that it says."""
    parts = {name: getattr(phrase, name) for name in phrase.said}
    day = {name: parts.pop(name) for name in phrase.said & (DAY_FIELDS | {"ahead"})}
    return Phrase(**day), Phrase(**parts)


def _owners(words: Words) -> Iterator[Span]:
    """As in "yesterday's" and "last night's"."""
    for at, word in enumerate(words):
        start = at - (at > 0 and words[at - 1].key in ("last", "this"))
        is_possessive = start < at or word.key.endswith("'s")
        with suppress(ValueError):
            if is_possessive and (phrase := owner_of(words[start : at + 1])):
                yield Span(start, at + 1, phrase)


def _name_size(words: Words, own: tuple[str, ...]) -> int:
    """How many of the first words name a medicine."""
    sizes = range(min(len(words), _LONGEST_NAME), 0, -1)
    size = next((size for size in sizes if _is_a_name(words[:size], own)), 0)
    return size and size + leading(_RELEASES, words[size:])


def _is_a_name(words: Words, own: tuple[str, ...]) -> bool:
    if words[0].key in FILLER | DOSE_WORDS or words[-1].key in FILLER - {"a"}:
        return False
    return medicines.is_a_medicine(bare(words)) or _is_theirs(words, own)


def _is_theirs(words: Words, own: tuple[str, ...]) -> bool:
    said = bare(words).casefold()
    if said == "booster":
        return bool(own)
    for name in own:
        if names.words(said) == names.words(name) or medicines.can_mean(said, name):
            return True
        opening = " ".join(names.words(name)[: len(words)])
        is_distinctive = len(words[0].text) >= _DISTINCTIVE and words[0].key != "vitamin"
        if is_distinctive and len(opening.split()[0]) >= _DISTINCTIVE and names.best(said, [opening], str):
            return len(names.terms(said)) == len(words)
    return False
