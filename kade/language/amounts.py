"""An amount of a med, as it is said: "10mg", "0,5 mg", "1 1/2 tablets", "2 x 10mg", "5/325"."""

import re

from kade.language.words import Words, bare
from kade.models.amounts import DOSE, is_measure, unit_named

_DECIMAL = r"(?:\d{1,3}(?:,\d{3})+|\d+(?:[.,]\d+)?|\.\d+)"
_PART = r"(?:[1-7]/[2348]|[¼½¾])"
_COUNT = rf"(?:[1-9](?: and a half| and {_PART}|[ -]?{_PART})|{_PART}(?: of)?(?: a)?|{_DECIMAL}|a|half(?: of)?(?: a)?)"
_STRENGTH = rf"{_DECIMAL}(?: ?UNIT)?/(?:{_DECIMAL}(?: ?UNIT)?|UNIT)"
_TIMES = " ?[x×] ?"
_SHAPES = (
    f"{_COUNT} ?UNIT",
    f"{_DECIMAL} ?UNIT UNIT",
    f"(?:{_COUNT}{_TIMES}|half (?:of )?a ){_DECIMAL} ?UNIT(?: UNIT)?",
    f"{_DECIMAL} ?UNIT{_TIMES}[1-9]",
    f"(?:{_COUNT}{_TIMES})?{_STRENGTH}(?: UNIT)?",
)
_AMOUNT = re.compile("|".join(_SHAPES))
_DATE = re.compile(r"\d\d?/\d\d?")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?!\d))|(?<=\b0),(?=\d)")


def amount_of(words: Words) -> str | None:
    """The user's own spelling, but with a point for a decimal comma. None if the words are not one amount."""
    if not (words[0].key[0] in "0123456789." or words[0].key in ("a", "half")):
        return None
    negative = words[0].before.endswith("-") and words[0].before != " - "
    shape = bare(tuple(word._replace(text=_shape(word.text, word.key)) for word in words))
    if negative or _DATE.fullmatch(shape) or not _AMOUNT.fullmatch(" ".join(shape.split())):
        return None
    if words[0].is_number and words[0].text[0].isalpha() and is_measure(unit_named(words[1].text) or ""):
        words = (words[0]._replace(text=words[0].key), *words[1:])  # Dictated, as in "thirty six milligrams".
    return _DECIMAL_COMMA.sub(".", bare(words))


def _shape(text: str, key: str) -> str:
    if unit_named(text) not in (None, DOSE, "bottle"):
        return "UNIT"
    return key if key == "a" or (key.isdecimal() and text[0].isalpha()) else text.lower()
