"""A full life to set a conversation in, so that the context is cut and what is asked about may not be in it."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product
from typing import Any

_CHORES = ("Clean", "Repair", "Photograph", "Measure", "Paint", "Sell", "Label", "Insure", "Move", "Polish")
_THINGS = ("bookcase", "kayak", "garden gate", "sewing machine", "desk lamp", "tent", "piano stool", "mirror")
_PEOPLE = ("Ana", "Bilal", "Chen", "Dora", "Emeka", "Farah", "Gus", "Hana", "Ivo", "Jun")
_LIKINGS = ("likes dark chocolate", "is allergic to cats", "moved house last year")
_FIRST_DAY = date(2027, 1, 13)


def calls() -> Iterator[dict[str, Any]]:
    """As a case's `given`: 80 todos, 30 notes, 20 reminders, 10 events, 3 meds and 3 habits."""
    for chore, thing in product(_CHORES, _THINGS):
        yield {"tool": "save_todo", "title": f"{chore} the {thing}"}
    for person, liking in product(_PEOPLE, _LIKINGS):
        yield {"tool": "save_note", "text": f"{person} {liking}"}
    for number, person in enumerate(_PEOPLE):
        day = _FIRST_DAY + timedelta(number)
        yield {"tool": "save_reminder", "text": f"Text {person} back", "at": f"{day}T10:00"}
        yield {"tool": "save_reminder", "text": f"Send {person} the photos", "at": f"{day}T16:00"}
        yield {"tool": "save_event", "title": f"Coffee with {person}", "at": f"{day}T11:00"}
    for name, at in (("Vitamin D", "12:00"), ("Melatonin", "22:00"), ("Cetirizine", "21:00")):
        yield {"tool": "save_med", "name": name, "times": [{"at": at}]}
    for title, at in (("Floss", "21:30"), ("Read ten pages", "20:00"), ("Tidy the desk", "17:00")):
        yield {"tool": "save_habit", "title": title, "times": [at]}
