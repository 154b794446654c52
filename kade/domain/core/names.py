"""Which rows a loosely typed name could mean."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import TypeVar

from rapidfuzz.distance import DamerauLevenshtein, Prefix

from kade.domain.core.medicines import COMMON

T = TypeVar("T")
_FILLER = {
    *("a", "an", "the", "my", "to", "of", "that", "this", "about", "for", "s"),
    *("one", "thing", "task", "todo", "item", "dose", "pill", "pills", "tablet", "tablets", "med", "meds"),
}
_PAST_AND_PRESENT = """
    bought/buy paid/pay sent/send took/take taken/take did/do made/make got/get wrote/write written/write went/go
    fed/feed ran/run found/find ate/eat drank/drink rang/ring sold/sell swept/sweep hung/hang threw/throw built/build
    gave/give given/give told/tell met/meet brought/bring
"""
_PRESENT = dict(pair.split("/") for pair in _PAST_AND_PRESENT.split())
_AS_TYPED_PLAINLY = str.maketrans("’‘“”", "''\"\"", "\ufe0f")
_LETTERED = "".join(f"(?<!{noun} )" for noun in ("vitamin", "plan", "part", "type", "section", "room", "hep"))
_ARTICLE = re.compile(rf"(?<!\S)(?:the|an|{_LETTERED}a) ")
_SPACING = re.compile(r"(?<!\d) | (?!\d)|(?<=[^\W\d])-(?=[^\W\d])")


def words(text: str) -> list[str]:
    bare = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not "\u0300" <= c <= "\u036f")
    return re.findall(r"\w+", bare) or bare.split()


def key(text: str) -> str:
    """Return what two titles share if they differ only in case, spacing, articles and closing punctuation."""
    plain = unicodedata.normalize("NFKC", text).casefold().translate(_AS_TYPED_PLAINLY)
    plain = " ".join(plain.split()).rstrip(" .,;:!?") or plain
    return sha256(_SPACING.sub("", _ARTICLE.sub("", plain)).encode()).hexdigest()[:24]


def same(name: str, rows: Iterable[T], title: Callable[[T], str]) -> T | None:
    """Return the row that has this name, however it was typed."""
    wanted = key(name)
    return next((row for row in rows if key(title(row)) == wanted), None)


def _signs(text: str) -> set[str]:
    """Return the emoji, and the signs of "C#" and "C++"."""
    return {*re.findall("[#+]+", text), *(each for each in text if unicodedata.category(each) == "So")}


def is_filler(text: str) -> bool:
    """Whether it has no word that tells one thing from another."""
    return all(word in _FILLER for word in re.findall(r"\w+", text.casefold()))


def terms(text: str) -> list[str]:
    return [_PRESENT.get(word, word) for word in words(text) if word not in _FILLER] or words(text)


def _alike(said: str, stored: str) -> bool:
    """The same word but for a typo or an ending. Numbers must be exact, and Librium is not lithium."""
    if said == stored:
        return True
    shorter = min(len(said), len(stored))
    if shorter < 3 or not (said.isalpha() and stored.isalpha()) or (said in COMMON and stored in COMMON):
        return False
    stem = Prefix.similarity(said, stored)
    doubled = said[stem - 1 : stem]  # The second p of "mopped".
    endings = {"", "e", "s", "es", "ed", "ing", "d", f"{doubled}ed", f"{doubled}ing"}
    ends = {said[stem:], stored[stem:]}
    if stem >= max(3, shorter - 1) and (ends <= endings or ends in ({"y", "ied"}, {"y", "ies"})):
        return True
    # Two slips need the same start and length, near enough: lorazepam is not clonazepam, nor prednisone prednisolone.
    slips = 2 if shorter >= 7 and stem and abs(len(said) - len(stored)) < 2 else 1
    return shorter >= 5 and DamerauLevenshtein.distance(said, stored, score_cutoff=slips) <= slips


def _fit(said: list[str], stored: list[str]) -> int:
    if said == stored or "".join(said) == "".join(stored):
        return 3
    if set(said) <= set(stored):
        return 2
    return int(all(any(_alike(word, other) for other in stored) for word in said))


def best(name: str, rows: Iterable[T], title: Callable[[T], str]) -> list[T]:
    """The rows that hold every word of the name. The whole title beats part of one, which beats a misspelling."""
    said = terms(name)
    fits = [(_fit(said, terms(title(row))), row) for row in rows] if said else []
    top = max((fit for fit, _ in fits), default=0)
    fitting = [row for fit, row in fits if fit == top > 0]
    signs = _signs(name)
    return [row for row in fitting if signs <= _signs(title(row))] or fitting
