"""`kade import`."""

import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from kade.cli.failure import Failure
from kade.cli.installation import id_of, opened
from kade.cli.terminal import plain

if TYPE_CHECKING:
    from kade.models.imports import Import
    from kade.runtime import Runtime


def import_files(
    files: Annotated[list[Path], typer.Argument(help="Exports from other apps, or from Kade.", metavar="FILE...")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the preview, and change nothing.")] = False,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask first. Each med still needs its own yes.")
    ] = False,
    user: Annotated[str, typer.Option(help="Whose they are.")] = "me",
) -> None:
    """Bring in todos, habits, meds and events from another app. One undo takes it all back."""
    from kade.admin.importing import running
    from kade.admin.importing.files import loaded
    from kade.domain.changes.imports import left_out_lines

    contents = list(loaded(_streams(files)))
    runtime, user = opened(), id_of(user)
    preview, plan = running.preview_of(runtime, user, contents)
    typer.echo(plain("\n".join([preview, *left_out_lines(plan.left_out)])))
    if dry_run or plan.is_empty:
        typer.echo("Nothing was changed.")
        return
    if not (yes or _agrees("Import it?")):
        raise Failure("Nothing was imported. To import without being asked, add --yes.")

    job = running.receive(runtime, user, [(file.name, BytesIO(file.data)) for file in contents], accepted=True)
    job = _wait_for(runtime, job)
    typer.echo(plain(job.summary.partition("\n")[0]))
    if not yes or sys.stdin.isatty():
        job = _confirm_meds(runtime, job)
    tell = "run `kade say {}`" if user == "me" else f"{user} tells Kade “{{}}”"  # `kade say` speaks as the owner.
    if job.meds:
        typer.echo(f"Its meds are still to be confirmed: {tell.format('import')}, or see Todos, Import in the console.")
    typer.echo(f"To take it all back, {tell.format('undo')}.")


def _streams(paths: list[Path]) -> Iterator[tuple[str, BinaryIO]]:
    for path in map(Path.expanduser, paths):
        if path.is_dir():
            raise Failure(f"{path} is a folder. Name the files in it, or the zip that it came from.")
        # Loop's export tells its habits apart by their folders.
        name = f"{path.parent.name}/{path.name}" if path.name.lower() == "checkmarks.csv" else path.name
        with path.open("rb") as stream:
            yield name.encode(errors="replace").decode(), stream


def _agrees(question: str) -> bool | None:
    """Ask for a yes or no. Return None when there is nobody to answer."""
    try:
        return typer.confirm(question)
    except typer.Abort:
        typer.echo()
        return None


def _wait_for(runtime: "Runtime", job: "Import") -> "Import":
    """Show progress until it is stored. A running Kade does the work, as a flow; otherwise this process does."""
    from rich.console import Console
    from rich.progress import Progress

    from kade.admin.importing import running
    from kade.host import instance
    from kade.models.imports import Import, ImportStatus

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        bar = progress.add_task("Importing", total=None)
        while job.status is ImportStatus.STORING:
            if instance.claimed(runtime.settings.kade_home):
                progress.update(bar, completed=job.rows_done, total=job.rows_total or None)
                sleep(0.2)
            else:
                running.run(runtime, job.id, lambda done, total: progress.update(bar, completed=done, total=total))
            with runtime.reading(job.user_id) as scope:
                job = scope.get(Import, job.id)
    if job.status is not ImportStatus.DONE:
        raise Failure(plain(job.summary))
    return job


def _confirm_meds(runtime: "Runtime", job: "Import") -> "Import":
    """Ask about each med. The answers join the import's own turn, so the same undo takes them back."""
    from kade.actions.imports import AnswerImportedMed
    from kade.actions.perform import perform
    from kade.actions.turn import Turn
    from kade.domain.changes import imports
    from kade.domain.core import journal, transaction

    for offer in job.meds:
        with runtime.reading(job.user_id) as scope:
            question = imports.med_question(scope, offer)
        if (accept := _agrees(plain(question))) is None:
            break
        with transaction.writing(runtime.database, job.user_id, runtime.now(), job.turn) as scope:
            earlier = len(journal.of_turn(scope))
            answer = AnswerImportedMed(id=job.id, name=offer.spec.name, accept=accept)
            job = perform(Turn(scope, runtime.settings.kade_monthly_budget), answer)
            receipts = [change.receipt for change in journal.of_turn(scope)[earlier:]]
        typer.echo(plain("\n".join(receipts)))
    return job
