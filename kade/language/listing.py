"""Splitting a run of things into items or steps, and telling a list's name from other words."""

import re
from typing import Any

from kade.language.guards import DOUBTS, NEGATIONS, is_plain
from kade.language.patterns import fits, leading
from kade.language.word_classes import AUXILIARIES, FEELINGS, HAPPENINGS, QUESTION_WORDS, VERBS, is_past
from kade.language.words import Words, spelled, split, vocabulary

_OF_A_SENTENCE = (
    NEGATIONS
    | DOUBTS
    | QUESTION_WORDS
    | FEELINGS
    | AUXILIARIES
    | vocabulary("i im ive id we you youre he she they its thats remind thanks")
) - vocabulary("half do can")
_CHORES = HAPPENINGS | vocabulary("laundry dishes taxes homework gym rent bills change")
_LONGEST_THING = 5
EVERY_STEP = "all of them"
_FIRST = "[at | to | as] [the] [very] (1st | start | beginning | top) [step]"
_LAST = "[at | to | as] [the] [very] (last | end | bottom) [step]"
_KADES_OWN = vocabulary(
    "todo todos do today today's tomorrow main top top3 whole full open med meds reminder reminders alarm alarms habit "
    "habits notes vague unclear snoozed overdue someday waiting project projects calendar routine routines done"
)
"""A "list" of these is something that Kade keeps already."""
_NO_NAME = vocabulary(
    "a an the my our this that your his her their to on of off out in from which what any all every new same"
)
_POINTERS = vocabulary("it that this them these those something anything item items everything me us")
_ERRAND_VERBS = vocabulary("call email text ask tell meet thank invite compare wash clean sign print read review pay")
_PAIRS = re.compile(
    r"(?:mac(?:aroni)? and cheese|half and half|fish and chips|salt and vinegar|sweet and sour|head and shoulders"
    r"|ben and jerry|cookies and cream|pork and beans|m and m)".replace(" and ", " (?:and|&|n) "),
    re.IGNORECASE,
)
_DETERMINER = re.compile(r"^(?:the|some more|some|more) (?=\S)")
_BETWEEN_STEPS = re.compile(r"(?:[;\n]|,(?!\d)|→|->)\s*(?:(?:and|then|finally|lastly)\s+)*|\s(?:and )?then\s")
_STEP_MARKER = re.compile(r"^(?:[-*•]|\d+[.)]|first,?(?! aid))\s+", re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]+"|“[^”]+”|\([^()]+\)')
_BETWEEN = re.compile(
    r"\s*(?:(?:[;\n]|,(?!\d))\s*(?:(?:and|&|then|also)\s+)*|\s(?:and|&|n|plus|\+)\s+(?:also\s+)?)", re.IGNORECASE
)


def items_in(words: Words) -> tuple[str, ...]:
    """ "milk, eggs and bread" is three items. Quoted words, "mac and cheese" and "call Bo and Al" are one each."""
    text = spelled(words)
    whole = [match.span() for pattern in (_PAIRS, _QUOTED) for match in pattern.finditer(text)]
    if words[0].before.endswith(('"', "“")) and not text.startswith(('"', "“")):
        return (text,)
    items, start = [], 0
    for gap in _BETWEEN.finditer(text):
        is_inside = any(first < gap.start() < last for first, last in whole)
        joins_an_errand = not re.search("[,;\n]", gap[0]) and text[start:].partition(" ")[0].lower() in _ERRAND_VERBS
        if not (is_inside or joins_an_errand):
            items.append(text[start : gap.start()])
            start = gap.end()
    return tuple(item for each in [*items, text[start:]] if (item := each.strip(' "“”').removeprefix("- ")))


def plain_items(body: Words) -> tuple[str, ...]:
    """The things named, without a "the" or "some" before each. Raises ValueError if the words say more than that."""
    said = items_in(body[leading("[that] (i | we) need | away", body) :] or body)
    items = tuple(_DETERMINER.sub("", item) for item in said)
    if body[0].key == "to" or not all((words := split(item)) and is_plain(words) for item in items):
        raise ValueError("an item with a time, a condition or another request")
    if any({word.key for word in split(item)} <= _POINTERS | _NO_NAME or item.endswith(" list") for item in items):
        raise ValueError("no item is named, or a second list is")
    return items


def list_name(project: str) -> str:
    """Raises ValueError unless a list or a project could be called this."""
    keys = [word.key for word in split(project)]
    if keys[-1] in _KADES_OWN or _NO_NAME & set(keys) or "list" in keys:
        raise ValueError("not the name of a list")
    return project


def steps_in(words: Words) -> tuple[str, ...]:
    """Commas, lines and "then" part them. So does a closing "and", but not that of "fill in name and address"."""
    text = spelled(words)
    steps = [step for part in _BETWEEN_STEPS.split(text) if (step := _STEP_MARKER.sub("", part.strip()))]
    if "\n" in text or not split(steps[-1]):
        return tuple(steps)
    first, *others = items_in(split(steps[-1]))
    is_one_step = is_an_errand(first) and not all(split(other)[0].key in VERBS for other in others if split(other))
    return tuple(steps) if is_one_step else (*steps[:-1], first, *others)


def placed_steps(words: Words, where: Words = ()) -> dict[str, Any]:
    """The fields of StepChanges for "floss after the shower". `where` is its place, if that is said apart."""
    if not where:
        start = next((at for at in range(1, len(words)) if _place_of(words[at:])), len(words))
        words, where = words[:start], words[start:]
    place = _place_of(where)
    if where and not place:
        raise ValueError("not a place among steps")
    return {"add": steps_in(words), **place}


def _place_of(words: Words) -> dict[str, str]:
    if fits(_FIRST, words):
        return {"before": "first"}
    if fits(_LAST, words):
        return {"after": "last"}
    size = leading("[right | just] (after | before)", words)
    return {words[size - 1].key: spelled(words[size:])} if 0 < size < len(words) else {}


def errands_in(words: Words) -> tuple[str, ...]:
    """Several things to do, where each starts with its own verb, and else the words whole."""
    text = spelled(words)
    parts = tuple(filter(None, _BETWEEN.split(text)))
    return parts if all(map(is_an_errand, parts)) or ("," in text and not is_an_errand(text)) else (text,)


def is_an_errand(item: str) -> bool:
    """One word alone, such as "tape" or "water", is more likely a thing."""
    words = split(item)
    return len(words) > 1 and words[0].key in VERBS


def is_no_sentence(item: str) -> bool:
    """Whether it only names a thing or a step: it tells nothing, asks nothing and has no time."""
    words = split(item)
    tells = bool(words) and is_past(words[0].key) and not words[0].key.endswith("ed")  # "Canned beans" does not.
    return bool(words) and is_plain(words) and not tells and _OF_A_SENTENCE.isdisjoint(word.key for word in words)


def is_a_thing(item: str) -> bool:
    """Whether it could be bought or packed, as an errand or a remark could not."""
    words = split(item)
    is_a_chore = is_an_errand(item) or any(word.key in _CHORES for word in words[-1:])
    is_a_place = leading("at | in | on | to | for | from | and | also | then | anything", words)
    return is_no_sentence(item) and len(words) <= _LONGEST_THING and not (is_a_chore or is_a_place)


def things(body: Words) -> tuple[str, ...]:
    """Raises ValueError unless each could be bought or packed."""
    items = plain_items(body)
    if not all(map(is_a_thing, items)):
        raise ValueError("not things for a list")
    return items
