"""Words around a request that shade its meaning, such as the "from now on" of a move."""

import re

from kade.domain.core import names
from kade.language.intents.common import Cue
from kade.language.patterns import fits, leading
from kade.language.times.grammar import phrase_of
from kade.language.words import split

_SIGNS = {
    Cue.FOR_GOOD: r"from now on|going forward|taking|tracking|any ?more|longer|deactivate|discontinue",
    Cue.OF_THE_PROMPT: r"remind|reminding|forget|push",
    Cue.OF_THE_TODO_LIST: r"(my|the|todo|to do) (list|todos)",
    Cue.OF_A_DOSE: r"dose",
    Cue.ONLY: r"only|just",
    Cue.PART_OF_DAY: r"to (the |every )?(morning|afternoon|evening|night|bedtime)s?",
    Cue.ONCE: r"this (one|time|once)",
    Cue.OF_THE_SCHEDULE: r"too (early|late)|from now on|going forward|every (day|night|week|time)|(is|are) now",
    Cue.BOTH: r"both",
    Cue.DUE: r"due|deadline|by",
    Cue.THAT: r"that",
    Cue.ALL_MEDS: r"meds|medications|medicines|pills|tablets",
    Cue.EARLIER: r"already|told you|(forgot to|didn ?t) (log|say|tell|mark|answer|reply|press)",
    Cue.JUST_NOW: r"just (took|taken|had|did)|now|finally|late",
    Cue.STRENGTH: r"(is|(change|set|switch|bump|update) .* to) (1[3-9]|[2-9]\d|\d\d?[05]0)(?! ?[ap]m| \d\d)",
    Cue.EVERY_ONE: r"both|all|everything",
    Cue.FINISHED: r"finished|done with",
}
_NAMES_NOTHING = re.compile(r"(\w+ ){0,3}((that|this|the|those) (thing|things|stuff)|it|that|this|something|stuff)")
_LIST = re.compile(r",\s*(?:and\s+)?|\s(?:and|&|n|\+)\s", re.IGNORECASE)
_PATTERNS = {cue: re.compile(rf"\b({signs})\b") for cue, signs in _SIGNS.items()}


def cues_in(text: str) -> frozenset[Cue]:
    said = " ".join(names.words(text))
    return frozenset(cue for cue, pattern in _PATTERNS.items() if pattern.search(said))


def names_nothing(title: str) -> bool:
    """Whether a todo's title is as vague as "do that thing"."""
    return bool(_NAMES_NOTHING.fullmatch(" ".join(names.words(title))))


def is_awaited(title: str) -> bool:
    """Whether a todo's title says that the next move is somebody else's."""
    return bool(re.match(r"(i m |im |still )*(waiting (on|for|to hear)|awaiting) ", " ".join(names.words(title))))


def listed_names(name: str) -> list[str]:
    """The names in "A, B and C"."""
    return _LIST.split(name)


def means_everything(name: str) -> bool:
    return name.lower() in ("all", "everything")


def means_a_booster(name: str) -> bool:
    return names.words(name) in (["booster"], ["top", "up"])


def says_how_it_is(text: str) -> bool:
    """Whether it may be news of a known event: "therapy is at 5 today", and not just "therapy at 5"."""
    return bool({"is", "now", "instead", "actually"}.intersection(names.words(text)))


def adds_a_time(text: str) -> bool:
    """Whether a time comes on top of one already set: "and Friday", "again at 5", "at 5 too"."""
    words = split(text)
    opening = leading("[and] [then] [also | again | another one]", words)
    closing = next((size for size in (2, 1) if fits("too | as well", words[-size:])), 0)
    return bool((opening or closing) and phrase_of(words[opening : len(words) - closing]))
