"""Lifts the time out of a sentence, leaving what it is about. Raises ValueError unless every time is accounted for."""

from dataclasses import dataclass, replace
from datetime import time
from itertools import chain, dropwhile

from kade.language.guards import is_plain
from kade.language.patterns import leading
from kade.language.times.days import DAY_FIELDS, PERIODS
from kade.language.times.grammar import duration_of, is_time_word, phrases_from
from kade.language.times.mentions import Mention, Role, mentions
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import DAYPARTS, MEALS, Phrase, readings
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
_WAKING_UP = "wake [up] | wakeup | get up | be up | get out of bed"
_LASTING = vocabulary("for takes take took about around of is was lasts last est estimate only roughly than to at")
_PREPOSITIONS = vocabulary("at in on by around")
_WARNING_HOURS = 4
_TAKE_TO = vocabulary(
    "go going get head walk drive run come back talk speak reply respond write listen return move switch need have has "
    "is are want time trip flight train bus ride visit call email letter tickets payment"
)


@dataclass(frozen=True)
class Lifted:
    text: str
    phrase: Phrase


def lift(words: Words, known: Phrase | None = None, setting: bool = False, told: bool = False) -> Lifted:
    """Part the words into the thing to do and when to be reminded. `known` is a time said elsewhere in the message.

    With `setting` ("set a reminder"), "for 5pm" is a time. With `told`, the words came before "remind me".
    """
    head, words = _head(words, setting)
    lead = (known or Phrase()) + head
    action = bool(leading(f"[not] to | {_OWING}", words)) and not (told and lead.is_exact)
    words = _without_introduction(words)
    found = [*mentions(words, setting)]
    found = [_beside(lead, each, words, action) for each in found if not _only_describes(each, lead, found)]
    if not (found or lead.said or action):
        found = _closing_duration(words)
    phrase = _meant(lead, found, action and not leading(_ATTENDING, words))
    if phrase.times and not _has_day(phrase) and not phrase.repeats:
        phrase = _on_its_day(phrase, _details(found), told)
    if not is_plain(_unexplained(words, found), timed=phrase.is_exact):
        raise ValueError("there is more to it")
    text = _without(words, [each for each in found if each.role is Role.WHEN])
    return Lifted(text, on_waking(phrase) if _is_about_waking(words) else phrase)


def on_waking(phrase: Phrase) -> Phrase:
    """Put a bare hour from 4 to 11 in the morning, as that of an alarm is."""
    if phrase.daypart or not phrase.times:
        return phrase
    return replace(phrase, times=tuple(said.but(certain=said.certain or said.at.hour >= 4) for said in phrase.times))


def _is_about_waking(words: Words) -> bool:
    waking = any(leading(_WAKING_UP, words[at:]) for at in range(len(words)))
    return waking and not any(word.key == "nap" for word in words)


def _without_introduction(words: Words) -> Words:
    """Drop the "to" or "that I need to" that leads up to the thing to do."""
    if not leading(f"{_OWING} | [not] to | about | of | that", words) and _has_stray_words(words):
        raise ValueError("a word before the thing to do, which may be a time, a place or a person")
    return words[leading(_OWING, words) or leading(f"({_INTRODUCING}) [me to | please]", words) :]


def _closing_duration(words: Words) -> list[Mention]:
    """As in "laundry 45m". After "for" or "takes", it is how long the thing lasts."""
    for start in range(max(1, len(words) - 4), len(words) - 1):
        length = duration_of(words[start:]) if words[start].text[:1].isdecimal() else None
        if length and not length.is_whole_days:
            lasts = words[start - 1].key in _LASTING or "~" in words[start].before
            return [] if lasts else [Mention(start, len(words), Phrase(ahead=length), Role.WHEN)]
    return []


def _details(found: list[Mention]) -> list[Phrase]:
    return [each.phrase for each in found if each.role is not Role.WHEN]


def _unexplained(words: Words, found: list[Mention]) -> Words:
    """Return the words without the times that were lifted, and with those that only describe blanked."""
    roles = {index: each.role for each in found for index in range(each.start, each.end)}
    kept = ((index, word) for index, word in enumerate(words) if roles.get(index) is not Role.WHEN)
    return tuple(word._replace(key="x") if index in roles else word for index, word in kept)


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
    while found := _opening(words, setting) or _loosely_opening(words) or _opening_duration(words):
        total, words = total + found[1], words[found[0] :]
    return total, words


def _opening(words: Words, setting: bool) -> tuple[int, Phrase] | None:
    """Return the time phrase that opens the words, and where it ends."""
    skip = leading("for" if setting else "", words)
    if words[skip:] and words[skip].key in MEALS | {"bedtime"}:  # "A reminder for lunch" is about lunch.
        return None
    for end, phrase in chain(phrases_from(words, skip), phrases_from(words, 0) if skip else ()):
        rest = words[end:]
        if _is_cut_short(words[end - 1], rest):
            continue
        if leading("of", rest) and _is_dated(rest):
            raise ValueError("the time goes on, in words that the grammar lacks")
        if _starts_the_thing(rest) or not (skip or _may_describe(words[:end], phrase, rest[0])):
            return end, phrase
    return None


def _is_cut_short(last: Word, rest: Words) -> bool:
    """Whether the time goes on past `last`, as in "at 7am|pm" and "in 5| to 10 minutes"."""
    if not rest:
        return False
    range_of_numbers = last.is_number and len(rest) > 1 and rest[1].is_number
    return rest[0].key in ("am", "pm") or not rest[0].before or range_of_numbers


def _starts_the_thing(rest: Words) -> bool:
    return not rest or is_set_off(rest[0]) or bool(leading(f"{_INTRODUCING} | {_OWING} | not to", rest))


def _may_describe(said: Words, phrase: Phrase, following: Word) -> bool:
    """As in "*3* things", "*morning* pages" and "*dinner* time"."""
    return bool(phrase.loose) or (len(said) == 1 and said[0].key in DAYPARTS) or following.key == "time"


def _opening_duration(words: Words) -> tuple[int, Phrase] | None:
    """As in "remind me *20 min* to check the oven"."""
    for end in range(2, min(len(words), 5)):
        length = duration_of(words[:end])
        if length and not length.is_whole_days and _starts_the_thing(words[end:]) and words[end].key != "of":
            return end, Phrase(ahead=length)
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


def _only_describes(mention: Mention, lead: Phrase, found: list[Mention]) -> bool:
    """As "before dinner" does in "at 5 to walk the dog before dinner"."""
    others = [lead, *(each.phrase for each in found if each is not mention)]
    return mention.phrase.is_a_landmark and any(phrase.is_exact or phrase.daypart for phrase in others)


def _beside(lead: Phrase, mention: Mention, words: Words, action: bool) -> Mention:
    """Decide whether a second time adds to the one after "remind me" (`lead`), or only describes the thing.

    In "remind me at 2 about the meeting at 3" it describes the meeting. `action` is true of "to ...", not "about ...".
    """
    if _is_of_a_second_thing(lead, mention, words):
        raise ValueError("two things, each with its time")
    has_a_purpose = any(word.key == "for" for word in words[: mention.start])
    if not lead.is_exact:
        describes = has_a_purpose and mention.phrase.said <= PERIODS  # "Book a hotel for the fair next month".
    elif mention.role is not Role.WHEN or is_set_off(words[mention.start]) or mention.phrase.repeats:
        describes = False
    else:
        is_the_things_time = _are_rivals(lead, mention.phrase) and not action
        describes = is_the_things_time or _is_the_things_day(lead, mention.phrase, has_a_purpose, action)
    return mention._replace(role=Role.DETAIL) if describes else mention


def _is_of_a_second_thing(lead: Phrase, mention: Mention, words: Words) -> bool:
    """ "Call mom and buy milk tomorrow" may be two things; "call mom and dad tomorrow" is one."""
    joins = [at for at, word in enumerate(words[: mention.start]) if word.key == "and"]
    if not (joins and lead.said):
        return False
    if leading("to", words[mention.end :]):
        return True
    has_its_own_day = joins[0] < mention.start - 2 and mention.role is Role.WHEN and _has_day(mention.phrase)
    return lead.is_exact and (has_its_own_day or _are_rivals(lead, mention.phrase))


def _are_rivals(lead: Phrase, other: Phrase) -> bool:
    return bool(other.times or other.window) or (_has_day(lead) and _has_day(other))


def _is_the_things_day(lead: Phrase, day: Phrase, has_purpose: bool, action: bool) -> bool:
    """In "tonight at 8 to pack for my trip tomorrow", tomorrow is the trip's. Raises if it could be either's."""
    vague = day.said <= PERIODS | {"weekend"}
    the_evening_before = day.days_on == 1 and any(said.at.hour >= 17 for said in lead.settled_times())
    if has_purpose and not day.times and (_has_day(lead) or vague or the_evening_before):
        return True
    doubtful = has_purpose and action and not (lead.repeats or _is_next_occurrence(lead, day))
    if doubtful or (vague and _has_day(lead)):
        raise ValueError("the day may be the reminder's or the thing's")
    return False


def _is_next_occurrence(lead: Phrase, day: Phrase) -> bool:
    """Whether the reminder falls on that day whoever's day it is: today, or tomorrow for a time in the morning."""
    morning = any(said.certain and said.at.hour < 12 for said in lead.times or ())
    return day.days_on == 0 or (day.days_on == 1 and morning)


def _on_its_day(phrase: Phrase, details: list[Phrase], told: bool) -> Phrase:
    """In "my flight is Friday at 6pm, remind me at 3", the reminder is on Friday too."""
    if not any(map(_has_day, details)):
        return phrase
    event = sum(details, Phrase())
    if not (event.times or (told and event.days_on != 0)):
        return phrase
    [said] = phrase.settled_times()
    starts = [at for each in event.settled_times() for at in readings(each) if each.certain or at.hour >= 7]
    if ahead := _shortly_before(starts, said):
        return replace(event, times=(said.but(at=ahead, certain=True),), daypart=None)
    if starts and said.certain and said.at > max(starts) and event.days_on == 1:
        return phrase  # The evening before.
    raise ValueError("the reminder may be today or on the day")


def _shortly_before(starts: list[time], said: SaidTime) -> time | None:
    fitting = (
        at for at in readings(said) for start in starts if at <= start and start.hour - at.hour <= _WARNING_HOURS
    )
    return next(fitting, None)


def _meant(lead: Phrase, found: list[Mention], action: bool) -> Phrase:
    """Return when to remind: the times that say so, filled in from those that describe the thing if need be."""
    phrase = sum((each.phrase for each in found if each.role is Role.WHEN), lead)
    details = _details(found)
    only_days = _has_day(lead) and all(map(_has_day, details))
    if lead.is_exact or only_days or _is_complete(phrase, details):
        return phrase
    of_something_else = action and any(each.role is Role.DETAIL for each in found)
    if details and (lead.said or of_something_else):
        raise ValueError("the time may be the reminder's or the thing's")
    return sum(details, phrase)


def _is_complete(phrase: Phrase, details: list[Phrase]) -> bool:
    """Whether it has a time of day, and needs no day from the details."""
    if not phrase.is_exact:
        return False
    if not phrase.repeats or _has_day(phrase):
        return _has_day(phrase)
    return phrase.unit in (None, Unit.MINUTE, Unit.DAY) or not any(map(_has_day, details))


def _has_day(phrase: Phrase) -> bool:
    return bool(phrase.said & DAY_FIELDS or phrase.ahead)
