"""Starting the first conversation, and reading the answers to its questions."""

import re
from datetime import time
from enum import StrEnum

from kade.domain.core import names
from kade.domain.core.medicines import COMMON
from kade.language.intents import AddMed, Intent, SetPreferences
from kade.language.names import times_named
from kade.language.rulebook import Mood, Priority, Rulebook


class Topic(StrEnum):
    MEDS = "meds"
    MORE_MEDS = "more_meds"
    DAY = "day"
    BRIEFING = "briefing"
    CALENDAR = "calendar"
    OLD_LIST = "old_list"
    TRIAL = "trial"


class Welcome(Intent):
    """One question of the first conversation. `med` is one that was named, but not yet given its times."""

    topic: Topic = Topic.MEDS
    med: str = ""


rule = Rulebook[Intent](priority=Priority.SPECIAL)
rule.fixed(
    Welcome(),
    "[lets | help me | how do i] get (started | set up) | set me up | start | begin | setup | [im | i am] new [here]",
    mood=Mood.QUESTION,
)

_LEAD_IN = re.compile(r"^((yes|yeah|yep|sure|ok|and|also|usually|about|around|from|at|i take|i'?m on)\b[ ,]*)+", re.I)
_HOUR = re.compile(r"\b(?:\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m)?|noon|midnight)(?!\w)", re.IGNORECASE)
_WAKING = range(4, 14)


def bare(text: str) -> str:
    return _LEAD_IN.sub("", text.strip())


def is_a_med_name(said: AddMed) -> bool:
    """With no times to go by, only a known medicine or a single word is taken for one."""
    words = names.words(said.name)
    return len(words) == 1 or words[0] in COMMON


def waking_hours(text: str) -> SetPreferences | None:
    """From "7am to 11pm" or "up at 7, bed at 11": the rest of the day is quiet."""
    hours = [times_named(f"at {hour}") for hour in _HOUR.findall(text)]
    if len(hours) != 2 or not all(hours):
        return None
    up, bed = _morning(hours[0]), max(hours[1], key=lambda at: (at.hour - _WAKING.start) % 24)
    return SetPreferences(values={"quiet_hours_end": up, "quiet_hours_start": bed})


def briefing(text: str) -> SetPreferences | None:
    hours = times_named(f"at {bare(text)}")
    return SetPreferences(values={"briefing_time": _morning(hours)}) if hours else None


def _morning(readings: tuple[time, ...]) -> time:
    return next((at for at in readings if at.hour in _WAKING), readings[0])
