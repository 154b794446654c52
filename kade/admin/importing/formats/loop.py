"""Loop Habit Tracker's "Export as CSV": Habits.csv, and a Checkmarks.csv for each habit and for all of them."""

import csv
import re
from collections.abc import Sequence
from io import StringIO
from itertools import islice

from kade.admin.importing.dates import Dates
from kade.admin.importing.files import File
from kade.admin.importing.found import MAX_ROWS, Found, FoundHabit, HabitDay, check_size, unreadable
from kade.admin.importing.tables import Line, Table, column_key, number_in, read_table
from kade.models.choices import Progress

COLUMNS = ("position", "name", "numrepetitions", "frequencynumerator")
COMPANIONS = ("checkmarks.csv", "scores.csv")
_TICKS = {"YES_MANUAL": Progress.DONE, "2": Progress.DONE, "SKIP": Progress.SKIPPED, "3": Progress.SKIPPED}
"""YES_AUTO, or 1, is a day that Loop filled in because the aim was met, and not one on which it was done."""
_THOUSANDTHS = 1000

Mark = tuple[str, str, str]
"""A date, a value and a note."""


def recognises(table: Table) -> bool:
    return table.has("name", "numrepetitions") or table.has("name", "frequencynumerator")


def read(found: Found, table: Table, beside: Sequence[File]) -> None:
    found.kind = "Loop Habit Tracker"
    checkmarks = [file for file in beside if file.path.name.lower() == "checkmarks.csv"]
    own = {int(number[1]): file for file in checkmarks if (number := re.match(r"(\d{3})\b", file.path.parent.name))}
    shared = next((read_table(file, ["date"]) for file in checkmarks if file not in own.values()), None)
    for line in table.lines:
        habit = _habit(line)
        marks: list[Mark] = []
        if file := own.get(line.whole("position") or 0):
            marks = _marks(file)
        elif shared and shared.has(column := column_key(habit.title)):
            marks = [(one["date"], one[column], "") for one in shared.lines]
        elif checkmarks:
            found.leave_out(line.row, "Checkmarks.csv has no history for it")
        _add_history(found, habit, line, marks)
        found.habits.append(habit)
    if not checkmarks:
        found.leave_out("", "their history is in Checkmarks.csv: import the whole zip to keep it")
    found.leave_out("", "Loop's export has no reminder times, so each habit is nudged at your default time")


def _marks(file: File) -> list[Mark]:
    """One habit's own file. Older versions give it no header and no notes."""
    try:
        rows = [[*row, "", ""] for row in islice(csv.reader(StringIO(file.text)), MAX_ROWS + 1) if row]
    except csv.Error as error:
        raise unreadable(file.name, f"it is not valid CSV ({error}).") from None
    check_size(file.name, len(rows))
    return [(row[0], row[1], row[2]) for row in rows]


def _number(text: str) -> float:
    return max(number_in(text) or 0, 0)


def _habit(line: Line) -> FoundHabit:
    aim = "at most" if line["targettype"] == "AT_MOST" else "at least"
    amount = number_in(line["targetvalue"]) if line["type"] == "NUMERICAL" else None
    target = "" if amount is None else f"Target: {aim} {amount:g} {line['unit']}"
    return FoundHabit(
        line.row,
        line["name"],
        details="\n".join(filter(None, [line["question"], line["description"], target.strip()])),
        times=int(_number(line["frequencynumerator"] or line["numrepetitions"])) or 1,
        days=int(_number(line["frequencydenominator"] or line["interval"])) or 1,
        active=line["archived"].lower() != "true",
    )


def _add_history(found: Found, habit: FoundHabit, line: Line, marks: Sequence[Mark]) -> None:
    dates = Dates(found, (mark[0] for mark in marks))
    for text, value, note in marks:
        outcome = _outcome(line, value.strip().upper(), note.strip())
        day = dates.day(text) if outcome else None
        if outcome and day and day <= found.clock.local().date():
            habit.history[day] = outcome
        elif outcome:
            found.leave_out(habit.row, "some of its days have a date that is unreadable, or still to come")
        elif note.strip() and text != "Date":
            found.leave_out(habit.row, "notes on days when it was not done have no place in Kade")


def _outcome(line: Line, value: str, note: str) -> HabitDay | None:
    if value in _TICKS:
        return HabitDay(_TICKS[value], note)
    amount, target = _number(value) / _THOUSANDTHS, _number(line["targetvalue"])
    is_limit = line["targettype"] == "AT_MOST"
    if amount <= 1 / _THOUSANDTHS and not (is_limit and value in ("0", "NO")):
        return None
    met = amount <= target if is_limit else amount >= target
    return HabitDay(Progress.DONE if met else Progress.PARTIAL, " ".join(f"{amount:g} {line['unit']} {note}".split()))
