"""The real app on a free port and a virtual clock. Its host answers messages with the lifeline's steps."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import uvicorn
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders

from kade.domain.outbox import inbox
from kade.domain.people import users
from kade.host import ports
from kade.models.database import Database
from kade.models.migrate import migrate
from kade.steps import inbound, voice
from tests import databases
from tests.apps import web_app
from tests.world import World


class Host:
    def __init__(self, runtime):
        self.runtime = runtime
        self.stopped = False
        self.answering = True
        self.runs = []
        self.worker = ThreadPoolExecutor(1)
        runtime.database.on_commit.append(lambda: self.stopped or self.worker.submit(self._answer_waiting))

    def _answer_waiting(self):
        with self.runtime.database.read() as session:
            waiting = inbox.waiting(session) if self.answering else []
        for row in waiting:
            if not row.external_id.isdecimal():  # World.tell answers its own.
                voice.transcribe(self.runtime, row.id)
                inbound.answer(self.runtime, row.id)

    def settle(self):
        self.worker.submit(self._answer_waiting).result()

    async def answered(self, inbound_id, timeout):
        await run_in_threadpool(self.settle)
        return self.answering

    def stopping(self):
        return self.stopped

    def prefect_state(self):
        return "up"

    def prefect_trouble(self):
        return None

    def prefect_link(self, page):
        return f"http://127.0.0.1:4200{page}"

    def scheduled_runs(self):
        return self.runs


class Kade(World):
    """`api` calls as the owner, from /users/me; `stranger` has no token."""

    def __init__(self, database_url, **settings):
        if database_url.startswith("sqlite"):
            database = databases.with_tables(database_url)
        else:
            migrate(database := Database(database_url))
        super().__init__(database=database, **{"kade_whisper_model": "tiny"} | settings)
        self.runtime.settings.kade_home.mkdir(exist_ok=True)
        self.host = Host(self.runtime)
        self.app = web_app(self.runtime, self.host)
        self.listener = ports.listen("127.0.0.1", 0, "--port")
        self.url = ports.url_of(self.listener)
        with self.reading() as scope:
            self.token = scope.user.token
        self.api = self.client(self.token, "/users/me")
        self.root = self.client(self.token)
        self.stranger = self.client(None)

    def client(self, token, prefix=""):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url + prefix, headers=headers, timeout=120, trust_env=False, verify=False)

    def add_user(self, user_id):
        with self.runtime.database.write() as session:
            return users.create(session, user_id, "Europe/Paris", self.now).token

    def send(self, method, path, **body):
        """The JSON of a call that has to succeed."""
        response = self.api.request(method, path, json=body if method != "GET" else None)
        assert response.is_success, response.text
        return response.json()

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, **body):
        return self.send("POST", path, **body)

    def patch(self, path, **body):
        return self.send("PATCH", path, **body)


def _with_static_files_kept(app):
    """They never change during a test, and asking about each again was half the cost of a page in the browser."""

    async def wrapped(scope, receive, send):
        async def send_to_be_kept(message):
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Cache-Control"] = "max-age=600"
            await send(message)

        to_a_browser = "Chrome" in Headers(scope=scope).get("user-agent", "")
        await app(scope, receive, send_to_be_kept if to_a_browser and scope["path"].startswith("/static/") else send)

    return wrapped


@contextmanager
def serving(database_url, **settings):
    kade = Kade(database_url, **settings)
    server = uvicorn.Server(
        uvicorn.Config(_with_static_files_kept(kade.app), log_config=None, access_log=False, lifespan="off")
    )
    thread = threading.Thread(target=server.run, args=([kade.listener],))
    thread.start()
    try:
        while not server.started and thread.is_alive():
            time.sleep(0.01)
        yield kade
    finally:
        kade.host.stopped = server.should_exit = True
        for client in (kade.api, kade.root, kade.stranger):
            client.close()
        thread.join()
        kade.host.worker.shutdown(cancel_futures=True)
        kade.runtime.transcriber.close()
        kade.runtime.database.close()
