"""A scripted Messages API on a loopback socket, which refuses what the real one refuses.

    with AnthropicServer() as server:
        server.script(call("save_todo", title="Buy stamps"), say("Got it."))

A step is a Reply, an Error, a Stall, a Drop, or a function from the request's body to one of those.
"""

import json
import re
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

KEY = "sk-ant-test-key"
MODELS = {"claude-sonnet-5-6", "claude-haiku-5-5", "claude-sonnet-4-6", "claude-haiku-4-5", "claude-haiku-4-5-20251001"}
_MINIMUM_CACHED = {
    "claude-sonnet-5-6": 512,
    "claude-haiku-5-5": 512,
    "claude-haiku-4-5": 4096,
    "claude-sonnet-4-6": 2048,
}
_FIELDS = {"model", "max_tokens", "messages", "system", "tools", "tool_choice", "output_config", "thinking", "metadata"}
_KEYWORDS = {"type", "description", "enum", "items", "properties", "required", "additionalProperties", "anyOf"}
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    402: "billing_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}
_ids = count(1)


@dataclass
class Reply:
    content: list
    stop_reason: str = "end_turn"
    thinking: str | None = None
    delay: float = 0
    usage: dict | None = None


@dataclass
class Error:
    status: int
    retry_after: float | None = None
    message: str = "Scripted failure"


@dataclass
class Stall:
    """Says nothing until released, then does `then`. With `trickle` it sends headers and a slow run of spaces."""

    then: object = None
    trickle: bool = False
    reached: threading.Event = field(default_factory=threading.Event)
    release: threading.Event = field(default_factory=threading.Event)


@dataclass
class Drop:
    """Closes the connection, before the response or halfway through it."""

    midway: bool = False


@dataclass
class Received:
    headers: dict
    body: dict
    size: int

    @property
    def prefix(self):
        return json.dumps([self.body.get("tools"), self.body.get("system")])


def say(text, stop_reason="end_turn", **options):
    return Reply([{"type": "text", "text": text}] if text else [], stop_reason, **options)


def call(tool, /, **arguments):
    return calls((tool, arguments))


def calls(*pairs, stop_reason="tool_use", text="", **options):
    blocks = [{"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": name, "input": given} for name, given in pairs]
    return Reply([*say(text).content, *blocks], stop_reason, **options)


def results(body):
    """The tool results in a request's last message."""
    return [json.loads(block["content"]) for block in _blocks(body["messages"][-1], "tool_result")]


def _blocks(message, kind=None):
    content = message["content"]
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return [block for block in blocks if kind in (None, block["type"])]


def _signature(body, earlier, thought):
    bound = [body.get("system"), body.get("tools"), earlier, thought]
    return sha256(json.dumps(bound, sort_keys=True).encode()).hexdigest()


def _schema_faults(schema):
    yield from (f"nonstandard schema keyword {keyword}" for keyword in schema.keys() - _KEYWORDS)
    for inner in [*schema.get("properties", {}).values(), *schema.get("anyOf", []), schema.get("items")]:
        if inner:
            yield from _schema_faults(inner)


def _faults(body):
    yield from (f"{name}: extra inputs are not permitted" for name in body.keys() - _FIELDS)
    yield from (f"{name}: required" for name in ("model", "max_tokens", "messages") if not body.get(name))
    if json.dumps(body).count('"cache_control": {') > 4:
        yield "at most 4 cache_control markers"
    forced = body.get("tool_choice", {}).get("type") in ("any", "tool")
    if "sonnet-5-6" in body["model"] and (forced or body.get("thinking", {}).get("type") == "disabled"):
        yield "this model takes neither a forced tool choice nor disabled thinking"
    if "haiku-4-5" in body["model"] and "effort" in body.get("output_config", {}):
        yield "this model does not support the effort parameter"
    names = [tool["name"] for tool in body.get("tools", [])]
    if len(set(names)) < len(names) or not all(re.fullmatch(r"[\w-]{1,64}", name) for name in names):
        yield "tool names must be unique and plain"
    for tool in body.get("tools", []):
        yield from _schema_faults(tool["input_schema"])
    if body["messages"][0]["role"] != "user":
        yield "the first message must be the user's"
    owed = []
    for index, message in enumerate(body["messages"]):
        blocks = _blocks(message)
        if message["role"] not in ("user", "assistant"):
            yield "unknown role"
        if not blocks or not all(block["text"].strip() for block in _blocks(message, "text")):
            yield "content must not be empty"
        answered = [block["tool_use_id"] for block in _blocks(message, "tool_result")]
        if sorted(answered) != sorted(owed) or any(block["type"] != "tool_result" for block in blocks[: len(owed)]):
            yield "each tool_use needs its tool_result at the start of the next message"
        for block in _blocks(message, "thinking"):
            if block.get("signature") != _signature(body, body["messages"][:index], block["thinking"]):
                yield "invalid signature in thinking block"
        owed = [block["id"] for block in _blocks(message, "tool_use")]
    if owed:
        yield "the last tool_use has no tool_result"


class AnthropicServer:
    """With `models`, it knows only those. With `workspace`, its key is of the kind that must name one."""

    def __init__(self, key=KEY, models=None, workspace=None):
        self.key, self.models, self.workspace = key, models, workspace
        self.expired = False
        self.retiring = {}
        self.requests = []
        self.violations = []
        self.default = Error(400, message="The script has run out")
        self._steps = deque()
        self._cached = set()
        self._stalls = []
        self._closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        for stall in self._stalls:
            stall.release.set()
        self._http.shutdown()
        self._http.server_close()

    @property
    def settings(self):
        return {"anthropic_api_key": self.key, "anthropic_base_url": self.url}

    @property
    def env(self):
        return {name.upper(): value for name, value in self.settings.items()}

    @property
    def unused(self):
        return len(self._steps)

    def script(self, *steps):
        self._steps.extend(steps)

    def _refusal(self, headers, model):
        if headers.get("authorization") != f"Bearer {self.key}":
            return Error(401)
        if self.expired:
            return Error(401, message="API key has expired.")
        if headers.get("anthropic-workspace-id") != self.workspace:
            return Error(400, message="anthropic-workspace-id is required, and must be a valid workspace ID")
        return Error(404, message=f"model: {model}") if self.models and model not in self.models else None

    def _step_for(self, path, received):
        self.requests.append(received)
        if path != "/v1/messages":
            return Error(404)
        if refusal := self._refusal(received.headers, received.body["model"]):
            return refusal
        fault = next(_faults(received.body), None) if "anthropic-version" in received.headers else "no version"
        if fault:
            self.violations.append(fault)
            return Error(400, message=fault)
        step = self._steps.popleft() if self._steps else self.default
        return step(received.body) if callable(step) else step

    def _message(self, reply, received):
        body, content = received.body, reply.content
        if reply.thinking is not None:
            signature = _signature(body, body["messages"], reply.thinking)
            content = [{"type": "thinking", "thinking": reply.thinking, "signature": signature}, *content]
        return {
            "id": f"msg_{next(_ids)}",
            "type": "message",
            "role": "assistant",
            "model": body["model"],
            "content": content,
            "stop_reason": reply.stop_reason,
            "stop_sequence": None,
            "usage": reply.usage or self._usage(received, content),
        }

    def _usage(self, received, content):
        """Four bytes count as a token."""
        prefix, model = len(received.prefix) // 4, received.body["model"]
        if '"cache_control"' not in received.prefix or prefix < _MINIMUM_CACHED.get(model, 1024):
            prefix = 0
        hit = (model, received.prefix) in self._cached
        self._cached.add((model, received.prefix))
        return {
            "input_tokens": len(json.dumps(received.body)) // 4 - prefix,
            "cache_creation_input_tokens": None if hit else prefix,
            "cache_read_input_tokens": prefix if hit else None,
            "output_tokens": len(json.dumps(content)) // 4 + 1,
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        owner, model = self.server.owner, self.path.removeprefix("/v1/models/")
        if refusal := owner._refusal(self.headers, model):
            self._play(refusal, None)
            return
        retires_at = owner.retiring.get(model)
        self._send(200, {"id": model, "lifecycle": "deprecated" if retires_at else "active", "retires_at": retires_at})

    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"]))
        received = Received({name.lower(): value for name, value in self.headers.items()}, json.loads(raw), len(raw))
        with suppress(ConnectionError):
            self._play(self.server.owner._step_for(self.path, received), received)

    def _play(self, step, received):
        owner = self.server.owner
        match step:
            case Reply():
                owner._closing.wait(step.delay)
                self._send(200, owner._message(step, received))
            case Error():
                fault = {"type": _ERROR_TYPES.get(step.status, "api_error"), "message": step.message}
                self._send(step.status, {"type": "error", "error": fault}, step.retry_after)
            case Stall():
                owner._stalls.append(step)
                step.reached.set()
                if step.trickle:
                    self._start(200, 1_000_000)
                while not step.release.wait(0.05 if step.trickle else None):
                    self.wfile.write(b" ")
                self._play(step.then, received)
            case Drop(midway=True):
                self._start(200, 1000)
                self.wfile.write(b'{"content": [')

    def _start(self, status, length, retry_after=None):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(length))
        if retry_after is not None:
            self.send_header("retry-after", str(retry_after))
        self.end_headers()

    def _send(self, status, payload, retry_after=None):
        data = json.dumps(payload).encode()
        self._start(status, len(data), retry_after)
        self.wfile.write(data)
