"""A CSV file as rows of named cells, wherever its header is."""

import csv
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from io import StringIO

from kade.admin.importing.files import File
from kade.admin.importing.found import check_size, unreadable

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 40
_LONGEST_HEADER = 5000


def column_key(name: str) -> str:
    """Equal for "Due Date", "due_date" and "DUE DATE:"."""
    return "".join(re.findall(r"[^\W_]", unicodedata.normalize("NFKC", name).casefold()))


def number_in(cell: str) -> float | None:
    """None unless the cell is a plain number."""
    text = unicodedata.normalize("NFKC", cell).replace("\u2212", "-").replace(",", ".")
    return float(text) if re.fullmatch(r"-?\d{1,12}(\.\d+)?([eE][+-]?0?\d)?", text) else None


@dataclass(frozen=True)
class Line:
    row: str
    cells: dict[str, str]
    overflows: bool = False
    """It has cells beyond the last header, as when a comma in it was not quoted."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def whole(self, column: str) -> int | None:
        """The cell as a whole number, which a spreadsheet may have saved as "1.0" or "1E+00"."""
        number = number_in(self[column])
        return int(number) if number is not None and abs(number) < 1_000_000 else None


@dataclass(frozen=True)
class Table:
    columns: dict[str, str]
    """Each column's name as the file spells it, by its key."""
    lines: list[Line]

    def has(self, *columns: str) -> bool:
        return set(columns) <= set(self.columns)

    def values(self, *columns: str) -> list[str]:
        return [line[column] for line in self.lines for column in columns]


def read_table(file: File, known: Collection[str]) -> Table | None:
    """The header is the early line that names the most `known` columns. Rows count as a spreadsheet counts them."""
    top = file.text.split("\n", _HEADER_WITHIN)[:_HEADER_WITHIN]
    cells = [re.split(f"[{_SEPARATORS}]", line[:_LONGEST_HEADER]) for line in top]
    scores = [len({column_key(cell) for cell in line} & set(known)) for line in cells]
    if not any(scores):
        return None
    start = scores.index(max(scores))
    above, body = "\n".join(top[:start]), file.text.split("\n", start)[start]
    try:
        is_single = len(cells[start]) == 1
        separator = "\0" if is_single else csv.Sniffer().sniff(top[start][:_LONGEST_HEADER], _SEPARATORS).delimiter
        header_row = len([*csv.reader(StringIO(above + "\n"))]) + 1 if start else 1
        return _table(file, body, separator, header_row)
    except csv.Error as error:
        raise unreadable(file.name, f"it is not valid CSV ({error}).") from None


def _table(file: File, body: str, separator: str, header_row: int) -> Table:
    # The empty last row shows that no quote was left open, which would swallow the rows after it.
    rows = csv.reader(StringIO(body + "\n\n"), delimiter=separator, skipinitialspace=True)
    header = [name.strip() for name in next(rows)]
    keys = [column_key(name) for name in header]
    lines: list[Line] = []
    number, row = header_row, list[str]()
    for number, row in enumerate(rows, header_row + 1):
        check_size(file.name, len(lines))
        if not any(cell.strip(" \t-") for cell in row):
            continue
        cells = {key: cell.strip() for key, cell in zip(keys, row, strict=False) if key and cell.strip()}
        lines.append(Line(f"row {number}", cells, any(cell.strip() for cell in row[len(keys) :])))
    if row:
        raise unreadable(file.name, f"a quote in row {number} is never closed, so the file may be cut off.")
    return Table({key: name for key, name in zip(keys, header, strict=True) if key}, lines)
