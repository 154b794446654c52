"""An outside Prefect server and its workers, made and thrown away here."""

import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import psutil

from tests.e2e.harness import clean_environment, eventually
from tests.servers.loopback import free_port

PREFECT = (sys.executable, "-P", "-m", "prefect")
LOGIN = "admin:throwaway"
POOL = "crew"


@contextmanager
def _background(arguments, env, folder):
    with (folder / f"{arguments[0]}.log").open("ab") as log:
        process = psutil.Popen([*PREFECT, *arguments], env=env, cwd=folder, stdout=log, stderr=subprocess.STDOUT)
    try:
        yield
    except BaseException:
        print((folder / f"{arguments[0]}.log").read_text(encoding="utf-8"))
        raise
    finally:
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


@contextmanager
def server(folder):
    """Gives the environment of a Prefect command that uses it."""
    port = free_port()
    env = clean_environment() | {
        "PREFECT_HOME": str(folder),
        "PREFECT_API_URL": f"http://127.0.0.1:{port}/api",
        "PREFECT_API_AUTH_STRING": LOGIN,
        "PREFECT_SERVER_API_AUTH_STRING": LOGIN,
        "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
    }

    def answers():
        with suppress(httpx.TransportError):
            return api(env, "GET", "/health")

    with _background(["server", "start", "--no-ui", "--host", "127.0.0.1", "--port", str(port)], env, folder):
        eventually(answers, "the outside server")
        yield env


def worker(env, folder):
    return _background(["worker", "start", "--pool", POOL, "--prefetch-seconds", "30"], env, folder)


def settings(env):
    """Kade's, for using that server and the pool."""
    return {"KADE_PREFECT_API_URL": env["PREFECT_API_URL"], "KADE_PREFECT_AUTH": LOGIN, "KADE_WORK_POOL": POOL}


def api(env, method, path, **request):
    with httpx.Client(trust_env=False, auth=tuple(LOGIN.split(":")), timeout=60) as http:
        return http.request(method, env["PREFECT_API_URL"] + path, **request).raise_for_status().json()
