"""What the local Slack and Discord servers share: a thread to run on, and faults to order."""

import asyncio
import socket
import time
from collections import defaultdict, deque
from contextlib import asynccontextmanager, suppress
from enum import Enum, auto
from threading import Thread
from types import SimpleNamespace

from aiohttp import web


class Fault(Enum):
    TIMEOUT = auto()
    """Nothing is done, and no answer comes."""
    TIMEOUT_AFTER = auto()
    """It is done, and no answer comes."""
    DROP_AFTER = auto()
    """It is done, and then the connection is cut."""
    RATE_LIMIT = auto()
    ERROR = auto()
    """Nothing is done, and the answer is a 500."""


def wait_until(look, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"Nothing came within {seconds} s"
        time.sleep(0.01)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Loopback:
    """Subclasses give `routes()` and `rate_limited()`. `clock` returns seconds since the epoch."""

    tls = None
    """An SSLContext, to serve HTTPS."""

    def __init__(self, clock=time.time):
        self.clock = clock
        self.retry_after = 1
        self.calls = []
        self.sockets = []
        self.hanging = []
        self.files = {}
        self.downloads = []
        self._faults = defaultdict(deque)
        self._down = False
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)

    def __enter__(self):
        self._thread.start()
        self.run(self._start())
        return self

    def __exit__(self, *_):
        self.run(self._stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        @web.middleware
        async def outage(request, handler):
            return web.Response(status=503, text="<html>Down</html>") if self._down else await handler(request)

        app = web.Application(middlewares=[outage])
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=512, ssl_context=self.tls).start()
        self.url = f"http{'s' if self.tls else ''}://127.0.0.1:{self._runner.addresses[0][1]}"

    async def _stop(self):
        await self._runner.cleanup()
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(30)

    def on_loop(self, job, *arguments):
        async def call():
            return job(*arguments)

        return self.run(call())

    @asynccontextmanager
    async def websocket(self, request, greeting):
        """What is put in `outgoing` is sent in order."""
        link = SimpleNamespace(ws=web.WebSocketResponse(), transport=request.transport, outgoing=asyncio.Queue())
        await link.ws.prepare(request)
        await link.ws.send_json(greeting)

        async def write():
            with suppress(ConnectionError):
                while True:
                    await link.ws.send_str(await link.outgoing.get())

        writer = asyncio.create_task(write())
        try:
            yield link
        finally:
            writer.cancel()
            self.sockets[:] = [other for other in self.sockets if other is not link]

    @property
    def down(self):
        return self._down

    @down.setter
    def down(self, value):
        self._down = value
        if value:
            self.drop_sockets()

    def drop_sockets(self):
        async def cut():
            while self.sockets:
                self.sockets.pop().transport.abort()

        self.run(cut())

    def drop_requests(self):
        """End the wait of the requests that are being left to time out."""
        wait_until(lambda: self.hanging)
        while self.hanging:
            self.on_loop(self.hanging.pop().abort)

    def wait_connected(self, seconds=30):
        wait_until(lambda: self.sockets, seconds)

    def fail(self, method, fault, times=1):
        """`fault` is a Fault, or the service's own error code."""
        self._faults[method].extend([fault] * times)

    def heal(self):
        self._faults.clear()

    async def with_faults(self, request, method, handle, refuse):
        self.calls.append(method)
        fault = self._faults[method].popleft() if self._faults[method] else None
        if fault is None:
            return handle()
        if fault is Fault.RATE_LIMIT:
            return self.rate_limited()
        if fault is Fault.ERROR:
            return web.Response(status=500, text="Server error")
        if not isinstance(fault, Fault):
            return refuse(fault)
        if fault is not Fault.TIMEOUT:
            handle()
        if fault is Fault.DROP_AFTER:
            request.transport.abort()
        else:
            self.hanging.append(request.transport)
        return await asyncio.Future()
