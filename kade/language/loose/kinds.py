"""What kind of thing a clause is: the classifier's view, corrected by signs that are plain to see."""

from collections.abc import Collection, Iterator
from enum import StrEnum
from typing import NamedTuple

from kade.language import word_classes as classes
from kade.language.classifier import fitted
from kade.language.loose import framing
from kade.language.loose.destinations import ADD_IT, PUTTING, destination_in
from kade.language.loose.forms import Form, names_a_deadline, wants_reminding
from kade.language.patterns import anywhere, fits, leading
from kade.language.times.days import DAY_FIELDS
from kade.language.times.phrase import Phrase
from kade.language.times.time_spans import spans
from kade.language.words import Words, spelled, split, vocabulary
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
    STARTING = "starting"
    WISH = "wish"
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

_WANTING_TO_KNOW = """
    (know | see | check | me) (if | whether) | (tell | give | show | read) me | what | whats | which
    | (did | do | have) i | go (over | through) | check (my | the) | name (the | all)
    | read | recite | hear | will (a | the | my)
"""
_OF_OTHER_KINDS = vocabulary("add thank talk push move give go")
"""Verbs that open an event, a change or a goodbye about as often as an errand."""
_ASKING_WORDS = classes.QUESTION_WORDS | classes.SHOWING | vocabulary("if whether remember forget forgot find sure")
_FOCUSING = """
    body double | (sit | stay | work) with | company | sprint | pomodoro | focus | concentrate | accountable | deep work
    | check (on | in) | time (me | box) | on (task | track) | locking | race
    | lets | gonna | going to | starting | doing | working
"""
_RINGING = """
    alarm | alarms | timer | countdown | count down | time | wake | awake | nap | buzz | beep | shout | (be | me) up
    | (let me know | tell me) (when | in)
"""
_DOING_AWAY = f"""
    {" | ".join(sorted(classes.REMOVING))} | drop | rid | nix | strike | cross | take | kill | bin | ditch | empty
    | blank | dump | trash | toss | lose | nuke | axe | purge | discard | eliminate | reset | stop | forget | nevermind
    | no | not | dont | wont | isnt | anymore
"""
Sign = tuple[Collection[Kind], float]
_FOR = 4
"""How many times likelier a plain sign makes a kind."""
_AGAINST = 1 / _FOR
_RULED_OUT = 0.02


class Context(NamedTuple):
    """What is known of a clause beyond its words. A `dated` one shares a day that was said before it."""

    names_a_med: bool = False
    listed: bool = False
    dated: bool = False


def chances_of(text: str, form: Form, context: Context) -> dict[Kind, float]:
    """How likely each kind is, the likeliest first. Kinds of one family lend each other weight."""
    words = split(text)
    if form is Form.PHRASE and (joint := leading("and | also | plus", words[:-1])):
        text = spelled(words[joint:])
    chances = {Kind(label): each for label, each in fitted("kinds").chances(text, ENCODER.vector(text)).items()}
    for kinds, factor in _signs(words, form, context):
        chances |= {kind: chances[kind] * factor for kind in kinds}
    total = sum(chances.values())
    chances = {kind: each / total for kind, each in chances.items()}

    def with_family(kind: Kind) -> float:
        family = next((family for family in (ADDING, ASKING, CHATTING) if kind in family), {kind})
        return chances[kind] * (1 + sum(chances[other] for other in family))

    return {kind: chances[kind] for kind in sorted(chances, key=with_family, reverse=True)}


def _signs(words: Words, form: Form, context: Context) -> Iterator[Sign]:
    """Each set of kinds that something plain to see makes more or less likely, and by how much."""
    said, times = {word.key for word in words}, [span.phrase for span in spans(words)]
    owed = framing.is_owed(framing.without_fillers(words))
    names_a_med, listed, dated = context
    signs: list[tuple[object, Collection[Kind], float]] = [
        (form is Form.QUESTION, ADDING | CHANGING | {Kind.UNCLEAR}, _RULED_OUT),
        (form is Form.NEED or _is_an_errand(words, form), {Kind.TASK}, _FOR),
        (form is Form.PAST, {Kind.TASK, Kind.ALARM}, _AGAINST**2),
        (form in (Form.STATEMENT, Form.PAST) and not said & _ASKING_WORDS, ASKING, _AGAINST),
        (anywhere(ADD_IT, words[2:]), ASKING, _AGAINST**2),
        (_asks_about_a_list(words), ADDING, _RULED_OUT),
        (listed, {Kind.TASK}, _FOR),
        (listed and form is Form.PHRASE, {Kind.UNCLEAR, Kind.FACT, *ASKING, *CHATTING}, _AGAINST**2),
        (owed, {Kind.EVENT, Kind.FACT, Kind.DONE, Kind.GLAD}, _AGAINST**2),
        (any(word.key in classes.FEELINGS for word in words[:2]), ADDING | {Kind.UNCLEAR}, _AGAINST),
        (form is Form.PHRASE and len(words) < 3, {Kind.DONE}, _AGAINST),
        (not any(fitted("kinds").knows(word.key) for word in words), {Kind.UNCLEAR}, _FOR**2),
        (_names_a_day_and_an_hour(times) or (times and "booked" in said), {Kind.FACT}, _AGAINST**2),
        (dated and any(phrase.times or phrase.window for phrase in times), {Kind.FACT}, _AGAINST**2),
        (not _does_away_with_something(words), {Kind.REMOVE}, _RULED_OUT),
        (_is_for_a_day(words), {Kind.EVENT}, _AGAINST**2),
        (anywhere("idea | ideas | fyi", words[:2]) and words[3:], {Kind.FACT}, _FOR**2),
        (wants_reminding(words), {*Kind} - {Kind.TASK, Kind.EVENT, Kind.ALARM} - ASKING, _AGAINST**2),
        (framing.asks_for_a_reminder(words), {Kind.WORLD, Kind.HELP}, _RULED_OUT),
        (framing.asks_for_a_reminder(words), {Kind.TASK}, _FOR),
        (form is Form.NEED and leading("need", words), {Kind.FACT}, _RULED_OUT),
        (framing.insists(words) and form is Form.STATEMENT and not times, {Kind.FACT}, _FOR**3),
        (times and anywhere("(runs | is on | lasts) from", words), {Kind.EVENT}, _FOR**3),
        (fits("[i] need a (win | break | hug | nap | drink | holiday | vacation)", words), ADDING, _RULED_OUT),
        (times and anywhere("(is | are | its) now | rescheduled", words), {Kind.TASK, Kind.FACT}, _AGAINST**2),
        (said & {"lol", "haha", "lmao"}, {Kind.FACT}, _AGAINST),
        (anywhere("(was | were) (at | on)", words), {Kind.EVENT}, _RULED_OUT),
        (names_a_deadline(words), {Kind.EVENT, Kind.FACT}, _RULED_OUT),
        (any("://" in word.text for word in words), {Kind.TASK, Kind.FACT}, _FOR**2),
        (leading("nevermind (the | that | my | about)", words), {Kind.REMOVE}, _FOR**2),
        (anywhere("didnt | did not | havent | couldnt", words[:3]), {Kind.DONE}, _RULED_OUT),
        (anywhere("(took | taken) (it | them)", words), {Kind.TOOK, Kind.DOSE_LOG}, _FOR**2),
        (names_a_med, OF_MEDS | {Kind.SYMPTOM}, _FOR),
        (not (names_a_med or said & classes.MEDICINES), OF_MEDS, _AGAINST),
        (not (times or said & classes.CALENDARS), {Kind.EVENT}, _AGAINST),
        (not anywhere(_FOCUSING, words), {Kind.FOCUS}, _RULED_OUT),
        (times, {Kind.WISH}, _AGAINST**2),
        (not anywhere(_RINGING, words), {Kind.ALARM}, _RULED_OUT),
    ]
    return ((kinds, factor) for shown, kinds, factor in signs if shown)


def _is_an_errand(words: Words, form: Form) -> bool:
    """It opens with the verb of one. After "I need to", even "cancel" and "move" are such verbs."""
    heart = framing.without_lead_in(words)
    if not heart or any(word.key in classes.LISTS | classes.CALENDARS for word in words):
        return False
    if framing.is_owed(framing.without_fillers(words)):
        return heart[0].key in classes.VERBS - {"go", "get"}
    return form is Form.COMMAND and heart[0].key not in classes.SHOWING | classes.REMOVING | _OF_OTHER_KINDS


def _does_away_with_something(words: Words) -> bool:
    return anywhere(_DOING_AWAY, words) and not anywhere("(dont | do not) (cancel | delete | remove)", words)


def _names_a_day_and_an_hour(times: list[Phrase]) -> bool:
    """Of one occasion, which opening hours are not."""
    return any(one.times for one in times) and any(one.said & DAY_FIELDS and not one.repeats for one in times)


def _is_for_a_day(words: Words) -> bool:
    """As homework is in "seminar reading for Wednesday", and an occasion in "party for Saturday" is not."""
    days = (span.start for span in spans(words) if span.start > 1 and not span.phrase.is_exact)
    before = (words[at - 2].key for at in days if words[at - 1].key == "for")
    return any(not (key in classes.HAPPENINGS | classes.CALENDARS or classes.is_past(key)) for key in before)


def _asks_about_a_list(words: Words) -> bool:
    """It names a list or the calendar, asks to know something, and asks for nothing to be put there."""
    putting = any(word.key in PUTTING and not (at and words[at - 1].key == "i") for at, word in enumerate(words))
    return anywhere(_WANTING_TO_KNOW, words) and not putting and destination_in(words) is not None
