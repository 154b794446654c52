"""Fills in news of a dose or a med. Each is said again in words that the exact rules read, and waits for a yes."""

from collections.abc import Iterator
from datetime import timedelta

from kade.domain.core.medicines import COMMON
from kade.language import word_classes as classes
from kade.language.guards import NEGATIONS
from kade.language.intents import AddMed, Pause, Skip, Took
from kade.language.loose import framing
from kade.language.loose.intents import Perhaps, Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.questions import days_asked
from kade.language.loose.said import Reading, Said
from kade.language.med_intents import NoteEffect, NotTaken, Recalled
from kade.language.patterns import leading
from kade.language.reader import read
from kade.language.rules.welcome import Topic, Welcome
from kade.language.slots import UNITS
from kade.language.words import bare, vocabulary
from kade.models.choices import Kind as RowKind
from kade.models.meds import Recall

_TAKING = """
    [i | im | i am | ive] [also | just | now] (take | taking | on | started [on | taking] | have [got] | got | use) [a]
    | [my] (doctor | doc | dr | psych | gp) (put me on | prescribed [me] | started me on | gave me)
    | new (prescription | med) | my meds are | track [my]
"""
_SOMEONE_ELSES = vocabulary("his her their gave")
_STOPPING = vocabulary("stop stopped stopping quit discontinued")


def _is_about_their_meds(said: Said) -> bool:
    """It names one of them, or none at all. A drug that Kade does not know is never logged as one that it does."""
    general = said.keys & (classes.MEDICINES | {"it", "them", "one"}) and not said.keys & COMMON.keys()
    return bool(said.med_names and (said.med or general)) and not said.keys & _SOMEONE_ELSES


def _name(said: Said) -> str:
    """Kade may know which med "the booster" is, and must not take it for any dose that happens to be open."""
    return said.med or ("booster" if "booster" in said.keys else "")


def took(said: Said) -> Iterator[Reading]:
    if _is_about_their_meds(said) and not (said.keys & NEGATIONS) - {"forgot"}:
        yield (Perhaps.of(Took(name=_name(said), past=said.past)),)
    if said.keys & classes.MEDICINES or said.med:
        yield (Respond(kind=Kind.TOOK, keepable=said.text),)


def missed(said: Said) -> Iterator[Reading]:
    if not _is_about_their_meds(said):
        return
    yield from _pause(said)
    name = _name(said)
    if said.keys & {"actually", "said", "lied"}:
        yield (Perhaps.of(NotTaken(name=name, past=said.past)),)
    if said.keys & {"forgot", "missed", "spaced", "slept"}:
        yield (Perhaps.of(Recalled(name=name, past=said.past, recall=Recall.FORGOTTEN)),)
    yield (Perhaps.of(Skip(name=name, past=said.past, kind=None if name else RowKind.DOSE)),)
    if name and not said.med:
        yield (Respond(kind=Kind.TOOK),)


def _pause(said: Said) -> Iterator[Reading]:
    """As in "no Ritalin this week"."""
    days = days_asked(said.words, said.clock)
    off = said.keys & (NEGATIONS | {"off", "break", "skip", "skipping", "holiday"})
    if not (days and off and said.med) or any(span.phrase.repeats for span in said.times):
        return
    if "until" in said.keys:
        yield (Perhaps.of(Pause(name=said.med, resumes_on=days[1])),)
    elif days[0] == said.clock.today < days[1]:
        yield (Perhaps.of(Pause(name=said.med, resumes_on=days[1] + timedelta(1))),)


def med_change(said: Said) -> Iterator[Reading]:
    yield from _pause(said)
    for command in _as_commands(said):
        intent = read(command, said.clock)
        if isinstance(intent, AddMed) and not intent.is_timed and intent.name.casefold() in COMMON:
            yield (Welcome(topic=Topic.ONE_MED, med=f"{intent.name} {intent.amount}".strip()),)
        elif intent and isinstance(intent, AddMed) != bool(said.med):
            yield (Perhaps.of(intent),)
    if said.med or said.keys & classes.MEDICINES:
        yield (Respond(kind=Kind.MED_CHANGE, keepable=said.text),)


def _as_commands(said: Said) -> Iterator[str]:
    words, med = said.words, said.med
    timed = {at for span in said.times for at in range(span.start, span.end)}
    numbers = [at for at, word in enumerate(words) if word.is_number and at not in timed]
    if not med:
        heart = framing.without_lead_in(words)
        if said.keys & classes.MEDICINES:
            yield f"add med {bare(heart[leading(_TAKING, heart) :])}"
    elif said.keys & _STOPPING or ("off" in said.keys and not said.times):
        yield f"stop taking {med}"
    elif not numbers:
        yield from (f"move {med} to {bare(words[one.start : one.end])}" for one in said.times if one.phrase.times)
    elif said.keys & {"left", "last", "remaining"}:
        yield f"i have {words[numbers[0]].key} {med} left"
    elif said.keys & {"refill", "refilled", "picked", "bottle", "collected"}:
        yield f"refilled {med} {words[numbers[0]].key}"
    elif said.keys & {"to", "now"}:
        unit = next((word.text for word in words[numbers[-1] + 1 :][:1] if word.key in UNITS), "mg")
        start = "".join(f" starting {bare(words[one.start : one.end]).removeprefix('from ')}" for one in said.times[:1])
        yield f"change {med} to {words[numbers[-1]].key} {unit}{start}"


def symptom(said: Said) -> Iterator[Reading]:
    """For someone on meds it goes beside the doses, where a prescriber would look for it."""
    if said.med_names:
        yield (NoteEffect(text=said.text), Respond(kind=Kind.SYMPTOM))
    yield (Respond(kind=Kind.SYMPTOM),)
