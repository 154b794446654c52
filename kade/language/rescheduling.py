"""Finds the new time in a story about an event: "she can't do tomorrow, so it's Friday now at the same time"."""

from contextlib import suppress
from typing import NamedTuple

from kade.domain.core.walltime import Clock
from kade.language.patterns import anywhere, leading
from kade.language.reasons import cut_at_pauses, holds_a_task
from kade.language.times.grammar import limited_effort
from kade.language.times.moments import When
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import spans
from kade.language.times.when import when_of
from kade.language.word_classes import VERBS, is_past
from kade.language.words import Words, split

_LONGEST = 40
_MOVED = """
    moved | rescheduled | rebooked | postponed | preponed | pushed | swapped | (changed | switched) [it] to | instead
    | (is | its | are) (now | actually) | same (time | timing) | time wrong | wrong (time | day)
"""
_AGAIN = "next (one | appointment | appt | visit | session) | see (me | us | him | her | them) again | follow up is"
_OF_THE_OLD_TIME = "cant | cannot | couldnt | not | from | was | instead of | cancelled | canceled | missed"


class Rescheduled(NamedTuple):
    when: When
    is_another: bool
    """It is the next of its kind, and the one spoken of stays."""


def read(text: str, clock: Clock) -> Rescheduled | None:
    """Return the new time, if the text tells of one and asks for nothing else. Which event it is, is not read."""
    words = split(text)
    is_another = anywhere(_AGAIN, words)
    is_moved = anywhere(_MOVED, words) or (anywhere("its | is", words) and leading("now", words[-1:]))
    if len(words) > _LONGEST or "?" in text or not (is_another or is_moved):
        return None
    clauses = cut_at_pauses(words)
    if any(_asks_for_more(clause) for clause in clauses if not anywhere(_AGAIN, clause)):
        return None
    with limited_effort(), suppress(ValueError, OverflowError):
        phrase = sum((phrase for clause in clauses for phrase in _new_times(clause)), Phrase())
        return Rescheduled(when_of(phrase, clock), is_another) if phrase.said and not phrase.repeats else None
    return None


def _asks_for_more(clause: Words) -> bool:
    keys = {word.key for word in clause}
    opens_with_a_verb = clause[0].key in VERBS and not any(is_past(word.key) for word in clause[:2])
    return opens_with_a_verb or "remind" in keys or (holds_a_task(clause) and "appointment" not in keys)


def _new_times(clause: Words) -> list[Phrase]:
    """Leave out a time that is given up: "can't do tomorrow", "from Tuesday"."""
    found = []
    for start, _, phrase in spans(clause):
        before = clause[max(0, start - 3) : start]
        is_new = leading("to", before[-1:]) or not (anywhere(_OF_THE_OLD_TIME, before) or phrase.starts)
        found += [phrase] if is_new and not phrase.ago and phrase.days_on != -1 else []
    return found
