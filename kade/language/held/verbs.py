"""Whether a thing that was done is the thing that a title asks for."""

from kade.domain.core import names
from kade.language.word_classes import VERBS
from kade.language.words import vocabulary

_ALIKE = (
    "get buy pick grab order collect fetch",
    "call ring phone",
    "send email mail post text message reply submit",
    "pay owe transfer",
    "book schedule arrange",
    "clean tidy wash declutter",
    "fix repair mend",
)
_HANDING_IN, _WORKING_ON = "submit send hand turn file", "finish complete do write prepare draft work"
_FINISH_ANYTHING = vocabulary("sorted handled completed finished done did")
_FINISH_NOTHING = vocabulary("start move push cancel look try plan leave check ask find go change update add set put")
"""They are as likely said of a thing that is still to do: "moved the dentist"."""


def finishes(verb: str, title: str) -> bool:
    """ "Rang" finishes "call the vet", and "paid" does not. A title with no verb of its own takes any."""
    if verb in _FINISH_ANYTHING or _has(title, verb):
        return True
    pairs = [*zip(_ALIKE, _ALIKE, strict=True), (_HANDING_IN, _WORKING_ON)]
    if any(_has(done, verb) and _has(asked, names.terms(title)[0]) for done, asked in pairs):
        return True
    has_a_verb = names.words(title)[0] in VERBS - {"water"}
    return not has_a_verb and _has(" ".join(VERBS), verb) and not _has(" ".join(_FINISH_NOTHING), verb)


def _has(text: str, word: str) -> bool:
    return bool(names.best(word, [text], str))
