"""Starting the first conversation, and reading the answers to its questions."""

import re
from datetime import time
from enum import StrEnum

from kade.domain.core import names
from kade.domain.core.medicines import COMMON
from kade.language.intents.common import AddMed, Intent, SetPreferences
from kade.language.names import times_named
from kade.language.patterns import anywhere, fits, leading
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.rules.chat import YES
from kade.language.spellings import NUMBERS
from kade.language.times.time_spans import spans
from kade.language.words import split, vocabulary
from kade.models.choices import Kind


class Topic(StrEnum):
    MEDS = "meds"
    MORE_MEDS = "more_meds"
    ONE_MED = "one_med"
    """Asked by itself, after "add a med"."""
    DAY = "day"
    BRIEFING = "briefing"
    CALENDAR = "calendar"
    OLD_LIST = "old_list"
    TRIAL = "trial"
    STOPPED = "stopped"


class Welcome(Intent):
    """One question of the first conversation. `med` is one that was named, but not yet given its times."""

    topic: Topic = Topic.MEDS
    med: str = ""
    other_meds: tuple[str, ...] = ()
    """What the same answer said of further meds, which are taken up in turn."""
    part_of_day: str = ""
    """They said only "mornings" of that med, which settles the hour that comes next."""
    again: bool = False
    missed: bool = False
    """The last answer to it was not understood."""
    affirmed: bool = False
    """They said only "yes", to a question that needs more."""


class AskWhat(Intent):
    """ "Add a todo" or "make a note", with nothing to put in it yet."""

    kind: Kind


rule = Rulebook[Intent](priority=Priority.SPECIAL)
rule.fixed(
    Welcome(),
    "[lets | help me | how do i] get (started | set up) | set me up | start | begin | setup | [im | i am] new [here]",
    mood=Mood.QUESTION,
)
_NEW = "[i (want | need) to | id like to | lets] (add | create | make | take | write) [a | another] [new] | new"
rule.fixed(Welcome(topic=Topic.ONE_MED), "[i (want | need) to | id like to] add [a | another | my] [new] (med | meds)")
rule.fixed(AskWhat(kind=Kind.TODO), f"({_NEW}) (todo | to do)")
rule.fixed(AskWhat(kind=Kind.NOTE), f"({_NEW}) note")

_PUZZLED = """
    why [do you (ask | need [to know] [that | this] | want to know)] | what for | huh | what | what do you mean
    | (what is | whats) (this | that) [for] | (who | what) are you | hi | hello | hey | is (this | that) private
"""
_INTRODUCTION = re.compile(
    r"(?i:(?:(?:hi|hey|hello)\W+)?(?:i['’]?m|i am|my name is|my name['’]?s)) [A-Z][a-z]+(?:[,.!]|$)"
)
_DECLINING = """
    no | nope | nah | none | nothing | not (on | taking | really | at the moment) | (im | i am) not | skip | next | pass
    | i (dont | do not | havent | have none) | dont (have | use) | maybe later
    | (just | only) (that | those | the one) | thats (it | all | the lot)
"""
_PUTTING_OFF = "(this | that | it) (later | another time) | not [right] now | no time | stop asking | enough questions"
_LEAD_IN = re.compile(
    r"^((yes|yeah|yep|sure|ok|no|and|also|but|usually|maybe|like|about|around|from|at|i take( it)?|i['’]?m on"
    r"|(like |as )?i (just |already )?(said|told you)|make it|(let['’]?s|can you|could you) (do|say)"
    r"|how about)\b[ ,]*)+",
    re.IGNORECASE,
)
_PARTS_OF_DAY = {
    "morning": vocabulary("morning mornings breakfast wake"),
    "afternoon": vocabulary("afternoon afternoons lunch"),
    "evening": vocabulary("evening evenings night nights dinner bed bedtime"),
}
_SPELLED = "|".join(word for word, number in NUMBERS.items() if 1 < int(number) <= 12)
_HOUR = re.compile(
    rf"\b(?:(?:half |quarter )(?:past |to )?)?(?:\d\d?(?:[:.]?\d\d)?|{_SPELLED}|noon|midnight)(?: thirty)?"
    r"(?: ?[ap]\.?m)?(?=ish\b|(?!\w))",
    re.IGNORECASE,
)
_WAKING = range(4, 14)
_LONGEST_BRIEF_ANSWER = 8


def without_lead_in(text: str) -> str:
    return _LEAD_IN.sub("", text.strip())


def is_beside_the_point(text: str) -> bool:
    """Whether it wonders at the question, or only says who they are, and so leaves the question standing."""
    words = split(text)
    has_more = any(word.key in COMMON or word.key in ("need", "remind", "due") for word in words)
    return fits(_PUZZLED, words) or (bool(_INTRODUCTION.match(text.strip())) and not has_more)


def declines(text: str) -> bool:
    """As "no thanks", "I don't have one" and "that's the lot" do."""
    return anywhere(_DECLINING, split(text)[:4])


def agrees(text: str) -> bool:
    return bool(leading(f"{YES} | ready | lets", split(text)))


def is_brief(text: str) -> bool:
    """Whether it has no more than a few words, and no time."""
    return len(split(text)) <= _LONGEST_BRIEF_ANSWER and not spans(split(text))


def sets_it(text: str) -> bool:
    return bool(leading("make it", split(text)))


def skips_it(text: str) -> bool:
    return anywhere("skip (that | this) [one]", split(text))


def puts_it_off(text: str) -> bool:
    return anywhere(_PUTTING_OFF, split(text))


def part_of_day(text: str) -> str:
    """The "morning" of "mornings" or "with breakfast"."""
    return next((part for word in split(text) for part, signs in _PARTS_OF_DAY.items() if word.key in signs), "")


def each_med(text: str) -> list[str]:
    """Cuts "Ritalin at 8 and 1 and melatonin at night" before each known medicine that follows a comma or "and"."""
    pieces = re.split(r"((?:,? and|,| plus|\n) *(?:also )?)", without_lead_in(text))
    found = pieces[:1]
    for joint, piece in zip(pieces[1::2], pieces[2::2], strict=True):
        if piece.partition(" ")[0].casefold() in COMMON:
            found.append(piece)
        else:
            found[-1] += joint + piece
    return found


def is_known_med(text: str) -> bool:
    return text.partition(" ")[0].casefold() in COMMON


def is_a_med_name(said: AddMed) -> bool:
    """With no times to go by, only a known medicine or a single word is taken for one."""
    words = names.words(said.name)
    return len(words) == 1 or words[0] in COMMON


def waking_hours(text: str) -> SetPreferences | None:
    """From "7am to 11pm", "up at 7, bed at 11" or "asleep from 11 to 7": the rest of the day is quiet."""
    hours = _hours_in(text)
    if len(hours) != 2:
        return None
    if anywhere("sleep | asleep | bed", split(_HOUR.split(text)[0])):
        hours.reverse()
    up, bed = _morning(hours[0]), max(hours[1], key=lambda at: (at.hour - _WAKING.start) % 24)
    return SetPreferences(values={"quiet_hours_end": up, "quiet_hours_start": bed})


def briefing(text: str) -> SetPreferences | None:
    """From "7:15", or "yes, but 8:30 would be better"."""
    hours = _hours_in(text)
    return SetPreferences(values={"briefing_time": _morning(hours[0])}) if len(hours) == 1 else None


def _hours_in(text: str) -> list[tuple[time, ...]]:
    """What each time of day in it can mean. Here any number is one."""
    return [hours for said in _HOUR.findall(text) if (hours := times_named(f"at {said}"))]


def _morning(readings: tuple[time, ...]) -> time:
    return next((at for at in readings if at.hour in _WAKING), readings[0])
