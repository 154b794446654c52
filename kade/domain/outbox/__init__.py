"""Messages in and out, and their buttons."""
