from prefect import flow

from kade.flows.outcomes import Outcome, done, unanswered
from kade.steps.faults import StepFailed
from kade.tasks.delivery import send_outbox
from kade.tasks.inbound import answer_by_model, answer_by_rules


@flow(name="inbound-dm")
def inbound_dm(inbound_id: int, user_id: str) -> Outcome:
    """Answer one message or button press: by rules if they can read it, else with the model."""
    try:
        by_rules = answer_by_rules(inbound_id)
        if not by_rules:
            answer_by_model(inbound_id)
    except StepFailed as failure:
        return unanswered(inbound_id, user_id, failure)
    send_outbox(user_id)
    return done("AnsweredByRules" if by_rules else "AnsweredByModel")
