"""Signs that free text holds more than a title or a name: a time, a zone, a condition, a doubt or a second request."""

import re
from itertools import pairwise

from kade.language.places import zone_of
from kade.language.words import Words, bare, is_set_off, keys, starts_sentence, vocabulary

_NUMBER = r"(?:\d[\d./]*(?: (?:and|to|or) \d+)?|a|half a?|a? ?(?:couple|few)(?: of)?|several|some|another)"
_ROUGHLY = r"(?:about |like |just |the next |less than |more than |under |over )?"
_UNIT = r"(?:second|minute|hour|h|day|week|fortnight|month|year)"
_DAYPART = r"(?:morning|afternoon|evening|night)"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
_MONTH = r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
_SEASON = r"(?:spring|summer|fall|autumn|winter|christmas|xmas|thanksgiving|easter|halloween|payday|new years)"
_TIME_SIGNS = (
    rf"(?:today|tomorrow|tonight|yesterday|{_WEEKDAY})(?:'s)?|last nights",
    r"noon|midnight|weekdays?|(?<!for the )weekends?",
    r"later|soon|shortly|sometime|someday|eventually|asap|ago|every|everyday|twice|eod|eow|overnight(?= $)",
    r"[\d.]+ [ap]m|\d+:\d\d\S*|\d{4}-\d\d-\d\d|\d+/\d+/\d+|the am|\d+ (?:ish|clock)|oclock",
    r"(?<!tylenol )(?<!advil )(?<!aleve )pm|next (?:week|month|year)'s",
    rf"(?:at|around|by|until|past|before|after|from|between) {_ROUGHLY}(?:\d[\d./]*|half|quarter)|on \d[\d/]*",
    rf"(?:in|within|after) {_ROUGHLY}{_NUMBER} (?:more |business |working )?(?:{_UNIT}|bit|while|little)",
    r"in \d[\d.]*(?= $| \d| or| to| ish)",
    rf"{_UNIT} (?:before|after|prior|early|earlier|ahead|from|in advance|beforehand)",
    rf"(?:next|this|last|following|coming|that|same|of|of the) (?:{_UNIT}|{_DAYPART}|time|{_SEASON})",
    rf"(?:in|on|by|until|next|this|of|early|late|mid|before|after) (?:the )?(?:{_MONTH}|{_SEASON}(?= $))",
    rf"(?:on|before|after) (?:{_SEASON}|my birthday)|(?:on|next|this) (?:mon|wed|sat|sun|jan|mar|jun|jul)",
    rf"{_MONTH} \d\S*|\d\S* {_MONTH}|the \d+(?:st|nd|rd|th)(?= $| of| at)|\d+(?:st|nd|rd|th)(?= $)",
    rf"(?:in the|during the|all) (?:{_DAYPART}|day|week)s?|(?<=^ )the {_DAYPART} to",
    r"(?:at|around|by) (?:night|breakfast|lunch|dinner|bedtime|dawn|dusk|sunrise|sunset|the end)|1st thing",
    rf"(?:times|once) (?:a|per) {_UNIT}|(?:hourly|daily|nightly|weekly|monthly|annually|regularly)(?= $)",
)
_ZONE_SIGNS = (
    r"utc|gmt|[ecmp][sd]t|[ecp]t(?= $)|cest|cet|bst|ist|jst|aest|aedt|sgt|timezone|time zone",
    r"(?:eastern|central|pacific|mountain|coast|local|my|your|his|her|their|home) time|(?:eastern|pacific)(?= $)",
)
_TIME = re.compile(rf" (?:{'|'.join(_TIME_SIGNS + _ZONE_SIGNS)}) ")
_CONDITION = re.compile(
    r" (?:if|unless|when|whenever|once|while|until|as soon as|as long as|in case|depending|provided|except|instead"
    r"|assuming|or else|otherwise|but|actually|nevermind|i mean|no wait|scratch that|jk)(?= )"
)
_REPORTED = re.compile(r" (?:ask (?:(?:my|the|dr) )?\S+|ask|check|see|(?:find|figure) out|confirm|decide) (?:if|when)$")
_SEQUENCE = re.compile(" (?:before|after|during|on (?:my|the) way) ")
_JOINS = vocabulary("and then also plus")
_REQUESTS = (
    r"remind|snooze|mark|skip|skipped|skipping|undo|deactivate|pause|resume|promote|note that|whats?|did i",
    r"(?:i |ive )?(?:just |already )?(?:took|taken|skipped)|(?:im|i am) (?:in|back)",
    r"shut up|be quiet|dont let me|(?:alert|ping|nag|notify|tell|show|text|wake|email) me",
    r"(?:add|put) .*(?:list|todos?|today|top 3|med|habit)|add (?!.* to )|(?:move|change) .* to \d\S*",
    r"(?:cancel|delete|move|stop) (?:my|it|that)|(?:set|start|make|cancel|delete) .*(?:reminders?|alarm|timer)",
    r"repeat|make (?:it|that)|again|no|not|or|sorry|maybe",
)
_REQUEST = re.compile(rf"(?:(?:also|then|please|can you|could you) )*(?:{'|'.join(_REQUESTS)})(?: |$)")
NEGATIONS = vocabulary(
    "not no never dont didnt doesnt havent hasnt hadnt wont cant cannot couldnt wouldnt shouldnt isnt arent wasnt "
    "werent aint without nothing none neither nor nope forgot forgotten missed jk kidding lied"
)
DOUBTS = vocabulary(
    "maybe might perhaps probably possibly prob probs think thought guess unsure sure should could would will ill "
    "shall must gonna going need needs want wanna wish hope hopefully almost nearly mostly partly partially halfway "
    "half kinda sorta barely supposed meant trying tried pretend whether or idk yet be been being getting except "
    "apparently allegedly supposedly likely unlikely believe assume reckon iirc afaik"
)
_STATING = vocabulary("is are its im am have has need needs forgot keep goes comes starts")
_REPORTING = vocabulary(
    "took taken take taking skip skipped done finished stopped left refilled dose doses mg reminder reminders remind "
    "had list todo todos quiet maybe might should you"
)
ASKING = vocabulary("what whats when whens where wheres why how hows who whos which is are was were am does has")


def has_time(words: Words) -> bool:
    return bool(_TIME.search(f" {keys(words)} ")) or _names_a_zone(words)


def _names_a_zone(words: Words) -> bool:
    """As in "London time"."""
    return any(
        zone_of(bare(words[start:index]))
        for index, word in enumerate(words)
        if word.key == "time"
        for start in range(max(0, index - 3), index)
    )


def has_condition(words: Words, timed: bool = False) -> bool:
    """With an exact time already given (`timed`), "before dinner" only describes the thing to do."""
    text = f" {keys(words)} "
    if any(not _REPORTED.search(text[: found.end()]) for found in _CONDITION.finditer(text)):
        return True
    return not timed and bool(_SEQUENCE.search(text))


def has_second_request(words: Words) -> bool:
    for index, (previous, word) in enumerate(pairwise(words), 1):
        if starts_sentence(previous, word) or keys(words[index : index + 2]) == "remind me":
            return True
        if (previous.key in _JOINS or is_set_off(word)) and _REQUEST.match(keys(words[index:])):
            return True
    return False


def is_background(words: Words) -> bool:
    """Whether it only sets the scene for a request, as "we are out of milk" does, and asks or reports nothing."""
    said = {word.key for word in words}
    asks = _REQUEST.match(keys(words)) or words[0].key in ASKING or "?" in words[-1].after
    return bool(said & _STATING) and not (
        asks or said & _REPORTING or has_condition(words) or has_second_request(words)
    )


def is_plain(words: Words, timed: bool = False) -> bool:
    return not (has_time(words) or has_condition(words, timed) or has_second_request(words))
