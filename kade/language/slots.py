"""What each `<slot>` in a rule accepts. A reader gives None, or raises ValueError, for words that do not fit."""

from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from kade.domain.core.walltime import Clock
from kade.language.amounts import amount_of
from kade.language.guards import has_tag, is_plain
from kade.language.names import dose_of, target_of
from kade.language.patterns import fits, leading
from kade.language.places import zone_of
from kade.language.times.days import later_day, one_day
from kade.language.times.grammar import LONGEST_PHRASE, duration_of, length_of, marked_as_hours, phrase_of
from kade.language.times.mentions import owner_of
from kade.language.times.moments import SaidTime, When
from kade.language.times.phrase import DAYPARTS, Phrase
from kade.language.times.when import next_showing, when_of
from kade.language.words import Word, Words, bare, spelled, vocabulary
from kade.models.choices import Bucket

UNITS = vocabulary(
    "mg mcg ug µg g gram grams milligram milligrams microgram micrograms ml iu unit units tablet tablets tab tabs pill "
    "pills capsule capsules cap caps puff puffs drop drops spray sprays patch patches tsp tbsp teaspoon teaspoons "
    "gummy gummies shot injection sachet scoop"
)
_THE_REST_OF_TODAY = "all (day | night) | [for | all] [the rest of] (the (day | night | evening) | today | tonight)"
_BUCKETS = {
    Bucket.TOP3: "[the | my | today's] (top 3 | top3 | top priorities | priorities) [list]",
    Bucket.TODAY: "[the | my] (today | today's) [[todo | to do] list | bucket] | (the | my) list for today",
    Bucket.LIST: "[the | my] ([main | todo | to do] list | todos | to dos | todo | backlog)",
}


class Slot(NamedTuple):
    widest: int
    read: Callable[[Words, Clock], object]


def _phrase(words: Words) -> Phrase:
    if phrase := phrase_of(words):
        return phrase
    raise ValueError("not a time phrase")


def _when(words: Words, clock: Clock) -> When | None:
    """The "one" of "make the gym one weekly" is no hour."""
    if fits("the (morning | afternoon | evening | weekend)", words):
        words = (Word("at" if words[1].key == "weekend" else "in", ""), *words)
    phrase = _phrase(marked_as_hours(words))
    points_back = phrase.loose and words[0].text.lower() == "one" and words[1:] and not words[1].is_number
    return None if points_back else when_of(phrase, clock)


def _until(words: Words, clock: Clock) -> datetime | None:
    """As in "for an hour", "10 min", "till 10pm" and "for the rest of the day"."""
    if fits(_THE_REST_OF_TODAY, words):
        return clock.start_of(clock.today + timedelta(1))
    skipped = leading("[for | by] [the next | about | like | another]", words)
    words = words[skipped:]
    if length := length_of(words) if skipped else duration_of(words):
        return length.from_now(clock)
    if not leading("until | to | in | tomorrow | tonight | after | before", words):
        return None
    words = words[leading("[until | to]", words) :]
    phrase = _phrase(words[leading("the", words) :] if words and words[-1].key in DAYPARTS else words)
    when = when_of(phrase, clock)
    if when.repeat or when.times[1:]:
        return None
    is_only_an_hour = phrase.said == {"times"}
    return next_showing(when.times[0], clock) if is_only_an_hour else when.at


def _past(words: Words, _: Clock) -> Phrase | None:
    """A bare number or "lunch" is too little to be a time."""
    phrase = _phrase(words)
    return None if phrase.loose or phrase.is_a_landmark or words[0].key in DAYPARTS else phrase


def _times(words: Words, _: Clock) -> tuple[SaidTime, ...] | None:
    phrase = _phrase(words)
    return phrase.settled_times() if phrase.times and phrase.said <= {"times", "daypart"} else None


def _time(words: Words, clock: Clock) -> SaidTime | None:
    [only] = _times(words, clock) or ()
    return only


def _day(words: Words, clock: Clock, step: int = 1) -> date:
    return one_day(_phrase(words), clock, step)


def _minutes(words: Words, _: Clock) -> float | None:
    length = length_of(words)
    return length.minutes if length else None


def _number(words: Words, _: Clock) -> float | None:
    signed = words[0].before.endswith("-")
    return float(words[0].key) if words[0].is_number and len(words[0].key) < 8 and not signed else None


def _count(words: Words, clock: Clock) -> int | None:
    number = _number(words, clock)
    return int(number) if number is not None and number.is_integer() else None


def _title(words: Words, _: Clock) -> str | None:
    title = spelled(words)
    channel_follows = words[-1].after.endswith(" #") and not has_tag(f"{title} #x")
    return title if is_plain(words) and not (has_tag(title) or channel_follows) else None


def _tag(words: Words, _: Clock) -> str | None:
    """As in "#house" and "+house"."""
    return words[0].text if words[0].before[-2:] in (" #", " +") and words[0].text[0].isalpha() else None


def _bucket(words: Words, _: Clock) -> Bucket | None:
    return next((bucket for bucket, pattern in _BUCKETS.items() if fits(pattern, words)), None)


SLOTS = {
    "name": Slot(20, lambda words, _: target_of(words)),
    "dose": Slot(10, lambda words, _: dose_of(words)),
    "title": Slot(40, _title),
    "tag": Slot(1, _tag),
    "project": Slot(5, lambda words, _: bare(words) if is_plain(words) else None),
    "text": Slot(1000, lambda words, _: spelled(words)),
    "note": Slot(1000, lambda words, _: words),
    "body": Slot(70, lambda words, _: words),
    "lead": Slot(LONGEST_PHRASE, lambda words, _: words),
    "when": Slot(LONGEST_PHRASE, _when),
    "phrase": Slot(LONGEST_PHRASE, lambda words, _: phrase_of(words)),
    "until": Slot(10, _until),
    "past": Slot(9, _past),
    "earlier": Slot(9, _past),
    "whose": Slot(2, lambda words, _: owner_of(words)),
    "time": Slot(7, _time),
    "end": Slot(7, _time),
    "times": Slot(16, _times),
    "day": Slot(6, _day),
    "later_day": Slot(6, lambda words, clock: later_day(_phrase(words), clock)),
    "since": Slot(6, lambda words, clock: _day(words, clock, -1)),
    "through": Slot(6, lambda words, clock: _day(words, clock, -1)),
    "duration": Slot(7, lambda words, _: length_of(words)),
    "minutes": Slot(7, _minutes),
    "number": Slot(1, _number),
    "count": Slot(1, _count),
    "off": Slot(1, _count),
    "amount": Slot(7, lambda words, _: amount_of(words)),
    "leader": Slot(5, lambda words, _: dose_of(words)),
    "person": Slot(4, lambda words, _: bare(words) if is_plain(words) else None),
    "supply": Slot(1, _count),
    "dose_word": Slot(1, lambda words, _: words[0].key if words[0].key in ("dose", "doses", "times") else None),
    "unit": Slot(1, lambda words, _: words[0].key if words[0].key in UNITS else None),
    "label": Slot(1, lambda words, _: words[0].key if words[0].key in DAYPARTS else None),
    "bucket": Slot(5, _bucket),
    "zone": Slot(5, lambda words, _: zone_of(bare(words))),
}
