"""Whether a thing that was done is the thing that a title asks for."""

from kade.domain.core import names
from kade.language.cues import listed_names
from kade.language.word_classes import VERBS, is_past
from kade.language.words import vocabulary

_ALIKE = (
    "get buy pick grab order collect fetch",
    "call ring phone telephone",
    "send email mail post text message reply submit invoice",
    "pay owe transfer",
    "give return",
    "book schedule arrange",
    "clean tidy wash declutter",
    "fix repair mend",
)
_HANDING_IN, _WORKING_ON = "submit send hand turn file", "finish complete do write prepare draft work"
_PARTICLES = vocabulary("out back away in")
_FINISH_ANYTHING = vocabulary("sorted handled completed finished done did")
_FINISH_NOTHING = vocabulary("start move push cancel look try plan leave check ask find go change update add set put")
"""They are as likely said of a thing that is still to do: "moved the dentist"."""


def finishes(verb: str, title: str) -> bool:
    """ "Rang" finishes "call the vet", and "paid" does not. A title with no verb of its own takes any."""
    asked = names.terms(title)[0]
    if verb in _FINISH_ANYTHING or _has(asked, verb) or (verb in _PARTICLES and verb in names.words(title)):
        return True
    pairs = [*zip(_ALIKE, _ALIKE, strict=True), (_HANDING_IN, _WORKING_ON)]
    if any(_has(done, verb) and _has(wanted, asked) for done, wanted in pairs):
        return True
    has_no_verb = asked not in VERBS - {"water"}
    return has_no_verb and _has(" ".join([title, *VERBS - _FINISH_NOTHING]), verb)


def tells_of_something_else(report: str, title: str) -> bool:
    """ "Ordered the cake" has the words of "cancel the cake order", and does not finish it."""
    verb = names.words(report)[0]
    return is_past(verb) and not finishes(verb, title)


def tells_of_a_part(report: str, title: str) -> bool:
    """Whether the title holds several errands, and the report has no word of one of them."""
    errands = [part for part in listed_names(title) if not VERBS.isdisjoint(names.words(part))]
    return bool(errands[1:]) and not all(any(_has(report, word) for word in names.terms(one)) for one in errands)


def _has(text: str, word: str) -> bool:
    return bool(names.best(word, [text], str))
