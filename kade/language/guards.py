"""Signs that free text holds more than a title or a name: a time, a zone, a condition, a doubt or a second request."""

import re
from itertools import pairwise

from kade.language.places import zone_of
from kade.language.word_classes import QUESTION_WORDS
from kade.language.words import Words, bare, is_set_off, keys, starts_sentence, vocabulary

_NUMBER = r"(?:\d[\d./]*(?: (?:and|to|or) \d+)?|a|half a?|a? ?(?:couple|few)(?: of)?|several|some|another)"
_ROUGHLY = r"(?:about |like |just |the next |less than |more than |under |over )?"
_UNIT = r"(?:second|minute|hour|h|day|week|fortnight|month|year)"
_DAYPART = r"(?:morning|afternoon|evening|night)"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?"
_MONTH = r"(?:january|february|march|april|may|june|july|august|september|october|november|december)"
_SEASON = r"(?:spring|summer|fall|autumn|winter|christmas|xmas|thanksgiving|easter|halloween|payday|newyear)"
_TIME_SIGNS = (
    rf"(?:today|tomorrow|tonight|yesterday|{_WEEKDAY})(?:'s)?|last nights",
    r"noon|midnight|weekdays?|(?<!for the )weekends?",
    r"later|soon|shortly|sometime|someday|eventually|asap|ago|every|everyday|twice|eod|eow|eom|overnight(?= $)",
    r"[\d.]+ [ap]m|\d+:\d\d\S*|\d{4}-\d\d-\d\d|\d+/\d+/\d+|the am|\d+ (?:ish|clock)|oclock",
    r"(?:due|by|for) (?!1/[2348] |2/3 |3/[48] )\d+/\d+|due (?:on |in )?\d\S*|(?:due|by|until) (?:mon|wed|sat|sun)",
    r"(?<!^ )(?:mon|wed|sat|(?!1/[2348] |2/3 |3/[48] |24/7 )(?:1[0-2]|0?[1-9])/[0-3]?\d)(?= $)",
    r"(?:jan|mar|jun|jul) \d\S*|(?:early|late|mid)(?:morning|afternoon|evening)(?= $)",
    r"(?<!good )(?<!the )(?<!my )(?:morning|afternoon|evening)(?= $)",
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
_COMMANDS = (
    r"remind|snooze|deactivate|note that|did i|shut up|dont let me|(?:add|put) .*(?:list|todos?|top 3|med|habit)",
    r"(?:i |ive )?(?:just |already )?(?:took|taken|skipped) (?:my|it)",
    r"(?:set|cancel|delete) .*(?:reminders?|alarm|timer)",
    r"todo|whats (?:on|next|due)|mark .* done",
)
_REQUESTS = (
    *_COMMANDS,
    r"mark|skip|skipped|skipping|undo|pause|resume|promote|whats?|note (?:down|to self)|wheres|when is|whens",
    r"(?:i |ive )?(?:just |already )?(?:took|taken|skipped|finished|refilled)|(?:im|i am) (?:in|back)",
    r"be quiet|dont forget|(?:alert|ping|nag|notify|tell|show|text|wake|email) me",
    r"(?:add|put) .*today|add (?!.* to )|(?:move|change) .* to \d\S*",
    r"(?:cancel|delete|move|stop) (?:my|it|that)|(?:set|start|make|cancel|delete) .*(?:reminders?|alarm|timer)",
    r"repeat|make (?:it|that)|again|no|not|or|sorry|maybe",
)
_LEAD_IN = "(?:(?:also|then|oh|please|can you|could you) )*"
_COMMAND = re.compile(rf"{_LEAD_IN}(?:{'|'.join(_COMMANDS)})(?: |$)")
_REQUEST = re.compile(rf"{_LEAD_IN}(?:{'|'.join(_REQUESTS)})(?: |$)")
_ANOTHER_LIST = re.compile(r"\b(?:to|on) (?:(?:my|the) (?:\w+ )?list|(?:my )?top 3) (?:and|also|then)\b")
_TAG = re.compile(r"(?<!\S)(?:[#+][^\W\d_]|@(?:home|work|phone|computer|errands?|office)\b|due:|(?:p|!!?)[1-4]$)", re.I)
_CHANNEL = re.compile(r"\b(?:in|to|on|from|the|join|check|read|mute|about) #", re.I)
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
ASKING = QUESTION_WORDS | vocabulary("is are was were am does has")


def _spoken(words: Words) -> str:
    """Return the keys of the words, with the quoted ones and the quantities blanked."""
    return " ".join("x" if word.literal else word.key for word in words)


def has_time(words: Words) -> bool:
    return bool(_TIME.search(f" {_spoken(words)} ")) or _names_a_zone(words)


def has_tag(title: str) -> bool:
    """Whether it holds another todo app's shorthand, such as "#work", "@home" or "p1". A channel is not a tag."""
    return bool(_TAG.search(_CHANNEL.sub("", title)))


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
    text = f" {_spoken(words)} "
    if any(not _REPORTED.search(text[: found.end()]) for found in _CONDITION.finditer(text)):
        return True
    return not timed and bool(_SEQUENCE.search(text))


def has_second_request(words: Words) -> bool:
    """Whether the words go on to another sentence, or to something else for Kade to do."""
    sentences = (
        starts_sentence(left, right) and not (left.literal and right.literal) for left, right in pairwise(words)
    )
    return any(sentences) or bool(_ANOTHER_LIST.search(_spoken(words))) or _goes_on_to(_REQUEST, words)


def has_second_command(words: Words) -> bool:
    """Whether free text, which may run to many sentences, goes on to what can only be meant for Kade."""
    return _goes_on_to(_COMMAND, words)


def _goes_on_to(request: re.Pattern[str], words: Words) -> bool:
    for index, (previous, word) in enumerate(pairwise(words), 1):
        if _spoken(words[index : index + 2]) == "remind me":
            return True
        if (previous.key in _JOINS or is_set_off(word)) and request.match(_spoken(words[index : index + 20])):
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
