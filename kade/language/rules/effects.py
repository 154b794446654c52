"""Side effects, and how a med is working."""

from kade.domain.core.walltime import Clock
from kade.language.guards import is_plain
from kade.language.intents.common import Intent
from kade.language.intents.meds import NoteEffect
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.past import past_of
from kade.language.times.phrase import Phrase
from kade.language.words import Words, bare, keys, spelled

rule = Rulebook[Intent]()

_SYMPTOMS = (
    *("headache", "migraine", "nausea", "nauseous", "dizz", "jitter", "anxious", "anxiety", "irritab", "crash"),
    *("insomnia", "appetite", "dry mouth", "drowsy", "sleepy", "tired", "fatigue", "fog", "palpitation", "heart"),
    *("rebound", "wore off", "wearing off", "kicked in", "stomach", "rash", "sweat", "tics", "shak", "tremor"),
    *("mood", "focused", "couldnt sleep", "cant sleep", "slept", "side effect", "zombie", "wired", "pain", "sick"),
    *("threw up", "threw it", "vomit", "puked"),
)


def names_a_symptom(words: Words) -> bool:
    return any(f" {sign}" in f" {keys(words)}" for sign in _SYMPTOMS)


def _noted(clock: Clock, text: str, past: Phrase | None, *, guessed: bool = False) -> NoteEffect | None:
    """A stretch such as "last night" is placed at its middle, or now if that is still to come."""
    if past is None:
        return NoteEffect(text=text, guessed=guessed)
    when = past_of(past, clock)
    if when.start > clock.now:
        return None
    at = min(when.start + (when.end - when.start) / 2, clock.now) if when.end else when.start
    return NoteEffect(text=text, at=at, guessed=guessed)


@rule(
    "[log | record | track | add] [a] (side effect | side effects | symptom | med note) <body> [<past>]",
    mood=Mood.STATEMENT,
    priority=Priority.SPECIAL,
)
def side_effect(clock: Clock, body: Words, past: Phrase | None = None) -> Intent | None:
    return (
        _noted(clock, spelled(body), past) if is_plain(body, timed=True) and body[0].key not in ("of", "from") else None
    )


@rule("(log | record) [a | that] <body> [<past>]", priority=Priority.LOOSE)
def symptom(clock: Clock, body: Words, past: Phrase | None = None) -> Intent | None:
    return _noted(clock, spelled(body), past) if names_a_symptom(body) and is_plain(body, timed=True) else None


@rule("[i] crashed [hard] <past>", mood=Mood.STATEMENT, priority=Priority.GUESS)
def crashed(clock: Clock, past: Phrase) -> Intent | None:
    return _noted(clock, "crashed", past, guessed=True)


@rule("<lead> [<past>]", mood=Mood.STATEMENT, priority=Priority.GUESS)
def how_it_works(clock: Clock, lead: Words, past: Phrase | None = None) -> Intent | None:
    """As in "the Vyvanse wore off at 2"."""
    turns = keys(lead[-2:]) in ("wore off", "wearing off", "kicked in", "kicking in")
    return (
        _noted(clock, bare(lead), past, guessed=True)
        if turns and len(lead) <= 6 and is_plain(lead, timed=True)
        else None
    )
