from prefect import flow

from kade.flows.outcomes import reported, unanswered
from kade.models.runs import Ending
from kade.steps import endings
from kade.steps.faults import StepFailed
from kade.tasks.base import runtime
from kade.tasks.delivery import send_outbox
from kade.tasks.inbound import answer_by_model, answer_by_rules


@flow(name="inbound-dm")
@reported
def inbound_dm(inbound_id: int, user_id: str) -> Ending:
    """Answer one message or button press: by rules if they can read it, else with the model.

    Kade starts a run as each arrives. ModelFailed and BudgetSpent mean that it was answered without the model.
    """
    try:
        by_rules = answer_by_rules(inbound_id)
        if not by_rules:
            answer_by_model(inbound_id)
    except StepFailed as failure:
        return unanswered(inbound_id, user_id, failure)
    send_outbox(user_id)
    return endings.answered(runtime(), inbound_id, user_id, by_rules=by_rules)
