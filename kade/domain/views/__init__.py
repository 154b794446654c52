"""The user's day and lists, gathered across subjects."""
