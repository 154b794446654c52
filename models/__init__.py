"""SQLModel tables, the values stored in them, and migrations. Importing this registers every table."""

from kade.models import (
    bookmarks,
    clockwork,
    events,
    imports,
    journal,
    meds,
    messages,
    notes,
    reminders,
    reviews,
    runs,
    todos,
    usage,
    users,
)

__all__ = [
    "bookmarks",
    "clockwork",
    "events",
    "imports",
    "journal",
    "meds",
    "messages",
    "notes",
    "reminders",
    "reviews",
    "runs",
    "todos",
    "usage",
    "users",
]
