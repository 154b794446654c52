"""The name of something that exists, without the words that only point at it."""

from typing import NamedTuple, TypedDict

from kade.language.guards import ASKING, DOUBTS, NEGATIONS, is_plain
from kade.language.patterns import fits, leading
from kade.language.words import Words, bare, vocabulary
from kade.models.choices import Kind

_POINTING = "[the | my | that | this | our | those | these | a]"
_IT = "[it | that | this | them | those | these | one | that one | this one | thing]"
_ALL = "[them | it] (all | both) [of them | of it] | everything"
_EVERYTHING = vocabulary("all everything every both any anything")
_SUBJECTS = vocabulary("i im ive id you youre we he she they hes shes someone somebody me can remind")
_KINDS = {
    Kind.REMINDER: vocabulary("reminder reminders alarm timer"),
    Kind.TODO: vocabulary("todo todos item"),
    Kind.HABIT: vocabulary("habit habits"),
    Kind.NOTE: vocabulary("note"),
    Kind.MED: vocabulary("med meds pill pills tablet tablets dose doses"),
}
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words}
_LABELS = vocabulary("morning noon lunch afternoon evening night bedtime breakfast dinner")
_NOT_IN_A_MED = vocabulary(
    "to of off out from for in into on at with by away back up down over too much many more less wrong double extra "
    "twice again only some it is was late early instead his her their your break"
)


class Target(TypedDict):
    """The fields of an intent that say what it is about."""

    name: str
    kind: Kind | None


class Dose(NamedTuple):
    name: str
    label: str = ""


def _is_name(words: Words) -> bool:
    found = {word.key for word in words}
    if found & (NEGATIONS | DOUBTS | _SUBJECTS) or words[0].key in ASKING | _EVERYTHING:
        return False
    return is_plain(words)


def target_of(words: Words) -> Target | None:
    if fits(_IT, words):
        return Target(name="", kind=None)
    if not _is_name(words):
        return None
    words = words[leading(_POINTING, words) :]
    if not words:
        return None
    kind = None
    if words[0].key in _KIND_OF and (len(words) == 1 or words[0].key not in ("pill", "timer", "alarm")):
        kind, words = _KIND_OF[words[0].key], words[1:]
        words = words[leading("[set] (to | for | about | of | that | called | named) [the | my]", words) :]
    elif words[-1].key in _KIND_OF and (kind := _KIND_OF[words[-1].key]) is Kind.MED and len(words) > 1:
        kind = None  # "pick up pills" is as likely a todo.
    elif kind or words[-1].text.lower() in ("one", "thing"):
        words = words[:-1]
    return Target(name=bare(words), kind=kind)


def dose_of(words: Words) -> Dose | None:
    """ "my afternoon Adderall", "the morning dose of Lexapro", "them all"."""
    if fits(_IT, words) or fits(_ALL, words):
        return Dose("")
    words = words[leading(f"[(all | both) [of]] {_POINTING}", words) :]
    if not words or not _is_name(words):
        return None
    label = ""
    if words[0].key in _LABELS:
        label, words = words[0].key, words[1:]
    words = words[leading("(dose | doses | med | meds | pill | pills | one | ones) [of [the | my]]", words) :]
    if words and _KIND_OF.get(words[-1].key) is Kind.MED:
        words = words[:-1]
    if words and not label and words[-1].key in _LABELS:
        label, words = words[-1].key, words[:-1]
    if any(word.key in _NOT_IN_A_MED or word.key in _LABELS for word in words) or (words and words[0].is_number):
        return None
    return Dose(bare(words), label)
