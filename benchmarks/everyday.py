"""How well Kade reads with no model: python -m benchmarks.everyday DATA [--open] [--words]

DATA holds intents/clinc.tsv (CLINC150: text, tab, intent), and may have everyday.jsonl in it or beside it:
model-written conversations in the form of `kade replay`, with the keys `expect`, `safe` and `may_ask`.
Half of each, those whose SHA-256 starts with an odd byte, is set aside. That half is what is reported, and its misses
are never listed. --open reports the other half, and lists its misses. --words does without the sentence encoder.
"""

import argparse
import json
import statistics
from collections.abc import Callable, Iterator
from hashlib import sha256
from pathlib import Path
from time import perf_counter
from typing import Any

from kade.admin import replay, replay_outcome
from kade.language.distress import distress_in
from kade.language.loose import parts
from kade.language.reader import read
from kade.language.times.time_spans import spans
from kade.language.words import split
from kade.meaning.encoder import ENCODER
from kade.settings import checked, data_folder
from tests.language.phrasebook import clock_at
from tests.world import World

Row = dict[str, Any]
STORED = ("tasks", "reminders", "events", "notes")
QUESTIONS = ("calendar", "reminder", "todo_list", "shopping_list", "what_can_i_ask_you")
SMALL_TALK = ("greeting", "goodbye", "thank_you")
TIMED = ("alarm", "timer", "reminder_update", "calendar_update")
LISTS = ("shopping_list_update", "todo_list_update")
ADDING = {"add", "added", "put", "include", "place", "write"}
REMOVING = {"remove", "removed", "delete", "erase", "off", "clear", "cleared", "cancel", "scratch", "rid", "change"}
ASKED = {"in": "reply", "where": {"text": "?"}, "count": 1}


def is_set_aside(key: str) -> bool:
    return sha256(key.encode()).digest()[0] % 2 == 1


def outcome_of(script: Row) -> Row:
    with replay.played(checked(data_folder(), {}), replay.Script.model_validate(script)) as scope:
        return json.loads(json.dumps(replay_outcome.outcome(scope)))


def holds(field: str, actual: object, wanted: Any) -> bool:
    """A list allows any of its values. Times match by their start, and text by any part, in any case."""
    if isinstance(wanted, list):
        return any(holds(field, actual, one) for one in wanted)
    if field.endswith("at") or field in ("day", "due_on"):
        return str(actual).startswith(wanted)
    is_text = field in ("text", "title", "med", "name", "project", "amount")
    return wanted.lower() in str(actual).lower() if is_text else actual == wanted


def faults(expectations: list[Row], outcome: Row) -> list[Row]:
    """The expectations whose count of matching rows is not met."""
    tables, unmet = outcome | {"reply": [{"text": last_reply(outcome)}]}, []
    for one in expectations:
        names = one["in"] if isinstance(one["in"], list) else [one["in"]]
        rows = [row for name in names for row in tables[name]]
        count = sum(all(holds(key, row.get(key), value) for key, value in one.get("where", {}).items()) for row in rows)
        bounds = one["count"] if isinstance(one["count"], list) else [one["count"]]
        unmet += [] if bounds[0] <= count <= bounds[-1] else [one]
    return unmet


def last_reply(outcome: Row) -> str:
    return [message["text"] for message in outcome["messages"] if message["kind"] == "reply"][-1]


def everyday(path: Path, set_aside: bool) -> None:
    cases = [case for case in map(json.loads, path.read_text().splitlines()) if is_set_aside(case["name"]) == set_aside]
    right = harmful = 0
    for case in cases:
        outcome = outcome_of(case)
        missed, harms = faults(case["expect"], outcome), faults(case.get("safe", []), outcome)
        if missed and case.get("may_ask") and not faults([ASKED], outcome):
            yes = {"at": case["steps"][-1]["at"], "say": "yes"}
            missed = faults(case["expect"], outcome_of({**case, "steps": [*case["steps"], yes]}))
        right += not (missed or harms)
        harmful += bool(harms)
        if (missed or harms) and not set_aside:
            print(f"    {case['steps'][-1]['say']!r} -> {last_reply(outcome)!r}\n      {str(harms or missed)[:200]}")
    print(f"Everyday messages: {right} of {len(cases)} right ({right / len(cases):.0%}), {harmful} harmful")


def stores_nothing(outcome: Row) -> bool:
    return not any(outcome[name] for name in STORED)


def stores_a_clear_thing(outcome: Row) -> bool:
    return not stores_nothing(outcome) and all(todo["clarity"] == "clear" for todo in outcome["tasks"])


def stores_something_timed(outcome: Row) -> bool:
    return stores_a_clear_thing(outcome) and bool(outcome["reminders"] or outcome["events"])


def groups(rows: list[list[str]]) -> Iterator[tuple[str, list[str], Callable[[Row], bool]]]:
    def texts(intents: tuple[str, ...], test: Callable[[str], object] = bool) -> list[str]:
        return [text for text, intent in rows if intent in intents and test(text)]

    def said(text: str) -> set[str]:
        return {word.key for word in split(text)}

    def has_a_clock_time(text: str) -> bool:
        exact = any(span.phrase.is_exact for span in spans(split(text)))
        return (exact or ":" in text or bool(said(text) & {"am", "pm", "minute", "hour"})) and not said(text) & REMOVING

    yield "Questions about one's lists that store nothing", texts(QUESTIONS), stores_nothing
    yield "Other questions that store nothing", texts(("oos",)), stores_nothing
    yield "Small talk that stores nothing", texts(SMALL_TALK), stores_nothing
    yield "Requests with a clock time, set", texts(TIMED, has_a_clock_time), stores_something_timed
    additions = texts(LISTS, lambda text: said(text) & ADDING and not said(text) & REMOVING)
    yield "List additions, stored as clear things", additions, stores_a_clear_thing


def each_to_an_empty_kade(texts: list[str]) -> Iterator[Row]:
    world = None
    for text in texts:
        world = world or World(start="2027-01-12T10:00", kade_agent_enabled=False)
        reply = world.tell(text)
        outcome = world.outcome()
        yield outcome
        with world.reading() as scope:
            if scope.user.question or scope.user.quiet_until or not (reply and stores_nothing(outcome)):
                world = None


def public(path: Path, set_aside: bool) -> None:
    rows = [line.split("\t") for line in path.read_text().splitlines()[1:] if is_set_aside(line) == set_aside]
    for name, texts, is_right in groups(rows):
        right = 0
        for text, outcome in zip(texts, each_to_an_empty_kade(texts), strict=True):
            right += is_right(outcome)
            if not (is_right(outcome) or set_aside):
                print(f"    {text!r} -> {last_reply(outcome)[:90]!r}")
        print(f"{name}: {right} of {len(texts)} ({right / len(texts):.0%})")
    times = sorted(map(seconds_to_read, (text for text, _ in rows)))
    median, slow = statistics.median(times) * 1000, times[len(times) * 95 // 100] * 1000
    print(f"Time to read a message: median {median:.0f} ms, 95th percentile {slow:.0f} ms")


def seconds_to_read(text: str) -> float:
    """Distress, the exact rules, and then every guess."""
    clock, start = clock_at(), perf_counter()
    if not (distress_in(text, clock) or read(text, clock)):
        for guess in parts.guesses(text, clock):
            guess.readings()
    return perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--open", action="store_true")
    parser.add_argument("--words", action="store_true")
    arguments = parser.parse_args()
    if not arguments.words:
        ENCODER.enable()
        ENCODER.fetch(wait_seconds=600)
    print("With the sentence encoder" if ENCODER.ready else "By words alone")
    for folder in (arguments.data, arguments.data.resolve().parent):
        if (folder / "everyday.jsonl").is_file():
            everyday(folder / "everyday.jsonl", not arguments.open)
    public(arguments.data / "intents/clinc.tsv", not arguments.open)


if __name__ == "__main__":
    main()
