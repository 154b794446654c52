"""Reads a whole message, or nothing of it."""

import re

from kade.domain.core.discovery import modules_of
from kade.domain.core.walltime import Clock
from kade.language.common_patterns import INTERJECTIONS, POLITELY
from kade.language.cues import cues_in
from kade.language.dictation import punctuated
from kade.language.intents.common import About, Done, Intent, Remark, SmallTalk
from kade.language.patterns import fits, leading
from kade.language.rulebook import Mood, Rulebook
from kade.language.rules import chat, events
from kade.language.spellings import DOUBTING_EMOJI
from kade.language.times.grammar import is_time_word, limited_effort, phrase_of
from kade.language.times.moments import When
from kade.language.times.when import when_of
from kade.language.words import Word, Words, is_set_off, split, vocabulary

LONGEST_MESSAGE = 2000

_RULES = Rulebook[Intent]([rule for subject in modules_of("kade.language.rules") for rule in subject.rule.rules])

_OPENER = f"""
    {INTERJECTIONS} | well | nevermind | wait | sorry | thanks | good morning | hey there | yay | phew | right | cool
    | great | lol | haha | i (keep forgetting | always forget) | quick
"""
_CLOSERS = vocabulary("please thanks kade lol ok haha")
_TAGS = "thanks ((very | so) much | a lot)"
_SAYING = vocabulary("say tell text send give write email")
_COMPLETE = vocabulary("it them done taken skip meds list me that undo yet")
_QUESTION_MARKS = re.compile(f"[?？¿{DOUBTING_EMOJI}]")
CROSSED_OUT = re.compile(r"~\w[^~]*~")
_TICKED = re.compile(r"\s*[✅✔☑✓]\ufe0f?\s*")
_EMOJI: dict[str, Intent] = {
    **dict.fromkeys(("✅", "✔", "☑", "✓"), Done()),
    **dict.fromkeys(("👍", "👌"), SmallTalk(remark=Remark.OK)),
    **dict.fromkeys(("🙏", "❤"), SmallTalk(remark=Remark.THANKS)),
    **dict.fromkeys(("👋",), SmallTalk(remark=Remark.HELLO)),
}


def read(text: str, clock: Clock) -> Intent | None:
    """None means that the rules cannot account for all of it with one reading."""
    if len(text) > LONGEST_MESSAGE or CROSSED_OUT.search(text):
        return None
    if subscription := events.subscription_in(text):
        return subscription
    with limited_effort():
        intent = _read(punctuated(text), clock)
        return intent.but(cues=cues_in(text)) if isinstance(intent, About) else intent
    return None


def _read(text: str, clock: Clock) -> Intent | None:
    words = split(text)
    if not words:
        return _EMOJI.get(re.sub("[\\s!.\ufe0f\U0001f3fb-\U0001f3ff]", "", text))
    if any(tick in words[0].before for tick in "✅✔☑✓") and words[0].key in ("and", "also"):
        return None
    mood = _mood_of(words)
    if intent := chat.rule.read(words, clock, mood):
        return intent
    while size := _opening(words):
        if leading(POLITELY, words):  # Its question mark is manners, and no part of what is asked for.
            mood, words = Mood.REQUEST, (*words[:-1], words[-1]._replace(after=words[-1].after.rstrip("? ")))
        words = words[size:]
    words = _without_closers(words)
    if words and mood is Mood.STATEMENT and _TICKED.fullmatch(words[-1].after):
        return _RULES.read(words, clock, mood) or _RULES.read((*words, Word("done", "")), clock, mood)
    return _RULES.read(words, clock, mood)


def _mood_of(words: Words) -> Mood:
    """A question mark inside quotes is part of a title."""
    gaps = [words[0].before, *(re.sub(r'.*["”]', "", word.after) if word.literal else word.after for word in words)]
    return Mood.QUESTION if any(map(_QUESTION_MARKS.search, gaps)) else Mood.STATEMENT


def _opening(words: Words) -> int:
    """How many words only clear the throat, as the "no" of "no, make it 4pm" does."""
    if leading("also [i] take", words):
        return 0
    corrects = len(words) > 1 and words[0].text.lower() == "no" and "," in words[1].before
    return leading(POLITELY, words) or leading(_OPENER, words) or int(corrects)


def _without_closers(words: Words) -> Words:
    """Drops a closing "thanks", but not that of "remind me to say thanks"."""
    for size in (3, 2):
        if words[size:] and fits(_TAGS, words[-size:]) and (is_set_off(words[-size]) or _ends_a_time(words[-size - 1])):
            words = words[:-size]
    while len(words) > 1 and _ends_with_a_closer(words):
        words = words[:-1]
    return words


def _ends_with_a_closer(words: Words) -> bool:
    before, last = words[-2:]
    if last.key not in _CLOSERS or last.literal:
        return False
    if is_set_off(last):
        return True
    finished = before.key in _COMPLETE | _CLOSERS or _ends_a_time(before)
    if finished and last.key in ("thanks", "lol"):
        return True
    to_be_said = last.key != "please" and any(word.key in _SAYING for word in words[-4:])
    return last.key in ("please", "thanks", "lol", "haha") and not (to_be_said or before.key in ("say", "to", "is"))


def _ends_a_time(word: Word) -> bool:
    return is_time_word(word) and word.key not in ("to", "a", "the")


def read_when(text: str, clock: Clock) -> When | None:
    """A time phrase and nothing else: "tomorrow at 9", "in 20 min", "weekdays at 7:30am"."""
    phrase = phrase_of(split(text)) if len(text) <= LONGEST_MESSAGE else None
    try:
        return when_of(phrase, clock) if phrase else None
    except (ValueError, OverflowError):
        return None
