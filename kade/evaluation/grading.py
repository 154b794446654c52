"""Whether a conversation stored what it should have, and nothing else."""

import re
from collections.abc import Sequence
from typing import Any

from kade.evaluation.facts import Facts, Snapshot

_WORDED = ("title", "text", "name", "notes", "project")
"""The model may word these its own way, so the case gives a pattern to search for."""
_AND_SO_ON = "..."


def faults(expected: Sequence[Facts], before: Snapshot, after: Snapshot) -> list[str]:
    """Each expected row must pair with one changed row, and none may be left over. A new note is always allowed."""
    now = {key: after.get(key, {**before.get(key, {}), "deleted": True}) for key in before | after}
    changed = {key: facts for key, facts in now.items() if facts != before.get(key)}
    found = []
    for wanted in expected:
        fitting = (key for key, facts in changed.items() if _fits(wanted, key[0], before.get(key, {}), facts))
        if key := next(fitting, None):
            del changed[key]
        else:
            found.append(f"wanted {wanted}")
    unwanted = [key for key in changed if key[0] != "note" or key in before]
    return found + [f"stored {key[0]} {_news(before.get(key, {}), changed[key])}" for key in unwanted]


def _news(old: Facts, new: Facts) -> Facts:
    return {name: new.get(name, False) for name in old | new if old.get(name) != new.get(name)}


def _fits(wanted: Facts, kind: str, old: Facts, new: Facts) -> bool:
    facts = {name: value for name, value in wanted.items() if name != "kind"}
    as_wanted = all(_same(name, value, new.get(name)) for name, value in facts.items())
    return kind == wanted["kind"] and as_wanted and _news(old, new).keys() <= facts.keys()


def _same(name: str, wanted: Any, stored: Any) -> bool:
    if wanted == "*":
        return True
    if not (wanted and stored):
        return not wanted and not stored
    if name in _WORDED:
        return re.search(wanted, stored, re.IGNORECASE) is not None
    if isinstance(wanted, list) and wanted[-1] == _AND_SO_ON:
        return len(stored) >= len(wanted) and stored[: len(wanted) - 1] == wanted[:-1]
    return bool(wanted == stored)
