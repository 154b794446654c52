"""Which of the files sent in a message are offered for import."""

from pathlib import PurePosixPath

_IMPORTED = {".csv", ".tsv", ".txt", ".md", ".markdown", ".json", ".jsonl", ".ics", ".ical", ".zip"}
_WITH_ADVICE = {".xlsx", ".xls", ".ods"}
"""The import refuses these, and says how to save them so that it will not."""


def is_for_import(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _IMPORTED | _WITH_ADVICE
