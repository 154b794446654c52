"""Reads a whole message, or one clause, as news of doses, meds and habits. What it cannot account for, it leaves."""

import re
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from kade.domain.core.walltime import Clock
from kade.language.cues import cues_in
from kade.language.health import asides, doses, habits, med_changes, new_meds, questions, supply
from kade.language.health.pieces import SOMEONE_ELSE, InView, Known, Piece, Told
from kade.language.intents.common import About, Intent, Refilled, Skip, Snooze, Stock, Took
from kade.language.intents.meds import NotAtHand, NoteEffect, NotTaken, Recalled, RunningLow, Together
from kade.language.intents.memory import HabitReport
from kade.language.loose import framing
from kade.language.loose.forms import is_a_question
from kade.language.loose.intents import Respond
from kade.language.loose.kinds import Kind
from kade.language.patterns import fits, leading
from kade.language.reader import CROSSED_OUT
from kade.language.spellings import DOUBTING_EMOJI, NEGATING_EMOJI
from kade.language.times.grammar import limited_effort
from kade.language.words import bare, split

_LONGEST = 400
_MISTAKEN = "i (said | thought) i (took it | had) but"
_DISOWNED = re.compile("|".join([CROSSED_OUT.pattern, *NEGATING_EMOJI, *DOUBTING_EMOJI]))
_ASKING = re.compile("[?？¿]")
_ONLY_A_YES = "(yes | yep | yeah | yup | aye) [with [my] (coffee | tea | food | breakfast | lunch | dinner)]"
_VOMITING = "(threw | throwing) [it | them] up | vomited | puked"


def read(text: str, clock: Clock, known: Known, message: str) -> Together | None:
    """`message` is the whole of which `text` is a part. Its other parts may take this one back."""
    words = split(text)
    words = words[leading(_MISTAKEN, words) :]
    if not words or len(text) > _LONGEST or _DISOWNED.search(message):
        return None
    with limited_effort():
        whole = Piece(words, clock, known)
        if _is_asked(whole, text):
            question = questions.asked(whole) or habits.asked(whole)
            return Together.of([question], sure=True) if question else None
        if told := _news(whole):
            is_hedged = asides.is_hedged(replace(whole, words=split(message[:_LONGEST]) or words))
            is_sure = all(one.sure for one in told) and not is_hedged
            return Together.of([_with_cues(one.intent, text) for one in told], sure=is_sure)
    return None


def _with_cues(intent: Intent, text: str) -> Intent:
    return intent.but(cues=cues_in(text)) if isinstance(intent, About) else intent


def _is_asked(whole: Piece, text: str) -> bool:
    if whole.find("is it (too | ok | safe) | (should | shall) i"):
        return True
    asks_for_a_change = framing.is_a_request(whole.words)
    return not asks_for_a_change and (is_a_question(whole.words) or bool(_ASKING.search(text)))


def _news(whole: Piece) -> list[Told]:
    """Piece by piece if each is accounted for. A new med or a change may run over several, so it is read whole."""
    pieces = [one for piece in whole.cut_up() for one in piece.for_each_day()]
    told = _each(pieces)
    rest = [(piece, after) for piece, after, one in zip_longest(pieces, pieces[1:], told) if one is None]
    found = [one for one in told if one]
    if pieces[1:] and any(asides.is_a_request(piece) for piece, _ in rest):
        return []
    if found and all(asides.is_an_aside(piece, after) for piece, after in rest):
        return [*_without_needless(found, whole.clock), *_side_effects(found, [piece for piece, _ in rest])]
    if any(one.sure and isinstance(one.intent, Took | HabitReport) for one in found):
        return []
    with suppress(ValueError, OverflowError):
        return _as_a_whole(whole)
    return []


def _side_effects(found: list[Told], rest: list[Piece]) -> list[Told]:
    ailing = filter(asides.ails, rest) if any(isinstance(one.intent, Took) for one in found) else ()
    return [Told(NoteEffect(text=bare(piece.words[bool(piece.joint) :]))) for piece in ailing]


def _as_a_whole(whole: Piece) -> list[Told]:
    if whole.known.meds and whole.find(_VOMITING) and not whole.keys & SOMEONE_ELSE:
        return [Told(NoteEffect(text=bare(whole.words))), Told(Respond(kind=Kind.SYMPTOM))]
    if whole.known.in_view is InView.OPEN_DOSE and fits(_ONLY_A_YES, whole.words):
        return [Told(Took(), sure=False)]  # It may be taken, or only seen.
    if changes := _changes(whole):
        return [Told(change, sure=False) for change in changes]
    return new_meds.told(whole)


def _changes(whole: Piece) -> list[Intent]:
    """A change for each piece, as in "Lexapro is 20 now, and I take it at 9", or else one for them all."""
    named = whole.known._replace(in_view=InView.MED, name_in_view=whole.own_meds[0].text) if whole.own_meds else None
    each = [med_changes.change_in(replace(piece, known=named)) for piece in whole.cut_up()] if named else []
    found = each if each[1:] and all(each) else [med_changes.change_in(whole)]
    return [change for change in found if change]


def _without_needless(found: list[Told], clock: Clock) -> list[Told]:
    """A count answers "running low", and "doing it now" overtakes "forgot"."""
    return [
        one
        for at, one in enumerate(found)
        if not any(_overtakes(later.intent, one.intent, clock) for later in found[at + 1 :])
    ]


def _overtakes(later: Intent, earlier: Intent, clock: Clock) -> bool:
    if isinstance(earlier, Skip | NotAtHand):
        return isinstance(later, Snooze)
    if isinstance(earlier, RunningLow):
        return isinstance(later, Stock)
    if not (isinstance(earlier, Recalled | NotTaken) and isinstance(later, Took)):
        return False
    is_of_another_dose = later.label or later.past or later.name not in ("", earlier.name)
    return not is_of_another_dose and (earlier.past is None or clock.day_of(earlier.past.start) == clock.today)


def _each(pieces: list[Piece]) -> list[Told | None]:
    told: list[Told | None] = []
    for at, piece in enumerate(pieces):
        med_before = next((med.text for earlier in reversed(pieces[:at]) for med in earlier.own_meds), "")
        found = None
        with suppress(ValueError, OverflowError):
            found = _told(piece, next(filter(None, reversed(told)), None), med_before)
        told.append(found)
    return told


def _told(piece: Piece, earlier: Told | None, med_before: str) -> Told | None:
    if earlier and (more := _more_of_the_same(piece, earlier)):
        return more
    if found := supply.told(piece, med_before):
        return found
    if found := doses.told(piece):
        is_said_twice = earlier and type(found.intent) is type(earlier.intent) and _only_repeats(piece)
        return None if is_said_twice else _with_its_med(found, piece, med_before)
    return habits.told(piece, "", is_first=earlier is None)


def _more_of_the_same(piece: Piece, earlier: Told) -> Told | None:
    """A piece that leans on the one before for its verb or its habit."""
    match earlier.intent:
        case HabitReport(name=title):
            return habits.told(piece, title, is_first=False)
        case Refilled() as refill:
            return supply.like(piece, refill)
    return doses.like(piece, earlier)


def _with_its_med(found: Told, piece: Piece, med_before: str) -> Told:
    """The "it" of "forgot the Lexapro, taking it now" is the med named before."""
    is_only_it = isinstance(found.intent, About) and not found.intent.name and piece.find("it | one")
    return found._replace(intent=found.intent.but(name=med_before)) if is_only_it else found


def _only_repeats(piece: Piece) -> bool:
    """As the second half of "took it, all done" does."""
    return not (piece.drugs or piece.times or piece.label)
