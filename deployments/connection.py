"""How the host's Prefect clients connect: quick to give up on a server that is away, quick to retry a busy one."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic, sleep
from typing import Any, ClassVar, Self, TypeVar
from uuid import UUID

import httpx
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.objects import FlowRun, State
from prefect.client.schemas.responses import OrchestrationResult, SetStateStatus, StateAcceptDetails
from prefect.settings import get_current_settings

T = TypeVar("T")


class _Transport(httpx.HTTPTransport):
    def __init__(self, patience: float) -> None:
        super().__init__()
        self._patience = patience

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        """A server on SQLite says 503 whenever two writes collide. Prefect's own retry would wait for seconds."""
        deadline, wait = monotonic() + self._patience, 0.01
        while True:
            response = super().handle_request(request)
            if response.status_code != httpx.codes.SERVICE_UNAVAILABLE or monotonic() + wait > deadline:
                return response
            response.read()
            sleep(wait)
            wait = min(2 * wait, 0.25)


class Client(SyncPrefectClient):
    """Spares a waiting user the three requests that Prefect's engine makes before a run's work begins."""

    _starting: ClassVar[dict[UUID, FlowRun]] = {}

    @classmethod
    def connect(cls, timeout: float) -> Self:
        api = get_current_settings().api
        return cls(
            str(api.url),
            auth_string=api.auth_string.get_secret_value() if api.auth_string else None,
            httpx_settings={"transport": _Transport(timeout), "timeout": timeout},
        )

    @classmethod
    @contextmanager
    def knowing(cls, run: FlowRun) -> Iterator[None]:
        """While the engine starts this run, it is not read back, given a retry policy or set running twice."""
        cls._starting[run.id] = run
        try:
            yield
        finally:
            cls._starting.pop(run.id, None)

    def update_flow_run(self, flow_run_id: UUID, *args: Any, **changes: Any) -> httpx.Response:
        if flow_run_id in self._starting:
            return httpx.Response(httpx.codes.NO_CONTENT)
        return super().update_flow_run(flow_run_id, *args, **changes)

    def set_flow_run_state(
        self, flow_run_id: UUID | str, state: State[T], force: bool = False
    ) -> OrchestrationResult[T]:
        run = self._starting.get(UUID(str(flow_run_id)))
        if run and run.state and run.state.is_running() and state.is_running():
            return OrchestrationResult(state=run.state, status=SetStateStatus.ACCEPT, details=StateAcceptDetails())
        return super().set_flow_run_state(flow_run_id, state, force)

    def read_flow_run(self, flow_run_id: UUID) -> FlowRun:
        return self._starting.pop(flow_run_id, None) or super().read_flow_run(flow_run_id)
