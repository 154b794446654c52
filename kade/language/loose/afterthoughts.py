"""A short message that amends what was just stored: "no, the dentist", "about the lease", "that's a note"."""

from rapidfuzz.distance import OSA

from kade.domain.core.walltime import Clock
from kade.language import reader
from kade.language import word_classes as classes
from kade.language.common_patterns import CAN_YOU
from kade.language.guards import NEGATIONS
from kade.language.intents.common import Intent, Rename, SmallTalk
from kade.language.intents.repeats import OtherHalf
from kade.language.loose import framing
from kade.language.loose.clauses import Clause
from kade.language.loose.forms import Form, form_of
from kade.language.loose.intents import Instead, MakeItA, Perhaps
from kade.language.loose.said import Said
from kade.language.names import target_of
from kade.language.patterns import fits, leading, matches
from kade.language.times.time_spans import spans
from kade.language.words import Word, Words, bare, is_set_off, spelled, split
from kade.models.choices import Kind

_LONGEST = 14
_KINDS = {
    Kind.TODO: "todo | to do | job [to do] | chore | errand | thing to do",
    Kind.NOTE: "note",
    Kind.EVENT: "[calendar] event | appointment | appt | calendar entry",
    Kind.REMINDER: "reminder",
}
_A_KIND = f"[a] ({' | '.join(_KINDS.values())})"
_REALLY = "[actually | just | really | only]"
_IS = f"(is | was | should {_REALLY} (be | have been) | (is | was) (meant | supposed) to be) {_REALLY}"
_IT_IS = f"((it | that | this) {_IS} | (its | thats) [actually | just | really | only | (meant | supposed) to be])"
_NOT = f"(not | instead of) [as] {_A_KIND}"
_ANOTHER_KIND = (
    f"({_IT_IS} | i meant [it] [as] | as) [a] <kind> [{_NOT}]",
    f"[{_IT_IS}] {_NOT} [but | {_IT_IS} | make it] [a] <kind>",
    f"<name> (isnt | is not | shouldnt be) {_A_KIND} (but | {_IT_IS} | make it) [a] <kind>",
    f"<name> {_IS} a <kind> [{_NOT}]",
    f"(make | turn | change | save | keep | put | add) <name> [into | to | as] a <kind> [{_NOT} | instead]",
)
_MEANING = "i (meant | mean | said) [to say] | [that | it] should (say | be) | make (it | that) | typo"
_STOPPING = "no | nope | sorry | oops | whoops | wait | oh | actually"
_RESTATING = f"""
    [{_STOPPING}] [{_STOPPING}] (i (meant | said) | dont (delete | cancel | remove | move | snooze) it [just])
"""
_GOING_ON = "about | re | regarding | for | with | from | to (ask | see | say | check)"
_IDIOMS = "for (sure | real | now | good | once | later | the record) | about (time | to | right | that | done)"


def read(text: str, last: str) -> Intent | None:
    """`last` is the title of the one thing that the message before this stored, if it stored just one."""
    words = split(text)
    if not 0 < len(words) <= _LONGEST or "?" in text:
        return None
    if another_kind := _another_kind(words):
        return another_kind
    if last and leading("and (ask | tell | see) (about | if | him | her | them)", words):
        return Rename(title=f"{last} {spelled(words)}")
    if last and fits("am | pm", words):
        return OtherHalf(pm=words[0].key == "pm")
    if not last or spans(words):
        return None
    if leading(_GOING_ON, words) and form_of(words) is Form.PHRASE and words[1:] and not leading(_IDIOMS, words):
        return Rename(title=f"{last} {spelled(words)}")
    return _correction(text, words, split(last))


def what_was_meant(text: str, clock: Clock) -> Instead | None:
    """From "no, I meant the urns" or "don't delete it, just tick it off"."""
    words = split(text)
    size = leading(_RESTATING, words)
    if not (size and words[size:]) or len(words) > _LONGEST:
        return None
    rest = spelled(words[size:])
    intent = reader.read(rest, clock)
    if intent and not isinstance(intent, SmallTalk):
        return Instead(request=intent.dump())
    said = Said(Clause(rest), clock)
    return Instead(terms=said.terms()) if said.form is Form.PHRASE and said.terms() and not said.times else None


def _another_kind(words: Words) -> MakeItA | None:
    words = framing.without_closing(words[leading(f"({_STOPPING}) [{_STOPPING}]", words) :])
    words = words[leading(CAN_YOU, words) :]
    for pattern in _ANOTHER_KIND:
        for found in matches(pattern, words, lambda _: 6):
            slots = {slot: words[start:end] for slot, start, end in found}
            into = next((kind for kind in _KINDS if leading(_KINDS[kind], slots["kind"]) == len(slots["kind"])), None)
            target = target_of(slots.get("name", ()))
            if into and target:
                return MakeItA(name=target["name"], into=into, guessed=True)
    return None


def _correction(text: str, words: Words, old: Words) -> Intent | None:
    """One that says it is a correction, or mends a slip, is made at once. Any other waits for a yes."""
    stopped = leading(f"({_STOPPING}) [{_STOPPING}]", words)
    size = stopped + leading(f"{_MEANING} | its", words[stopped:])
    is_marked = "*" in (text.strip()[0], text.strip()[-1]) or bool(leading(_MEANING, words[stopped:]))
    new, wrong = framing.cut_at_not(words[size:])
    if not (new and old and (size or is_marked or wrong)) or any(word.key in NEGATIONS for word in new):
        return None
    if mended := _with_a_word_replaced(old, new, wrong):
        return Rename(title=mended)
    is_apart = is_marked or (size and is_set_off(new[0])) or leading("oops | whoops", words)
    return _retitled(old, new, is_marked=is_marked) if is_apart else None


def _retitled(old: Words, new: Words, *, is_marked: bool) -> Intent | None:
    """A whole errand takes the title's place. A bare thing keeps its verb: "call the vet", "no, the dentist"."""
    form = form_of(new)
    if form is Form.COMMAND and is_marked:
        return Rename(title=framing.title_of(new))
    if form is Form.PHRASE and old[1:] and old[0].key in classes.VERBS:
        renaming = Rename(title=f"{old[0].text} {spelled(new)}")
        return renaming if is_marked and len(old) <= 3 else Perhaps.of(renaming)
    return None


def _with_a_word_replaced(old: Words, new: Words, wrong: Words) -> str:
    """The title with `new` in the place of the `wrong` words or, if none are named, of the one word that it is like."""
    if wrong:
        places = [at for at in range(len(old)) if [w.key for w in old[at : at + len(wrong)]] == [w.key for w in wrong]]
    else:
        places = [at for at, word in enumerate(old) if len(new) == 1 and _is_a_slip(word, new[0])]
        places = [at for at in places if at or old[0].key not in classes.VERBS or new[0].key in classes.VERBS]
    if len(places) != 1:
        return ""
    at, end = places[0], places[0] + (len(wrong) or 1)
    start = "".join(word.text + word.after for word in old[:at])
    return f"{start}{bare(new)}{old[end - 1].after}{''.join(word.text + word.after for word in old[end:])}".strip()


def _is_a_slip(old: Word, new: Word) -> bool:
    if old.is_number or new.is_number:
        return old.is_number and new.is_number
    return 0 < OSA.distance(old.key, new.key) <= 1 + (len(new.key) > 5)
