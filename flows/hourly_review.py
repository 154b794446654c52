from prefect import flow

from kade.flows.outcomes import Outcome, done, failed
from kade.steps.faults import StepFailed
from kade.steps.review import Verdict
from kade.tasks.delivery import send_outbox
from kade.tasks.review import list_users, review_user


@flow(name="hourly-review")
def hourly_review(hint: str | None = None) -> Outcome:
    """Look over each user's day, and send at most one nudge.

    Args:
        hint: What to look at, for a run started by hand. Prefect stores it, so for anything private use `kade review`.
    """
    verdicts, failures = set(), 0
    for user_id in list_users():
        try:
            verdicts.add(review_user(user_id, hint))
        except StepFailed:
            failures += 1
    send_outbox()
    if failures:
        return failed("PartlyDone", f"Reviews that failed: {failures}.")
    if len(verdicts) > 1:
        verdicts = {Verdict.NUDGED if Verdict.NUDGED in verdicts else Verdict.SILENT}
    return done(verdicts.pop().title().replace("_", ""))
