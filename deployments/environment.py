"""Which Prefect server Kade uses, and Prefect's settings. Prefect reads them once, when it is first imported."""

import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from kade.settings import Settings

LOOPBACK = "127.0.0.1"
LOGIN = "kade"

_CLIENT = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_SERVER_EPHEMERAL_ENABLED": "false",
    # The lifeline takes over from a server that does not answer, so nothing waits on one for long.
    "PREFECT_CLIENT_MAX_RETRIES": "0",
    "PREFECT_API_REQUEST_TIMEOUT": "15",
    "PREFECT_EVENTS_WORKER_MAX_QUEUE_SIZE": "10000",
    "PREFECT_INTERNAL_LOGGING_LEVEL": "CRITICAL",
}
# Kade's own server has no cookies to forge, and is always of the client's version.
_OWN_CLIENT = {"PREFECT_CLIENT_CSRF_SUPPORT_ENABLED": "false", "PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED": "false"}
_SERVER = {
    # With glibc, each thread would otherwise keep freed memory of its own.
    "MALLOC_ARENA_MAX": "1",
    "PREFECT_SERVER_API_HOST": LOOPBACK,
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    "PREFECT_SERVER_SERVICES_DB_VACUUM_ENABLED": "events,flow_runs",
    "PREFECT_SERVER_SERVICES_DB_VACUUM_RETENTION_PERIOD": "P14D",
    # One write for each task event, the default, keeps colliding with the next message's run.
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "100",
    "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "2",
    "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_BATCH_SIZE": "200",
    # These look every few seconds for things that Kade never makes, and a laptop's battery pays.
    "PREFECT_SERVER_SERVICES_CLEANUP_RECONCILER_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_PAUSE_EXPIRATIONS_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_REPOSSESSOR_ENABLED": "false",
    "PREFECT_SERVER_SERVICES_CANCELLATION_CLEANUP_LOOP_SECONDS": "300",
    "PREFECT_SERVER_SERVICES_FOREMAN_LOOP_SECONDS": "60",
    "PREFECT_SERVER_SERVICES_LATE_RUNS_LOOP_SECONDS": "60",
    "PREFECT_SERVER_SERVICES_SCHEDULER_RECENT_DEPLOYMENTS_LOOP_SECONDS": "20",
    "PREFECT_SERVER_EVENTS_PROACTIVE_GRANULARITY": "PT60S",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
    "PREFECT_SERVER_UI_API_URL": "/api",
}


@dataclass(frozen=True)
class Endpoint:
    folder: Path
    api_url: str
    auth: str | None = field(repr=False)
    port: int | None = None
    """Set when the server is Kade's own."""

    @property
    def ui_url(self) -> str:
        return self.api_url.removesuffix("/api")

    @property
    def password_file(self) -> Path:
        return self.folder / "password"


def endpoint(settings: Settings, take_port: Callable[[], int]) -> Endpoint:
    """The outside server if one is set, else Kade's own."""
    folder = settings.kade_home / "prefect"
    folder.mkdir(mode=0o700, exist_ok=True)
    if url := settings.kade_prefect_api_url:
        url = url.rstrip("/")
        auth = settings.kade_prefect_auth and settings.kade_prefect_auth.get_secret_value()
        return Endpoint(folder, url if "/api/" in f"{url}/" else f"{url}/api", auth or None)
    port, file = take_port(), folder / "password"
    password = (file.exists() and file.read_text(encoding="utf-8-sig").strip()) or secrets.token_urlsafe(24)
    own = Endpoint(folder, f"http://{LOOPBACK}:{port}/api", f"{LOGIN}:{password}", port)
    save_password(own)
    return own


def save_password(own: Endpoint) -> None:
    if not (own.password_file.exists() and own.password_file.stat().st_size):
        own.folder.mkdir(mode=0o700, exist_ok=True)
        own.password_file.touch(0o600)
        own.password_file.write_text(str(own.auth).removeprefix(f"{LOGIN}:"), encoding="utf-8")


def adopt(server: Endpoint) -> None:
    """Point this process's Prefect at the server. The user's other Prefect work and Kade's never see each other."""
    for name in os.environ.keys() - _unrelated().keys():
        del os.environ[name]
    os.environ.update(_shared(server), PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="CRITICAL")


def for_server(own: Endpoint) -> dict[str, str]:
    """The private server's whole environment, which holds none of Kade's settings and so none of its keys."""
    return {
        **{name: value for name, value in _unrelated().items() if name.lower() not in Settings.model_fields},
        **_shared(own),
        **_SERVER,
        "PREFECT_SERVER_API_PORT": str(own.port),
        "PREFECT_SERVER_API_AUTH_STRING": str(own.auth),
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": own.ui_url,
        # By default the server writes this into its own installed package.
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(own.folder / "ui"),
    }


def _unrelated() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.upper().startswith("PREFECT_")}


def _shared(server: Endpoint) -> dict[str, str]:
    direct = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), LOOPBACK]))
    return {
        **_CLIENT,
        "PREFECT_HOME": str(server.folder),
        "PREFECT_PROFILES_PATH": str(server.folder / "profiles.toml"),
        "PREFECT_API_URL": server.api_url,
        **({"PREFECT_API_AUTH_STRING": server.auth} if server.auth else {}),
        **(_OWN_CLIENT if server.port else {}),
        **dict.fromkeys(["NO_PROXY", "no_proxy"], direct),
    }
