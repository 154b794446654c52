"""A worker that does what is due at each instant it is given, and prints how many copies it sent."""

import sys
from datetime import datetime

from kade.admin.startup import open_runtime
from kade.settings import load_settings
from kade.steps import due_work, sending

runtime = open_runtime(load_settings())
print("ready", flush=True)
for line in sys.stdin:
    runtime.now = lambda line=line: datetime.fromisoformat(line.strip())
    assert due_work.queue_due(runtime)
    print(sending.send_due(runtime), flush=True)
runtime.channels.stop()
