from prefect import flow

from kade.flows.outcomes import Outcome, done, failed
from kade.tasks.upkeep import back_up, fold_conversations, plan_doses, sweep_recordings


@flow(name="build-med-schedule")
def build_med_schedule() -> Outcome:
    """Extend and backfill everyone's dose rows, then do the daily chores. One failing does not stop the rest."""
    chores = (plan_doses, back_up, fold_conversations, sweep_recordings)
    undone = [chore.name for chore in chores if not chore(return_state=True).is_completed()]
    return failed("PartlyDone", f"Failed: {', '.join(undone)}.") if undone else done("Planned")
