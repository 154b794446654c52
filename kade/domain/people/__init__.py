"""A user and their settings: preferences, quiet, time zone and budget."""
