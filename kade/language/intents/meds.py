"""Intents about a dose's record, a med's supply and how it is working."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, Self

from kade.language.intents.common import About, EditMed, Intent
from kade.language.times.moments import Past, SaidTime
from kade.language.times.phrase import likely
from kade.models.meds import Recall, RefillStep


class NotTaken(About):
    """ "I didn't actually take it". It takes back a dose just logged, and otherwise means "not yet"."""

    label: str = ""
    past: Past | None = None


class Recalled(About):
    """ "I forgot my Lexapro last night", "mark it unsure"."""

    recall: Recall
    label: str = ""
    past: Past | None = None


class CorrectDose(About):
    """The dose just logged was another amount, or at another time, or was the one that `name` and `label` say."""

    label: str = ""
    past: Past | None = None
    amount: str = ""


class NotAtHand(Intent):
    """The open dose cannot be taken just now: "I left them at home"."""


class SwitchMed(About):
    """Stop this med, and take another at the same times."""

    to: str
    amount: str = ""
    starting: date | None = None


class AskNewTime(About):
    """ "I take it in the morning now", which does not say when in the morning."""

    daypart: str

    def answered(self, times: Sequence[SaidTime]) -> EditMed:
        return EditMed(kind=self.kind, ids=self.ids, move_to=tuple(likely(said, self.daypart) for said in times))


class NoteEffect(Intent):
    """ "log headache". A `guessed` one, such as "crashed at 3", means this only for someone who takes meds."""

    text: str
    at: datetime | None = None
    guessed: bool = False


class DoseUses(About):
    """ "A dose of Keppra uses 10 ml"."""

    count: float


class RunningLow(About):
    """ "I'm running low on Lexapro", which does not say how many are left."""


class PlanRefills(About):
    supply_days: int | None = None
    lead_days: int | None = None
    prescriber: str | None = None


class RefillNews(About):
    """ "The pharmacy is out of Vyvanse". `step` is what is now left to do."""

    step: RefillStep


class NameOnReport(Intent):
    name: str


class Together(Intent):
    """All that one message tells. If one asks, the answer brings the others. Unless `sure`, they wait for a yes."""

    requests: tuple[dict[str, Any], ...]
    sure: bool = True

    @classmethod
    def of(cls, intents: Sequence[Intent], *, sure: bool) -> Self:
        return cls(requests=tuple(intent.dump() for intent in intents), sure=sure)
