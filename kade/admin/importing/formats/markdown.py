"""Markdown checklists, with the dates and repeats that Obsidian's Tasks and Dataview plugins write."""

import re
from collections.abc import Iterator

from kade.admin.importing import repeats
from kade.admin.importing.dates import Dates
from kade.admin.importing.found import Entry, Found
from kade.admin.importing.subtasks import Nesting
from kade.admin.importing.typed_lists import Item, heading_on, is_blank, item_on

_TAG = re.compile(r"(?<!\S)#([^\W\d][\w/-]+)")
_DAY = r"\d[\d/.-]{4,}\d(?:[ T]\d\d?:\d\d)?"
_PRIORITIES = {"🔺": "highest", "⏫": "high", "🔼": "medium", "🔽": "low", "⏬": "lowest"}
_MARKS = {
    "due": rf"[📅📆🗓]\ufe0f? ?({_DAY})|[\[(]due:: ?([^])]+)[])]|@due\(([^)]+)\)|\(?\b[Dd]ue:? ?({_DAY})\)?",
    "done": rf"✅\ufe0f? ?({_DAY})|[\[(]completion:: ?([^])]+)[])]|@done\(([^)]+)\)",
    "created": rf"\u2795\ufe0f? ?({_DAY})|[\[(]created:: ?([^])]+)[])]",
    "scheduled": rf"⏳\ufe0f? ?({_DAY})|[\[(]scheduled:: ?([^])]+)[])]",
    "start": rf"🛫\ufe0f? ?({_DAY})|[\[(]start:: ?([^])]+)[])]",
    "repeat": r"🔁\ufe0f? ?([A-Za-z\d ,!:]+)|[\[(]repeat:: ?([^])]+)[])]",
    "priority": rf"([{''.join(_PRIORITIES)}])\ufe0f?",
}
_CLOSING_DATE = re.compile(
    r"[ ,(\[–—-]{1,4}(?:due(?: by| on)?|deadline|by):? "
    r"(\d\d?/\d\d?(?:/\d{2,4})?|(?:\d\w{0,3} [a-z]{3,9}|[a-z]{3,9} \d\w{0,3})(?:,? \d{4})?)[)\]]?$",
    re.IGNORECASE,
)
"""A deadline as people type one: "(due 22/01)", "- by 5 Jan"."""
_EMPHASIS = re.compile(r"(?<!\S)(\*\*|~~)(\S[^*~]{0,500}?)\1")
_FRONT_MATTER = re.compile(r"\A---\n(?:(?:[\w -]+:| +- ).*\n)+---$", re.MULTILINE)
_LONGEST_MARKED = 2000


def is_mostly_items(text: str) -> bool:
    """Whether a file that is not named as Markdown is a list with bullets or checkboxes all the same."""
    lines = [line for line in text.split("\n") if not (is_blank(line) or heading_on(line))]
    return 2 * sum(item_on(line) is not None for line in lines) >= len(lines)


def read(found: Found, text: str) -> None:
    """Headings are projects. What is indented under an item is its steps or details, and other text is a note."""
    found.kind = "Markdown"
    has_headings = bool(re.search(r"^#{1,6} ", text, re.MULTILINE))  # If so, "Next steps:" is only a line of text.
    has_boxes = any(item.box is not None for item in map(item_on, text.split("\n")) if item)
    dates = Dates(found, [*re.findall(_DAY, text), *(due[1] for due in map(_closing_date, text.split("\n")) if due)])
    project, nesting = "", Nesting()
    prose: dict[str, list[str]] = {}
    for row, line, is_code in _lines(text):
        indent = len(line) - len(line.lstrip(" >"))
        parent = nesting.parent_at(indent)
        heading, item = (None, None) if is_code else (heading_on(line), item_on(line))
        if heading is not None and (line.startswith("#") or not has_headings):
            project = heading
        elif item and item.cancelled:
            found.leave_out(row, "it was cancelled")
        elif item and (item.box is not None or not has_boxes):
            entry = found.add(_entry(found, dates, row, item))
            entry.project = project
            nesting.place(entry, indent)
        elif parent:
            parent.notes.append(line.strip())
        else:
            prose.setdefault(project, []).append(line)
    found.notes += [(f"{heading}: " if heading else "") + "\n".join(lines) for heading, lines in prose.items()]


def _lines(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each line that has words, and whether it is in a code block. A page's properties are passed over."""
    text = _FRONT_MATTER.sub(lambda properties: "\n" * properties[0].count("\n"), text)
    in_code = False
    for number, line in enumerate(text.expandtabs(4).split("\n"), 1):
        if line.lstrip().startswith("```"):
            in_code = not in_code
        elif not is_blank(line):
            yield f"line {number}", line.rstrip(), in_code


def _closing_date(line: str) -> re.Match[str] | None:
    return _CLOSING_DATE.search(line.rstrip()) if len(line) <= _LONGEST_MARKED else None


def _entry(found: Found, dates: Dates, row: str, item: Item) -> Entry:
    title, marks = _EMPHASIS.sub(r"\2", item.text), dict.fromkeys(_MARKS, "")
    for name, pattern in _MARKS.items():
        if mark := re.search(pattern, title[:_LONGEST_MARKED]):
            marks[name] = next(filter(None, mark.groups())).strip()
            title = f"{title[: mark.start()].rstrip()} {title[mark.end() :].lstrip()}"
    if not marks["due"] and (due := _closing_date(title)) and due.start() and dates.is_calendar_date(due[1]):
        title, marks["due"] = title[: due.start()], due[1]
    entry = Entry(
        row,
        title.strip(),
        tags=_TAG.findall(title),
        labels={"Priority": _PRIORITIES.get(marks["priority"], ""), "Starts": marks["start"]},
        done=item.done,
        done_at=dates.read(marks["done"]),
        created_at=dates.read(marks["created"]),
    )
    entry.labels["Planned for"] = marks["scheduled"] if marks["due"] else ""
    dates.due(entry, marks["due"] or marks["scheduled"])
    repeats.set_from_words(found, entry, marks["repeat"], found.clock)
    return entry
