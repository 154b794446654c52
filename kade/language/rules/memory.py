"""Notes and habits."""

from dataclasses import replace
from datetime import time

from kade.domain.core.walltime import Clock
from kade.language.guards import has_second_command, has_second_request, has_time
from kade.language.intents.common import AddHabit, AddNote, Cancel, Intent, Recall, Rename
from kade.language.intents.memory import AddToNote, HabitRecord, MakeHabit
from kade.language.names import IT, Target
from kade.language.patterns import fits, leading
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.extract_time import lift
from kade.language.times.moments import SaidTime
from kade.language.times.phrase import Phrase
from kade.language.times.when import when_of
from kade.language.weekly_aim import without_weekly_aim
from kade.language.word_classes import MEDICINES
from kade.language.words import Words, bare, is_set_off, is_under_a_heading, keys, spelled, split
from kade.models.choices import Kind
from kade.models.recurrence import Unit

rule = Rulebook[Intent]()

_CORRECT = "(correct | fix | change | update | edit)"
_WISHING = (
    "(i (want | need | (would | should) like) to | id like to | i wanna | im trying to | help me) [try (and | to)]"
)
_NO_NOTE = "remind me | [of] (that | this | it) for (the | my)"
_THE = "[the | my | our | a]"


@rule(
    "note to self [that] <note>",
    "((take | make | add | save | leave) [a] note | [new | quick] note [down]) [that | of | saying] <note>",
    "((jot | write) [this] down | save this) [that] <note>",
    priority=Priority.SPECIAL,
    mood=Mood.QUESTION,
)
def add_note(note: Words) -> AddNote | None:
    """A note may say anything, even end in a "?", but another request must not be lost in it."""
    if has_second_command(note) or note[0].key == "to" or keys(note) == "that" or leading(_NO_NOTE, note):
        return None
    text = spelled(note)
    return AddNote(text=text + "?" if note[-1].after.strip() == "?" else text)


@rule("(keep this | journal | diary) <note>", priority=Priority.SPECIAL)
def under_a_heading(note: Words) -> Intent | None:
    return add_note(note) if is_under_a_heading(note) else None


@rule(
    "(remember | keep in mind) that <text>",
    "remember this <text>",
    "(fyi | for the record) <text>",
    priority=Priority.SPECIAL,
)
def remember_that(text: str) -> AddNote | None:
    """With a time in it, it may be asking for a reminder."""
    words = split(text)
    return (
        None if has_time(words) or has_second_request(words) or " took " in f" {keys(words)} " else AddNote(text=text)
    )


@rule("remember <body>", mood=Mood.STATEMENT, priority=Priority.LOOSE)
def remember_a_fact(body: Words) -> Intent | None:
    """As in "remember I owe Sam 80". "Remember I need to call" is a thing to do."""
    is_a_fact = leading("(i | we) (owe | lent | left | put | keep | like | prefer | parked)", body)
    return remember_that(spelled(body)) if is_a_fact else None


@rule(
    f"where (did i | have i | do i | did we) (put | leave | left | keep | park | store | hide | save) {_THE} <body>",
    "(where (is | are) | wheres) (my | our | the) <body>",
    f"[do you (remember | know) | remind me] where i (put | left | keep | parked) {_THE} <body>",
    f"what did i (note | say | write [down] | tell you) about {_THE} <body>",
    f"what do (you | i) (know | remember | have) (about | on) {_THE} <body>",
    f"((search | check) [my] notes [for | about] | recall) {_THE} <body>",
    f"(find | show) [me] [my | the] (note | notes) (about | on | for) {_THE} <body>",
    f"([do i have] any notes | notes) (about | on) {_THE} <body>",
    mood=Mood.QUESTION,
)
def recall(body: Words) -> Recall | None:
    return None if has_second_request(body) else Recall(query=bare(body))


rule.fixed(Recall(query="park"), "where did (i | we) park", mood=Mood.QUESTION)


@rule(
    f"{_CORRECT} (the | my) note (about | on) {_THE} <project> to [say] <text>",
    f"{_CORRECT} (the | my) <project> note to [say] <text>",
    priority=Priority.SPECIAL,
)
def correct_note(project: str, text: str) -> Rename:
    return Rename(name=project, kind=Kind.NOTE, title=text)


@rule(
    f"add to {_THE} (<project> note | note (about | on) {_THE} <project>) [that] <text>",
    f"add <text> to {_THE} (<project> note | note (about | on) {_THE} <project>)",
    priority=Priority.SPECIAL,
)
def add_to_note(project: str, text: str) -> AddToNote:
    return AddToNote(name=project, kind=Kind.NOTE, text=text)


@rule(f"forget (what i (said | told you | noted) about | where i (put | left) | that) {_THE} <title>")
def forget_note(title: str) -> Cancel:
    return Cancel(name="" if title == "note" else title, kind=Kind.NOTE)


@rule(
    "((add | create | start | track | build) [a] [new] | new) [<phrase>] (habit | action item) [called | named] <body>",
    "(add | track) <lead> as a [<phrase>] habit [<body>]",
    "(i want to | help me) (build | start | make) a [<phrase>] habit <body>",
    priority=Priority.SPECIAL,
)
def add_habit(clock: Clock, body: Words = (), phrase: Phrase | None = None, lead: Words = ()) -> AddHabit | None:
    words, aim = without_weekly_aim(_as_daily(lead + body))
    lifted = lift(words, phrase)
    when = when_of(_spread(lifted.phrase) + Phrase(recurs=True), clock)
    return AddHabit(title=lifted.text, repeat=when.repeat, days_a_week=aim) if lifted.text and when.repeat else None


@rule(
    f"{_WISHING} (get (in | into) | build | form | make) (the | a) habit of <body>",
    f"{_WISHING} make <body> a [daily] habit",
    f"{_WISHING} <body> [so | and] [can you | could you | please] (keep track of | track) (that | it | this) [for me]",
    mood=Mood.STATEMENT,
    priority=Priority.LOOSE,
)
def wants_a_habit(clock: Clock, body: Words) -> Intent | None:
    body = tuple(
        word._replace(key="at", text="at") if word.key == "say" and is_set_off(word) else word for word in body
    )
    is_a_dose = any(word.key in MEDICINES | {"inject"} for word in body)
    return None if is_a_dose or body[0].key in ("it", "that", "this") else add_habit(clock, body)


@rule(
    "(track | start tracking | help me track | keep track of) [my] <body>",
    "(im going to | im gonna) start <body> | (i aim to | im (trying | aiming) to) <body>",
    "([i] (want to | wanna) | id like to | [my | new] goal [is] [to]) [start] <body>",
    mood=Mood.STATEMENT,
    priority=Priority.LOOSE,
)
def wants_to_keep_up(clock: Clock, body: Words) -> Intent | None:
    """With no repeat, as in "track my parcel", it is a thing to do once."""
    if leading("be | get [a] reminded | have | set | add | a | take | know | see | remind | remember", body):
        return None
    phrase = lift(without_weekly_aim(_as_daily(body))[0], None).phrase
    repeats = without_weekly_aim(body)[1] or (phrase.repeats and phrase.unit not in (Unit.MONTH, Unit.YEAR))
    return wants_a_habit(clock, body) if repeats else None


@rule("(i (need | plan) to | im going to) <body>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def aim_for(clock: Clock, body: Words) -> Intent | None:
    """ "I need to swim twice a week" is a habit. With set days, it is as likely a chore."""
    return wants_to_keep_up(clock, body) if without_weekly_aim(body)[1] else None


@rule(
    "[no] [like | i meant [it] | i mean] as a habit [<phrase>]",
    "[no] (make | turn) <name> [into] a [<phrase>] habit",
    "[no] (make | turn) <name> [into] a habit <phrase>",
    "[no] (thats | its | that should be | it should be | i meant) a habit [not a (todo | reminder)] [<phrase>]",
    priority=Priority.SPECIAL,
)
def make_habit(clock: Clock, name: Target = IT, phrase: Phrase | None = None) -> MakeHabit:
    repeat = when_of(phrase + Phrase(recurs=True), clock).repeat if phrase else None
    return MakeHabit(name=name["name"], repeat=repeat, guessed=bool(name["name"]))


@rule(
    "[whats | what is | hows | how is | how long is | show [me] | check] [my | the] [current] [<name>] streak",
    "(whats | what is | hows | how is) my streak (for | on | with) <name>",
    mood=Mood.QUESTION,
    priority=Priority.SPECIAL,
)
def streak(name: Target = IT) -> HabitRecord:
    return HabitRecord(name=name["name"])


def _as_daily(words: Words) -> Words:
    """The "a day" of "read 10 pages a day" is the repeat."""
    is_per_day = fits("(a | per) day", words[-2:]) and not fits("times | twice | once", words[-3:-2])
    return (*words[:-2], *split(" daily")) if is_per_day else words


def _spread(phrase: Phrase) -> Phrase:
    """ "3 times a day", with no times given, is spread from 9am to 7pm."""
    if not phrase.per_day or phrase.times or not 1 < phrase.per_day <= 11:
        return phrase
    hours = (9 + round(10 * at / (phrase.per_day - 1)) for at in range(phrase.per_day))
    return replace(phrase, times=tuple(SaidTime(at=time(hour)) for hour in hours))
