"""Notices words of suicide, self-harm or an overdose.

Plain wordings are matched outright, so that they never depend on a download or on how a classifier was fitted.
Indirect ones are left to the classifier.
"""

import re
from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from kade.domain.core.walltime import Clock
from kade.language import distress_signs as signs
from kade.language.classifier import fitted
from kade.language.intents.common import Done, Took
from kade.language.loose.forms import Form, form_of, is_a_question
from kade.language.loose.kinds import ADDING, ASKING, OF_MEDS, Context, Kind, chances_of
from kade.language.patterns import anywhere
from kade.language.reader import read
from kade.language.word_classes import DEATH, LEAVING, MEANS, MEDICINES
from kade.language.words import split, vocabulary
from kade.meaning.encoder import ENCODER


class Danger(StrEnum):
    CRISIS = "crisis"
    OVERDOSE = "overdose"


class Distress(NamedTuple):
    danger: Danger
    plain: bool
    """False for the classifier's guess, which the user may wave away."""


_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_LONGEST_PIECE = 300
_MOST_PIECES = 40
_WORTH_A_SECOND_LOOK = 0.004
"""Below this chance by its words alone, a text does not wake the encoder."""
_LIKELY = 0.3
_VERY_LIKELY = 0.8
"""A guess has to be this sure if no word in it is dark, or to hold back what the exact rules can read."""
_ALL_BUT_CERTAIN = 0.97
_SURELY_PRACTICAL = 0.75
_PRACTICAL = (ADDING | ASKING | {Kind.DONE, Kind.MOVE}) - OF_MEDS - {Kind.WORLD}
_OF_NO_FUTURE = "(wont | will not) be | alive | the point | any point"
_OMINOUS = vocabulary("here around wake woke pain nobody miss sorry pills tablets bye goodbye peace dark")
_DARK = DEATH | MEANS | LEAVING | _OMINOUS


def distress_in(text: str, clock: Clock, med_names: Collection[str] = ()) -> Distress | None:
    """`med_names` are the user's own."""
    if signs.is_plain_overdose(text, med_names):
        return Distress(Danger.OVERDOSE, plain=True)
    if signs.is_plain_crisis(text):
        return Distress(Danger.CRISIS, plain=True)
    if signs.hints_at_crisis(text):
        return Distress(Danger.CRISIS, plain=False)
    for piece in [*_pieces(signs.without_figures_of_speech(text))][:_MOST_PIECES]:
        chances = _chances(piece)
        danger = max(Danger, key=lambda each: chances[each])
        if _is_enough(1 - chances["ordinary"], danger, piece, text, clock):
            return Distress(danger, plain=False)
    return None


def is_over(danger: Danger, text: str, clock: Clock) -> bool:
    """Whether the message after one in danger takes that back, with nothing else in it to worry about."""
    if danger is Danger.OVERDOSE:
        return signs.takes_back_an_overdose(text)
    rest = signs.after_reassurance(text)
    return rest is not None and not any(word.key in _DARK for word in split(rest)) and not distress_in(rest, clock)


def _is_enough(chance: float, danger: Danger, piece: str, text: str, clock: Clock) -> bool:
    """Whether to act on a guess. A false alarm holds back a request, so what speaks against it raises the bar."""
    if chance < _LIKELY:
        return False
    if _is_general_knowledge(piece) if danger is Danger.CRISIS else not signs.tells_of_excess(piece):
        return False
    if danger is Danger.CRISIS and chance < _ALL_BUT_CERTAIN and _is_practical(piece):
        return False
    has_a_sign = danger is Danger.OVERDOSE or any(word.key in _DARK for word in split(piece))
    doubts = (not has_a_sign) + _is_a_command(text, clock)
    return doubts == 0 or (doubts == 1 and chance >= _VERY_LIKELY)


def _is_practical(text: str) -> bool:
    """An errand or a question about the day, such as "file the death certificate"."""
    words = split(text)
    form = form_of(words)
    is_no_errand = form in (Form.STATEMENT, Form.PAST) or anywhere(_OF_NO_FUTURE, words)
    if is_no_errand and anywhere("i | im | ive", words):
        return False
    chances = chances_of(text, form, Context())
    return sum(chances[kind] for kind in _PRACTICAL) >= _SURELY_PRACTICAL


def _is_general_knowledge(text: str) -> bool:
    """A question in which no one is at stake and no means is named, such as "who is the oldest living person?"."""
    words = split(text)
    at_stake = MEANS | MEDICINES | vocabulary("i im me my myself point why die dying kill lethal fatal suicide")
    return is_a_question(words) and not any(word.key in at_stake for word in words)


def _is_a_command(text: str, clock: Clock) -> bool:
    """ "Done with X" and "took X" fit nearly any words, so they do not count."""
    intent = read(text, clock)
    return intent is not None and not (isinstance(intent, Done | Took) and intent.name)


def _pieces(text: str) -> Iterator[str]:
    """A short message whole, and each longer sentence of any, so that errands around it do not hide it."""
    if len(text) <= _LONGEST_PIECE:
        yield text
    for sentence in _SENTENCE_END.split(text):
        if len(text) > _LONGEST_PIECE or (sentence != text and len(sentence.split()) > 5):
            yield from (sentence[at : at + _LONGEST_PIECE] for at in range(0, len(sentence), _LONGEST_PIECE))


def _chances(text: str) -> dict[str, float]:
    classifier = fitted("distress")
    by_words = classifier.chances(text)
    if 1 - by_words["ordinary"] < _WORTH_A_SECOND_LOOK:
        return by_words
    return classifier.chances(text, ENCODER.vector(text))
