"""`kade backup`, `kade restore` and `kade export`."""

import os
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kade.cli.failure import Failure
from kade.cli.installation import id_of
from kade.cli.terminal import plain
from kade.saving import saving

if TYPE_CHECKING:
    from kade.settings import Settings


def backup(
    to: Annotated[str | None, typer.Argument(help="A new file, or a folder. By default, Kade's own folder.")] = None,
) -> None:
    """Save the whole database as one file. Kade can keep running."""
    from kade.admin import backups
    from kade.domain.core.walltime import utcnow
    from kade.models import snapshots
    from kade.models.database import Database

    settings, now = _settings_with_data("back up"), utcnow()
    with closing(Database(settings.database_url)) as database:
        if to is None:
            file = backups.take(settings, database, backups.Occasion.MANUAL, now)
        else:
            file = _new_file(to, backups.file_name(backups.Occasion.MANUAL, now))
            snapshots.save(database, file)
    typer.echo(file)


def restore(
    file: Annotated[Path | None, typer.Argument(help="A backup's path or name. Leave it out to list them.")] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be lost.")] = False,
) -> None:
    """Replace the database with a backup, keeping a copy of what it replaces. Kade can keep running."""
    from kade.admin import restoring
    from kade.domain.core.walltime import utcnow
    from kade.host import instance
    from kade.settings import load_settings

    settings = load_settings()
    if file is None:
        _list_backups(settings)
        return
    found = _backup_named(settings, file)
    for line in restoring.preview(settings, found):
        typer.echo(plain(line))
    if dry_run:
        typer.echo("Nothing was changed.", err=True)
        return
    # A script has nobody to ask, and what is replaced is kept either way.
    if not yes and sys.stdin.isatty():
        typer.confirm(f"Replace everyone's data with {found.name}?", abort=True)
    kept = restoring.restore(settings, found, utcnow(), running=bool(instance.running(settings.kade_home)))
    typer.echo(f"Restored {found.name}." + (f" What it replaced is in {kept}." if kept else ""))
    if kept is None or kept.name.startswith("damaged"):
        typer.echo("Doses logged after that backup are not in it, so Kade may ask about one that was already taken.")


def _backup_named(settings: "Settings", name: Path) -> Path:
    from kade.admin import backups

    for path in (name.expanduser(), backups.folder(settings) / name):
        if path.is_file():
            return path
    raise Failure(f"There is no file {name}. `kade restore` lists the backups.")


def _list_backups(settings: "Settings") -> None:
    """Print their names and, in a terminal, when each was taken."""
    from kade.admin import backups

    files = backups.existing(settings)
    if not files:
        typer.echo(f"There are no backups in {backups.folder(settings)}.")
        return
    for file in files:
        taken = f"{datetime.fromtimestamp(file.stat().st_mtime, UTC).astimezone():%a %d %b %Y, %H:%M %Z}  "
        typer.echo((taken if sys.stdout.isatty() else "") + file.name)
    typer.echo(f"To restore the newest: kade restore {files[-1].name}", err=True)


def export(
    to: Annotated[str | None, typer.Argument(help="A new file, or a folder. By default it is printed.")] = None,
    user: Annotated[str | None, typer.Option(help="Only this user's data.")] = None,
) -> None:
    """Write everything as JSON, without tokens or channel addresses."""
    from kade.admin.export import as_json
    from kade.admin.startup import open_runtime

    runtime = open_runtime(_settings_with_data("export"))
    if user is not None:
        with runtime.reading(id_of(user)) as scope:
            user = scope.user.id
    if to is None or to == "-":
        sys.stdout.buffer.writelines(as_json(runtime, user))
        return
    file = _new_file(to, f"kade-{runtime.now():%Y%m%dT%H%M%S}Z.json")
    with saving(file) as stream:
        stream.writelines(as_json(runtime, user))
    typer.echo(file)


def _settings_with_data(verb: str) -> "Settings":
    """Load the settings, and fail if there is no data: a mistyped folder would give an empty copy."""
    from kade.admin import backups
    from kade.models.database import Database
    from kade.settings import load_settings

    settings = load_settings()
    with closing(Database(settings.database_url)) as database:
        if not backups.in_use(database):
            raise Failure(f"There is nothing to {verb}: Kade has no data yet for {settings.kade_home}.")
    return settings


def _new_file(to: str, name: str) -> Path:
    """Return the file to write: `to`, or `name` in it if it is a folder. As a Path, `to` would lose a last slash."""
    path = Path(to).expanduser()
    file = path / name if path.is_dir() or to.endswith(("/", os.sep)) else path
    if file.exists():
        raise Failure(f"{file} exists already. Choose another name.")
    if not file.parent.is_dir():
        raise Failure(f"There is no folder {file.parent}.")
    return file
