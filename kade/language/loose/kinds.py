"""What kind of thing a clause is: the classifier's view, corrected by signs that are plain to see."""

from enum import StrEnum

from kade.language import word_classes as classes
from kade.language.classifier import fitted
from kade.language.loose import framing
from kade.language.loose.destinations import ADD_IT, destination_in
from kade.language.patterns import leading
from kade.language.time_spans import spans
from kade.language.words import Words, split, vocabulary
from kade.meaning.encoder import ENCODER


class Kind(StrEnum):
    """The labels of the files in examples/."""

    TASK = "task"
    EVENT = "event"
    FACT = "fact"
    SHOPPING = "shopping"
    ALARM = "alarm"

    AGENDA = "agenda"
    TODOS = "todos"
    REMINDERS = "reminders"
    LOOKUP = "lookup"
    PROGRESS = "progress"
    NEXT = "next"
    HELP = "help"
    WORLD = "world"
    DOSING = "dosing"
    DOSE_LOG = "dose_log"

    DONE = "done"
    MOVE = "move"
    REMOVE = "remove"
    UNDO = "undo"
    LATER = "later"
    TOOK = "took"
    MISSED = "missed"
    MED_CHANGE = "med_change"
    QUIET = "quiet"
    FOCUS = "focus"

    STUCK = "stuck"
    LOW = "low"
    TIRED = "tired"
    GLAD = "glad"
    SYMPTOM = "symptom"
    HELLO = "hello"
    THANKS = "thanks"
    BYE = "bye"
    ASIDE = "aside"

    UNCLEAR = "unclear"


def _from(first: Kind, last: Kind) -> frozenset[Kind]:
    every = [*Kind]
    return frozenset(every[every.index(first) : every.index(last) + 1])


ADDING = _from(Kind.TASK, Kind.ALARM)
ASKING = _from(Kind.AGENDA, Kind.DOSE_LOG)
CHANGING = _from(Kind.DONE, Kind.FOCUS)
CHATTING = _from(Kind.STUCK, Kind.ASIDE)
FEELING = _from(Kind.STUCK, Kind.TIRED)
OF_MEDS = frozenset({Kind.DOSING, Kind.DOSE_LOG, Kind.TOOK, Kind.MISSED, Kind.MED_CHANGE})

_ASKS = """
    (am | are | can | could | did | do | does | has | have | is | should | was | were | will | would)
        (i | we | you | there | it | my | our | that | this | they | he | she)
    | is | are | does | was | any | anything | do (people | most) | whatll | (inform | tell) me (of | about | on)
"""
_WANTING_TO_KNOW = """
    (know | see | check | me) (if | whether) | (tell | give | show | read) me | what | whats | which
    | (did | do | have) i | go (over | through) | check (my | the) | name (the | all)
    | read | recite | hear | will (a | the | my)
"""
_PUTTING = vocabulary("add added put include stick place write throw schedule")
_OF_OTHER_KINDS = vocabulary("add thank talk push move give go")
"""Verbs that open an event, a change or a goodbye about as often as an errand."""
_A_SIGN = 4
"""How many times likelier a plain sign makes a kind."""
_RULED_OUT = 0.02


def chances_of(text: str, *, names_a_med: bool = False, listed: bool = False) -> dict[Kind, float]:
    """How likely each kind is, the likeliest first. Kinds of one family lend each other weight."""
    words = split(text)
    chances = {Kind(label): each for label, each in fitted("kinds").chances(text, ENCODER.vector(text)).items()}
    for kinds, factor in _signs(words, names_a_med, listed):
        chances |= {kind: chances[kind] * factor for kind in kinds}
    total = sum(chances.values())
    chances = {kind: each / total for kind, each in chances.items()}

    def with_family(kind: Kind) -> float:
        family = next((family for family in (ADDING, ASKING, CHATTING) if kind in family), {kind})
        return chances[kind] * (1 + sum(chances[other] for other in family))

    return {kind: chances[kind] for kind in sorted(chances, key=with_family, reverse=True)}


def _signs(words: Words, names_a_med: bool, listed: bool) -> list[tuple[frozenset[Kind], float]]:
    said = {word.key for word in words}
    heart = framing.without_lead_in(words)
    errand = bool(heart) and heart[0].key in classes.VERBS - classes.SHOWING - classes.REMOVING - _OF_OTHER_KINDS
    errand |= bool(leading("top up (my | the | our)", heart))
    timed = bool(spans(words))
    took_it = any(leading("(took | taken) (it | them) [at]", words[at:]) for at in range(len(words)))
    is_done = len(words) > 2 and words[-2].key in ("is", "are") and classes.is_past(words[-1].key)
    signs = [
        (is_a_question(words), ADDING | CHANGING | {Kind.UNCLEAR}, _RULED_OUT),
        (any(leading(ADD_IT, words[at:]) for at in range(2, len(words))), ASKING, 1 / _A_SIGN**2),
        (_asks_about_a_list(words), ADDING, _RULED_OUT),
        (errand and not said & (classes.LISTS | classes.CALENDARS), {Kind.TASK}, _A_SIGN),
        (framing.asks_for_a_reminder(words) or _is_asked_of_them(words), {Kind.TASK}, _A_SIGN),
        (_tells_of_the_past(words), {Kind.TASK, Kind.SHOPPING, Kind.ALARM}, 1 / _A_SIGN**2),
        (listed, {Kind.TASK}, _A_SIGN),
        (listed and len(words) < 5, {Kind.UNCLEAR, Kind.FACT, Kind.WORLD, Kind.ASIDE}, 1 / _A_SIGN),
        (_wants_reminding(words), frozenset(Kind) - {Kind.TASK, Kind.EVENT, Kind.ALARM} - ASKING, 1 / _A_SIGN**2),
        (framing.asks_for_a_reminder(words), {Kind.WORLD, Kind.HELP}, _RULED_OUT),
        ("due" in said, {Kind.FACT}, 1 / _A_SIGN),
        (any("://" in word.text for word in words), {Kind.TASK, Kind.FACT}, _A_SIGN**2),
        (_states_something(words), ASKING, 1 / _A_SIGN),
        (bool(leading("nevermind (the | that | my | about)", words)), {Kind.REMOVE}, _A_SIGN**2),
        (bool(leading("didnt | did not | havent | couldnt", heart[leading("i", heart) :])), {Kind.DONE}, _RULED_OUT),
        (is_done, {Kind.DONE, Kind.REMOVE}, _A_SIGN),
        (took_it, {Kind.TOOK, Kind.DOSE_LOG}, _A_SIGN**2),
        (names_a_med, OF_MEDS | {Kind.SYMPTOM}, _A_SIGN / 2),
        (not (names_a_med or said & classes.MEDICINES), OF_MEDS, 1 / _A_SIGN),
        (not timed and not said & classes.CALENDARS, {Kind.EVENT}, 1 / _A_SIGN),
    ]
    return [(frozenset(kinds), factor) for shown, kinds, factor in signs if shown]


def _asks_about_a_list(words: Words) -> bool:
    """It names a list or the calendar, asks to know something, and asks for nothing to be put there."""
    asking = any(leading(_WANTING_TO_KNOW, words[at:]) for at in range(len(words)))
    putting = any(word.key in _PUTTING and not (at and words[at - 1].key == "i") for at, word in enumerate(words))
    return asking and not putting and destination_in(words) is not None


def _wants_reminding(words: Words) -> bool:
    """Wherever "remind me" stands, the clause is not to end as a note or as chat."""
    negated = any(word.key in ("dont", "not", "stop", "never", "thanks") for word in words)
    return not negated and any(leading("(remind | nudge | poke | ping) me", words[at:]) for at in range(len(words)))


def _states_something(words: Words) -> bool:
    """As "the code is 1234" does, though it shares most of its words with the question."""
    asking = classes.QUESTION_WORDS | classes.SHOWING | {"if", "whether", "i", "me", "you", "check"}
    said = {word.key for word in words}
    return bool(said & {"is", "are"}) and not said & asking and not is_a_question(words)


def _is_asked_of_them(words: Words) -> bool:
    owing = "(asked | told | wants | needs) me to | i (promised | owe) | still havent"
    return any(leading(owing, words[at:]) for at in range(5))


def _tells_of_the_past(words: Words) -> bool:
    words = framing.without_fillers(words)
    words = words[leading("[i | we] [just | already | finally]", words) :]
    owing = framing.is_owed(words) or leading("promised | told | ran out | used | got a", words)
    return bool(words) and classes.is_past(words[0].key) and not owing


def is_a_question(words: Words) -> bool:
    """ "Can you add milk?" is a request, and "when I get home, call Jo" is no question either."""
    words = framing.without_fillers(words)
    if not words or framing.is_a_request(words) or leading("(when | what | where) (i | im | we | the | if)", words):
        return False
    if any(leading(ADD_IT, words[at:]) for at in range(2, len(words))):
        return False
    marked = "?" in words[-1].after and words[0].key not in classes.VERBS
    return marked or words[0].key in classes.QUESTION_WORDS or bool(leading(_ASKS, words))
