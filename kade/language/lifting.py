"""Lifts the time out of a sentence, leaving what it is about. Raises ValueError unless every time is accounted for."""

from dataclasses import dataclass
from itertools import chain

from kade.language.days import DAY_FIELDS
from kade.language.grammar import phrases_from
from kade.language.guards import is_plain
from kade.language.mentions import Mention, Role, mentions
from kade.language.patterns import leading
from kade.language.phrase import DAYPARTS, Phrase
from kade.language.words import Words, is_set_off, spelled, vocabulary

_INTRODUCING = "to | about | of | for | re | regarding | that | saying | to say | called | titled | named | labeled"
_OWING = "[that] (i | we) (need to | have to | should | must | gotta | have got to) | [that] i am to | [for] me to"
_ATTENDING = "go to | attend | watch | join | record | take my"  # Done when the thing itself happens.
_PREPOSITIONS = vocabulary("at in on by around")
_MEALS = vocabulary("breakfast lunch dinner bedtime")
_TAKE_TO = vocabulary(
    "go going get head walk drive run come back talk speak reply respond write listen return move switch need have has "
    "is are want time trip flight train bus ride visit call email letter tickets payment"
)


@dataclass(frozen=True)
class Lifted:
    text: str
    phrase: Phrase


def lift(words: Words, known: Phrase | None = None, setting: bool = False) -> Lifted:
    """With `setting` ("set a reminder"), "for 5pm" is a time."""
    head, words = _head(words, setting)
    lead = (known or Phrase()) + head
    action = bool(leading(f"to | {_OWING}", words))
    if not leading(f"{_OWING} | to | about | of | that", words) and _has_stray_words(words):
        raise ValueError("a word before the thing to do, which may be a time, a place or a person")
    words = words[leading(_OWING, words) or leading(f"({_INTRODUCING}) [me to]", words) :]
    found = [_beside(lead, each, words, action) for each in mentions(words, setting)]
    phrase = _meant(lead, found, action and not leading(_ATTENDING, words))
    lifted = {index for each in found if each.role is Role.WHEN for index in range(each.start, each.end)}
    known_words = {index for each in found for index in range(each.start, each.end)}
    rest = (w._replace(key="x") if i in known_words else w for i, w in enumerate(words) if i not in lifted)
    if not is_plain(tuple(rest), timed=phrase.is_exact):
        raise ValueError("there is more to it")
    edges = [0, *(edge for each in found if each.role is Role.WHEN for edge in (each.start, each.end)), len(words)]
    pieces = (spelled(words[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return Lifted(" ".join(filter(None, pieces)), phrase)


def _head(words: Words, setting: bool) -> tuple[Phrase, Words]:
    """The time straight after "remind me", which may be in pieces: "for 8pm for tomorrow"."""
    total = Phrase()
    while found := _opening(words, setting):
        total, words = total + found[1], words[found[0] :]
    return total, words


def _opening(words: Words, setting: bool) -> tuple[int, Phrase] | None:
    skip = leading("for" if setting else "", words)
    if words[skip:] and words[skip].key in _MEALS:  # "A reminder for lunch" is about lunch.
        return None
    for end, phrase in chain(phrases_from(words, skip), phrases_from(words, 0) if skip else ()):
        rest = words[end:]
        if rest and (not rest[0].before or (words[end - 1].is_number and rest[1:] and rest[1].is_number)):
            continue  # "At 7ampm", "in 5 to 10 minutes".
        if not rest or is_set_off(rest[0]) or leading(_INTRODUCING, rest):
            return end, phrase
        describing = end == 1 and words[0].key in DAYPARTS
        if not (phrase.loose or skip or describing or rest[0].key == "time"):
            return end, phrase
    return None


def _has_stray_words(words: Words) -> bool:
    """As in "at 3 Tokyo to call" and "for Sam to call", but not "at 3 go to the bank"."""
    if words and (words[0].key[0].isdecimal() or words[0].key in _PREPOSITIONS):
        return True
    if not leading(_INTRODUCING, words) and any(leading("to", words[each.end :]) for each in mentions(words, False)):
        return True
    for index, word in enumerate(words[1:4], 1):
        if word.key == "to":
            heading = words[index + 1 :] and words[index + 1].key in ("the", "my", "a")
            return not (heading or words[index - 1].key in _TAKE_TO or index > 2)
    return False


def _beside(lead: Phrase, mention: Mention, words: Words, action: bool) -> Mention:
    """In "remind me at 2 about the meeting at 3", the second time only describes the meeting."""
    rival = lead.is_exact and (mention.phrase.times or (_has_day(lead) and _has_day(mention.phrase)))
    if rival and any(word.key == "and" for word in words[: mention.start]):
        raise ValueError("two things, each with its time")
    joined = not (is_set_off(words[mention.start]) or mention.phrase.repeats)
    return mention._replace(role=Role.DETAIL) if rival and joined and not action else mention


def _meant(lead: Phrase, found: list[Mention], action: bool) -> Phrase:
    phrase = sum((each.phrase for each in found if each.role is Role.WHEN), lead)
    details = [each for each in found if each.role is not Role.WHEN]
    complete = phrase.is_exact and (_has_day(phrase) or phrase.repeats)
    if lead.is_exact or complete or (_has_day(lead) and all(_has_day(each.phrase) for each in details)):
        return phrase
    if details and (lead.said or (action and any(each.role is Role.DETAIL for each in details))):
        raise ValueError("the time may be the reminder's or the thing's")
    return sum((each.phrase for each in details), phrase)


def _has_day(phrase: Phrase) -> bool:
    return bool(phrase.said & DAY_FIELDS or phrase.ahead)
