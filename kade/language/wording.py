"""What a message's wording says about how far to trust a reading of it, whether the rules or a model read it."""

import re

from kade.actions.turn import Wording
from kade.domain.core import names
from kade.language.spellings import DOUBTING_EMOJI, NEGATING_EMOJI

_FORWARDED = re.compile(
    r"""^[ \t]*(>|fwd?:|from:.*@)
    | \b(forwarded|original)\ message\b | \bforward(ed|ing)\b[^:\n]{0,60}:
    | \b(wrote|said|says|sent|texted|emailed|message|text|email)\b[^:\n]{0,40}(?<!\d):\s
    | ["“](?:[^"“”\s]+\s+){3}[^"“”]+["”]""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_DROPS = re.compile(
    r"\b(only|just|drop|remove|delete|cut|stop|skip|instead|except|without|not|no|dont|off|once"
    r"|every (other|second|\d+)|as needed|prn)\b"
)
_CANCELS = re.compile(r"(?:\w+ ){0,3}?cancel (.+)")
_NAMES_THE_LIST = re.compile(r"\b(todos?|to do|tasks?|list|it|that)$|\b(todos?|tasks?)\b")
_ASSENT = {"y", "yes", "yeah", "yep", "yup", "ok", "okay", "sure", "please", "pls", "right", "correct", "i", "did"}

_DOUBTING = re.compile(rf"[.!\s]{{0,4}}(?:{'|'.join([*DOUBTING_EMOJI, *NEGATING_EMOJI])})")
_CLAUSE = re.compile(r"[^,.;!?\n]+\??")
_JOINED = re.compile(r"\b(?:but|and|so|then)\b")
_OF_A_DOSE = re.compile(r"\b(?:take|taken|taking|took|had|skip|skipped|skipping)\b")
_REQUEST = re.compile(r"\b(?:can|could|would|will) (?:you|u)\b")
_UNSURE = re.compile(r"\?|\b(?:maybe|i think|not sure)\b")
_UNSURE_BEFORE = re.compile(r"\b(?:might|should|whether|if|havent|have not|hasnt|yet)\b")
_NOT_DONE_BEFORE = re.compile(r"\b(?:not|never|didnt|dont|wont|cant|forgot to|will|gonna|going to|about to)\b")
_NOT_DONE_AFTER = re.compile(r"^(?:take|taking)\b.*\b(?:soon|later|yet)\b")


def wording_of(text: str) -> Wording:
    words = names.words(re.sub("['’]", "", text))
    said = " ".join(words)
    cancels = _CANCELS.fullmatch(said)
    clauses = _dose_clauses(text)
    return Wording(
        quoted=bool(_FORWARDED.search(text)),
        says_to_drop=bool(_DROPS.search(said)),
        doubts_taking=bool(clauses) and all(_is_unsure(*one) or _is_not_done(*one) for one in clauses),
        doubts_skipping=bool(clauses) and all(_is_unsure(*one) for one in clauses),
        only_assents=set(words) <= _ASSENT,
        cancels=cancels[1] if cancels and not _NAMES_THE_LIST.search(cancels[1]) else "",
    )


def _dose_clauses(text: str) -> list[tuple[str, str]]:
    """Each clause that speaks of a dose, cut in two at its verb."""
    plain = re.sub(r"['’]", "", re.sub(r"['’]ll\b", " will", text.casefold()))
    plain = _DOUBTING.sub("?", plain)
    clauses = [part for clause in _CLAUSE.findall(plain) for part in _JOINED.split(clause)]
    verbs = ((clause, _OF_A_DOSE.search(clause)) for clause in clauses)
    return [(clause[: verb.start()], clause[verb.start() :]) for clause, verb in verbs if verb]


def _is_unsure(before: str, after: str) -> bool:
    return not _REQUEST.search(before) and bool(_UNSURE.search(before + after) or _UNSURE_BEFORE.search(before))


def _is_not_done(before: str, after: str) -> bool:
    """Only what leads up to the verb negates it: "took my Vyvanse gonna shower now" is a plain report."""
    return not _REQUEST.search(before) and bool(_NOT_DONE_BEFORE.search(before) or _NOT_DONE_AFTER.search(after))
