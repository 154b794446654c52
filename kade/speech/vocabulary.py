"""Hears the user's own names for things, and only where something like them was said.

Primed with a list of names, Whisper spells them right but also hears them in a mumble. So each piece is read unprimed
first, and the primed reading may only replace words that already sounded like a name.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from rapidfuzz import fuzz, process

Read = Callable[[str], str]

_ALIKE = 55
_PRIMED_NAMES = 5
_LONGEST_NAME = 60
# Shorter names have too many real neighbours (Tina, Tony) to be respelled without listening again.
_DISTINCTIVE_LETTERS = 7
_STRENGTH = re.compile(r"\b\d[\d.,/]*\s*(mg|mcg|ml|iu|g)?\b", re.IGNORECASE)
_WORD = re.compile(r"\w+(?:['’]\w+)*")
_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        ("ph", "f"),
        ("c(?=[eiy])|z", "s"),
        ("ck|qu|[cqg]", "k"),
        ("x", "ks"),
        ("d", "t"),
        ("h|(?<=[^aeiou])e$", ""),
        ("[aeiouy]+", "a"),
        (r"(.)\1+", r"\1"),
    ]
]


def names_in(vocabulary: Sequence[str]) -> list[str]:
    """Without strengths: "Vyvanse 30 mg" must not tilt a spoken "thirteen"."""
    names = (" ".join(_WORD.findall(_STRENGTH.sub(" ", unicodedata.normalize("NFC", name)))) for name in vocabulary)
    return list(dict.fromkeys(name for name in names if _sound(name) and len(name) <= _LONGEST_NAME))


def read_with_names(read: Read, names: Sequence[str]) -> str:
    """`read` gives the words of one piece of audio, primed with a prompt or with ""."""
    plain = read("")
    likely = _likely(plain, names)
    if not likely:
        return plain
    primed = _respelled(read(", ".join(likely) + "."), likely)
    return _merged(plain, primed, names)


def _likely(text: str, names: Sequence[str]) -> list[str]:
    """The few names nearest to something in the text, if any is near. A long prompt would dilute them."""
    words = _WORD.findall(text)
    spans = [_sound(" ".join(words[at : at + size])) for at in range(len(words)) for size in range(1, 5)]
    if not spans or not names:
        return []
    nearness = {name: process.extract(_sound(name), spans, scorer=fuzz.ratio, limit=1)[0][1] for name in names}
    nearest = sorted(names, key=lambda name: -nearness[name])[: _PRIMED_NAMES + len(words) // 10]
    return nearest[::-1] if nearness[nearest[0]] >= _ALIKE else []


def _respelled(text: str, names: Sequence[str]) -> str:
    """Mends a name that was heard but split ("focal in") or spelled by ear ("Vyvans")."""
    known = {_letters(name) for name in names}
    distinctive = [name for name in names if name.isalpha() and len(name) >= _DISTINCTIVE_LETTERS]
    for name in distinctive:
        text = re.sub(rf"\b{'[ -]?'.join(name)}\b(?<!{name})", name, text, flags=re.IGNORECASE)

    def mend(word: re.Match[str]) -> str:
        # A capital inside a sentence is Whisper saying that this is a name, not a word such as "concerto".
        if not word[0].istitle() or not text[: word.start()].rstrip()[-1:].isalnum() or _letters(word[0]) in known:
            return word[0]
        same = [name for name in distinctive if _same_name(word[0], name)]
        return same[0] if len(same) == 1 else word[0]

    return _WORD.sub(mend, text)


def _same_name(heard: str, name: str) -> bool:
    # Many accents say a final "er" as "a".
    sounds = {re.sub("ar$", "a", _sound(word)) for word in (heard, name)}
    return len(sounds) == 1 and fuzz.ratio(heard.lower(), name.lower()) >= 75


def _merged(plain: str, primed: str, names: Sequence[str]) -> str:
    old, new = list(_WORD.finditer(plain)), list(_WORD.finditer(primed))
    old_words, new_words = ([_letters(word[0]) for word in side] for side in (old, new))
    already, found = _positions(old_words, names), _positions(new_words, names)
    changes = SequenceMatcher(None, old_words, new_words, autojunk=False).get_opcodes()
    for kind, start, end, new_start, new_end in reversed(changes):
        if kind != "replace" or found.isdisjoint(range(new_start, new_end)) or already & set(range(start, end)):
            continue
        before = slice(old[start].start(), old[end - 1].end())
        after = primed[new[new_start].start() : new[new_end - 1].end()]
        if fuzz.ratio(_sound(plain[before]), _sound(after)) >= _ALIKE:
            plain = plain[: before.start] + after + plain[before.stop :]
    return plain


def _positions(words: list[str], names: Sequence[str]) -> set[int]:
    """Which of the words are part of a name."""
    return {
        at + step
        for parts in ([_letters(part) for part in name.split()] for name in names)
        for at in range(len(words))
        if words[at : at + len(parts)] == parts
        for step in range(len(parts))
    }


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text))).lower()


def _sound(text: str) -> str:
    """A rough spelling by ear, the same across word breaks: "gone for scene" is near "guanfacine"."""
    text = _letters(text)
    for spelling, sound in _SOUNDS:
        text = spelling.sub(sound, text)
    return text
