"""Every model call goes through here, so each is within the budget, within a deadline, and on the bill."""

import json
import logging
import time
from collections.abc import Callable
from datetime import datetime

from kade.agent import prices
from kade.agent.endpoint import Endpoint
from kade.agent.transport import ModelTrouble, Transport
from kade.agent.wire import Request, Response, Usage
from kade.domain.core import trail, transaction
from kade.domain.core.scope import Scope
from kade.domain.people import spend
from kade.models.database import Database
from kade.models.usage import ModelCall, Purpose
from kade.settings import Settings

logger = logging.getLogger(__name__)
MODEL_FAILED = "ModelFailed"
"""The end state of a run that had to do without the model."""


class ModelClient:
    def __init__(self, settings: Settings, service: Endpoint, database: Database, now: Callable[[], datetime]) -> None:
        self._settings = settings
        self._database = database
        self._now = now
        self._transport = Transport(service)

    def unavailable(self, scope: Scope) -> str | None:
        """Why the model cannot be asked. Within a run, ask only when it is needed: a cause fails the run."""
        if cause := spend.exhausted(scope, self._settings.kade_monthly_budget):
            trail.note_trouble("BudgetSpent", cause, failed_step="check-budget")
        return cause

    def warm_up(self) -> None:
        """Load the SDK now rather than during someone's first message."""
        _ = self._transport.sdk.messages

    def deadline(self) -> float:
        """Return a deadline, on the monotonic clock, that several calls can share."""
        self.warm_up()
        return time.monotonic() + self._settings.kade_model_deadline_seconds

    def ask(
        self,
        user_id: str,
        purpose: Purpose,
        request: Request,
        *,
        deadline: float | None = None,
        keep: Callable[[Scope, Response], None] | None = None,
    ) -> Response:
        """Raises ModelTrouble. Call it outside any transaction; `keep` runs in the one that records the cost."""
        with transaction.reading(self._database, user_id, self._now()) as scope:
            if cause := self.unavailable(scope):
                raise ModelTrouble(cause)
        if self._settings.log_prompts:
            self._write_down(request)
        try:
            response = self._transport.send(request, deadline or self.deadline())
        except ModelTrouble as trouble:
            logger.warning("A %s call failed: %s", purpose, trouble.cause)
            trail.note_trouble(MODEL_FAILED, trouble.cause)
            raise
        with transaction.writing(self._database, user_id, self._now()) as scope:
            self._bill(scope, purpose, request.model, response.usage)
            if keep:
                keep(scope, response)
        return response

    def _bill(self, scope: Scope, purpose: Purpose, model: str, usage: Usage) -> None:
        price = prices.price_of(model, self._settings.kade_model_price)
        call = ModelCall(
            user_id=scope.user.id,
            at=scope.now,
            purpose=purpose,
            model=model,
            input_tokens=usage.input_tokens or 0,
            cache_write_tokens=usage.cache_creation_input_tokens or 0,
            cache_read_tokens=usage.cache_read_input_tokens or 0,
            output_tokens=usage.output_tokens or 0,
            cost=prices.cost(usage, price),
            guessed=price is None and prices.reported(usage) is None,
        )
        scope.add(call)

    def _write_down(self, request: Request) -> None:
        """A file of its own, because Prefect stores what is logged."""
        entry = {"at": self._now().isoformat(), "system": request.system, "messages": request.messages}
        (log := self._settings.kade_home / "prompts.log").touch(0o600)
        with log.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry, ensure_ascii=False) + "\n")
