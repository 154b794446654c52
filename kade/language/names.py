"""The name of something that exists, without the words that only point at it."""

from datetime import time
from typing import NamedTuple, TypedDict

from kade.language.guards import ASKING, DOUBTS, NEGATIONS, is_plain
from kade.language.patterns import fits, leading, matches
from kade.language.positions import positions_in
from kade.language.times.grammar import phrase_of, phrases_from
from kade.language.times.phrase import MEALS, readings
from kade.language.words import Words, bare, split, vocabulary, with_signs
from kade.models.choices import Kind

_POINTING = "[the | my | that | this | our | those | these | a]"
_IT = "[it | that | this | them | em | him | her | those | these | one | that one | this one | thing]"
_ALL = "[them | em | it] (all | both) [of them | of it] | everything"
_TIMED_REMINDER = f"{_POINTING} (<time> reminder | reminder [set] (at | for) <time>)"
_NOT_FIRST = ASKING | vocabulary(
    "all everything every another both any anything off by in at up out on to for with from"
)
_SUBJECTS = vocabulary("i im ive id its you youre we he she they hes shes someone somebody nobody me can remind")
_KINDS = {
    Kind.REMINDER: vocabulary("reminder reminders alarm timer"),
    Kind.TODO: vocabulary("todo todos item"),
    Kind.HABIT: vocabulary("habit habits"),
    Kind.NOTE: vocabulary("note"),
    Kind.MED: vocabulary("med meds pill pills tablet tablets dose doses"),
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words}
_LABELS = MEALS | vocabulary("morning noon afternoon evening night bedtime am pm")
_NOT_IN_A_MED = vocabulary(
    "to of off out from for in into on at with by away back up down over too much many more less wrong double extra "
    "twice again only some it is was late early instead his her their your break has had have got gets get took "
    "minute hour day week mark log record as next last second mornings afternoons evenings nights"
)


class Target(TypedDict):
    """The fields of an intent that say what it is about."""

    name: str
    kind: Kind | None


IT = Target(name="", kind=None)


class Dose(NamedTuple):
    name: str
    label: str = ""


UNNAMED = Dose("")


def _is_name(words: Words) -> bool:
    found = {word.key for word in words}
    return not (found & (NEGATIONS | DOUBTS | _SUBJECTS) or words[0].key in _NOT_FIRST) and is_plain(words)


def times_named(name: str) -> tuple[time, ...]:
    """The times of day that a name such as "3pm" or "3:30" can mean. Empty for any other name."""
    phrase = phrase_of(split(name))
    if phrase and phrase.said == {"times"} and not phrase.loose and len(times := phrase.settled_times()) == 1:
        return readings(times[0])
    return ()


def target_of(words: Words) -> Target | None:
    """As in "it", "the second one", "the 3pm reminder", "my reminder about the dentist" and "taxes"."""
    if positions_in(words):
        return Target(name="#" * words[0].before.endswith("#") + bare(words), kind=None)
    if fits(_IT, words) and not any(word.text.isdecimal() for word in words):
        return IT
    for [(_, start, end)] in matches(_TIMED_REMINDER, words, lambda _: 5):
        if times_named(name := bare(words[start:end])):
            return Target(name=name, kind=Kind.REMINDER)
    if not _is_name(words) or not (words := words[leading(_POINTING, words) :]):
        return None
    if words[0].is_number and fits("[as | for | to | on | is]", words[1:2]):  # The 3 of "snooze 3 hours".
        return None
    kind, words = _kind_and_name(words)
    return Target(name=with_signs(words), kind=kind)


def _kind_and_name(words: Words) -> tuple[Kind | None, Words]:
    """Take a word such as "reminder" off either end of a name."""
    first, last = words[0], words[-1]
    if first.key in _KIND_OF and (len(words) == 1 or first.key not in ("pill", "timer", "alarm")):
        size = 1 + leading("[set] (to | for | about | of | that | called | named) [the | my]", words[1:])
        return _KIND_OF[first.key], words[size:]
    kind = _KIND_OF.get(last.key)
    if kind is Kind.MED:
        return None, words  # "Pick up pills" is as likely a todo.
    return kind, words[:-1] if kind or last.text.lower() in ("one", "thing") else words


def dose_of(words: Words) -> Dose | None:
    """As in "my afternoon Adderall", "the morning dose of Lexapro", "my 8am meds" and "them all"."""
    if fits(f"{_IT} | {_ALL} | mine", words):
        return UNNAMED
    words = words[leading(f"[(all | both) [of]] {_POINTING}", words) :]
    label, size = leading_label(words)
    if not words[size:] and (not words or words[0].key in MEALS or label[0].isdecimal()):
        return None  # "Skipped breakfast" is about a meal.
    if words[size:] and not _is_name(words[size:]):
        return None
    words = _without_dose_words(words[size:])
    if words and not label and words[-1].key in _LABELS - {"am", "pm"}:
        label, words = words[-1].key, words[:-1]
    return Dose(bare(words), label) if _may_name_a_med(words) else None


def _without_dose_words(words: Words) -> Words:
    words = words[leading("(dose | doses | med | meds | pill | pills | one | ones) [of [the | my]]", words) :]
    return words[:-1] if words and _KIND_OF.get(words[-1].key) is Kind.MED else words


def _may_name_a_med(words: Words) -> bool:
    """A "pm" may stand in it, as in "Tylenol PM"."""
    if words and words[0].key[0].isdecimal():
        return False
    return not any(word.key in _NOT_IN_A_MED | _LABELS - {"pm"} for word in words)


def leading_label(words: Words) -> tuple[str, int]:
    """The part of the day, or the time, that opens the words, and how many it takes."""
    if words and words[0].key in _LABELS:
        return words[0].key, 1 + leading("time", words[1:])
    for end, phrase in phrases_from(words, 0) if words and words[0].key[0].isdecimal() else ():
        if phrase.said == {"times"} and not phrase.loose and len(times := phrase.settled_times()) == 1:
            return " ".join(f"{at:%H:%M}" for at in readings(times[0])), end
    return "", 0
