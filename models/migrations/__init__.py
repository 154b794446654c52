"""Alembic's scripts. `python -m kade.models.migrations NAME` drafts the next one."""
