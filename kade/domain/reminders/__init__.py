"""Reminders and habits."""
