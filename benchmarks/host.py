"""The real `kade up` against a local Slack: time to a reply, lateness of what is due, and memory at rest.

Lateness is measured on reminders, which can fall on any second. Doses take the same run and the same steps.
"""

import argparse
import os
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

import numpy as np

from kade.models.reminders import Reminder
from tests import voices
from tests.e2e.harness import Kade
from tests.servers.anthropic import AnthropicServer, Stall, say
from tests.servers.loopback import wait_until
from tests.servers.slack import SlackServer, buttons, shown

VERBS = ["wash", "paint", "mend", "sort", "polish", "measure", "fetch", "return", "pack", "weigh", "sell", "dust"]
THINGS = ["bike", "shed", "boots", "lamp", "kettle", "chair", "rug", "vase", "tent", "van"]
CHORES = (f"{verb} the {thing}" for thing, verb in product(THINGS, VERBS))


def timed(work):
    time.sleep(1)
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def replies(kade, slack, count):
    os.environ.update(
        DO_NOT_TRACK="1",
        PREFECT_HOME=str(kade.home / "baseline"),
        PREFECT_API_URL=f"http://127.0.0.1:{kade.prefect_port}/api",
        PREFECT_API_AUTH_STRING=":".join(kade.prefect_login),
        PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL="CRITICAL",
    )
    from prefect import flow, task

    nothing = task(lambda: None, name="nothing")
    empty = flow(lambda: [nothing() for _ in range(4)], name="empty")

    def message():
        before = len(slack.posts)
        slack.say(f"remind me tomorrow at 3pm to {next(CHORES)}")
        wait_until(lambda: len(slack.posts) > before)

    earlier = len(kade.runs("inbound-dm", "AnsweredByRules"))
    pairs = [(timed(message), timed(empty)) for _ in range(count + 1)][1:]
    reply, baseline = map(statistics.median, zip(*pairs, strict=True))
    in_flow = len(kade.runs("inbound-dm", "AnsweredByRules")) - earlier
    print(f"Slack message to its reply: median {reply * 1000:.0f} ms ({in_flow} of {count + 1} inside inbound-dm)")
    print(f"Empty four-task flow: median {baseline * 1000:.0f} ms. The reply takes {reply / baseline:.2f} of that")


def lateness(label, kade, slack, count, meanwhile=lambda: None):
    chores, first = [next(CHORES) for _ in range(count)], time.time() + 8 + count
    for number, chore in enumerate(chores):
        kade.say(f"remind me in {round(first + 2 * number - time.time())} seconds to {chore}")
    with kade.writing() as scope:
        due = {row.text: row.due_at or row.open_for for row in scope.all(scope.select(Reminder))}
    due = {chore: due[chore].timestamp() for chore in chores}
    time.sleep(max(0, first - 2 - time.time()))
    meanwhile()

    def arrival(chore):
        prompts = (post for post in slack.posts if any(one["text"]["text"] == "Done" for one in buttons(post)))
        return next((float(post["ts"]) for post in prompts if chore in shown(post)), None)

    time.sleep(max(0, max(due.values()) - time.time()))
    wait_until(lambda: all(map(arrival, chores)), 120)
    late = [arrival(chore) - due[chore] for chore in chores]
    print(f"Lateness of {count} reminders, {label}: p95 {np.percentile(late, 95):.2f} s, worst {max(late):.2f} s")


def at_rest(kade, seconds):
    def usage():
        family = kade.processes()
        return sum(one.memory_info().rss for one in family) / 1e6, sum(sum(one.cpu_times()[:2]) for one in family)

    time.sleep(10)
    before, cpu_before = usage()
    time.sleep(seconds)
    after, cpu_after = usage()
    share = (cpu_after - cpu_before) / seconds
    print(f"At rest, all processes: {before:.0f} MB resident, {after:.0f} MB after {seconds} s, {share:.1%} of a core")


def behind_a_hung_model(slack, model, count):
    def message():
        chore = next(CHORES)
        slack.say(f"remind me in 50 minutes to {chore}")
        slack.wait_for_post(chore)

    model.script(hung := Stall(then=say("Sorry, I drifted off.")))
    slack.say("ugh, where do I even begin with all of this?")
    hung.reached.wait()
    waits = [timed(message) for _ in range(count)]
    hung.release.set()
    print(f"A reminder typed behind a hung model: median {statistics.median(waits):.2f} s, worst {max(waits):.2f} s")


def wear(kade, count):
    """Messages one after another, each with its own run."""
    kinds = ["remind me to see to errand {}", "what's on today", "errand {} done", "thanks"]
    for number in range(count):
        kade.say(kinds[number % 4].format(number // 4))
    print(f"After {count} messages:")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20, choices=range(1, 26), metavar="1..25")
    parser.add_argument("--soak", type=int, default=120, help="seconds at rest")
    parser.add_argument("--wear", type=int, default=2000, help="messages to send before memory is measured again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, SlackServer() as slack, AnthropicServer() as model:
        speech = voices.spoken("The shed needs a new roof before the winter comes, and the gate is hanging loose.")
        memo = voices.write(np.tile(speech, 6 * options.count), Path(home, "memo.ogg"))
        kade, start = Kade(home, slack.env | model.env | {"KADE_WHISPER_MODEL": "base"}), time.perf_counter()
        with kade:
            kade.say("what's on today")
            answered = time.perf_counter() - start
            kade.wait_for_prefect()
            up = time.perf_counter() - start
            print(f"First start: first answer after {answered:.1f} s, Prefect up after {up:.1f} s")
            kade.wait_for_run("build-med-schedule", "Planned")
            replies(kade, slack, options.count)
            lateness("Prefect up", kade, slack, options.count)
            behind_a_hung_model(slack, model, 5)
            at_rest(kade, options.soak)
            wear(kade, options.wear)
            at_rest(kade, options.soak)
            server = kade.prefect_server()
            lateness("Prefect frozen with their runs scheduled", kade, slack, options.count, server.suspend)
            server.kill()
            kade.wait_for_prefect("down")
            kade.wait_for_prefect("up")
            lateness("during a transcription", kade, slack, options.count, lambda: slack.say_audio(memo.read_bytes()))
            print(f"The transcription outlasted them: {bool(kade.runs('voice-memo', 'Running'))}")
            kade.log_file.write_text("")


if __name__ == "__main__":
    main()
