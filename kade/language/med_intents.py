"""Intents about a dose's record, a med's supply and how it is working."""

from datetime import datetime

from kade.language.intents import About, Intent
from kade.language.moments import Past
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


class WasAmount(Intent):
    """ "Actually it was two", of an as-needed dose just logged."""

    amount: str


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
