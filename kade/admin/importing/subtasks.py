"""Finding each subtask's parent, and turning subtasks into the steps of their todo."""

from collections.abc import Sequence

from kade.admin.importing.found import Entry
from kade.models.todos import Step

_DEEPEST = 50


class Nesting:
    """For a file that shows a subtask by indenting it under its parent."""

    def __init__(self) -> None:
        self._open: list[tuple[int, Entry]] = []

    def parent_at(self, indent: int) -> Entry | None:
        """The entry that a line with this indent is under. Those indented as far or further are over."""
        self._open = [pair for pair in self._open if pair[0] < indent]
        return self.latest

    def place(self, entry: Entry, indent: int) -> None:
        entry.parent = self.parent_at(indent)
        self._open.append((indent, entry))

    @property
    def latest(self) -> Entry | None:
        return self._open[-1][1] if self._open else None


def fold(entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries that become todos, each with all its descendants as steps.

    A step is only text. So an open subtask stays a todo as well if it has a date or a repeat, or if its parent is done.
    """
    kept = []
    for entry in entries:
        root = _root(entry)
        if root is entry:
            kept.append(entry)
            continue
        root.steps += [Step(text=entry.title, done=entry.done), *entry.steps]
        if not entry.done and (entry.due or entry.repeat or entry.alarms or root.done):
            entry.labels["Part of"] = root.title
            kept.append(entry)
        else:
            root.notes += [f"{entry.title}: {note}" for note in entry.notes if note]
    return kept


def _root(entry: Entry) -> Entry:
    """One whose ancestors go round in a circle is its own root."""
    root = entry
    for _ in range(_DEEPEST):
        if root.parent is None or not root.parent.title:
            return root
        root = root.parent
    return entry
