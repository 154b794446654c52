"""What a piece of a message says of a med's supply: how much is left, a refill, or word from the pharmacy."""

from kade.language.guards import NEGATIONS
from kade.language.health.pieces import DOSE_WORDS, SOMEONE_ELSE, Found, Piece, Told
from kade.language.intents.common import AddTodo, Refilled, Stock
from kade.language.intents.meds import RefillNews, RunningLow
from kade.language.times.grammar import duration_of
from kade.language.times.when import when_of
from kade.language.words import vocabulary
from kade.models.amounts import Amount
from kade.models.choices import Kind
from kade.models.meds import RefillStep

_LEFT = "left | remaining | down to | [on] (my | the) last | only (got | have) | counted | theres | there (is | are)"
_OWNING = "i have | ive got | i have got"
_LOW = "(running | getting) (low | out) | low on | (almost | nearly) (out | gone | finished) | last few | not many"
_LASTS = "[will | gonna] (run | runs) out | (enough | [will] last | lasts) [me] until"
_FETCHED = """
    picked up | picked (it | them) up | collected | refilled | filled | restocked
    | (got | have) [a | my | the] (refill | new (bottle | box | pack | script | prescription))
"""
_NOT_IN_STOCK = "out of stock | backorder | backordered | shortage | (is | are) out of | (dont | doesnt) have"
_OF_A_COUNT = vocabulary(
    "and but only there theres on few left last worth enough for in bottle pack box more with each"
)
_SCRIPTS = vocabulary("script prescription rx")
_LONGEST_DURATION = 4


def told(piece: Piece, name_before: str) -> Told | None:
    """`name_before` is the med that an earlier piece named. Raises ValueError for a time that makes no sense."""
    if len(piece.own_meds) > 1 or piece.other_drugs or piece.keys & SOMEONE_ELSE or not piece.known.meds:
        return None
    name = piece.own_meds[0].text if piece.own_meds else name_before
    if not (name or piece.keys & (DOSE_WORDS | _SCRIPTS)):
        return None
    return _from_the_pharmacy(piece, name) or _refilled(piece, name) or _left(piece, name)


def like(piece: Piece, earlier: Refilled) -> Told | None:
    """A further med under the same verb, as in "picked up 60 Ritalin and 30 Concerta"."""
    if len(piece.own_meds) != 1 or piece.leftover(besides=vocabulary("and plus")):
        return None
    count, unit = _count(piece) or (None, "")
    return Told(earlier.but(name=piece.own_meds[0].text, count=count, unit=unit))


def _count(piece: Piece) -> tuple[float, str] | None:
    """The one number of pills in it, and their unit. A strength is no count."""
    amounts = [Amount.read(one.text) for one in piece.amounts]
    counts = [(float(one.text), "") if one.text.isdecimal() else (one.count, one.form) for one in amounts]
    found = [(count, unit) for count, unit in counts if count]
    return found[0] if len(found) == 1 else None


def _days(piece: Piece) -> int | None:
    """As in "a week of Vyvanse"."""
    words = piece.words
    runs = (words[start:end] for start in range(len(words)) for end in range(start + _LONGEST_DURATION, start + 1, -1))
    length = next(filter(None, map(duration_of, runs)), None)
    today = piece.clock.today
    return (length.after(today) - today).days if length and length.is_whole_days else None


def _left(piece: Piece, name: str) -> Told | None:
    if (none := piece.find("[ran | run] out of | no | none")) and not piece.leftover(none, besides=_OF_A_COUNT):
        is_out = none.end - none.start > 1 or "left" in piece.keys
        return Told(Stock(name=name, count=0)) if is_out and piece.own_meds else None
    if piece.times and (lasts := piece.find(_LASTS)) and not piece.leftover(lasts, besides=_OF_A_COUNT):
        end = when_of(piece.phrase, piece.clock).day or piece.clock.today
        return Told(Stock(name=name, days=max(1, (end - piece.clock.today).days)), sure=False)
    cue, low = piece.find(_LEFT) or (piece.find(_OWNING) if _counts_the_med(piece) else Found()), piece.find(_LOW)
    if not (cue or low) or piece.leftover(cue, low, besides=_OF_A_COUNT | {"day", "week", "month"}):
        return None
    if days := _days(piece):
        return Told(Stock(name=name, days=days), sure=False)
    if count := _count(piece):
        return Told(Stock(name=name, count=count[0], unit=count[1]))
    return Told(RunningLow(name=name)) if low else None


def _counts_the_med(piece: Piece) -> bool:
    """As "36 Foquest" does, where "Foquest 36" is its strength."""
    return any(amount.end == drug.start for amount in piece.amounts for drug in piece.drugs)


def _refilled(piece: Piece, name: str) -> Told | None:
    verb = piece.find(_FETCHED)
    just_got = piece.find("got") and piece.find("today | yesterday | more | just") and _count(piece)
    if not (verb or just_got) or piece.keys & (NEGATIONS | {"organizer", "organiser", "need", "to", "get"}):
        return None
    days, past = _days(piece), piece.past if not _days(piece) else None
    count, unit = (None, "") if days else _count(piece) or (None, "")
    day = piece.clock.day_of(past.start) if past else None
    shops = vocabulary("from pharmacy chemist cvs walgreens boots refill prescription script new day month supply")
    stray = piece.leftover(verb, besides=_OF_A_COUNT | shops)
    return Told(Refilled(name=name, kind=Kind.MED, count=count, unit=unit, day=day), sure=bool(verb) and not stray)


def _from_the_pharmacy(piece: Piece, name: str) -> Told | None:
    of_the_shop = piece.find("pharmacy | chemist | cvs | walgreens | boots | they | theyre | stock | shortage")
    is_ordered = piece.find("ordered | reordered | requested") and not piece.keys & NEGATIONS
    if name and (is_ordered or (of_the_shop and piece.find(_NOT_IN_STOCK))):
        return Told(RefillNews(name=name, step=RefillStep.CHECK_PHARMACY))
    if not (piece.find("ready") and (name or piece.keys & _SCRIPTS)) or piece.keys & NEGATIONS:
        return None
    if piece.times and (day := when_of(piece.phrase, piece.clock).day) and day > piece.clock.today:
        return Told(AddTodo(title=f"Pick up {name or 'prescription'}", due_on=day))
    return Told(RefillNews(name=name, step=RefillStep.PICK_UP))
