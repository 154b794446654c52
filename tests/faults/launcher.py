"""`kade`, with a clock that the test can move and tripwires that it can set. Kade itself holds no fault code.

A tripwire is a file in the folder TRIPWIRES, named for a point below. It holds what to do on reaching that point:
`freeze` the whole process once, `skip` the call once, or raise any other text as an error until the file is removed.
"""

import os
import signal
import threading
from datetime import UTC, datetime, timedelta
from functools import wraps
from pathlib import Path
from pkgutil import resolve_name

BEFORE, AFTER, IF_TRUE = "before", "after", "if it returns true"
BOUNDARIES = {
    "storing": (AFTER, "kade.domain.outbox.inbox.receive"),
    "stored": (IF_TRUE, "kade.channels.listening.Listener.store"),
    "acknowledged": (AFTER, "slack_sdk.socket_mode.client.BaseSocketModeClient.send_socket_mode_response"),
    "changing": (AFTER, "kade.chat.replying.send"),
    "changed": (IF_TRUE, "kade.steps.inbound.answer_by_rules"),
    "model answered": (AFTER, "kade.agent.transport.Transport.send"),
    "running tools": (AFTER, "kade.agent.toolbox.run"),
    "tools ran": (AFTER, "kade.agent.loop.Agent.answer"),
    "queueing": (AFTER, "kade.domain.due.queueing.run"),
    "queued": (AFTER, "kade.steps.due_work.queue_due"),
    "claimed": (BEFORE, "kade.channels.slack.channel.Slack.send"),
    "sent": (AFTER, "kade.channels.slack.channel.Slack.send"),
    "marking": (AFTER, "kade.domain.outbox.send_results.sent"),
    "marked": (IF_TRUE, "kade.channels.courier.Courier.step"),
}
"""In a message's order. Those ending in -ing are inside a transaction that has yet to commit."""
OTHER_POINTS = {
    "looking for a copy": (BEFORE, "kade.channels.slack.channel.Slack.find"),
    "reading history": (BEFORE, "kade.channels.slack.channel.Slack.history"),
    "closing": (BEFORE, "kade.chat.replying.close"),
    "posting a reply": (BEFORE, "kade.domain.outbox.outbox.post"),
    "pressing": (BEFORE, "kade.chat.pressing.press"),
    "noting": (BEFORE, "kade.domain.notes.notes.add"),
    "reviewing": (BEFORE, "kade.domain.review.coaching.assess"),
    "transcribing": (AFTER, "kade.speech.transcriber.Transcriber.transcribe"),
}
FLOW_POINT = ("starting a flow", BEFORE, "kade.deployments.runner.run_flow")
"""A message's run exists in Prefect's database, and has yet to begin."""
_ONLY_WHEN_ANSWERING = ("starting a flow", "posting a reply")
_thread = threading.local()


def _reach(folder, point):
    """True if the call is to be skipped."""
    previous, _thread.point = getattr(_thread, "point", None), point
    if point == "acknowledged" and previous != "stored":  # The echo of Kade's own post is acknowledged too.
        return False
    if point in _ONLY_WHEN_ANSWERING and threading.current_thread().name != "inbound":
        return False
    try:
        order = (folder / point).read_text(encoding="utf-8")
        if order in ("freeze", "skip"):
            (folder / point).unlink()
    except FileNotFoundError:
        return False
    if order == "freeze":
        signal.raise_signal(signal.SIGSTOP)
    elif order != "skip":
        (folder / f"{point} raised").touch()
        raise RuntimeError(order)
    return order == "skip"


def _wire(folder, point, when, target):
    place, _, name = target.rpartition(".")
    original = getattr(owner := resolve_name(place), name)

    @wraps(original)
    def wired(*arguments, **options):
        if when == BEFORE and _reach(folder, point):
            return None
        result = original(*arguments, **options)
        if when == AFTER or (when == IF_TRUE and result):
            _reach(folder, point)
        return result

    setattr(owner, name, wired)


def _wire_flows_later(folder):
    """Prefect reads its settings as it is imported, so this waits until the host is about to import it."""
    supervisor = resolve_name("kade.deployments.supervisor.Supervisor")
    original = supervisor.ready

    def ready(self, **options):
        if result := original(self, **options):
            supervisor.ready = original
            _wire(folder, *FLOW_POINT)
            _wire(folder, "starting any run", *FLOW_POINT[1:])
        return result

    supervisor.ready = ready


def main():
    folder = Path(os.environ["TRIPWIRES"])
    # First, because other modules import it by name.
    resolve_name("kade.domain.core.walltime").utcnow = lambda: (
        datetime.now(UTC) + timedelta(seconds=float((folder / "clock").read_bytes()))
    )
    for point, (when, target) in (BOUNDARIES | OTHER_POINTS).items():
        _wire(folder, point, when, target)
    _wire_flows_later(folder)
    resolve_name("kade.cli.main:app")()


if __name__ == "__main__":
    main()
