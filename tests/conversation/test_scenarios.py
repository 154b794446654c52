"""Timed conversations and their right outcomes, on SQLite and on PostgreSQL."""

import json
from pathlib import Path

import pytest

from kade.admin import replay, replay_outcome
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.settings import load_settings

SCENARIOS = [json.loads(line) for line in Path(__file__).with_name("scenarios.jsonl").read_text("utf-8").splitlines()]


def fits(field, actual, wanted):
    if field in ("text", "title", "med"):
        return wanted.casefold() in actual.casefold()
    return str(actual).startswith(wanted) if field == "day" or field.endswith("at") else actual == wanted


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["name"])
def test_scenario_ends_as_promised(scenario, any_database):
    runtime = Runtime(load_settings(), any_database)
    replay.play(runtime, replay.Script(**scenario))
    with runtime.reading(OWNER) as scope:
        outcome = replay_outcome.outcome(scope)
    for expected in scenario["expect"]:
        rows = outcome[expected["in"]]
        found = [row for row in rows if all(fits(key, row[key], value) for key, value in expected["where"].items())]
        assert len(found) == expected["count"], (expected, rows)
