"""What the classifier takes for news of a dose or a med, but kade.language.health could not read."""

from collections.abc import Iterator

from kade.domain.core.medicines import COMMON
from kade.language import word_classes as classes
from kade.language.guards import NEGATIONS
from kade.language.health.pieces import ERRANDS, SOMEONE_ELSE
from kade.language.intents.common import Skip, Took
from kade.language.intents.meds import NoteEffect, NotTaken, Recalled
from kade.language.loose.intents import Perhaps, Respond
from kade.language.loose.kinds import Kind
from kade.language.loose.said import Reading, Said
from kade.language.patterns import anywhere
from kade.language.rules.effects import names_a_symptom
from kade.language.rules.welcome import Topic, Welcome
from kade.language.words import vocabulary
from kade.models.choices import Kind as RowKind
from kade.models.meds import Recall

_OF_TAKING = vocabulary("take took taken had did done do got get swallowed missed skipped spaced slept left lied")
_OF_ANOTHER = f"""
    {" | ".join(sorted(SOMEONE_ELSE - {"gave", "give"}))} | hes | shes | has (a | the | covid | flu)
    | (is | are) [off | home | out | really | still] (sick | ill | unwell | poorly | throwing up)
"""


def _is_about_their_meds(said: Said) -> bool:
    """It names one of them, or none at all. A drug that Kade does not know is never logged as one that it does."""
    general = said.keys & (classes.MEDICINES | {"it", "them", "one"}) and not said.keys & COMMON.keys()
    return bool(said.med_names and (said.med or general)) and not said.keys & SOMEONE_ELSE


def _name(said: Said) -> str:
    """Kade may know which med "the booster" is, and must not take it for any dose that happens to be open."""
    return said.med or ("booster" if "booster" in said.keys else "")


def _has_details(said: Said) -> bool:
    """Whether it holds an amount, a time or another verb, which an offer about the usual dose would leave out."""
    has_a_number = "half" in said.keys or any(map(str.isdecimal, "".join(said.keys)))
    is_to_come = any(key.startswith("tomorrow") for key in said.keys) or (bool(said.times) and said.past is None)
    verbs = {key for key in said.keys if key in classes.VERBS or classes.is_past(key)}
    return has_a_number or is_to_come or bool(verbs - _OF_TAKING)


def took(said: Said) -> Iterator[Reading]:
    if _is_about_their_meds(said) and not (said.keys & NEGATIONS) - {"forgot"} and not _has_details(said):
        yield (Perhaps.of(Took(name=_name(said), past=said.past)),)
    if said.keys & classes.MEDICINES or said.med:
        yield (Respond(kind=Kind.TOOK, keepable=said.text),)


def missed(said: Said) -> Iterator[Reading]:
    if not _is_about_their_meds(said) or _has_details(said):
        return
    if names_a_symptom(said.words) and not said.keys & (_OF_TAKING | {"taking", "skip", "skipping", "forgot"}):
        yield from symptom(said)
    name = _name(said)
    if said.keys & {"actually", "said", "lied"}:
        yield (Perhaps.of(NotTaken(name=name, past=said.past)),)
    if said.keys & {"forgot", "missed", "spaced", "slept"}:
        yield (Perhaps.of(Recalled(name=name, past=said.past, recall=Recall.FORGOTTEN)),)
    yield (Perhaps.of(Skip(name=name, past=said.past, kind=None if name else RowKind.DOSE)),)
    if name and not said.med:
        yield (Respond(kind=Kind.TOOK),)


def med_change(said: Said) -> Iterator[Reading]:
    """An errand, or what someone else takes, is left for the kinds that add."""
    is_theirs = not said.keys & (SOMEONE_ELSE | ERRANDS)
    if is_theirs and not said.med_names and said.keys & classes.MEDICINES:
        yield (Welcome(topic=Topic.ONE_MED),)
    if is_theirs and (said.med or said.keys & classes.MEDICINES):
        yield (Respond(kind=Kind.MED_CHANGE, keepable=said.text),)


def symptom(said: Said) -> Iterator[Reading]:
    """For someone on meds it goes beside the doses, where a prescriber would look for it."""
    is_good = said.keys & {"great", "good", "better", "amazing", "focused"} and not said.keys & NEGATIONS
    is_someone_elses = not said.keys & {"i", "im", "me"} and anywhere(_OF_ANOTHER, said.words)
    if is_someone_elses:
        yield (Respond(kind=Kind.ASIDE, keepable=said.text),)
    if said.med_names:
        yield (NoteEffect(text=said.text), Respond(kind=Kind.GLAD if is_good else Kind.SYMPTOM))
    yield (Respond(kind=Kind.SYMPTOM),)
