"""What `kade doctor` looks at. Nothing here changes the database, sends a message or shows a secret."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from pathlib import Path

import httpx
from sqlmodel import col, select

from kade.admin import backups
from kade.agent import checkup, prices
from kade.agent.prompts import Prompts
from kade.channels import setup
from kade.channels.base import Finding
from kade.cli import silent_doses
from kade.cli.failure import explain
from kade.deployments import environment
from kade.deployments.catalogue import DEPLOYMENT, jobs
from kade.domain.due import agenda, rewinding
from kade.domain.outbox.trouble import STUCK
from kade.host import instance
from kade.meaning import encoder, weights
from kade.models import snapshots
from kade.models.database import Database
from kade.models.migrate import NewerFormat, file_of, revision_of, revisions
from kade.models.users import OWNER, Address
from kade.runtime import Runtime
from kade.settings import Settings, SettingsError, load_settings
from kade.speech.transcriber import UNAVAILABLE, Transcriber
from kade.speech.trial import load_problem
from kade.speech.weights import cache_folder
from kade.steps import sending

_LOW_DISK = 200 * 2**20
_STALE_BACKUP = timedelta(days=2)


class State(StrEnum):
    OK = "ok"
    FAILED = "FAIL"
    OFF = "-"


@dataclass(frozen=True)
class Result:
    state: State
    part: str
    text: str
    mend: str = ""


def examine() -> Iterator[Result]:
    try:
        settings = load_settings()
    except SettingsError as error:
        yield Result(State.FAILED, "Settings", str(error), "Nothing else can be checked until that is mended.")
        return
    host = instance.running(settings.kade_home)
    yield from _folder(settings)
    try:
        yield from _database(settings, running=bool(host))
    except Exception as error:
        if (cause := explain(error)) is None:
            raise
        outside = settings.kade_database_url and not isinstance(error, NewerFormat)
        mend = "Check KADE_DATABASE_URL, and that its server is up." if outside else ""
        yield Result(State.FAILED, "Database", cause, mend)
    yield from _host(settings, host) if host else [_STOPPED]
    yield from _channels(settings)
    yield from _models(settings)
    for problem in Prompts(settings.kade_home).problems():
        yield Result(State.FAILED, "Prompts", problem, "Mend it, or delete it to use Kade's own.")
    yield _encoder(settings)
    yield _whisper(settings)


_STOPPED = Result(
    State.FAILED,
    "Kade",
    "It is not running, so it sends nothing, and Prefect and its schedules cannot be checked.",
    "Run `kade up`, or `kade service install` to start it at each login.",
)


def _folder(settings: Settings) -> Iterator[Result]:
    file = settings.env_file
    if os.name == "posix" and file.exists() and file.stat().st_mode & 0o044 and file.parent.stat().st_mode & 0o011:
        yield Result(State.FAILED, "Settings", f"Other users can read {file}.", f"Run: chmod 600 '{file}'")
    elif not file.exists() and Path(".env").is_file():
        mend = f"If it is Kade's, move it to {file}"
        yield Result(State.OFF, "Settings", "The .env in this folder is not read.", mend)
    else:
        yield Result(State.OK, "Settings", f"{file}{'' if file.exists() else ' (none yet)'}")
    if (free := shutil.disk_usage(settings.kade_home).free) < _LOW_DISK:
        yield Result(State.FAILED, "Disk", f"{free >> 20} MB is left.", "Free some space, or Kade can store nothing.")


def _database(settings: Settings, *, running: bool) -> Iterator[Result]:
    with closing(Database(settings.database_url)) as database:
        if not backups.in_use(database):
            yield Result(State.OFF, "Database", "There is none yet. `kade up` makes it.")
            return
        with database.engine.connect() as connection:
            revision = revision_of(connection)
        if revision not in revisions():
            raise NewerFormat("The database")
        if (file := file_of(database)) and not snapshots.is_sound(file):
            yield Result(State.FAILED, "Database", f"{file} is damaged.", "Stop Kade, and run `kade restore`.")
        elif revision != revisions()[-1]:
            yield Result(State.OK, "Database", "It is in an older format. The next start backs it up and converts it.")
        else:
            yield Result(State.OK, "Database", f"{file} is sound." if file else "PostgreSQL answers.")
            runtime = Runtime(settings, database)
            silent = [silent_doses.of_owner(runtime), *silent_doses.of_members(runtime)]
            yield from (_of_channel(finding) for finding in silent if finding)
            if running:
                yield from keeping_up(runtime)


def keeping_up(runtime: Runtime) -> Iterator[Result]:
    now = runtime.now()
    newest = max((file.stat().st_mtime for file in backups.existing(runtime.settings)), default=0)
    if now.timestamp() - newest > _STALE_BACKUP.total_seconds():
        mend = "`kade backup` takes one, or says why."
        yield Result(State.FAILED, "Backups", "None is from the last two days.", mend)
    else:
        yield Result(State.OK, "Backups", f"Up to date, in {backups.folder(runtime.settings)}")
    with runtime.database.read() as session:
        wake = agenda.first_wake(session)
        if rewinding.users_ahead(session, now):
            text = "It reads earlier than it has before, so reminders may be waiting for it."
            yield Result(State.FAILED, "Clock", text, "Set it right. If it is right, Kade adjusts within ten minutes.")
        # The owner's channels are tried afresh, below.
        failing = select(Address).where(Address.user_id != OWNER, Address.active, col(Address.error).is_not(None))
        for address in session.exec(failing).all():
            text = f"{address.user_id} was not reached on {address.channel}. {address.error}"
            yield Result(State.FAILED, "Members", text, f"`kade user set {address.user_id}` changes their channels.")
    if wake and now - wake > STUCK:
        yield Result(State.FAILED, "Due work", "Something is overdue.", "Restart Kade. Its log names the cause.")
    elif (since := sending.stuck_since(runtime)) and now - since > STUCK:
        yield Result(State.FAILED, "Due work", "No channel has accepted a waiting message.", "See the channels below.")
    else:
        yield Result(State.OK, "Due work", "Nothing is late.")


def _host(settings: Settings, host: instance.Presence) -> Iterator[Result]:
    try:
        health = httpx.get(f"{host.url}/health", timeout=10, trust_env=False).raise_for_status().json()
    except httpx.HTTPError:
        yield Result(State.FAILED, "Kade", f"Process {host.pid} does not answer at {host.url}.", "Restart it.")
        return
    yield Result(State.OK, "Kade", f"Running at {host.url}")
    prefect = health["prefect"]
    if prefect == "up":
        yield Result(State.OK, "Prefect", "Running the deployments.")
        yield _schedules(settings, host)
    elif prefect == "stalled":
        mend = "Chat and reminders go on. Mend the schedules if they fail below, and otherwise restart Kade."
        yield Result(State.FAILED, "Prefect", f"It is not starting runs. {health.get('prefect_trouble')}.", mend)
        yield _schedules(settings, host)
    elif prefect == "starting":
        yield Result(State.OFF, "Prefect", "Still starting. Chat and reminders do not wait for it.")
    else:
        outside = "Check that server, KADE_PREFECT_API_URL and KADE_PREFECT_AUTH."
        own = f"Restart Kade. If it stays down, delete {settings.kade_home / 'prefect'}, which holds only runs."
        mend = outside if settings.kade_prefect_api_url else own
        yield Result(State.FAILED, "Prefect", "It is down. Kade goes on without it, and records that work later.", mend)


def _schedules(settings: Settings, host: instance.Presence) -> Result:
    server = environment.endpoint(settings, lambda: httpx.URL(host.prefect_url).port or 0)
    login = server.auth and httpx.BasicAuth(*server.auth.partition(":")[::2])
    with httpx.Client(base_url=server.api_url, auth=login or None, timeout=15, trust_env=not server.port) as api:
        try:
            for job in jobs(settings):
                found = api.get(f"/deployments/name/{job.name}/{DEPLOYMENT}").raise_for_status().json()
                unscheduled = (job.cron or job.interval) and not any(one["active"] for one in found["schedules"])
                if found["paused"] or unscheduled:
                    return Result(State.FAILED, "Schedules", f"{job.name} is paused.", "Resume it in the Prefect UI.")
            pool = settings.kade_work_pool
            if pool and api.get(f"/work_pools/{pool}").raise_for_status().json()["status"] != "READY":
                mend = f"Run `prefect worker start --pool {pool} --prefetch-seconds 30`."
                return Result(State.FAILED, "Schedules", f"No worker is taking runs from {pool}.", mend)
        except httpx.HTTPError:
            mend = "Restart Kade, which registers them again."
            return Result(State.FAILED, "Schedules", "They cannot be read.", mend)
    return Result(State.OK, "Schedules", f"All {len(jobs(settings))} deployments are registered and active.")


def _of_channel(finding: Finding) -> Result:
    return Result(State.OK if finding.ok else State.FAILED, finding.channel.title(), finding.text, finding.mend)


def _channels(settings: Settings) -> Iterator[Result]:
    findings = setup.check(settings)
    yield from map(_of_channel, findings)
    if not findings:
        yield Result(State.OFF, "Channels", "None, so nothing reaches your phone.", "`kade setup` adds one.")


def _models(settings: Settings) -> list[Result]:
    if not settings.kade_agent_enabled:
        return [Result(State.OFF, "Model", "Switched off by KADE_AGENT_ENABLED.")]
    if not (settings.anthropic_api_key or settings.openrouter_api_key):
        return [Result(State.OFF, "Model", "No key, so Kade reads phrases by rule.", "`kade setup model` adds one.")]
    return [_model(settings, trial) for trial in checkup.trials(settings)]


def _model(settings: Settings, trial: checkup.Trial) -> Result:
    name = f"{trial.model} ({trial.setting})"
    if trial.trouble:
        mend = trial.trouble.mend or "Try again. `kade setup model` takes a new key."
        return Result(State.FAILED, "Model", f"The test call to {name} failed: {trial.trouble.cause}.", mend)
    if trial.deprecated:
        when = f"on {trial.retires_on}" if trial.retires_on else "soon"
        mend = f"Name a current model in {trial.setting}, or upgrade Kade and unset it."
        return Result(State.FAILED, "Model", f"{name} answers, but will be retired {when}.", mend)
    if prices.price_of(trial.model, settings.kade_model_price) or settings.openrouter_api_key:
        return Result(State.OK, "Model", f"{name} answers.")
    mend = "Its price is unknown, so the budget counts it as the dearest. Set KADE_MODEL_PRICE; 0/0 is free."
    return Result(State.OK, "Model", f"{name} answers.", mend)


def _encoder(settings: Settings) -> Result:
    without = "so loose wording is read by its words alone"
    if not settings.kade_encoder:
        return Result(State.OFF, "Encoder", f"Switched off by KADE_ENCODER, {without}.")
    if not encoder.installed():
        return Result(State.OFF, "Encoder", f"Not available on this machine, {without}.")
    if not weights.present():
        return Result(State.OFF, "Encoder", f"Not downloaded, {without}.", "`kade up` fetches it from huggingface.co.")
    return Result(State.OK, "Encoder", f"Downloaded, in {weights.folder()}")


def _whisper(settings: Settings) -> Result:
    transcriber = Transcriber(settings)
    if problem := transcriber.problem():
        return Result(State.OFF if problem == UNAVAILABLE else State.FAILED, "Whisper", problem)
    if problem := load_problem(settings):
        mend = f"Install Kade again. If the weights are damaged, delete {cache_folder()}, and they are fetched afresh."
        return Result(State.FAILED, "Whisper", problem, mend)
    if transcriber.needs_download():
        return Result(State.OFF, "Whisper", "The first voice memo downloads it.", "`kade transcribe FILE` does so now.")
    return Result(State.OK, "Whisper", f"{settings.kade_whisper_model} loads in {settings.kade_whisper_engine}.")
