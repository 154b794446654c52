from prefect import flow

from kade.flows.outcomes import reported, unanswered
from kade.models.runs import Ending
from kade.steps import endings
from kade.steps.faults import StepFailed
from kade.tasks.base import runtime
from kade.tasks.delivery import send_outbox
from kade.tasks.inbound import answer_by_model, answer_by_rules, fetch_audio, transcribe


@flow(name="voice-memo")
@reported
def voice_memo(inbound_id: int, user_id: str) -> Ending:
    """Transcribe one recording on this machine, then answer it as if it had been typed.

    Kade starts a run as each arrives. Ends as Answered, Declined if it holds no speech, or GaveUp.
    """
    try:
        fetch_audio(inbound_id)
        transcribe(inbound_id)
        by_rules = answer_by_rules(inbound_id)
        if not by_rules:
            answer_by_model(inbound_id)
    except StepFailed as failure:
        return unanswered(inbound_id, user_id, failure)
    send_outbox(user_id)
    return endings.answered(runtime(), inbound_id, user_id, by_rules=by_rules)
