"""The daily chores."""

from kade.admin import backups
from kade.steps import due_work, memory, voice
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
