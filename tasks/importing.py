"""Importing files."""

from contextlib import suppress
from time import monotonic
from typing import cast
from uuid import UUID

import httpx
from prefect.artifacts import create_progress_artifact, update_progress_artifact

from kade.admin.importing import running
from kade.models.imports import ImportStatus
from kade.tasks.base import runtime, step

_REPORT_SECONDS = 2


class _ProgressBar:
    """The run's progress artifact. The import goes on if Prefect does not answer."""

    def __init__(self) -> None:
        self._artifact: UUID | None = None
        self._shown_at = 0.0

    def show(self, done: int, total: int) -> None:
        if done < total and monotonic() - self._shown_at < _REPORT_SECONDS:
            return
        percent, description = 100 * done / total if total else 100, f"{done:,} of {total:,} rows"
        with suppress(httpx.HTTPError):
            if self._artifact:
                update_progress_artifact(self._artifact, percent, description)
            else:
                self._artifact = cast(UUID, create_progress_artifact(percent, description=description))
        self._shown_at = monotonic()


@step(timeout=30 * 60, retry_after=(1, 5, 15))
def read_and_store(import_id: int) -> ImportStatus:
    return running.run(runtime(), import_id, _ProgressBar().show)


@step(timeout=5 * 60)
def give_up_import(import_id: int, cause: str) -> None:
    running.give_up(runtime(), import_id, cause)
