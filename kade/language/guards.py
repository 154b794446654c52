"""Signs that free text holds more than a title or a name: a time, a zone, a condition, a doubt or a second request."""

import re
from itertools import pairwise

from kade.language.words import Words, is_set_off, keys, starts_sentence, vocabulary

_NUMBER = r"(?:\d[\d.]*|a|half a?|a? ?(?:couple|few)(?: of)?|several|some)"
_UNIT = r"(?:second|minute|hour|h|day|week|fortnight|month|year)"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
_MONTH = r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
_SEASON = r"(?:spring|summer|fall|autumn|winter|christmas|thanksgiving|easter|halloween|payday|new years)"
_TIME_SIGNS = (
    rf"today|tomorrow|tonight|yesterday|noon|midnight|oclock|weekdays?|weekends?|{_WEEKDAY}",
    r"later|soon|shortly|sometime|someday|eventually|asap|ago|every|everyday|twice|o?clock|eod|eow|overnight",
    r"[\d.]+ [ap]m|\d+:\d\d\S*|\d{4}-\d\d-\d\d|\d+/\d+/\d+|pm|the am",
    r"(?:at|around|by|until|past|before|after|from|between) (?:about |like )?(?:\d[\d./]*|half|quarter)|on \d[\d/]*",
    rf"(?:in|within|after) (?:about |like |less than |more than |under |over )?{_NUMBER} (?:more )?(?:{_UNIT}|bit|while)",
    rf"in \d[\d.]*(?= $| \d| or| to| ish)|{_UNIT} (?:before|after|prior|early|earlier|ahead|from|in advance|beforehand)",
    rf"(?:next|this|last|following|coming|that|same|of|of the) (?:{_UNIT}|morning|afternoon|evening|night|time|{_SEASON})",
    rf"(?:in|on|by|until|next|this|of|early|late|mid) (?:the )?(?:{_MONTH}|{_SEASON}(?= $))",
    rf"{_MONTH} \d\S*|\d\S* {_MONTH}|the \d+(?:st|nd|rd|th)(?= $| of| at)|\d+(?:st|nd|rd|th)(?= $)",
    r"(?:in the|during the|all) (?:morning|afternoon|evening|night|day|week)s?",
    r"(?:at|around|by) (?:night|breakfast|lunch|dinner|bedtime|dawn|dusk|sunrise|sunset|the end)|1st thing",
    rf"(?:times|once) (?:a|per) {_UNIT}|(?:hourly|daily|nightly|weekly|monthly|annually|regularly)(?= $)",
    r"utc|gmt|[ecmp][sd]t|[ecp]t(?= $)|cest|cet|bst|ist|jst|aest|aedt|sgt|timezone|time zone",
    r"(?:eastern|central|pacific|mountain|local|my|your|his|her|their|home) time|(?:eastern|pacific)(?= $)",
)
_TIME = re.compile(rf" (?:{'|'.join(_TIME_SIGNS)}) ")
_CONDITION = re.compile(
    r" (?:if|unless|when|whenever|once|while|until|as soon as|as long as|in case|depending|provided|except|instead"
    r"|on (?:my|the) way|or else|otherwise|but|actually|nevermind|i mean|no wait|scratch that)(?= )"
)
_REPORTED = re.compile(r" (?:(?:ask|tell) \S+(?: \S+)?|ask|check|see|know|out|confirm|decide)$")
_SEQUENCE = vocabulary("before after during")
_JOINS = vocabulary("and then also plus")
_REQUEST = re.compile(
    r"(?:(?:also|then|please|can you|could you) )*(?:remind|snooze|mark|skip|undo|deactivate|note that|whats?|took"
    r"|i (?:just |already )?took|did i|shut up|dont let me|(?:alert|ping|nag|notify|tell|show|text|wake) me"
    r"|(?:add|put) .*(?:list|todos?|today|top 3|med|habit)|add (?!.* to )|(?:cancel|delete|move|stop|pause) (?:my|it|that)"
    r"|(?:set|start|make|cancel|delete|repeat) .*(?:reminders?|alarm|timer)|repeat|make it|again)(?: |$)"
)
NEGATIONS = vocabulary(
    "not no never dont didnt doesnt havent hasnt hadnt wont cant cannot couldnt wouldnt shouldnt isnt arent wasnt "
    "werent aint without nothing none neither nor nope forgot forgotten missed jk kidding lied"
)
DOUBTS = vocabulary(
    "maybe might perhaps probably possibly prob think thought guess unsure sure should could would will ill shall must "
    "gonna going need needs want wanna wish hope hopefully almost nearly mostly partly partially halfway half kinda "
    "sorta barely supposed meant trying tried pretend whether or idk yet be been being getting except"
)
ASKING = vocabulary("what whats when whens where wheres why how hows who whos which is are was were am do does has")


def has_time(words: Words) -> bool:
    return bool(_TIME.search(f" {keys(words)} "))


def has_condition(words: Words, timed: bool = False) -> bool:
    """With an exact time already given (`timed`), "before dinner" only describes the thing to do."""
    text = f" {keys(words)} "
    if any(not _REPORTED.search(text[: found.start()]) for found in _CONDITION.finditer(text)):
        return True
    return not timed and any(word.key in _SEQUENCE for word in words)


def has_second_request(words: Words) -> bool:
    for index, (previous, word) in enumerate(pairwise(words), 1):
        if starts_sentence(previous, word) or keys(words[index : index + 2]) == "remind me":
            return True
        if (previous.key in _JOINS or is_set_off(word)) and _REQUEST.match(keys(words[index:])):
            return True
    return False


def is_plain(words: Words, timed: bool = False) -> bool:
    return not (has_time(words) or has_condition(words, timed) or has_second_request(words))
