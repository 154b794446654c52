"""Turning subtasks into the steps of their todo."""

from collections.abc import Sequence

from kade.admin.importing.found import Entry
from kade.models.todos import Step

_DEEPEST = 50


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
