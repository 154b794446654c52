"""How much of a med: so many pieces, so much by weight or volume, or both.

A row keeps the user's own spelling, which is what Kade shows. All arithmetic is done on the `Amount` read from it.
"""

import re
import unicodedata
from functools import lru_cache

from pydantic import Field

from kade.models.recurrence import Value

DOSE = "dose"
PILLS = ("tablet", "capsule", "pill", "gummy", "lozenge")
_OTHER_FORMS = ("puff", "drop", "spray", "patch", "shot", "sachet", "scoop", "vial", "pen", "bottle", DOSE)
_MEASURES = {
    "mg": ("mg", 1),
    "mcg": ("mg", 0.001),
    "g": ("mg", 1000),
    "ml": ("ml", 1),
    "tsp": ("ml", 5),
    "tbsp": ("ml", 15),
    "unit": ("unit", 1),
    "iu": ("iu", 1),
}
"""Each measure's base unit, and how many of those it holds."""
_OTHER_SPELLINGS = {
    "tablet": "tab caplet",
    "capsule": "cap softgel",
    "gummy": "gummies",
    "patch": "patches",
    "shot": "injection",
    "mg": "milligram",
    "mcg": "microgram ug μg",
    "g": "gram",
    "ml": "milliliter millilitre cc",
    "tsp": "teaspoon",
    "tbsp": "tablespoon",
}
_UNITS = {
    spelling + ending: unit
    for unit in (*PILLS, *_OTHER_FORMS, *_MEASURES)
    for spelling in (unit, *_OTHER_SPELLINGS.get(unit, "").split())
    for ending in ("", "s")
}
_NUMBER_WORDS = {"quarter": "1/4", "half": "1/2", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_LEAST_BARE_STRENGTH = 10
"""A bare "20" is a strength. A bare "2" could as well be two tablets."""

_NUMBER = r"(?<![\d.])(\d*\.?\d+)"
_FRACTION = re.compile(r"(?<![\d./])(?:(\d+)(?: and a| and|-)? ?(?<!\d))?([1-7])/([2348])(?![\d.])")
_RATIO = re.compile(r"[\d.]+ ?[a-zμ]* ?/ ?(?:[\d.]+ ?(?:ml|mg|mcg)?|ml)")
_MULTIPLIER = re.compile(rf"{_NUMBER} ?x(?![a-z])|(?<![a-z])x ?{_NUMBER}$|^{_NUMBER} (?:of )?(?:an? )?(?=\d)")
_QUANTITY = re.compile(rf"{_NUMBER} ?(?:of )?(?:an? )?([a-zμ]+)")


def unit_named(word: str) -> str | None:
    """The unit that a word names: "tablet" for "Tabs"."""
    return _UNITS.get(unicodedata.normalize("NFKC", word).casefold().strip())


def is_measure(unit: str) -> bool:
    return unit in _MEASURES


def same_kind(unit: str, other: str) -> bool:
    """Whether quantities in the two can be added. No unit at all means pills."""
    return unit == other or {unit, other} <= {"", *PILLS}


def spelled(quantity: float, unit: str) -> str:
    """As in "1.5 tablets", "10 ml" or, with no unit, "3"."""
    if unit and quantity != 1 and (unit == "unit" or not is_measure(unit)):
        unit = {"gummy": "gummies", "patch": "patches"}.get(unit, f"{unit}s")
    return f"{round(quantity, 3):g} {unit}".strip()


class Amount(Value):
    """ "2 x 10mg" has a `count` of 2 and `measures` of 20 mg. "20 XR" and "5/325" are only a strength."""

    text: str = ""
    count: float | None = None
    form: str = ""
    measures: dict[str, float] = Field(default_factory=dict)
    """The whole amount, by base unit."""

    @staticmethod
    @lru_cache(maxsize=2048)
    def read(text: str) -> "Amount":
        plain = _RATIO.sub("", _in_decimals(text)).strip()
        multiplier = _MULTIPLIER.search(plain)
        times = float(next(filter(None, multiplier.groups()))) if multiplier else None
        count, measures = times, {}
        for number, word in _QUANTITY.findall(plain):
            unit = _UNITS.get(word)
            if unit in _MEASURES:
                base, size = _MEASURES[unit]
                measures[base] = float(number) * size * (times or 1)
            elif unit and count is None and not _is_strength(float(number), word):
                count = float(number)
        if count is None and _NUMBER_WORDS.get(text.casefold().removeprefix("a ")):
            count = float(plain.removeprefix("a "))
        units = (_UNITS.get(word, "") for word in re.findall("[a-z]+", plain))
        form = next((unit for unit in units if unit and not is_measure(unit)), "")
        return Amount(text=text, count=count, form=form, measures=measures)

    @property
    def poured_in(self) -> str:
        """The unit of a liquid or an injection, which is not counted in pieces. Empty for anything else."""
        return "" if self.count else next((unit for unit in ("ml", "unit") if unit in self.measures), "")

    def in_unit(self, unit: str) -> float | None:
        """How much it is in that unit, or in pieces if the unit is empty. None where the amount does not say."""
        if unit == DOSE:
            return self.count if self.form == DOSE and self.count else 1
        if unit in _MEASURES:
            base, size = _MEASURES[unit]
            return self.measures[base] / size if base in self.measures else None
        if unit and self.form and not same_kind(unit, self.form):
            return None
        if self.count is not None:
            return self.count
        return None if self.poured_in or self._may_be_a_count else 1

    def times(self, other: "Amount") -> float | None:
        """How many of `other` it is. None if the two cannot be compared."""
        if self.text == other.text:
            return 1
        for base in sorted(self.measures.keys() & other.measures.keys()):
            if other.measures[base]:
                return self.measures[base] / other.measures[base]
        if self.count is not None and not self.measures:
            return self.count / (other.count or 1)
        return None

    def given(self, usual: "Amount") -> "Amount":
        """Complete a bare count or strength ("took 3", "took 15") with the form or unit of the usual dose."""
        if self.text.isdecimal() and not self._may_be_a_count:
            return Amount.read(usual.with_number(self.text))
        if self.count is None or self.form or self.measures:
            return self
        if usual.form and usual.count:
            return Amount.read(spelled(self.count, usual.form))
        if usual.text and usual.count is None:
            return usual if self.count == 1 else Amount.read(f"{self.count:g} x {usual.text}")
        return self

    def with_number(self, said: str) -> str:
        """A bare number in the unit of this strength: for "50mg", "60" is "60mg". Anything else stays as said."""
        strength = re.fullmatch(r"(?:[\d.]+|[a-z -]+?)( ?(?:mc?g|milligrams|micrograms|iu|units))", self.text, re.I)
        return said + strength[1] if strength and re.fullmatch(_NUMBER, said) else said

    @property
    def _may_be_a_count(self) -> bool:
        bare = re.fullmatch(rf"{_NUMBER}(?: ?(?:spoon|scoop|pump|squirt|piece)\w*)?", _in_decimals(self.text))
        return bare is not None and float(bare[1]) < _LEAST_BARE_STRENGTH


class Portion(Value):
    """The user's word on how much stock an amount uses, as in "40 mg is 4 tablets"."""

    amount: str
    units: float


def _is_strength(number: float, word: str) -> bool:
    """Whether the number is a strength, as in "20 tablet", and not a count, as in "20 tablets"."""
    return number >= _LEAST_BARE_STRENGTH and not word.endswith("s")


def _in_decimals(text: str) -> str:
    """Lower case, with "1½", "one and a half" and "1,5" all written 1.5."""
    text = unicodedata.normalize("NFKC", re.sub("(?=[¼½¾])", " ", text)).casefold()
    text = " ".join(text.replace("⁄", "/").replace("×", "x").split())
    text = re.sub("[a-z]+", lambda word: _NUMBER_WORDS.get(word[0], word[0]), text)
    text = re.sub(r"(?<![\d.])([1-9]\d{0,2}),(\d{3})(?!\d)", r"\1\2", text)
    text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    return _FRACTION.sub(lambda found: f"{int(found[1] or 0) + int(found[2]) / int(found[3]):f}", text)
