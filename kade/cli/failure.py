"""Whatever the user can mend ends a command with one line, not a traceback."""

from typing import Any

import typer
from typer.core import TyperGroup

from kade.cli.terminal import plain


class Failure(Exception):
    """A command cannot go on. The text is shown as it is."""


def explain(error: Exception) -> str | None:
    """Return the line to show for an error that the user can mend, or None for a fault in Kade itself."""
    if isinstance(error, Failure):
        return str(error)
    if isinstance(error, OSError) and error.strerror and not isinstance(error, BrokenPipeError):
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."

    import sqlite3

    from sqlalchemy.exc import DBAPIError

    from kade.domain.core.errors import Refusal
    from kade.models.migrate import StorageError
    from kade.settings import SettingsError

    if isinstance(error, Refusal):
        return error.message
    if isinstance(error, SettingsError | StorageError):
        return str(error)
    if isinstance(error, DBAPIError | sqlite3.Error):
        # Only the first line: the rest may quote a row.
        cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
        damaged = "malformed" in cause or "not a database" in cause
        return f"The database cannot be used: {cause}." + (" `kade restore` brings back a backup." if damaged else "")
    return None


class Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (typer.Exit, typer.Abort):
            raise
        except Exception as error:
            if (line := explain(error)) is None:
                raise
            typer.echo(plain(line), err=True)
            raise typer.Exit(1) from None
