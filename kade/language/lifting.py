"""Lifts the time phrases out of a sentence, leaving what it is about."""

from dataclasses import dataclass

from kade.language.grammar import phrases_from
from kade.language.guards import is_plain
from kade.language.patterns import leading
from kade.language.phrase import DAYPARTS, Phrase, is_whole_days
from kade.language.places import zone_of
from kade.language.words import Words, bare, is_set_off, spelled, vocabulary

# After these, a time belongs to the sentence ("the party is at 8", "my 3pm call"), not to the reminder.
_BINDING = vocabulary(
    "is are was were be am its starts start begins ends opens closes expires due the my a our your his her their this "
    "that to of for from until before after than since and or by about between not around next last every early late "
    "at past"
)
_CONTINUING = vocabulary("to about for with at in on that so and of re regarding")
_INTRODUCING = "to | about | of | for | re | regarding | that | saying | called | titled | named | labeled"
_OWING = "[that] (i | we) (need to | have to | should | must | gotta) | i am to"


@dataclass(frozen=True)
class Lifted:
    text: str
    phrase: Phrase


def lift(words: Words, known: Phrase | None = None, setting: bool = False) -> Lifted:
    """Raises ValueError unless every time is accounted for. With `setting` ("set a reminder"), "for 5pm" is a time."""
    head, words = _head(words, setting)
    phrase = (known or Phrase()) + head
    words = words[leading(_OWING, words) or leading(f"({_INTRODUCING}) [me to]", words) :]
    pieces, start, at = [], 0, 1
    while at < len(words):
        if found := _inner(words, at, setting):
            pieces.append(words[start:at])
            start, phrase = found[0], phrase + found[1]
        at = max(at + 1, start)
    pieces = [piece for piece in (*pieces, words[start:]) if piece]
    rest = tuple(word for piece in pieces for word in piece)
    exact = bool(phrase.times or (phrase.ahead and not is_whole_days(phrase.ahead)))
    if not is_plain(rest, timed=exact) or _names_a_zone(rest):
        raise ValueError("there is more to it")
    return Lifted(" ".join(map(spelled, pieces)), phrase)


def _head(words: Words, setting: bool) -> tuple[Phrase, Words]:
    """The time straight after "remind me", which may be in pieces: "for 8pm for tomorrow"."""
    total = Phrase()
    while words:
        skip = leading("for" if setting else "for | about", words)
        options = [*phrases_from(words, 0)][:1] if skip and not setting else []
        for end, phrase in options or phrases_from(words, skip * setting):
            introduced = end == len(words) or is_set_off(words[end]) or leading(_INTRODUCING, words[end:])
            describing = (skip and phrase.said == {"daypart"} and end == 2) or words[end - 1].key in DAYPARTS
            if introduced or not (phrase.loose or skip or (describing and end == 1) or words[end].key == "time"):
                break
        else:
            break
        if skip and phrase.said == {"daypart"} and end == 2:  # "A reminder for lunch" is about lunch.
            break
        if skip and words[1].key in ("breakfast", "lunch", "dinner", "bedtime"):
            break
        total, words = total + phrase, words[end:]
    return total, words


def _inner(words: Words, at: int, setting: bool) -> tuple[int, Phrase] | None:
    first = at + (setting and words[at].key == "for")
    bound = words[at - 1].key in _BINDING and not is_set_off(words[at]) and not _ends_a_verb(words, at)
    if bound or first == len(words) or words[first].key in DAYPARTS or words[at].before in ("", "-", "/"):
        return None
    for end, phrase in (
        phrases_from(words, first) if first == at else (*phrases_from(words, first), *phrases_from(words, at))
    ):
        if end < len(words) and words[end].key not in _CONTINUING and not is_set_off(words[end]):
            continue
        if end < len(words) and words[end].key == "of":
            continue
        if words[first].key[0].isdecimal() and (
            phrase.loose
            or not (
                phrase.times
                or phrase.month
                or phrase.year
                or phrase.ahead
                or phrase.shift
                or phrase.unit
                or phrase.per_day
            )
        ):
            continue
        if phrase.loose and (first > at or end < len(words)):
            continue
        return end, phrase
    return None


def _ends_a_verb(words: Words, at: int) -> bool:
    """In "call her at 5" and "wake up early tomorrow", the word before the time binds nothing."""
    return words[at - 1].key in ("her", "that", "this", "early") and words[at].key in (
        "at",
        "on",
        "in",
        "tomorrow",
        "today",
        "tonight",
        "every",
    )


def _names_a_zone(words: Words) -> bool:
    """ "London time"."""
    return any(
        zone_of(bare(words[start:index]))
        for index, word in enumerate(words)
        if word.key == "time"
        for start in range(max(0, index - 3), index)
    )
