"""A project's name in the title of a new todo."""

import re

_MARKED = (
    r"^(?:for |to )?(?:the )?{name}(?: project)?: *",
    r" [#+]{name}\b",
    r" \({name}\)$",
    r" for (?:the |my |our ){name}(?: project)?$",
)


def without_project(title: str, project: str) -> str | None:
    """The title without its label, as in "#website" or "for the website". None if it has no such label."""
    for form in _MARKED:
        shorter = re.sub(form.format(name=re.escape(project)), "", title, count=1, flags=re.IGNORECASE)
        if shorter != title and shorter.strip():
            return shorter
    return None
