"""todo.txt: one todo a line. A plain list of lines is one too, with its headings as projects."""

import re

from kade.admin.importing import repeats
from kade.admin.importing.dates import Dates
from kade.admin.importing.found import Entry, Found
from kade.admin.importing.typed_lists import Item, heading_on, is_blank, item_on

_DATE = r"\d{4}[-/]\d\d?[-/]\d\d?"
_OPENING = re.compile(
    rf"(?P<done>x\s+|X\s+(?={_DATE}))?(?:\((?P<priority>[A-Z])\)\s+)?"
    rf"(?:(?P<first>{_DATE})\s+)?(?:\((?P<moved>[A-Z])\)\s+)?(?:(?P<second>{_DATE})\s+)?"
)
_PROJECT = re.compile(r"(?<!\S)\+([^\W\d]\S*)")
_CONTEXT = re.compile(r"(?<!\S)@([^\W\d]\S*)")
_KEYED = re.compile(r"(?<!\S)(due|rec|t|pri):(\S+)", re.IGNORECASE)


def read(found: Found, text: str) -> None:
    found.kind = "todo.txt"
    dates = Dates(found, (value for _, value in _KEYED.findall(text)))
    project = ""
    for number, line in enumerate(text.split("\n"), 1):
        if (heading := heading_on(line)) is not None:
            project = heading
        elif not is_blank(line):
            item = item_on(line) or Item(line, None)
            entry = found.add(_entry(found, dates, f"line {number}", item.text.strip()))
            entry.project, entry.done = entry.project or project, entry.done or item.done


def _entry(found: Found, dates: Dates, row: str, line: str) -> Entry:
    opening = _OPENING.match(line)
    assert opening
    rest = line[opening.end() :]
    keyed = {key.lower(): value for key, value in _KEYED.findall(rest)}
    project, *others = _PROJECT.findall(rest) or [""]
    entry = Entry(row, _title(_KEYED.sub("", rest)), project, tags=_CONTEXT.findall(rest), done=bool(opening["done"]))
    entry.labels = {
        "Priority": opening["priority"] or opening["moved"] or keyed.get("pri", ""),
        "Also in": ", ".join(others),
        "Starts": keyed.get("t", ""),
    }
    first, second = (dates.read(opening[name] or "") for name in ("first", "second"))
    entry.done_at, entry.created_at = (first, second) if entry.done else (None, first)
    dates.due(entry, keyed.get("due", ""))
    repeats.set_from_period(found, entry, keyed.get("rec", ""))
    entry.from_done = not keyed.get("rec", "+").startswith("+")
    return entry


def _title(text: str) -> str:
    """Marks at either end are only filing. One in the middle is a word of the sentence: "paint the +Shed door"."""
    words = text.split()
    plain = [index for index, word in enumerate(words) if not (_PROJECT.match(word) or _CONTEXT.match(word))]
    return _PROJECT.sub(r"\1", " ".join(words[plain[0] : plain[-1] + 1] if plain else words))
