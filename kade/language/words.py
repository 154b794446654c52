"""A message as words. Each has a `key` for the rules to match, and keeps its own spelling for free text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kade.language.spellings import AFTER_DIGITS, LONG_WORDS, NEGATING_EMOJI, NUMBERS, ORDINALS, PAIRS, SPELLINGS

_WORD = re.compile(
    r"""
      https?://\S*[\w/] | www\.\S*[\w/]
    | \d{4}[-/.]\d\d?[-/.]\d\d?(?!\d) | \d\d?[-.]\d\d?[-.]20\d\d(?!\d)
    | \d{1,2}/\d{1,2}(?:/\d{4}|/\d\d)?(?![\d/])
    | \d{1,2}:\d\d(?::\d\d)?(?!\d)
    | \b2(?:morrow|moro|nite)\b
    | \d+(?:st|nd|rd|th)\b | \d{1,3}(?:,\d{3})+(?!\d) | \d+(?:\.\d+)? | (?<![\w.])\.\d+
    | [ap]\ ?\.\ ?m\b\.?
    | (?<=\d)h(?=\d) | (?<=\d)(?:[ap]m|oclock)(?=ish\b)
    | [^\W\d_]+(?:(?<![tT])\d+)?(?:['’‘`´][^\W\d_]+)*
    | (?<![a-z])@(?![a-z]) | (?<!\w)&(?!\w)
    """
    + "".join(f"| {emoji}" for emoji in NEGATING_EMOJI),
    re.IGNORECASE | re.VERBOSE,
)
_NOT_WORDS = re.compile(r"(?<=\d\d-\d\d)T(?=\d\d:)|(?<!\S)[:;]-?[DP](?!\w)|(?<!\S)<3(?!\S)")
_EDGES = " \t\r\n,.;:!?…-–—"
_QUOTES = ('""', "“”", "''", "‘’", "**", "``")
_TITLES = frozenset({"dr", "mr", "mrs", "ms", "st", "jr", "sr", "prof", "vs", "appt", "apt", "vit", "ave", "dept"})


class Word(NamedTuple):
    key: str
    text: str
    before: str = ""
    after: str = ""

    @property
    def is_number(self) -> bool:
        return self.key.replace(".", "", 1).isdecimal()


Words = tuple[Word, ...]


def vocabulary(listed: str) -> frozenset[str]:
    return frozenset(map(key_of, listed.split()))


def key_of(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    if re.fullmatch(r"[ap] ?\. ?m\.?", plain):
        return plain[0] + "m"
    if year_first := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", plain):
        return "-".join(part.zfill(2) for part in year_first.groups())
    if re.fullmatch(r"\d\d?[-.]\d\d?[-.]\d{4}", plain):
        return re.sub("[-.]", "/", plain)
    bare = re.sub("['’‘`´, \u0301]", "", plain)
    if bare != plain and bare.endswith(("days", "weeks", "months", "years")):  # "Monday's" is not "Mondays".
        return bare[:-1] + "'s"
    return SPELLINGS.get(bare) or NUMBERS.get(bare) or ORDINALS.get(bare) or _unslipped(bare)


def _unslipped(word: str) -> str:
    near = (each for each in LONG_WORDS if word != f"{each}s" and OSA.distance(word, each, score_cutoff=1) <= 1)
    return next(near, word) if len(word) > 5 else word


def split(text: str) -> Words:
    found = list(_WORD.finditer(_NOT_WORDS.sub(lambda code: " " * len(code[0]), text)))
    ends = [0, *(match.end() for match in found)]
    starts = [*(match.start() for match in found), len(text)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    return tuple(_joined(Word(key_of(match[0]), match[0], gaps[i], gaps[i + 1]) for i, match in enumerate(found)))


def _joined(words: Iterable[Word]) -> Iterator[Word]:
    """Makes one word of "twenty five" or "mid day", and reads the "m" of "10m"."""
    held: Word | None = None
    for word in words:
        if held and not word.before and held.key[-1:].isdecimal():
            word = word._replace(key=AFTER_DIGITS.get(word.text.lower(), word.key))
        if held and word.before in (" ", "-") and (key := _compound(held, word)):
            held = Word(key, held.text + word.before + word.text, held.before, word.after)
            continue
        if held:
            yield held
        held = word
    if held:
        yield held


def _compound(first: Word, second: Word) -> str | None:
    if first.text.isalpha() and second.text.isalpha() and re.fullmatch("[2-9]0", first.key):
        if re.fullmatch("[1-9](st|rd|th)?", second.key):
            return first.key[0] + second.key
        if second.text.lower() == "second" and first.key == "20":
            return "22nd"
    if (
        first.text[0].isalpha()
        and second.text.isalpha()
        and re.fullmatch("20 [23]0|20[23]0 [1-9]", keys((first, second)))
    ):
        return first.key + second.key if first.key == "20" else first.key[:3] + second.key  # "Twenty twenty seven".
    if first.text.isdecimal() and second.key == "th":
        return first.key + "th"
    if first.text.isalpha() and second.key == "hundred" and re.fullmatch("[1-9]", first.key):
        return first.key + "00"
    return PAIRS.get((first.key, second.key))


def keys(words: Words) -> str:
    return " ".join(word.key for word in words)


def bare(words: Words) -> str:
    """The user's own spelling, from the first letter to the last."""
    return "".join(word.text + word.after for word in words[:-1]) + words[-1].text if words else ""


def spelled(words: Words) -> str:
    """The user's own spelling, with the brackets, signs and emoji that belong to it."""
    if not words:
        return ""
    opening = re.split(r"[\s,:;]", words[0].before)[-1].lstrip(_EDGES)
    closing = words[-1].after.rstrip("([$#“" + _EDGES)
    text = opening + bare(words) + closing
    quoted = text[0] + text[-1] in _QUOTES and text[-1] not in text[1:-1]
    return text[1:-1].strip(_EDGES) if quoted else text


def starts_sentence(previous: Word, word: Word) -> bool:
    shortened = previous.key in _TITLES or (len(previous.text) == 1 and previous.text.isupper())
    return bool(re.search(r"[;\n]|[!?]\s", word.before) or (re.search(r"\.\s", word.before) and not shortened))


def is_set_off(word: Word) -> bool:
    """Whether punctuation parts it from the word before."""
    return bool(re.search(r"[,.;:!?\n–—(]|\s-", word.before))
