"""Telling a Prefect server about the deployments. Doing it again changes nothing."""

from contextlib import suppress
from datetime import timedelta
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate, WorkPoolCreate
from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule
from prefect.exceptions import ObjectAlreadyExists

from kade.deployments.catalogue import ANCHOR, CHAT, DEPLOYMENT, Job, Name, jobs
from kade.settings import Settings


def flow_of(job: Job) -> Flow[..., Any]:
    flow: Flow[..., Any] = resolve_name(job.entrypoint)
    return flow


def register(client: SyncPrefectClient, settings: Settings) -> dict[Name, UUID]:
    if pool := settings.kade_work_pool:
        _ensure_pool(client, pool)
    return {job.name: _register(client, job, pool) for job in jobs(settings)}


def _register(client: SyncPrefectClient, job: Job, pool: str | None) -> UUID:
    flow = flow_of(job)
    return client.create_deployment(
        flow_id=client.create_flow_from_name(job.name),
        name=DEPLOYMENT,
        version=version("kade"),
        description=(flow.description or "").partition("Args:")[0].strip(),
        tags=["chat" if job.name in CHAT else "scheduled"],
        entrypoint=job.entrypoint,
        parameter_openapi_schema=flow.parameters.model_dump_for_openapi(),
        enforce_parameter_schema=True,
        schedules=[DeploymentScheduleCreate(schedule=schedule) for schedule in schedules(job)],
        work_pool_name=pool,
        # Kade is installed on each worker, so there is no code to fetch.
        pull_steps=[],
    )


def schedules(job: Job) -> list[CronSchedule | IntervalSchedule]:
    if job.cron:
        return [CronSchedule(cron=job.cron, timezone="UTC")]
    if job.interval:
        return [IntervalSchedule(interval=timedelta(seconds=job.interval), anchor_date=ANCHOR, timezone="UTC")]
    return []


def _ensure_pool(client: SyncPrefectClient, name: str) -> None:
    from prefect.workers.process import ProcessWorker

    template = ProcessWorker.get_default_base_job_template()
    with suppress(ObjectAlreadyExists):
        client.create_work_pool(WorkPoolCreate(name=name, type=ProcessWorker.type, base_job_template=template))
