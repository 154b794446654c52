"""What a piece of a message says of a habit: done, missed, paused, or asked about."""

import re
from dataclasses import replace
from functools import cache

from kade.domain.core import names
from kade.language.guards import NEGATIONS
from kade.language.health.med_changes import end_of_a_break
from kade.language.health.pieces import DOSE_WORDS, FILLER, SOMEONE_ELSE, Found, InView, Piece, Told
from kade.language.intents.common import Cancel, Intent, Move, Pause, Undo
from kade.language.intents.memory import HabitRecord, HabitReport
from kade.language.times.phrase import Phrase
from kade.language.times.when import when_of
from kade.language.word_classes import is_past
from kade.language.words import bare, split, vocabulary
from kade.models.choices import Kind, Progress

_ALIKE = (
    "gym workout exercise weights",
    "run jog",
    "walk stroll",
    "read page chapter",
    "meditate meditation mindfulness",
    "journal diary",
    "water hydrate",
)
_DOING = vocabulary("""
    did done do doing go went gone going been hit had get in out to made managed finished completed logged log mark
    squeezed fit some session and but then plus for on before after bed work earlier early late through with habit
    today practice practiced practised took take drank worked whole full good nice long short little bit
    breakfast lunch dinner
""")
_AVOIDING = vocabulary("no dont less quit stop avoid without")
_MEASURES = vocabulary("""
    minute hour second k km mile miles m page pages chapter chapters glass glasses cup cups bottle bottles litre litres
    liter liters oz steps laps reps sets words lesson lessons rounds times block few
""")
_DID = "did | done | went | been | hit | managed | finished | completed | got [it | my | a] | made it | squeezed"
_HOW_IT_WENT = "(was | felt) [so | really] (great | good | nice | fun | hard | tough | lovely | amazing)"
_MISSED = """
    didnt | did not | couldnt | forgot | missed | skip | skipped | skipping | no | not [gonna | going] | wont | cant
    | too (tired | sore | late | busy | sick | cold | hot | wet) | (rest | off) day | never
"""
_ANSWERING = """
    did | done | went | managed | skip | skipped | skipping | missed (it | yesterday | last night) | no time
    | forgot (yesterday | last night) | didnt (do | go | get to) | too (tired | sore | busy | sick) | rest day
"""
_KEEPING_OFF = "(stayed | kept) (off | away [from] | dry | sober) | (stuck | kept) to it | resisted | none"
_RESTING = "pause | pausing | break | on hold | no | not | skip | skipping | stop | off | cant"
_OF_A_BREAK = vocabulary("""
    until from next day week month rest taking need want lets can you dont
    reminders nudges bugging nagging reminding nudging
""")
_ENDING = "(stop | quit | give up [on] | giving up [on] | drop | delete | remove | done with) | anymore | no more"
_ASKING = vocabulary("""
    how hows many much often when whens what whats last time times day week month streak has far long row doing are
    progress coming along miss missed yet current since
""")


@cache
def _stem(word: str) -> str:
    """What "meditated", "meditation" and "meditate" share, or "ran" and "running"."""
    stem = re.sub(r"(?<=\w{3})(ing|ion|ed|es|e|(?<!s)s)$", "", names.terms(word)[0] if names.terms(word) else word)
    return re.sub(r"(\w)\1$", r"\1", stem)


@cache
def _stems_of(title: str) -> frozenset[str]:
    """The stems that speak of a habit: those of its title's telling words, and of their near synonyms."""
    words = [word for word in split(title) if word.key not in FILLER | _AVOIDING and not word.is_number]
    telling = [word for word in words if word.key not in (_DOING - {"bed", "work"}) | _MEASURES] or words
    stems = {_stem(word.key) for word in telling}
    groups = ({_stem(word) for word in group.split()} for group in _ALIKE)
    return frozenset(stems.union(*(group for group in groups if group & stems)))


def _habit_named(piece: Piece) -> tuple[str, list[Found]]:
    """The title of the one habit that it speaks of most, and the words that do. Else "" and no words."""
    stems = ["workout" if _works_out(piece, at) else _stem(word.key) for at, word in enumerate(piece.words)]
    places = {title: [at for at, stem in enumerate(stems) if stem in _stems_of(title)] for title in piece.known.habits}
    most = max(map(len, places.values()), default=0)
    titles = [title for title, found in places.items() if len(found) == most > 0]
    if len(titles) != 1:
        return "", []
    return titles[0], [Found(at, at + 1, piece.words[at].key) for at in places[titles[0]]]


def _works_out(piece: Piece, at: int) -> bool:
    return _stem(piece.words[at].key) == "work" and any(word.key == "out" for word in piece.words[at + 1 : at + 2])


def asked(piece: Piece) -> Intent | None:
    """As in "did I meditate today?" and "how's my reading going?"."""
    title, naming = _habit_named(piece)
    if not title and piece.known.habits and piece.find("my habits"):
        return HabitRecord()
    if title and not piece.leftover(*naming, besides=_ASKING | _DOING) and not piece.find("do i | is | should"):
        return HabitRecord(name=title)
    return None


def told(piece: Piece, title_before: str, *, is_first: bool) -> Told | None:
    """`title_before` is the habit that an earlier piece named. Raises ValueError for a time still to come."""
    if piece.drugs or piece.keys & (DOSE_WORDS | SOMEONE_ELSE - {"dog", "cat"}):
        return None
    title, naming = _habit_named(piece)
    in_view = piece.known.name_in_view if piece.known.in_view is InView.HABIT_NUDGE and is_first else ""
    if not title and piece.known.in_view is InView.HABIT_ENTRY and piece.is_only_a_denial:
        return Told(Undo())
    if not (title := title or title_before or in_view):
        return None
    if not (naming or _is_an_answer(piece)):
        return None
    if any(word.key in _AVOIDING for word in split(title)[:2]):
        return _avoided(piece, title, naming)
    is_expected = title in (in_view, title_before)
    return (
        _new_days(piece, title, naming)
        or _set_aside(piece, title, naming)
        or _missed(piece, title, naming)
        or _done(piece, title, naming, is_expected)
    )


def _is_an_answer(piece: Piece) -> bool:
    """Whether words that name no habit plainly answer its nudge. "20 minutes" alone may ask for a snooze."""
    how_many = piece.keys & (_MEASURES - {"minute", "hour", "second", "m", "few", "times"})
    return bool(how_many or piece.find(f"{_ANSWERING} | {_KEEPING_OFF}")) and not piece.find(
        "take | took | done for | half done"
    )


def _avoided(piece: Piece, title: str, naming: list[Found]) -> Told | None:
    """Of a habit such as "no alcohol", it is a negation that reports success."""
    if (kept := piece.find(_KEEPING_OFF)) and not piece.leftover(kept, *naming, besides=_DOING):
        return Told(_report(piece, title, Progress.DONE))
    if naming and piece.keys & NEGATIONS and not piece.leftover(*naming, besides=_DOING | NEGATIONS | {"any", "use"}):
        return Told(_report(piece, title, Progress.DONE))
    return None


def _new_days(piece: Piece, title: str, naming: list[Found]) -> Told | None:
    """As in "yoga only on weekdays"."""
    if not (naming and piece.phrase.repeats and piece.keys & {"only", "just", "instead", "now"}):
        return None
    if piece.leftover(*naming, besides=_DOING | vocabulary("only instead want make")):
        return None
    return Told(Move(name=title, kind=Kind.HABIT, when=when_of(piece.phrase, piece.clock)))


def _set_aside(piece: Piece, title: str, naming: list[Found]) -> Told | None:
    """A pause, or the end of the habit."""
    resting, ending = piece.find(_RESTING), piece.find(_ENDING)
    around = _DOING | _OF_A_BREAK
    if not (naming and (resting or ending)) or piece.leftover(resting, ending, *naming, besides=around):
        return None
    if resting and (resumes_on := end_of_a_break(piece)):
        return Told(Pause(name=title, kind=Kind.HABIT, resumes_on=resumes_on))
    if piece.times:
        return None
    if piece.find("pause | pausing | break | on hold | for now | reminders | nudges | me about"):
        return Told(Pause(name=title, kind=Kind.HABIT))
    return Told(Cancel(name=title, kind=Kind.HABIT), sure=False) if ending else None


def _missed(piece: Piece, title: str, naming: list[Found]) -> Told | None:
    verb = piece.find(_MISSED)
    around = _DOING | vocabulary("gonna meant nah no nope happening feeling up time will ill")
    if not verb or piece.leftover(verb, *naming, besides=around) or piece.find(f"no [i] ({_DID}) | now"):
        return None
    is_bare_denial = verb.text.lower() in ("no", "not", "cant", "can't") and not _is_ing_form(naming)
    if (is_bare_denial and not piece.times) or piece.phrase.times or piece.amounts:
        return None
    return Told(_report(piece, title, Progress.SKIPPED))


def _is_ing_form(naming: list[Found]) -> bool:
    """ "Not flossing" says enough with no day."""
    return any(word.text.endswith("ing") for word in naming)


def _done(piece: Piece, title: str, naming: list[Found], is_expected: bool) -> Told | None:
    around = _DOING | _MEASURES | {"only", "no"}
    if piece.keys & NEGATIONS - {"no"} or piece.leftover(*naming, piece.find(_HOW_IT_WENT), besides=around):
        return None
    if not _is_told_as_over(piece, is_expected):
        return None
    note = bare(piece.words[bool(piece.joint) :]) if _says_how_much(piece) else ""
    return Told(_report(piece, title, Progress.PARTIAL if "only" in piece.keys else Progress.DONE).but(note=note))


def _says_how_much(piece: Piece) -> bool:
    return bool(piece.amounts or piece.find("a (bit | little | few)") or piece.keys & _MEASURES)


def _is_told_as_over(piece: Piece, is_expected: bool) -> bool:
    """By its verb, by its time, or by how much in answer to the nudge. "Read chapter 3" is as likely a thing to do."""
    if piece.find(f"{_DID} | {_HOW_IT_WENT} | yesterday | last night") or any(map(is_past, piece.keys)):
        return True
    if is_expected:
        return _says_how_much(piece) or "read" in piece.keys
    return "read" in piece.keys and _says_how_much(piece) and not piece.words[-1].is_number


def _report(piece: Piece, title: str, status: Progress) -> HabitReport:
    """A length, such as "for 20 minutes", says how much and not when."""
    dated = [span for span in piece.times if not span.phrase.said <= {"length", "ahead"}]
    pasts = [piece.past_of([span._replace(phrase=phrase)]) for span in dated for phrase in _each_day(span.phrase)]
    if status is not Progress.SKIPPED and any(past and past.start > piece.clock.now for past in pasts):
        raise ValueError("it is still to come")
    days = sorted({piece.clock.day_of(past.start) for past in pasts if past})
    return HabitReport(name=title, kind=Kind.HABIT, status=status, days=tuple(days))


def _each_day(phrase: Phrase) -> list[Phrase]:
    """As in "on Sunday and Monday"."""
    return [replace(phrase, weekdays=(day,)) for day in phrase.weekdays or ()] or [phrase]
