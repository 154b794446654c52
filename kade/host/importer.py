"""Running the imports that wait, one at a time: as a flow if Prefect is fit to, and else directly."""

import logging
from collections import Counter
from collections.abc import Callable

from kade.admin.importing import running
from kade.host import lifeline
from kade.models.imports import Import
from kade.runtime import Runtime
from kade.steps import faults

log = logging.getLogger(__name__)
TRIES = 3
RETRY_SECONDS = 5.0


class Importer:
    def __init__(self, runtime: Runtime, by_flow: Callable[[Import], None]) -> None:
        self._runtime, self._by_flow = runtime, by_flow
        self._failures = Counter[int]()

    def tick(self) -> float:
        for job in running.waiting(self._runtime):
            if job.id not in self._failures:
                self._by_flow(job)
            is_left = any((one.id, one.status) == (job.id, job.status) for one in running.waiting(self._runtime))
            if is_left and not self._run_directly(job):
                return RETRY_SECONDS
        return lifeline.LOOK_SECONDS

    def _run_directly(self, job: Import) -> bool:
        try:
            lifeline.import_files(self._runtime, job.id)
        except Exception as error:
            log.error("Import %d: %s", job.id, failure := faults.sanitised(error))
            self._failures[job.id] += not failure.passing
            if self._failures[job.id] >= TRIES:
                running.give_up(self._runtime, job.id, failure.for_user)
            return False
        return True
