"""A message as words. Each has a `key` for the rules to match, and keeps its own spelling for free text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from kade.language.spellings import AFTER_DIGITS, LONG_WORDS, NEGATING_EMOJI, NUMBERS, ORDINALS, PAIRS, SPELLINGS
from kade.language.times.literals import literal_spans

_EMOJI = "[\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d]"
_WORD = re.compile(
    r"""
      https?://\S*[\w/] | www\.\S*[\w/]
    | \d{4}[-/.]\d\d?[-/.]\d\d?(?!\d) | \d\d?[-.]\d\d?[-.]20\d\d(?!\d) | \d\d\.\d\d\.[23]\d(?![\d.])
    | \d{1,2}/\d{1,2}(?:/\d{4}|/\d\d)?(?![\d/])
    | \d{1,2}:\d\d(?::\d\d)?(?!\d)
    | \b1:1\b
    | \b2(?:morrow|moro|mrw|day|nite|night)\b
    | \b(?:tu?/th|m/w/f)\b
    | \d+(?:st|nd|rd|th)\b | \d{1,3}(?:,\d{3})+(?!\d) | \d+(?:\.\d+)? | (?<![\w.])\.\d+
    | [ap]\ ?\.\ ?m\b\.?
    | (?<=\d)h(?=\d) | (?<=\d)(?:[ap]m|oclock)(?=ish\b)
    | [^\W\d_]+(?:(?<![tT])\d+)?(?:['’‘`´][^\W\d_]+)*
    | (?<![a-z])@(?![a-z]) | (?<!\w)&(?!\w)
    """
    + "".join(f"| {emoji}" for emoji in NEGATING_EMOJI)
    + rf"| (?: (?<=\badd\ ) | (?<=\bto\ ) | (?<=\babout\ ) | (?<=\btodo:\ ) ) {_EMOJI}+",  # It is the thing itself.
    re.IGNORECASE | re.VERBOSE,
)
_NOT_WORDS = re.compile(r"(?<=\d\d-\d\d)T(?=\d\d:)|(?<!\S)[:;]-?[DP](?!\w)|(?<!\S)<3(?!\S)")
_EDGES = " \t\r\n,.;:!?…-–—"
_QUOTES = ('""', "“”", "''", "‘’", "**", "``")
_TITLES = frozenset({"dr", "mr", "mrs", "ms", "st", "jr", "sr", "prof", "vs", "appt", "apt", "vit", "ave", "dept"})


class Word(NamedTuple):
    """`before` and `after` are the gaps around it. A `literal` word is quoted or a quantity, so never a time."""

    key: str
    text: str
    before: str = ""
    after: str = ""
    literal: bool = False

    @property
    def is_number(self) -> bool:
        return self.key.replace(".", "", 1).isdecimal()


Words = tuple[Word, ...]


def vocabulary(listed: str) -> frozenset[str]:
    return frozenset(map(key_of, listed.split()))


@lru_cache(maxsize=4096)
def key_of(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    if re.fullmatch(r"[ap] ?\. ?m\.?", plain):
        return plain[0] + "m"
    if year_first := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", plain):
        return "-".join(part.zfill(2) for part in year_first.groups())
    if re.fullmatch(r"\d\d?[-.]\d\d?[-.]\d\d(\d\d)?", plain):
        return re.sub("[-.]", "/", plain)
    bare = re.sub("['’‘`´, \u0301]", "", plain)
    if bare != plain and bare.endswith(("days", "weeks", "months", "years")):  # "Monday's" is not "Mondays".
        return bare[:-1] + "'s"
    return SPELLINGS.get(bare) or NUMBERS.get(bare) or ORDINALS.get(bare) or _unslipped(bare)


def _unslipped(word: str) -> str:
    near = (each for each in LONG_WORDS if word != f"{each}s" and OSA.distance(word, each, score_cutoff=1) <= 1)
    return next(near, word) if len(word) > 5 else word


@lru_cache(maxsize=32)
def split(text: str) -> Words:
    found = list(_WORD.finditer(_NOT_WORDS.sub(lambda code: " " * len(code[0]), text)))
    ends = [0, *(match.end() for match in found)]
    starts = [*(match.start() for match in found), len(text)]
    gaps = [text[end:start] for end, start in zip(ends, starts, strict=True)]
    literal = {at for start, end in literal_spans(text) for at in range(start, end)}
    words = (
        Word(key_of(match[0]), match[0], gaps[i], gaps[i + 1], match.start() in literal)
        for i, match in enumerate(found)
    )
    return tuple(_joined(words))


def _joined(words: Iterable[Word]) -> Iterator[Word]:
    """Makes one word of "twenty five" or "mid day", and reads the "m" of "10m"."""
    held: Word | None = None
    for word in words:
        if held and not word.before and held.key[-1:].isdecimal():
            word = word._replace(key=AFTER_DIGITS.get(word.text.lower(), word.key))
        if held and word.key == "n" and word.before == word.after == " ":
            word = word._replace(key="and")
        if held and word.before in (" ", "-") and (key := _compound(held, word)):
            held = Word(key, held.text + word.before + word.text, held.before, word.after, held.literal)
            continue
        if held:
            yield held
        held = word
    if held:
        yield held


def _compound(first: Word, second: Word) -> str | None:
    """Return the one key that two words make together, if they do."""
    if first.text.isdecimal() and second.key == "th":
        return first.key + "th"
    spelled_out = first.text[0].isalpha() and second.text.isalpha()
    return (spelled_out and _spelled_number(first, second)) or PAIRS.get((first.key, second.key))


def _spelled_number(first: Word, second: Word) -> str | None:
    pair = keys((first, second))
    if re.fullmatch("[2-9]0 [1-9](st|rd|th)?|20[23]0 [1-9]", pair):
        return first.key[:-1] + second.key
    if pair == "20 second" and second.text.lower() == "second":
        return "22nd"
    if re.fullmatch("20 [23]0", pair):  # The start of "twenty twenty seven".
        return first.key + second.key
    return first.key + "00" if re.fullmatch("[1-9] hundred", pair) else None


def keys(words: Words) -> str:
    return " ".join(word.key for word in words)


def bare(words: Words) -> str:
    """The user's own spelling, from the first letter to the last."""
    return "".join(word.text + word.after for word in words[:-1]) + words[-1].text if words else ""


def with_signs(words: Words) -> str:
    """The user's own spelling, with a closing sign or emoji that may tell two names apart: "C#", "buy 🥛"."""
    signs = re.match(f"[#+]+| ?(?![✅✔☑✓]){_EMOJI}+", words[-1].after) if words else None
    return bare(words) + (signs[0] if signs else "")


def spelled(words: Words) -> str:
    """The user's own spelling, with the brackets, signs and emoji that belong to it. Quotes around it all come off."""
    if not words:
        return ""
    text = _opening(words[0]) + bare(words) + _closing(words[-1].after)
    quoted = text[0] + text[-1] in _QUOTES and text[-1] not in text[1:-1]
    return text[1:-1].strip(" ,.") if quoted else text


def _opening(word: Word) -> str:
    """Return the signs and emoji that lead up to a word. A dash is a bullet, but for the minus of a number."""
    *earlier, attached = re.split(r"[\s,:;]", word.before)
    is_a_sign = earlier and (attached == "!" or (attached == "-" and word.is_number))
    emoji = [each for each in earlier[-1:] if re.fullmatch(f"{_EMOJI}+", each)]
    return " ".join([*emoji, attached if is_a_sign else attached.lstrip(_EDGES)])


def _closing(gap: str) -> str:
    """Return the signs and emoji that follow a word: the "!" of a password, but not a sentence's full stop."""
    attached, *rest = re.split(r"(?=\s)", gap, maxsplit=1)
    detached = "".join(rest).rstrip("([$#+@“\"'‘" + _EDGES)
    return attached + detached if detached else attached.rstrip("([“" + _EDGES.replace("!", ""))


def starts_sentence(previous: Word, word: Word) -> bool:
    shortened = previous.key in _TITLES or (len(previous.text) == 1 and previous.text.isupper())
    return bool(re.search(r"[;\n]|[!?]\s", word.before) or (re.search(r"\.\s", word.before) and not shortened))


def is_set_off(word: Word) -> bool:
    """Whether punctuation parts it from the word before."""
    return bool(re.search(r"[,.;:!?\n–—(]|\s-", word.before))


def is_under_a_heading(words: Words) -> bool:
    """Whether a colon or a line break leads up to them."""
    return ":" in words[0].before or "\n" in words[0].before


def without_possessive(text: str) -> str:
    return re.sub("['’]s$", "", text)
