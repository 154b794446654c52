from prefect import flow

from kade.flows.outcomes import reported
from kade.models.runs import Ending
from kade.steps.endings import done, failed
from kade.steps.faults import StepFailed
from kade.tasks.upkeep import back_up, fold_conversations, plan_doses, publish_report, sweep_recordings, write_openers


@flow(name="build-med-schedule")
@reported
def build_med_schedule() -> Ending:
    """Extend and backfill everyone's dose rows, then do the daily chores. One failing does not stop the rest.

    It also takes the backup, and publishes the daily-report artifact. Ends as Planned, BackupFailed or PartlyDone.
    """
    failures = {}
    for chore in (plan_doses, fold_conversations, sweep_recordings, publish_report, back_up, write_openers):
        try:
            chore()
        except StepFailed as failure:
            failures[chore.name] = f"{chore.name} failed: {failure}"
    if failures:
        return failed("BackupFailed" if back_up.name in failures else "PartlyDone", "; ".join(failures.values()))
    return done("Planned", "Doses are planned, and today's backup is on disk.")
