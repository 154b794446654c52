"""A worker that does what is due at each instant it is given, and prints how many copies it sent."""

import sys
from datetime import datetime

from kade.settings import load_settings
from kade.steps import due, sending
from kade.steps.runtime import open_runtime

runtime = open_runtime(load_settings())
print("ready", flush=True)
for line in sys.stdin:
    runtime.now = lambda line=line: datetime.fromisoformat(line.strip())
    assert due.queue_due(runtime)
    print(sending.send_due(runtime), flush=True)
runtime.channels.stop()
