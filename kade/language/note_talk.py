"""Ordinary talk about a note that Kade may hold. Each reading stands only if there is such a note."""

from kade.domain.core import names
from kade.domain.core.walltime import Clock
from kade.language.common_patterns import MY
from kade.language.guards import NEGATIONS, has_second_request
from kade.language.intents.common import Intent, Show, View
from kade.language.intents.memory import ForgetThat, UpdateNote
from kade.language.loose import framing
from kade.language.patterns import leading
from kade.language.rulebook import Mood, Priority, Rulebook
from kade.language.times.grammar import limited_effort
from kade.language.words import Words, bare, is_set_off, spelled, split

rule = Rulebook[Intent]()

_LONGEST = 25
_OOPS = "[no | nope | sorry | oops] [wait | actually] [(thats | that note is | that is) wrong]"


def read(text: str, clock: Clock) -> Intent | None:
    words = split(text)
    words = words if leading("no | sorry | oops | wait | actually", words) else framing.without_fillers(words)
    if not 0 < len(words) <= _LONGEST:
        return None
    with limited_effort():
        return rule.read(words, clock, Mood.QUESTION if "?" in text else Mood.STATEMENT)
    return None


def with_new_value(note: str, update: UpdateNote) -> str:
    """The note with its value replaced. Empty unless it states one value of that subject, and of the same sort."""
    words = split(note)
    verbs = [at for at, word in enumerate(words) if word.key in ("is", "are")]
    if len(verbs) != 1 or any(is_set_off(word) or word.key == "and" for word in words[1:]):
        return ""
    opening, old = words[: verbs[0] + 1], words[verbs[0] + 1 :]
    said = names.terms(update.subject)  # "The locker" may mean "my locker code", but "the code" is not "Sam's code".
    is_its_subject = said == names.terms(bare(opening))[: len(said)]
    is_a_secret = any(word.key == "password" for word in opening)
    is_alike = is_a_secret or _sort_of(old) == _sort_of(split(update.value)) != ""
    return f"{bare(opening)} {update.value}" if is_its_subject and is_alike else ""


def _sort_of(value: Words) -> str:
    """A place replaces a place, and a number a number. "My phone is dead now" replaces no phone number."""
    if leading("in | on | under | at | with | behind | by | next to | inside", value):
        return "place"
    return "number" if any(map(str.isdecimal, bare(value))) else ""


@rule(
    f"(change | update | correct) {MY} <project> to <body>",
    f"{MY} <project> (is now | are now | [has | got | was] changed to) <body>",
    f"{MY} <project> (is | are) <body> now",
    f"{MY} new <project> is <body>",
    f"(no | sorry | oops | wait | actually) [wait | actually] {MY} <project> is <body> [not <lead>]",
    mood=Mood.STATEMENT,
)
def new_value(project: str, body: Words, lead: Words = ()) -> UpdateNote | None:
    """As in "the wifi password is tulip99 now"."""
    names_nothing = project.lower() in ("it", "that", "this") or leading("no | wait | actually | new", split(project))
    return None if names_nothing or has_second_request(body) else UpdateNote(subject=project, value=spelled(body))


@rule(f"{_OOPS} (its | it is | it should be | should be) <body> [not <lead>]", mood=Mood.STATEMENT)
def corrected_value(body: Words, lead: Words = ()) -> UpdateNote | None:
    """Only a code or a number is surely the value of the note just taken."""
    is_a_code = len(body) <= 3 and any(map(str.isdecimal, bare(body))) and not body[-1].key.isalpha()
    return UpdateNote(value=spelled(body)) if is_a_code else None


@rule(
    "<body> [so] [you can] (forget [about] (that | it) | (delete | remove) that note) [now]",
    f"[you can] forget [about | everything about] {MY} <body>",
    f"[i] (dont | do not | no longer) need {MY} <body> note [anymore | any more | now]",
    mood=Mood.STATEMENT,
    priority=Priority.LOOSE,
)
def forget(body: Words) -> ForgetThat | None:
    is_about_forgetting = body[-1].key in NEGATIONS | {"i", "me", "always", "ill", "will"} or body[0].key == "to"
    return None if is_about_forgetting else ForgetThat(words=bare(body))


rule.fixed(ForgetThat(), "(delete | remove | forget) (the | my | that) (last | latest) note")
rule.fixed(Show(view=View.NOTES), "what did i just (note | save | write down) | whats my last note", mood=Mood.QUESTION)
