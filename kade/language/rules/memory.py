"""Notes and habits."""

from kade.domain.walltime import Clock
from kade.language.guards import has_second_request, has_time
from kade.language.intents import AddHabit, AddNote, Cancel, Intent, Recall, Rename
from kade.language.lifting import lift
from kade.language.phrase import Phrase
from kade.language.rulebook import Mood, Rulebook
from kade.language.when import when_of
from kade.language.words import Words, bare, keys, split
from kade.models.choices import Kind

rule = Rulebook[Intent]()

_THE = "[the | my | our | a]"


@rule(
    "(note | take a note | make a note | add [a] note | new note | save a note | (jot | write) [this] down | note down) [that | of] <text>",
    "note to self <text>",
)
def add_note(text: str) -> AddNote | None:
    said = keys(split(text))
    return (
        None
        if " remind me " in f" {said} " or (said.startswith(("to ", "that")) and not text.startswith(("That", "that ")))
        else AddNote(text=text)
    )


@rule("(remember | keep in mind) that <text>", "remember this <text>", "(fyi | for the record) <text>")
def remember_that(text: str) -> AddNote | None:
    """With a time in it, it may be asking for a reminder."""
    words = split(text)
    return (
        None if has_time(words) or has_second_request(words) or " took " in f" {keys(words)} " else AddNote(text=text)
    )


@rule(
    f"where (did i | have i | do i | did we) (put | leave | left | keep | park | store | hide | save) {_THE} <body>",
    "(where (is | are) | wheres) (my | our | the) <body>",
    f"[do you (remember | know) | remind me] where i (put | left | keep | parked) {_THE} <body>",
    f"what (did i (note | say | write [down] | tell you) | do (you | i) (know | remember | have)) (about | on) {_THE} <body>",
    f"((search | check) [my] notes [for | about] | (find | show) [me] [my | the] (note | notes) (about | on | for) | recall) {_THE} <body>",
    f"([do i have] any notes | notes) (about | on) {_THE} <body>",
    mood=Mood.QUESTION,
)
def recall(body: Words) -> Recall | None:
    return None if has_second_request(body) else Recall(query=bare(body))


rule.fixed(Recall(query="park"), "where did (i | we) park", mood=Mood.QUESTION)


@rule(
    f"(correct | fix | change | update | edit) (the | my) (note (about | on) {_THE} <project> | <project> note) to [say] <text>"
)
def correct_note(project: str, text: str) -> Rename:
    return Rename(name=project, kind=Kind.NOTE, title=text)


@rule(f"forget what i (said | told you | noted) about {_THE} <title>")
def forget_note(title: str) -> Cancel:
    return Cancel(name=title, kind=Kind.NOTE)


@rule(
    "((add | create | start | track | build) [a] [new] | new) [<phrase>] (habit | action item) [called | named] <body>",
    "add <lead> as a [<phrase>] habit [<body>]",
)
def add_habit(clock: Clock, body: Words = (), phrase: Phrase | None = None, lead: Words = ()) -> AddHabit | None:
    lifted = lift(lead + body, phrase)
    when = when_of(lifted.phrase + Phrase(recurs=True), clock)
    return AddHabit(title=lifted.text, repeat=when.repeat) if lifted.text and when.repeat else None
