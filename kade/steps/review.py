"""The hourly review: at most one nudge, and no change to anything of the user's."""

from dataclasses import replace
from datetime import timedelta

from kade.agent import reviewer
from kade.agent.client import MODEL_FAILED, ModelClient
from kade.agent.transport import ModelTrouble
from kade.domain.core import names, trail
from kade.domain.core.errors import checked
from kade.domain.outbox import outbox
from kade.domain.review import coaching
from kade.domain.review.coaching import Outcome, Verdict
from kade.models.choices import MessageKind
from kade.models.messages import Message
from kade.models.usage import Purpose
from kade.models.users import OWNER
from kade.runtime import Runtime

MAX_HINT = 1000
_REPORT_AGAIN = timedelta(days=30)


def review(runtime: Runtime, user_id: str, hint: str | None = None) -> Outcome:
    """Review one user. A `hint` asks for a look now, but quiet time and the day's cap still hold."""
    hint = checked(hint or "", "hint", MAX_HINT, required=False) or None
    if runtime.agent is None:
        return _by_rules(runtime, user_id, hint)
    try:
        return _by_model(runtime, runtime.agent.client, user_id, hint)
    except ModelTrouble as trouble:
        trail.note_trouble(MODEL_FAILED, trouble.cause)
        if trouble.mend and user_id == OWNER:
            _report(runtime, trouble)
        return replace(_by_rules(runtime, user_id, hint), trouble=trouble.cause)


def _report(runtime: Runtime, trouble: ModelTrouble) -> None:
    """Tell the owner of trouble that will last until they mend it, once a month."""
    text = f"⚠️ My hourly review is going by rules alone, because {trouble.cause}. {trouble.mend}"
    with runtime.writing(OWNER) as scope:
        if not outbox.latest(scope, MessageKind.DIGEST, scope.now - _REPORT_AGAIN, Message.text == text):
            outbox.post(scope, MessageKind.DIGEST, text, why="The model could not be used.")


def _by_rules(runtime: Runtime, user_id: str, hint: str | None) -> Outcome:
    with runtime.reading(user_id) as scope:
        opening = coaching.assess(scope, hint, with_model=False)
    if isinstance(opening, Outcome):
        return opening
    wanted = set(names.terms(hint or ""))
    best = max(opening.fresh, key=lambda one: len(wanted.intersection(names.terms(one.title))))
    with runtime.writing(user_id) as scope:
        return coaching.nudge(scope, best, hint)


def _by_model(runtime: Runtime, client: ModelClient, user_id: str, hint: str | None) -> Outcome:
    with runtime.reading(user_id) as scope:
        if cause := client.unavailable(scope):
            raise ModelTrouble(cause)
        if isinstance(idle := coaching.assess(scope, hint, with_model=True), Outcome):
            return idle
    with runtime.writing(user_id) as scope:
        if isinstance(opening := coaching.assess(scope, hint, with_model=True), Outcome):
            return opening
        coaching.claim(scope, opening)
        request = reviewer.request(scope, opening, hint, runtime.settings, runtime.prompts)
    response = client.ask(user_id, Purpose.REVIEW, request)
    with runtime.writing(user_id) as scope:
        chosen = reviewer.chosen(scope, opening, response)
        return coaching.nudge(scope, chosen, hint) if chosen else Outcome(Verdict.SILENT, scope.now)
