"""The flows' work, done by calling the same steps directly, for when Prefect is starting, down or late.

Each piece of work is kept as a pending run, which is recorded in Prefect as soon as it can be.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial

from kade.admin import backups
from kade.admin.importing import running
from kade.deployments.catalogue import Name, answering
from kade.domain.core import trail
from kade.domain.due import agenda
from kade.models.choices import InboundKind
from kade.models.messages import Inbound
from kade.models.runs import Ending, PastStep, PendingRun
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.steps import calendars, due_work, endings, faults, inbound, pending_runs, review, run_names, sending, voice

log = logging.getLogger(__name__)
GRACE = timedelta(seconds=2)
"""How long a scheduled run has to do its work before the lifeline does it."""
LOOK_SECONDS = 1.0
"""Other processes write to the database too, and the clock can jump, so no wait is longer."""
_SYNC_OVERDUE = timedelta(minutes=17)


@contextmanager
def _recording(runtime: Runtime, job: Name, message: Inbound | None = None) -> Iterator[PendingRun]:
    """The block sets the run's `ending`. Without one, nothing happened that is worth a run."""
    now, steps = runtime.now(), list[PastStep]()
    run = PendingRun(user_id=OWNER, run=pending_runs.key_for(job, now), job=job, kind=run_names.of_job(job), at=now)
    if message:
        run.user_id, run.inbound_id = message.user_id, message.id
        run.run, run.kind = pending_runs.key_for_inbound(message), run_names.of_inbound(message)
    with trail.following(pending_runs.noting(run.run, steps)) as followed:
        yield run
    if run.ending != Ending():
        run.ending, run.steps = endings.despite(run.ending, followed.trouble), tuple(steps)
        pending_runs.keep(runtime, run)


def answer(runtime: Runtime, message: Inbound) -> None:
    with _recording(runtime, answering(message), message) as run:
        if message.kind is InboundKind.VOICE:
            trail.step("fetch-audio", lambda: voice.fetch(runtime, message.id))
            trail.step("transcribe", lambda: voice.transcribe(runtime, message.id))
        by_rules = trail.step("answer-by-rules", lambda: inbound.answer_by_rules(runtime, message.id))
        if not by_rules:
            trail.step("answer-by-model", lambda: inbound.answer_by_model(runtime, message.id))
        run.ending = endings.answered(runtime, message.id, message.user_id, by_rules=by_rules)


def overtake(runtime: Runtime, message: Inbound) -> bool:
    """Most tries come to nothing, so the run is made afterwards, and only for one that answered."""
    with _recording(runtime, Name.INBOUND_DM, message) as run:
        if answered := trail.step("answer-out-of-turn", lambda: inbound.answer_out_of_turn(runtime, message.id)):
            run.ending = endings.answered(runtime, message.id, message.user_id, by_rules=True)
    return answered


def give_up(runtime: Runtime, message: Inbound, failure: faults.StepFailed) -> None:
    with _recording(runtime, answering(message), message) as run:
        trail.step("give-up", lambda: faults.give_up(runtime, message.id, failure.for_user))
        run.ending = endings.failed("GaveUp", str(failure))


def queue_due(runtime: Runtime, has_run: Callable[[datetime], bool], then: Callable[[], None]) -> float:
    """Queue what is due and was not left to a run. Returns the seconds until it should look again."""
    with runtime.database.read() as session:
        at = agenda.first_wake(session)
    if at is None:
        return LOOK_SECONDS
    step_in_at = at + GRACE if has_run(at) else at
    if (left := (step_in_at - runtime.now()).total_seconds()) > 0:
        return min(left, LOOK_SECONDS)
    try:
        with _recording(runtime, Name.DELIVER_DUE) as run:
            sound = trail.step("queue-due", lambda: due_work.queue_due(runtime))
            if kind := run_names.of_messages(runtime, run.run):
                run.kind, run.ending = kind, endings.queued(runtime, "Delivered", at, sound=sound)
        return 0.05 if sound else 1
    finally:
        then()


def send_due(runtime: Runtime) -> float:
    """Send retries, edits, and whatever no run is sending. Returns the seconds until it should look again."""
    at = sending.next_send_at(runtime)
    if at is None or at > runtime.now():
        return LOOK_SECONDS
    sending.send_due(runtime, wait=False)
    return 0.1


def review_everyone(runtime: Runtime) -> None:
    verdicts, failures = [], []
    with _recording(runtime, Name.HOURLY_REVIEW) as run:
        for user_id in due_work.user_ids(runtime):
            try:
                verdicts.append(trail.step("review-user", partial(review.review, runtime, user_id)).verdict)
            except Exception as error:
                failures.append(str(faults.sanitised(error)))
        run.ending = endings.reviewed(verdicts, failures)


def sync_calendars(runtime: Runtime) -> float:
    """Sync the calendars that are new, or that no run has seen to. Returns the seconds until it should look again."""
    updated, failures = [], []
    with _recording(runtime, Name.SYNC_CALENDARS) as run:
        for user_id, calendar_id in calendars.waiting(runtime, _SYNC_OVERDUE):
            try:
                updated.append(trail.step("sync-calendar", partial(calendars.sync, runtime, user_id, calendar_id)))
            except Exception as error:
                failures.append(f"Calendar {calendar_id}: {faults.sanitised(error)}")
        if updated or failures:
            run.ending = calendars.ending(updated, failures)
    return 30


def import_files(runtime: Runtime, import_id: int) -> None:
    with _recording(runtime, Name.IMPORT_FILES) as run:
        run.ending = running.ending(trail.step("read-and-store", lambda: running.run(runtime, import_id)))


def back_up(runtime: Runtime) -> None:
    """The daily run does this too, but a backup must not depend on Prefect, nor land on a pool's worker alone."""
    with _recording(runtime, Name.BUILD_MED_SCHEDULE) as run:
        run.kind = "backup"
        try:
            if trail.step("back-up", lambda: backups.daily(runtime)):
                run.ending = endings.done("BackedUp", "Today's backup is on disk.")
        except Exception as error:
            log.error("The daily backup failed: %s", failure := faults.sanitised(error))
            run.ending = endings.failed("BackupFailed", str(failure))
