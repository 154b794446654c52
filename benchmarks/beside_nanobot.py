"""Sets the same reminders in Kade and in nanobot, by turns, with a model that takes 1.5 s a call. The target is 10x.

Kade is the real `kade up`, timed from a local Slack's message to its reply. nanobot's agent loop is called directly.
"""

import argparse
import json
import os
import subprocess
import sys
import threading
import time
import venv
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.host import CHORES, timed
from tests.e2e.harness import Kade
from tests.servers.anthropic import AnthropicServer
from tests.servers.loopback import wait_until
from tests.servers.slack import SlackServer

TARGET, CALL_SECONDS, ROUNDS = 10, 1.5, 15
JOB = {"action": "add", "message": "the chore", "at": "2099-01-01T15:00:00"}


class SlowModel(BaseHTTPRequestHandler):
    """The fewest calls that can set a reminder: one tool call, then one reply."""

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        time.sleep(CALL_SECONDS)
        function = {"name": "cron", "arguments": json.dumps(JOB)}
        calls = [{"index": 0, "id": f"call{time.monotonic_ns()}", "type": "function", "function": function}]
        done = body["messages"][-1]["role"] == "tool"
        message = {"role": "assistant", **({"content": "Set."} if done else {"tool_calls": calls})}
        part = "delta" if body.get("stream") else "message"
        reply = json.dumps(
            {"choices": [{"index": 0, part: message, "finish_reason": "stop" if done else "tool_calls"}]}
        )
        self.send_response(200)
        self.send_header("content-type", "text/event-stream" if body.get("stream") else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {reply}\n\ndata: [DONE]\n\n" if body.get("stream") else reply).encode())


def installed(folder):
    venv.create(folder, with_pip=True)
    python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")
    subprocess.run([python, "-m", "pip", "install", "--quiet", "nanobot-ai==0.5.0"], check=True)
    return python


def compare(kade, slack, nanobot):
    def in_kade(text):
        before = len(slack.posts)
        slack.say(text)
        wait_until(lambda: len(slack.posts) > before)

    def in_nanobot(text):
        print(text, file=nanobot.stdin, flush=True)
        jobs.append(int(nanobot.stdout.readline()))

    jobs, texts = [], [f"remind me tomorrow at 3pm to {next(CHORES)}" for _ in range(ROUNDS + 1)]
    pairs = [(timed(lambda text=text: in_kade(text)), timed(lambda text=text: in_nanobot(text))) for text in texts]
    assert jobs[-1] == len(texts) == len(kade.runs("inbound-dm", "AnsweredByRules")), "Some were not set."
    return map(median, zip(*pairs[1:], strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", help="one that has nanobot-ai 0.5.0; else it is installed in a temporary folder")
    python, model = parser.parse_args().python, ThreadingHTTPServer(("127.0.0.1", 0), SlowModel)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    with TemporaryDirectory() as folder, SlackServer() as slack, AnthropicServer() as claude:
        driver = [python or installed(Path(folder, "venv")), Path(__file__).with_name("_nanobot_driver.py")]
        command = [*driver, Path(folder, "nanobot"), f"http://127.0.0.1:{model.server_port}/v1"]
        apart = {**os.environ, "HOME": folder, "USERPROFILE": folder, "LOGURU_LEVEL": "ERROR"}
        with (
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=apart) as nanobot,
            Kade(Path(folder, "kade"), slack.env | claude.env) as kade,
        ):
            kade.wait_for_prefect()
            kade.wait_for_run("build-med-schedule", "Planned")
            ours, theirs = compare(kade, slack, nanobot)
        print(f"Kade: median {ours:.2f} s, {len(claude.requests)} model calls. nanobot: median {theirs:.2f} s")
    print(f"Kade is {theirs / ours:.1f} times as fast (target {TARGET}).")
    return int(theirs / ours < TARGET)


if __name__ == "__main__":
    sys.exit(main())
