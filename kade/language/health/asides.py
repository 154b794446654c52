"""What stands beside a report in the same message: a reason, a doubt, or something else to do."""

from kade.language.guards import DOUBTS, NEGATIONS
from kade.language.health.pieces import InView, Piece
from kade.language.loose import framing
from kade.language.patterns import leading
from kade.language.reasons import is_a_remark
from kade.language.rules.effects import names_a_symptom
from kade.language.word_classes import VERBS
from kade.language.words import vocabulary

_OF_THE_LOG = """
    [i] [just] (forgot to | didnt | never) (log | say | tell | told | mark | answer | reply | press)
    | [i] (pressed | hit | tapped) [it | taken | the button] by | [please] (mark | log | correct) (it | that)
"""
_OF_THE_DAY = """
    [i] (want to | wanna) | [i] (overslept | slept) | long day | [i] had a | [i] typed it | (my | a) day off
    | [i] [just] (woke up | got (up | home | back))
"""
_OF_THE_MED = "make it | take (it | one | them) | remind me (every | at)"
_NOTHING_NEW = vocabulary("no nope nah and but did tell told you done")
_HEDGES = NEGATIONS | DOUBTS | vocabulary("wrong joking")


def is_a_request(piece: Piece) -> bool:
    """Whether it is something else to do, which must not be lost. A wish to sleep is only a reason."""
    words = framing.without_fillers(piece.words)
    if not words or piece.drugs or piece.find(f"{_OF_THE_LOG} | {_OF_THE_DAY} | {_OF_THE_MED}"):
        return False
    return framing.is_owed(words) or framing.is_a_request(words) or (words[0].key in VERBS and len(words) > 1)


def is_an_aside(piece: Piece, following: Piece | None) -> bool:
    """Whether it is a reason or a passing remark, with nothing in it to store."""
    if piece.amounts or any(_is_beyond_today(span.phrase.said, span.phrase.days_on) for span in piece.times):
        return False
    if piece.drugs:
        return bool(leading("[but | and] not", piece.words))  # "Took the Vyvanse, but not the Lexapro".
    is_a_reason = piece.joint in ("because", "since") or (following is not None and following.joint == "so")
    if is_a_reason or not piece.leftover(besides=_NOTHING_NEW) or ails(piece):
        return True
    timed = {at for span in piece.times for at in range(span.start, span.end)}
    words = framing.without_fillers(tuple(word for at, word in enumerate(piece.words) if at not in timed))
    if leading("[im] (gonna | going to | about to)", words):
        return "now" in piece.keys  # "Gonna shower now" is under way, and no todo.
    wants_a_chore = any(word.key in VERBS for word in words) and not leading(_OF_THE_LOG, words)
    return is_a_remark(words) or (bool(leading(f"{_OF_THE_LOG} | {_OF_THE_DAY}", words)) and not wants_a_chore)


def _is_beyond_today(said: set[str], days_on: int | None) -> bool:
    return bool(said - {"daypart", "days_on", "weekend", "ahead"}) or (days_on or 0) > 0


def ails(piece: Piece) -> bool:
    """Whether it tells of a symptom, which is worth keeping beside the dose."""
    return names_a_symptom(piece.words) and not piece.find("no | not")


def is_hedged(message: Piece) -> bool:
    """Whether one part only casts doubt on the rest, as "not really" does. An opening "no" answers Kade."""
    if message.known.in_view is InView.LOGGED_DOSE:
        return False  # It takes back the dose just logged.
    first, *later = message.cut_up()
    opening = [first] if later and first.keys & (_HEDGES - NEGATIONS) else []
    return any(
        piece.keys & _HEDGES and not (piece.times or piece.leftover(besides=_HEDGES | {"did", "do"}))
        for piece in opening + later
    )
