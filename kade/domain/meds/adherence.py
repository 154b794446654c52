"""The dose history that a clinician wants to see."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import doses
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med

MAX_RANGE = timedelta(days=366 * 20)


@dataclass(frozen=True)
class Adherence:
    med: Med
    taken: int
    skipped: int
    missed: int
    not_reminded: int
    unscheduled: int

    @property
    def scheduled(self) -> int:
        return self.taken + self.skipped + self.missed + self.not_reminded

    @property
    def rate(self) -> float | None:
        return self.taken / self.scheduled if self.scheduled else None


def history(scope: Scope, first: date, last: date, med: Med | None = None) -> list[Dose]:
    """The settled doses of those days, both included."""
    if not timedelta(0) <= last - first <= MAX_RANGE or first.year < 1990 or last.year > 2200:
        raise Refusal(Reason.INVALID, "A report runs forward, for 20 years at most.", "first")
    rows = doses.between(scope, scope.clock.start_of(first), scope.clock.span_of(last)[1], med)
    return [dose for dose in rows if dose.status is not DoseStatus.PENDING]


def by_med(scope: Scope, first: date, last: date, med: Med | None = None) -> list[Adherence]:
    tallies: dict[int, Counter[str]] = {}
    for dose in history(scope, first, last, med):
        tallies.setdefault(dose.med_id, Counter())["unscheduled" if dose.slot is None else dose.status] += 1
    columns = ("taken", "skipped", "missed", "not_reminded", "unscheduled")
    return [Adherence(scope.get(Med, med_id), *(tally[c] for c in columns)) for med_id, tally in tallies.items()]


def _cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def as_csv(scope: Scope, first: date, last: date, med: Med | None = None) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["med", "amount", "label", "due_at", "status", "taken_at", "scheduled"])
    for dose in history(scope, first, last, med):
        due, taken = (at and scope.clock.local(at).isoformat(timespec="minutes") for at in (dose.due_at, dose.taken_at))
        texts = map(_cell, (dose.name, dose.amount, dose.label))
        writer.writerow([*texts, due, doses.STATUS_WORDS[dose.status], taken, "no" if dose.slot is None else "yes"])
    return output.getvalue()
