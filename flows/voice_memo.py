from prefect import flow

from kade.flows.outcomes import Outcome, done, unanswered
from kade.steps.faults import StepFailed
from kade.tasks.delivery import send_outbox
from kade.tasks.inbound import answer_by_model, answer_by_rules, fetch_audio, transcribe


@flow(name="voice-memo")
def voice_memo(inbound_id: int, user_id: str) -> Outcome:
    """Transcribe one recording on this machine, then answer it as if it had been typed."""
    try:
        fetch_audio(inbound_id)
        transcribe(inbound_id)
        if not answer_by_rules(inbound_id):
            answer_by_model(inbound_id)
    except StepFailed as failure:
        return unanswered(inbound_id, user_id, failure)
    send_outbox(user_id)
    return done("Answered")
