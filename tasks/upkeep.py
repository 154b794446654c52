"""The daily chores."""

from collections import Counter

from prefect.artifacts import create_markdown_artifact
from prefect.client.orchestration import get_client
from prefect.client.schemas.filters import FlowRunFilter

from kade.admin import backups
from kade.steps import daily_report, due_work, memory, openers, voice
from kade.tasks.base import runtime, step

_PATIENT = (5, 60)


@step(timeout=10 * 60, retry_after=_PATIENT)
def plan_doses() -> None:
    due_work.plan_doses(runtime())


@step(timeout=30 * 60, retry_after=_PATIENT)
def back_up() -> None:
    backups.daily(runtime())


@step(timeout=30 * 60, retry_after=_PATIENT)
def fold_conversations() -> None:
    memory.fold_conversations(runtime())


@step(timeout=60, retry_after=_PATIENT)
def sweep_recordings() -> None:
    voice.sweep(runtime())


@step(timeout=5 * 60, retry_after=_PATIENT)
def publish_report() -> None:
    report = daily_report.markdown(runtime(), _failed_runs())
    create_markdown_artifact(report, key="daily-report", description="Counts, lateness, failures and spend.")


def _failed_runs() -> Counter[str]:
    since, states = runtime().now() - daily_report.SPAN, Counter[str]()
    wanted = {"state": {"type": {"any_": ["FAILED", "CRASHED"]}}, "expected_start_time": {"after_": since}}
    failures = FlowRunFilter.model_validate(wanted)
    with get_client(sync_client=True) as client:
        while page := client.read_flow_runs(flow_run_filter=failures, offset=states.total()):
            states.update(str(run.state_name) for run in page)
    return states


@step(timeout=30 * 60, retry_after=_PATIENT)
def write_openers() -> None:
    openers.write_openers(runtime())
