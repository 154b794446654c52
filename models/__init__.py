"""SQLModel tables, the values stored in them, and migrations. Importing this registers every table."""

from kade.models import journal, meds, messages, notes, reminders, reviews, todos, usage, users

__all__ = ["journal", "meds", "messages", "notes", "reminders", "reviews", "todos", "usage", "users"]
