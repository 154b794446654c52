"""News of something known, and requests that lean on it. Where the name fits nothing, the message is read afresh."""

from kade.domain.core.walltime import Clock
from kade.language.guards import has_second_request, has_time, is_plain
from kade.language.held import edits
from kade.language.intents.common import AddNote, Done, Focus, Intent, Move, Reopen
from kade.language.intents.lists import Estimate, Shelve
from kade.language.intents.repeats import SetAim
from kade.language.loose.intents import Perhaps
from kade.language.names import IT, Target
from kade.language.patterns import leading
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.rules import items
from kade.language.times.moments import When
from kade.language.times.past import past_of
from kade.language.times.phrase import Phrase
from kade.language.weekly_aim import without_weekly_aim
from kade.language.words import Words, spelled
from kade.models.choices import Kind
from kade.models.todos import Shelf

rule = Rulebook[Intent](priority=Priority.GUESS)


@rule(
    "<name> (needs | need | has | have) to (go | be) [in | out | back | done | sent | posted | paid] by <when>",
    mood=Mood.STATEMENT,
)
def has_a_deadline(name: Target, when: When) -> Move | None:
    is_a_day = when.day and not (when.times or when.repeat)
    return Move(name=name["name"], kind=Kind.TODO, when=when, guessed=True) if is_a_day else None


@rule(
    "<name> (is | are) (on hold | blocked | stuck) [(until | by | on) <body>]",
    "<name> (is | are) waiting (on | for) <body>",
    "[i] (cant | cannot) (do | start | finish | send) <name> until <body>",
    mood=Mood.STATEMENT,
    priority=Priority.LAST_RESORT,
)
def held_up(name: Target, body: Words = ()) -> Shelve | None:
    if body and (has_time(body) or has_second_request(body)):
        return None
    return Shelve(**name, shelf=Shelf.WAITING, waits_for=spelled(body) if body else "", guessed=True)


@rule("<name> is [only | just | about | probably] [a] <minutes> (job | todo | [of] work)", mood=Mood.STATEMENT)
def is_a_small_job(name: Target, minutes: float) -> Estimate | None:
    return Estimate(**name, minutes=round(minutes), guessed=True) if 1 <= minutes < 24 * 60 else None


@rule("[im] (starting | working) [on] <name> [now] [and] check (on me | in [on me | with me]) in <minutes>")
def check_on_me(minutes: float, name: Target = IT) -> Focus | None:
    return Focus(**name, minutes=round(minutes)) if 1 <= minutes <= 24 * 60 else None


@rule(
    "(scrap | forget | leave | drop) <name> [today | for (now | today)] ill do (it | that) <when> [instead]",
    mood=Mood.STATEMENT,
    priority=Priority.USUAL,
)
def put_off(name: Target, when: When) -> Move:
    """The second half shows that the first does not mean "delete"."""
    return Move(**name, when=when, guessed=True)


@rule("[im | i am] [still] <body>", mood=Mood.STATEMENT)
def awaiting_word(body: Words) -> Shelve | None:
    if not leading("waiting (to hear | (on | for) a (reply | answer | response | call))", body) or not is_plain(body):
        return None
    return Shelve(name=spelled(body), shelf=Shelf.WAITING, or_add=True)


@rule("(undo | untick) <name>")
def not_done_after_all(name: Target) -> Perhaps | None:
    return Perhaps.of(Reopen(**name)) if name["name"] and not name["kind"] else None


@rule("[i] [also] <body> <past> [too | as well]", mood=Mood.STATEMENT, priority=Priority.LAST_RESORT)
def done_on_an_earlier_day(clock: Clock, body: Words, past: Phrase) -> Done | None:
    """As in "went to the gym yesterday"."""
    done, when = items.done_perhaps(body), past_of(past, clock)
    return done.but(past=when) if isinstance(done, Done) and clock.day_of(when.start) < clock.today else None


@rule("<body>", mood=Mood.STATEMENT)
def lent(body: Words) -> AddNote | None:
    """Who has the ladder is something to look up later."""
    is_a_loan = leading("[i | we | ive] (lent | loaned)", body) and body[2:]
    return AddNote(text=spelled(body)) if is_a_loan and not has_second_request(body) else None


@rule("(make | change | set | drop | cut) <name> [down] [to] <lead>", priority=Priority.SPECIAL)
def set_aim(name: Target, lead: Words) -> SetAim | None:
    rest, aim = without_weekly_aim(lead)
    return SetAim(**name, days_a_week=aim, guessed=True) if aim and not rest else None


@rule("make (the | my) <lead> (reminder | todo | event | one) say <text>", priority=Priority.SPECIAL)
def reworded(clock: Clock, lead: Words, text: str) -> Intent | None:
    return edits.renamed(clock, lead, text)
