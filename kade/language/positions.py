"""Naming a thing by where it stands in a list: "the second one", "number 3", "the last two", "all of them"."""

from kade.language.patterns import fits, leading
from kade.language.words import Word, Words, split

EVERY, LAST = slice(None), slice(-1, None)
_ALL = "(them | em | those | these) (all | both) | (all | both) [of] (them | em | those | these) | the lot | both"
_ALL_BY_COUNT = "all (2 | 3 | 4 | 5) [of (them | those)]"
_NUMBERED = "number | numbers | item | items | line | step | steps | todo | todos"
_IN_THE_LIST = "(on | in | from | off | of) [my | the | that] [todo | to do] list"
_ORDINALS = {"1st": 1, "second": 2, "2nd": 2, "3rd": 3} | {f"{n}th": n for n in range(4, 21)}
_LONGEST_LIST = 100


def positions_named(name: str) -> tuple[slice, ...]:
    """The parts of a list that the name picks out. Empty for any other name."""
    return positions_in(split(name))


def positions_in(words: Words) -> tuple[slice, ...]:
    """A number needs a word such as "number" or a "#" before it, since alone it is as likely a time or an amount."""
    end = next((at for at in range(len(words)) if fits(_IN_THE_LIST, words[at:])), len(words))
    if fits(f"{_ALL} | {_ALL_BY_COUNT}", words[:end]):
        return (EVERY,)
    parts = _parts(words[:end])
    is_numbered = bool(parts) and (bool(leading(_NUMBERED, parts[0])) or "#" in parts[0][0].before)
    found = [_position(part, is_numbered=is_numbered) for part in parts]
    return () if None in found else tuple(filter(None, found))


def _parts(words: Words) -> list[Words]:
    """Split at each comma and "and"."""
    parts: list[Words] = [()]
    for word in words:
        if word.key == "and" or "," in word.before:
            parts.append(())
        if word.key != "and":
            parts[-1] += (word,)
    return [part for part in parts if part]


def _position(words: Words, *, is_numbered: bool) -> slice | None:
    words = words[leading(f"[the] [{_NUMBERED}]", words) :]
    if len(words) == 1 and words[0].key.isdecimal():
        return _nth(int(words[0].key[:4])) if is_numbered else None
    has_noun = len(words) > 1 and _is_a_noun(words[-1])
    said = words[:-1] if has_noun else words
    if len(said) == 2:
        return _at_one_end(said[0].key, said[1].key)
    if len(said) != 1 or said[0].text.lower() in ("sec", "secs", "seconds"):
        return None
    key = {"top": "1st", "bottom": "last"}.get(said[0].key, said[0].key) if has_noun else said[0].key
    return LAST if key == "last" else _nth(_ORDINALS.get(key, 0))


def _at_one_end(end: str, count: str) -> slice | None:
    """As in "the first two"."""
    if count not in [*"23456789"]:
        return None
    return {"1st": slice(0, int(count)), "last": slice(-int(count), None)}.get(end)


def _is_a_noun(word: Word) -> bool:
    return word.key in ("1", "ones", "thing", "things", "item", "items", "todo", "todos", "step", "steps")


def _nth(number: int) -> slice | None:
    return slice(number - 1, number) if 0 < number <= _LONGEST_LIST else None


def picked(positions: tuple[slice, ...], length: int) -> list[int]:
    """The indexes that they pick in a list this long, or none if one lies beyond its end."""
    parts = [range(length)[part] for part in positions]
    return [*dict.fromkeys(index for part in parts for index in part)] if all(parts) else []


def speaks_of_several(message: str) -> bool:
    return any(word.key in ("them", "em", "those", "these") for word in split(message))
