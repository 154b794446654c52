"""Which option a reply to Kade's question picks."""

from collections.abc import Callable, Sequence

from rapidfuzz.distance import OSA

from kade.language.guards import DOUBTS, NEGATIONS
from kade.language.patterns import fits, leading
from kade.language.rules.chat import NO, YES
from kade.language.words import Words, is_set_off, keys, split, vocabulary

LONGEST_ANSWER = 200
_LONGEST_ECHO = 5

_OPENER = """
    um | uh | oh | ah | hmm | well | actually | i [just] (mean | meant | said) | lets (do | go with) | go with | make it
"""
_FILLER = vocabulary(
    "the a my one it its is was that thats this in at please thanks just option number them i to on of those lol"
)
_ASIDES = vocabulary("demote drop old meds")
_POSITIONS = {"1st": 0, "former": 0, "second": 1, "2nd": 1, "3rd": 2, "last": -1, "latter": -1}
_POSITIONS |= {f"{n}th": n - 1 for n in range(4, 21)} | {str(n): n - 1 for n in range(1, 21)}
_ALIKE = {"morning": "am", "afternoon": "pm", "evening": "pm", "night": "pm", "tonight": "pm"}
_ALIKE |= dict.fromkeys(("extra", "additional", "different"), "another")
_ECHOES = {
    "yes": "to (both | all [of (it | them)] | that) | [thats] (it | the one | what i (meant | said)) | that one | i did"
    " | (save | log | add | do | tick) (it | that | them) [off] | obviously | why not | sounds good | perfect"
    " | that is (correct | right)",
    "no": "(thats | its) (it | all | fine | ok | not (it | right)) | (leave | forget) it | im (good | fine)",
}
"""What may follow a yes or a no, and only says it again."""
_EMOJI = {"👍": "yes", "✅": "yes", "👌": "yes"}


def read_answer(text: str, options: Sequence[Sequence[str]]) -> int | None:
    """Return the index of the option that the text picks, if it plainly picks one.

    Each option is a list of phrases. "yes" and "no" stand for all their everyday forms.
    """
    if len(text) > LONGEST_ANSWER or "?" in text:
        return None
    words = split(text) or split(_EMOJI.get(text.strip(), ""))
    while size := leading(_OPENER, words):
        words = words[size:]
    phrases = [[split(phrase) for phrase in option] for option in options]
    if exact := _having(keys(words), phrases):
        return _only(exact)
    for word, forms in (("no", NO), ("yes", YES)):
        if fits(f"({forms}) [{forms}] [{_ECHOES[word]}] [please | thanks | lol | haha]", words):
            return _only(_having(word, phrases))
        if size := leading(forms, words):
            return _pick_after(word, words[size:], phrases)
    return _pick(words, phrases)


def says_yes(text: str) -> bool:
    """ "Ok" is left out, since it is as often only a nod."""
    words = split(text)
    return fits(f"({YES}) [please]", words) and not leading("ok | k | right | sounds | looks", words)


def _pick_after(yes_or_no: str, rest: Words, phrases: list[list[Words]]) -> int | None:
    """ "No, another one" picks an option. "Yes, no" and a garbled "no another" pick nothing."""
    if _only_says_it_again(yes_or_no, rest) and _having("yes", phrases):
        return _only(_having(yes_or_no, phrases))
    if yes_or_no == "no" and not rest[0].before.strip():
        return None
    picked = _pick(rest, phrases)
    return None if picked in _having("yes" if yes_or_no == "no" else "no", phrases) else picked


def _only_says_it_again(yes_or_no: str, rest: Words) -> bool:
    """As in "yes to the new dose" and "no, don't cancel it"."""
    said = {word.key for word in rest}
    if len(rest) > _LONGEST_ECHO or any(map(is_set_off, rest[1:])) or said & {"but", "and", "only", "just"}:
        return False
    if yes_or_no == "no":
        return bool(said & {"dont", "isnt", "arent"})
    return bool(leading("(on | to | for) (the | that)", rest)) and not said & (NEGATIONS | DOUBTS)


def _having(said: str, phrases: list[list[Words]]) -> list[int]:
    return [index for index, option in enumerate(phrases) if said and said in map(keys, option)]


def _only(indexes: list[int]) -> int | None:
    return indexes[0] if len(indexes) == 1 else None


def _content(words: Words) -> list[str]:
    return [word.key for word in words if word.key not in _FILLER | _ASIDES or word.text == "1"]


def _pick(words: Words, phrases: list[list[Words]]) -> int | None:
    """Pick by one of an option's phrases, else by its place in the list, else by some of its words."""
    said = ["1"] if fits("[number | option] one", words) else _content(words)
    known = [{key for phrase in option for key in _content(phrase)} for option in phrases]
    any_known = set[str]().union(*known)
    if not said or set(said) & (NEGATIONS | DOUBTS) - any_known:
        return None
    if whole := [index for index, option in enumerate(phrases) if said in map(_content, option)]:
        return _only(whole)
    if _is_a_place(said, any_known, len(phrases)):
        place = _POSITIONS[said[0]]
        return place % len(phrases) if phrases and place < len(phrases) else None
    return _only(_holding(said, known, str.__eq__) or _holding(said, known, _alike))


def _is_a_place(said: list[str], known: set[str], options: int) -> bool:
    """As in "2" and "the last". With two options, "8" is the one at 8:00 and not the eighth."""
    if len(said) > 1 or said[0] not in _POSITIONS:
        return False
    beyond_the_list = said[0].isdecimal() and int(said[0]) > options
    return not (beyond_the_list and any(key.split(":")[0] == said[0] for key in known))


def _holding(said: list[str], known: list[set[str]], same: Callable[[str, str], bool]) -> list[int]:
    """Return the options that have every word that was said."""
    return [index for index, option in enumerate(known) if all(any(same(a, b) for b in option) for a in said)]


def _alike(said: str, key: str) -> bool:
    if _ALIKE.get(said, said) == key or said == _ALIKE.get(key, key) or f"{said}:00" == key:
        return True
    if not (said.isalpha() and len(said) >= 4):
        return False
    return key.startswith(said) or OSA.distance(said, key) <= (len(key) >= 5) + (len(key) >= 9)
