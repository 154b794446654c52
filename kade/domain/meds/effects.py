"""Side effects, and how the meds are working, in the user's own words."""

from datetime import datetime

from sqlmodel import col

from kade.domain.core import describe
from kade.domain.core.errors import checked
from kade.domain.core.journal import Draft
from kade.domain.core.scope import Scope
from kade.models.meds import Effect

MAX_TEXT = 500


def add(scope: Scope, text: str, at: datetime | None = None) -> Effect:
    effect = Effect(user_id=scope.user.id, at=scope.past_or_now(at, "at"), text=checked(text, "text", MAX_TEXT))
    Draft(scope).add(effect).record(f"🩺 Logged for your med report: {_in_words(scope, effect)}")
    return effect


def delete(scope: Scope, effect: Effect) -> None:
    Draft(scope).delete(effect).record(f"🗑️ Removed from your med report: {_in_words(scope, effect)}")


def between(scope: Scope, start: datetime, end: datetime) -> list[Effect]:
    return scope.all(scope.select(Effect, Effect.at >= start, Effect.at < end).order_by(col(Effect.at), col(Effect.id)))


def _in_words(scope: Scope, effect: Effect) -> str:
    return f"{effect.text}, {describe.moment(scope.clock, effect.at)}"
