"""Where a request says to put something: "on my shopping list", "to the calendar"."""

from typing import NamedTuple

from kade.language import word_classes as classes
from kade.language.loose import framing
from kade.language.patterns import leading
from kade.language.words import Words, bare, vocabulary

_PLACES = classes.LISTS | vocabulary("calendar calender diary schedule agenda groceries cart")
_PREPOSITIONS = vocabulary("to on onto in into from off of")
_DETERMINERS = vocabulary("my the our a")
_KADES_OWN = vocabulary("to do todo todos chore chores things current whole entire complete main reminder reminders")
_QUALIFIED = """
    (of | for) [the] (things | stuff | todos | chores | items)
        [[i need | i have] to (do | complete | accomplish | buy)]
    | (of | for) [the] (groceries | shopping | store | supermarket | reminders)
"""
PUTTING = vocabulary("add added put stick throw chuck pop place include write jot schedule")
_ASKING_TO_PUT = f"""
    [also] (({" | ".join(sorted(PUTTING))}) [down | it | this] | list
        | mark | enter | pencil in | get | update | make sure | note [down] [that]
        | with | needs | should have | a (item | entry) [that])
    | (i | we) (want | would like) | id like | [to] have
"""
_BEING_PUT = "[needs to | should | to | has to] [be] (added | put | included | placed | go | goes | is | are | listed)"
ADD_IT = "[if not] [so] [please] (add (it | them | if | to) | put (it | them) on)"
_AS_WELL = f"""
    [as | because | since | cause] (i am | im | we are | were) | if [its | it is | they are | theyre] (not | isnt)
    | {ADD_IT} | on it
"""


class Destination(NamedTuple):
    start: int
    end: int
    name: str
    """A list's own name, or "" for the todo list and the calendar."""


def destination_in(words: Words) -> Destination | None:
    for at, word in enumerate(words):
        if word.key in _PLACES and not word.literal and (start := _start_of(words, at)) is not None:
            end = at + 1 + leading("list", words[at + 1 :])
            end += leading(_QUALIFIED, words[end:])
            return Destination(start, end, _name(words[start:end]))
    return None


def _start_of(words: Words, place: int) -> int | None:
    """Where "on my weekly shopping" starts, before the "list" at `place`."""
    place -= 2 * bool(place > 1 and leading("to do", words[place - 2 :]))
    for start in range(place - 1, max(-1, place - 4), -1):
        if words[start].key in ("get", "buy", "grab", "order", "unpack") and words[place].key == "groceries":
            return None
        if words[start].key in _DETERMINERS:
            return start - bool(start and words[start - 1].key in _PREPOSITIONS)
        if words[start].key in _PREPOSITIONS:
            return start
    if place and words[place - 1].key in classes.SHOPPING:
        return place - 1
    if place == 0 and words[1:] and ":" not in words[0].after and words[1].key != "list":
        return None  # "Groceries tomorrow" is an errand.
    return 0 if place <= 1 and words[0].key not in classes.VERBS | {"list", "schedule"} else None


def _name(words: Words) -> str:
    said = {word.key for word in words}
    if said & {"grocery", "groceries"}:
        return "grocery"
    if said & classes.SHOPPING or "buy" in said:
        return "shopping"
    if said & (_KADES_OWN - {"to"}) or "list" not in said:
        return ""
    return bare(tuple(word for word in words if word.key not in _PREPOSITIONS | _DETERMINERS | {"list"}))


def thing_put(words: Words) -> Words:
    """What is left of "could you put X on my list" without the asking and the list."""
    if (place := destination_in(words)) is not None:
        before, after = (_bare_thing(part) for part in (words[: place.start], words[place.end :]))
        if before or after or place.end - place.start > 1:  # "Groceries" alone is the thing itself.
            return _joined(before, after) if before and after else before or after
    return _bare_thing(words)


def _joined(before: Words, after: Words) -> Words:
    return (*before[:-1], before[-1]._replace(after=" "), after[0]._replace(before=" "), *after[1:])


def _bare_thing(words: Words) -> Words:
    words = framing.without_lead_in(words)
    while size := leading(_ASKING_TO_PUT, words):
        words = framing.without_lead_in(words[size:])
    words = words[leading("is | are | do (i | we) have | check (if | whether)", words) :]
    ends = (at for at in range(len(words)) if leading(_AS_WELL, words[at:]) or _is_being_put(words[at:]))
    return framing.without_closing(words[: next(ends, len(words))])


def _is_being_put(words: Words) -> bool:
    return leading(_BEING_PUT, words) == len(words)
