"""Questions about meds that the exact rules leave: what is prescribed, what is left, and what was missed."""

from kade.language.health.pieces import InView, Piece
from kade.language.intents.common import Adherence, DidITake, Intent, Show, Stock, View
from kade.language.times.time_spans import days_among
from kade.language.words import vocabulary

_PRESCRIBED = (
    "do i take | am i (on | taking | meant to take) | whats my | what is my | (did | have) you (change | changed)"
)
_WANTING_ADVICE = "if | with | should | can | next | last | more"
_COUNTING = vocabulary("how many often any did day week month miss missed skip skipped forget forgot times")
_MISSING = "miss | missed | skip | skipped | forget | forgot"


def asked(piece: Piece) -> Intent | None:
    if not piece.known.meds or piece.other_drugs:
        return None
    if _asks_what_is_prescribed(piece):
        return Show(view=View.MEDS)
    if piece.find("(still | left) to take"):
        return DidITake()
    only_how_many = piece.find("how many") and not (piece.times or piece.leftover(piece.find("how many")))
    asks_whats_left = piece.find("how (many | much)") and piece.find("have i got | do i have | left")
    if piece.own_meds and (only_how_many or asks_whats_left):
        return Stock(name=piece.drug_name)
    if _asks_what_was_missed(piece):
        first, last = days_among(piece.words, piece.clock, -1) or (None, None)
        return Adherence(name=piece.drug_name, first=first, last=last)
    return None


def _asks_what_is_prescribed(piece: Piece) -> bool:
    is_of_meds = piece.own_meds or piece.find("(what | which) [meds | pills | tablets] do i take")
    return bool(is_of_meds and piece.find(_PRESCRIBED)) and not piece.find(_WANTING_ADVICE)


def _asks_what_was_missed(piece: Piece) -> bool:
    """For someone with habits, "how many days did I miss?" may be about those."""
    is_of_doses = (
        piece.names_a_dose
        or piece.known.in_view is InView.OPEN_DOSE
        or not (piece.known.habits or piece.leftover(besides=_COUNTING))
    )
    return bool(is_of_doses and piece.find("how (many | often) | any") and piece.find(_MISSING))
