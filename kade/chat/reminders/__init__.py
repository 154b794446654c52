"""Chat about reminders, habits and what repeats."""
