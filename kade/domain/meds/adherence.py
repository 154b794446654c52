"""What became of each dose over a range of days, counted by med and as CSV."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta

from kade.domain.core.errors import Reason, Refusal
from kade.domain.core.scope import Scope
from kade.domain.meds import doses, meds
from kade.models.choices import DoseStatus
from kade.models.meds import Dose, Med, Recall

MAX_RANGE = timedelta(days=366 * 20)


@dataclass(frozen=True)
class Adherence:
    """`forgotten` doses are among the `skipped`, and `unsure` ones among the `missed` or `not_reminded`."""

    med: Med
    doses: list[Dose]

    @property
    def counts(self) -> dict[str, int]:
        statuses = (DoseStatus.TAKEN, DoseStatus.SKIPPED, DoseStatus.MISSED, DoseStatus.NOT_REMINDED)
        scheduled = Counter(dose.status for dose in self.doses if dose.slot is not None)
        counts = {status.value: scheduled[status] for status in statuses}
        counts["scheduled"] = sum(counts.values())
        counts["unscheduled"] = len(self.doses) - counts["scheduled"]
        for recall in (Recall.FORGOTTEN, Recall.UNSURE):
            counts[recall.value] = sum(dose.recall is recall for dose in self.doses)
        return counts

    @property
    def outcomes(self) -> Counter[str]:
        """The scheduled doses by their outcome in words, each counted once."""
        return Counter(doses.outcome(dose) for dose in self.doses if dose.slot is not None)

    @property
    def former_names(self) -> list[str]:
        return [*dict.fromkeys(dose.name for dose in self.doses if dose.name != self.med.name)]


def history(scope: Scope, first: date, last: date, med: Med | None = None) -> list[Dose]:
    """The settled doses of those days, both included."""
    if last < first:
        raise Refusal(Reason.INVALID, "“From” is after “To”. Pick an earlier first day.", "first")
    if last - first > MAX_RANGE or first.year < 1990 or last.year > 2200:
        raise Refusal(Reason.INVALID, "A report covers 20 years at most, between 1990 and 2200.", "first")
    rows = doses.between(scope, *scope.clock.span_of(first, last), med)
    return [dose for dose in rows if dose.status is not DoseStatus.PENDING]


def by_med(scope: Scope, rows: list[Dose]) -> list[Adherence]:
    grouped: dict[int, list[Dose]] = {}
    for dose in rows:
        grouped.setdefault(dose.med_id, []).append(dose)
    return [Adherence(scope.get(Med, med_id), own) for med_id, own in grouped.items()]


def _cell(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def as_csv(scope: Scope, first: date, last: date, med: Med | None = None) -> str:
    """A row for each dose. A renamed med has its present name throughout."""
    names = {row.id: row.name for row in meds.every(scope)}
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["med", "amount", "label", "due_at", "status", "taken_at", "scheduled"])
    for dose in history(scope, first, last, med):
        due, taken = (at and scope.clock.local(at).isoformat(timespec="minutes") for at in (dose.due_at, dose.taken_at))
        texts = map(_cell, (names[dose.med_id], dose.amount, dose.label))
        writer.writerow([*texts, due, doses.outcome(dose), taken, "no" if dose.slot is None else "yes"])
    return output.getvalue()
