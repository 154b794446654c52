from prefect import flow

from kade.flows.outcomes import reported
from kade.models.runs import Ending
from kade.steps import endings
from kade.steps.faults import StepFailed
from kade.tasks.delivery import send_outbox
from kade.tasks.review import list_users, review_user


@flow(name="hourly-review")
@reported
def hourly_review(hint: str | None = None) -> Ending:
    """Look over each user's day, and send at most one nudge.

    Ends as Nudged, or as the reason for silence. ModelFailed and BudgetSpent mean that rules stood in for the model.

    Args:
        hint: What to look at, for a run started by hand. Prefect stores it, so for anything private use `kade review`.
    """
    verdicts, failures = [], []
    for user_id in list_users():
        try:
            verdicts.append(review_user(user_id, hint))
        except StepFailed as failure:
            failures.append(str(failure))
    send_outbox()
    return endings.reviewed(verdicts, failures)
