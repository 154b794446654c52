"""Lifts the time out of a sentence, leaving what it is about. Raises ValueError unless every time is accounted for."""

from dataclasses import dataclass, replace
from itertools import chain, dropwhile

from kade.language.days import DAY_FIELDS
from kade.language.grammar import is_time_word, phrases_from
from kade.language.guards import is_plain
from kade.language.mentions import Mention, Role, mentions, runs_out
from kade.language.patterns import leading
from kade.language.phrase import DAYPARTS, Phrase, readings
from kade.language.words import Word, Words, is_set_off, spelled, vocabulary
from kade.models.recurrence import Unit

_INTRODUCING = """
    to | about | of | for | re | regarding | that [says] | saying | called | titled | named | labeled
    | with the (message | text | note | title)
"""
_OWING = """
    [that] (i | we) (need to | have to | should | must | gotta | have got to) | [that] i am to | [for] me to
    | [that] (its | it is) time to | (not to | to not) forget [to | about]
    | so [that] i (can | (dont | do not | wont) forget [to | about] | remember [to])
"""
_FALSE_START = "at | on | about | early | late | right"
_ATTENDING = "go to | attend | watch | join | record | take my"  # Done when the thing itself happens.
_PREPOSITIONS = vocabulary("at in on by around")
_WARNING_HOURS = 4
_MEALS = vocabulary("breakfast lunch dinner bedtime")
_TAKE_TO = vocabulary(
    "go going get head walk drive run come back talk speak reply respond write listen return move switch need have has "
    "is are want time trip flight train bus ride visit call email letter tickets payment"
)


@dataclass(frozen=True)
class Lifted:
    text: str
    phrase: Phrase


def lift(words: Words, known: Phrase | None = None, setting: bool = False, told: bool = False) -> Lifted:
    """With `setting` ("set a reminder"), "for 5pm" is a time. With `told`, the words came before "remind me"."""
    head, words = _head(words, setting)
    lead = (known or Phrase()) + head
    action = bool(leading(f"[not] to | {_OWING}", words)) and not (told and lead.is_exact)
    if not leading(f"{_OWING} | [not] to | about | of | that", words) and _has_stray_words(words):
        raise ValueError("a word before the thing to do, which may be a time, a place or a person")
    words = words[leading(_OWING, words) or leading(f"({_INTRODUCING}) [me to | please]", words) :]
    found = [_beside(lead, each, words, action) for each in mentions(words, setting)]
    phrase = _meant(lead, found, action and not leading(_ATTENDING, words))
    if phrase.times and not _has_day(phrase) and not phrase.repeats:
        phrase = _on_its_day(phrase, [each.phrase for each in found if each.role is not Role.WHEN], told)
    lifted = {index for each in found if each.role is Role.WHEN for index in range(each.start, each.end)}
    known_words = {index for each in found for index in range(each.start, each.end)}
    rest = (w._replace(key="x") if i in known_words else w for i, w in enumerate(words) if i not in lifted)
    if not is_plain(tuple(rest), timed=phrase.is_exact):
        raise ValueError("there is more to it")
    return Lifted(_without(words, [each for each in found if each.role is Role.WHEN]), phrase)


def _without(words: Words, lifted: list[Mention]) -> str:
    text, start = "", 0
    for end, resume in [*((each.start, each.end) for each in lifted), (len(words), len(words))]:
        if piece := spelled(words[start:end]):
            aside = "," in words[start].before and not leading(_INTRODUCING, words[start:])
            text += (", " if aside else " ") * bool(text) + piece
        start = resume
    return text


def _head(words: Words, setting: bool) -> tuple[Phrase, Words]:
    """The time straight after "remind me", which may be in pieces: "for 8pm for tomorrow"."""
    total = Phrase()
    while found := _opening(words, setting) or _loosely_opening(words):
        total, words = total + found[1], words[found[0] :]
    return total, words


def _opening(words: Words, setting: bool) -> tuple[int, Phrase] | None:
    skip = leading("for" if setting else "", words)
    if words[skip:] and words[skip].key in _MEALS:  # "A reminder for lunch" is about lunch.
        return None
    for end, phrase in chain(phrases_from(words, skip), phrases_from(words, 0) if skip else ()):
        rest = words[end:]
        if leading("am | pm", rest):
            continue
        if rest and (not rest[0].before or (words[end - 1].is_number and rest[1:] and rest[1].is_number)):
            continue  # "At 7ampm", "in 5 to 10 minutes".
        if runs_out(phrase, rest) or (leading("of", rest) and _is_dated(rest)):
            raise ValueError("the time goes on, in words that the grammar lacks")
        if not rest or is_set_off(rest[0]) or leading(f"{_INTRODUCING} | {_OWING} | not to", rest):
            return end, phrase
        describing = end == 1 and words[0].key in DAYPARTS
        if not (phrase.loose or skip or describing or rest[0].key == "time"):
            return end, phrase
    return None


def _is_dated(rest: Words) -> bool:
    """As in "the first Monday *of February to* call"."""
    return leading("to", tuple(dropwhile(lambda word: word.key != "to" and is_time_word(word), rest))) > 0


def _loosely_opening(words: Words) -> tuple[int, Phrase] | None:
    """Straight before "to" there is no doubt that these are times: "at tomorrow 8am", "about 5pm", "15 at 8pm"."""
    if words[1:] and words[0].is_number and (words[1].key == "at" or "," in words[1].before):
        skip, words = -1, (Word("on", ""), *words)
    elif skip := leading(_FALSE_START, words):
        words = words[skip:]
    for end, phrase in phrases_from(words, 0) if skip else ():
        if phrase.times and not phrase.loose and leading("to", words[end:]):
            return skip + end, phrase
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
    detail = mention._replace(role=Role.DETAIL)
    if not (lead.is_exact and joined and mention.role is Role.WHEN):
        return mention
    if rival and not action:
        return detail
    # In "at 8pm to pack for my trip tomorrow", tomorrow is the trip's.
    purpose = any(word.key == "for" for word in words[: mention.start])
    vague = mention.phrase.said <= {"week", "weekend", "months_on"}
    if purpose and not mention.phrase.times and (_has_day(lead) or vague):
        return detail
    morning = any(said.certain and said.at.hour < 12 for said in lead.times or ())
    same_either_way = mention.phrase.days_on == 0 or (mention.phrase.days_on == 1 and morning)
    if (purpose and action and not (lead.repeats or same_either_way)) or (vague and _has_day(lead)):
        raise ValueError("the day may be the reminder's or the thing's")
    return mention


def _on_its_day(phrase: Phrase, details: list[Phrase], told: bool) -> Phrase:
    """In "my flight is Friday at 6pm, remind me at 3", the reminder is on Friday too."""
    if not any(map(_has_day, details)):
        return phrase
    event = sum(details, Phrase())
    if not (event.times or (told and event.days_on != 0)):
        return phrase
    [said] = phrase.settled_times()
    starts = [at for each in event.settled_times() for at in readings(each) if each.certain or at.hour >= 7]
    ahead = [at for at in readings(said) for start in starts if at <= start and start.hour - at.hour <= _WARNING_HOURS]
    if ahead:
        return replace(event, times=(said.but(at=ahead[0], certain=True),), daypart=None)
    if starts and said.certain and said.at > max(starts) and event.days_on == 1:
        return phrase  # The evening before.
    raise ValueError("the reminder may be today or on the day")


def _meant(lead: Phrase, found: list[Mention], action: bool) -> Phrase:
    phrase = sum((each.phrase for each in found if each.role is Role.WHEN), lead)
    details = [each for each in found if each.role is not Role.WHEN]
    dated = _has_day(phrase) or (phrase.repeats and phrase.unit in (None, Unit.MINUTE, Unit.DAY))
    complete = phrase.is_exact and (dated or (phrase.repeats and not any(_has_day(each.phrase) for each in details)))
    if lead.is_exact or complete or (_has_day(lead) and all(_has_day(each.phrase) for each in details)):
        return phrase
    if details and (lead.said or (action and any(each.role is Role.DETAIL for each in details))):
        raise ValueError("the time may be the reminder's or the thing's")
    return sum((each.phrase for each in details), phrase)


def _has_day(phrase: Phrase) -> bool:
    return bool(phrase.said & DAY_FIELDS or phrase.ahead)
