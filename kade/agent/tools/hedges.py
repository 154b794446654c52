"""A second check on the model: a negation, a question or a maybe never logs a dose."""

import re

_CLAUSE = re.compile(r"[^,.;!?\n]+\??")
_JOINED = re.compile(r"\b(?:but|and|so|then)\b")
_ABOUT_A_DOSE = re.compile(r"\b(?:take|taken|taking|took|had|skip|skipped|skipping)\b")
_REQUEST = re.compile(r"\b(?:can|could|would|will) (?:you|u)\b")
_UNSURE = re.compile(r"\?|\b(?:maybe|might|i think|not sure|should|whether|if|havent|have not|yet)\b")
_NOT_DONE = re.compile(r"\b(?:not|never|didnt|dont|wont|cant|forgot to take|will|gonna|going to|about to|soon)\b")


def only_hedged(text: str, *, taken: bool) -> bool:
    """Whether the message speaks of a dose, and never plainly. "Not taking it today" is a plain skip."""
    plain = re.sub(r"['’]", "", re.sub(r"['’]ll\b", " will", text.casefold()))
    clauses = [part for clause in _CLAUSE.findall(plain) for part in _JOINED.split(clause)]
    hedged = [
        not _REQUEST.search(clause) and (_UNSURE.search(clause) or (taken and _NOT_DONE.search(clause)))
        for clause in clauses
        if _ABOUT_A_DOSE.search(clause)
    ]
    return bool(hedged) and all(hedged)
