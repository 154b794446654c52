"""The benchmarks keep up with the code that they call. The cheap ones run here at a toy size."""

import json
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests import needs

NAMES = sorted(file.stem for file in (Path(__file__).parents[2] / "benchmarks").glob("[!_]*.py"))


@pytest.mark.parametrize("name", NAMES)
def test_every_benchmark_imports(name):
    if name == "speech":
        needs.module("whisper")
    import_module(f"benchmarks.{name}")


@pytest.mark.parametrize(
    ("name", "sizes", "said"),
    [
        ("history", {"TODOS": 20, "DOSES": 20, "MESSAGES": 20, "MEDS": 1, "ROUNDS": 1}, "Today page"),
        ("imports", {"ROWS": 40}, "todos.ics"),
        ("recall", {"SIZES": (10, 20), "ROUNDS": 1}, "Worst"),
    ],
    ids=lambda value: value if value in NAMES else "",
)
def test_a_benchmark_of_the_database_runs_to_its_end(name, sizes, said, monkeypatch, capsys):
    benchmark = import_module(f"benchmarks.{name}")
    monkeypatch.setattr(sys, "argv", [name])
    for constant, size in sizes.items():
        monkeypatch.setattr(benchmark, constant, size)
    benchmark.main()
    assert said in capsys.readouterr().out


def test_the_reading_benchmark_grades_a_conversation_and_times_a_message(tmp_path, capsys):
    everyday = import_module("benchmarks.everyday")
    case = {"name": "a", "timezone": "UTC", "until": "2027-01-12T10:00", "expect": [{"in": "tasks", "count": 1}]}
    case["steps"] = [{"at": "2027-01-12T09:00", "say": "todo: buy stamps"}]
    (file := tmp_path / "everyday.jsonl").write_text(json.dumps(case))
    everyday.everyday(file, everyday.is_set_aside("a"))
    assert "1 of 1 right" in capsys.readouterr().out
    assert everyday.seconds_to_read("ugh the car is making that noise again") > 0
    assert any(texts for _, texts, _ in everyday.groups([["wake me at 7am", "alarm"]]))
