"""A stand-in for due work, which must never wait long for the database."""

import time
from concurrent.futures import ThreadPoolExecutor


def beside_due_work(world, work, meanwhile=lambda: None):
    """What `work` returns, the seconds that it took, and the longest that a write had to wait meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        began, longest = time.monotonic(), 0
        job = pool.submit(work)
        while not job.done():
            asked = time.monotonic()
            with world.writing():
                longest = max(longest, time.monotonic() - asked)
            meanwhile()
            time.sleep(0.1)
        return job.result(), time.monotonic() - began, longest
