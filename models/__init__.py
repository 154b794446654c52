"""SQLModel tables, the values stored in them, and migrations. Importing this registers every table."""

from kade.models import (  # noqa: F401
    advances,
    bookmarks,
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
