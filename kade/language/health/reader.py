"""Reads a whole message, or one clause, as news of doses, meds and habits. What it cannot account for, it leaves."""

from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest

from kade.domain.core.walltime import Clock
from kade.language.cues import cues_in
from kade.language.grammar import limited_effort
from kade.language.guards import DOUBTS, NEGATIONS
from kade.language.health import doses, habits, med_changes, new_meds, supply
from kade.language.health.doses import Told
from kade.language.health.pieces import SOMEONE_ELSE, InView, Known, Piece
from kade.language.intents import About, Intent, Refilled, Stock, Took
from kade.language.loose import framing
from kade.language.loose.forms import is_a_question
from kade.language.loose.intents import Respond
from kade.language.loose.kinds import Kind
from kade.language.med_intents import NoteEffect, NotTaken, Recalled, RunningLow, Together
from kade.language.memory_intents import ForgetThat, HabitReport
from kade.language.patterns import leading
from kade.language.rules.effects import names_a_symptom
from kade.language.word_classes import VERBS
from kade.language.words import bare, split, vocabulary

_LONGEST = 400
_LONGEST_ASIDE = 9
_OPENS_AN_ASIDE = """
    i | im | ive | its | it | ill | was | feel | feels | felt | too | not | no | didnt | dont | cant | gonna | off to
    | want to | wanna | out with | at [a | the] | in (a | the) | busy | long day | overslept | slept in | got (home | stuck) | had a
    | (pressed | hit | tapped) [it | taken | the button] by | on (my | the) way | about to | all good
    | [i] forgot to (log | say | tell | mark | answer | reply | press)
"""
_HEDGES = NEGATIONS | DOUBTS | vocabulary("wrong joking")
_ANSWERS = vocabulary("no nope nah")


def read(text: str, clock: Clock, known: Known, message: str) -> Together | None:
    """`message` is the whole of which `text` is a part. Its other parts may take this one back."""
    words = split(text)
    words = words[leading("i (said | thought) i (took it | had) but", words) :]
    if not words or len(text) > _LONGEST:
        return None
    with limited_effort():
        whole = Piece(words, clock, known)
        if told := _question(whole) if _is_asked(whole) else _news(whole):
            sure = all(one.sure for one in told) and not _is_hedged(Piece(split(message[: _LONGEST * 2]), clock, known))
            return Together.of([_with_cues(one.intent, text) for one in told], sure=sure or _is_asked(whole))
    return None


def _with_cues(intent: Intent, text: str) -> Intent:
    return intent.but(cues=cues_in(text)) if isinstance(intent, About) else intent


def _is_asked(whole: Piece) -> bool:
    asks_for_a_change = framing.is_a_request(whole.words)
    return not asks_for_a_change and (is_a_question(whole.words) or ("?" in whole.words[-1].after))


def _question(whole: Piece) -> list[Told]:
    intent = doses.asked(whole) or habits.asked(whole)
    return [Told(intent)] if intent else []


def _news(whole: Piece) -> list[Told]:
    """Piece by piece if each is accounted for. A new med or a change may run over several, so it is read whole."""
    pieces = whole.cut_up()
    told = _each(pieces)
    rest = [(piece, after) for piece, after, one in zip_longest(pieces, pieces[1:], told) if one is None]
    if any(_is_a_request(piece) for piece, _ in rest if len(pieces) > 1):
        return []
    if any(told) and all(_is_an_aside(piece, after) for piece, after in rest):
        effects = [Told(NoteEffect(text=bare(piece.words[bool(piece.joint) :]))) for piece, _ in rest if _ails(piece)]
        return [
            *_without_needless(told, whole.clock),
            *effects * any(isinstance(one.intent, Took) for one in told if one),
        ]
    if any(one and isinstance(one.intent, Took | HabitReport) for one in told):
        return []
    with suppress(ValueError, OverflowError):
        return _as_a_whole(whole)
    return []


def _as_a_whole(whole: Piece) -> list[Told]:
    if (
        whole.known.meds
        and whole.find("(threw | throwing) [it | them] up | vomited | puked")
        and not whole.keys & SOMEONE_ELSE
    ):
        return [Told(NoteEffect(text=bare(whole.words))), Told(Respond(kind=Kind.SYMPTOM))]
    if changes := _changes(whole):
        return [Told(change, sure=False) for change in changes]
    forget = whole.find("[you can] forget (that | about | the | my) | (delete | remove) that note")
    if forget and not whole.keys & (NEGATIONS | {"always", "keep", "ill", "will"}):
        return [Told(ForgetThat(words=bare(whole.words[: forget.start] + whole.words[forget.end :])))]
    return new_meds.told(whole)


def _changes(whole: Piece) -> list[Intent]:
    """A change for each piece, as in "Lexapro is 20 now, and I take it at 9", or else one for them all."""
    named = whole.known._replace(in_view=InView.MED, name_in_view=whole.own_meds[0].text) if whole.own_meds else None
    each = [med_changes.change_in(replace(piece, known=named)) for piece in whole.cut_up()] if named else []
    found = each if each[1:] and all(each) else [med_changes.change_in(whole)]
    return [change for change in found if change]


def _without_needless(told: list[Told | None], clock: Clock) -> list[Told]:
    """A count answers "running low", and "doing it now" overtakes "forgot"."""
    found = [one for one in told if one]
    return [
        one
        for at, one in enumerate(found)
        if not any(_overtakes(later.intent, one.intent, clock) for later in found[at + 1 :])
    ]


def _overtakes(later: Intent, earlier: Intent, clock: Clock) -> bool:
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
    before: Intent | None = earlier.intent if earlier else None
    if isinstance(before, HabitReport) and (habit := habits.told(piece, before.name, is_first=False)):
        return habit
    if isinstance(before, Refilled) and (refill := supply.like(piece, before)):
        return refill
    if found := supply.told(piece, med_before) or (earlier and doses.like(piece, earlier)):
        return found
    if found := doses.told(piece):
        if med_before and isinstance(found.intent, About) and not found.intent.name and piece.find("it | one"):
            return found._replace(intent=found.intent.but(name=med_before))
        return None if earlier and type(found.intent) is type(before) and _only_repeats(piece) else found
    return habits.told(piece, "", is_first=earlier is None)


def _only_repeats(piece: Piece) -> bool:
    """As the second half of "took it, all done" does."""
    return not (piece.drugs or piece.times or piece.label)


def _is_a_request(piece: Piece) -> bool:
    """Whether it is something else to do, which must not be lost. A wish to sleep is only a reason."""
    words = framing.without_fillers(piece.words)
    if not words or piece.drugs or piece.find("forgot to (log | say | tell | mark | answer) | want to | wanna | ill"):
        return False
    if piece.find("make it | take (it | one | them) | (mark | log | correct) (it | that) | remind me (every | at)"):
        return False
    return framing.is_owed(words) or framing.is_a_request(words) or (words[0].key in VERBS and len(words) > 1)


def _is_an_aside(piece: Piece, following: Piece | None) -> bool:
    """Whether it is a reason or a passing remark, with nothing in it to store."""
    if not piece.leftover(besides=_ANSWERS | vocabulary("and but did tell told you done mark log correct")):
        return not (piece.times or piece.amounts) or bool(following and not piece.amounts)
    if piece.joint in ("because", "since") or (following and following.joint == "so"):
        return not piece.drugs
    words = framing.without_fillers(piece.words[bool(piece.joint) :])
    if not words or len(words) > _LONGEST_ASIDE or piece.amounts or piece.find("out of"):
        return False
    if any(span.phrase.said - {"daypart", "days_on"} or (span.phrase.days_on or 0) > 0 for span in piece.times):
        return False
    is_talk = leading(_OPENS_AN_ASIDE, words) or words[0].key.endswith("ing") or names_a_symptom(words)
    return bool(is_talk) and (not piece.drugs or words[0].key == "not")


def _ails(piece: Piece) -> bool:
    return names_a_symptom(piece.words) and not piece.find("no | not")


def _is_hedged(message: Piece) -> bool:
    """Whether a later part only casts doubt, as "not really" and "I think" do."""
    later = [piece for piece in message.cut_up()[1:] if piece.known.in_view is not InView.LOGGED_DOSE]
    return any(piece.keys & _HEDGES and not (piece.times or piece.leftover(besides=_HEDGES)) for piece in later)
