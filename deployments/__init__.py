"""Schedules, registration, scheduled runs, and the private Prefect server."""
