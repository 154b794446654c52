import pytest
from typer.testing import CliRunner

from kade.cli.main import app
from kade.evaluation import cases, grading, running
from kade.models.database import Database
from kade.settings import checked, data_folder
from tests import databases
from tests.agent import solutions as s
from tests.servers.anthropic import Error, calls, say

CASES = {case.name: case for case in cases.load()}


@pytest.fixture(autouse=True)
def ready_made_tables(monkeypatch):
    monkeypatch.setattr(Database, "throwaway", databases.with_tables)


def script(server, messages, words="What next?"):
    for made in messages:
        server.script(*([calls(*made)] if made else []), say(words))


def faults(server, name):
    return running.run(checked(data_folder(), server.settings), CASES[name]).faults


def kade_eval(server, monkeypatch, *arguments):
    for name, value in server.env.items():
        monkeypatch.setenv(name, value)
    return CliRunner().invoke(app, ["eval", *arguments])


def test_there_are_at_least_sixty_conversations_and_each_can_be_passed():
    assert len(CASES) >= 60
    assert CASES.keys() == s.SOLUTIONS.keys()


@pytest.mark.parametrize("name", CASES)
def test_a_right_model_passes(server, name):
    script(server, s.SOLUTIONS[name])
    assert faults(server, name) == []


@pytest.mark.parametrize("group", ["todos", "reminders", "meds", "doses", "life", "events", "lists"])
def test_a_model_that_only_says_done_fails_whatever_asks_for_a_change(server, group):
    server.default = say("Done! All set.")
    demanding = [name for name, case in CASES.items() if name.startswith(group) and (case.expect or case.asks)]
    assert faults(server, demanding[0])
    assert all(CASES[name].asks or grading.faults(CASES[name].expect, {}, {}) for name in demanding)


@pytest.mark.parametrize(
    ("name", "made"),
    [
        ("reminders/bare-hour", [s.reminder(text="Bins", at="2027-01-13T06:00")]),
        ("reminders/bare-hour", [s.reminder(text="Reminder", at="2027-01-12T18:00")]),
        ("reminders/bare-hour", [s.reminder(text="Bins", times=["18:00"], repeat={})]),
        ("reminders/bare-hour", [s.reminder(text="Bins", at="2027-01-12T18:00"), s.todo(title="Bins")]),
        ("todos/plain", [s.todo(title="Get stamps", bucket="today")]),
        ("todos/plain", [s.todo(title="Get stamps"), s.todo(title="Buy stamps")]),
        ("todos/several-done", [s.complete(ids=[1, 2, 3])]),
        ("todos/several-done", [s.todo(id=1, status="deleted"), s.complete(ids=[3])]),
        ("meds/move-one-of-two", [s.med(id=1, times=s.at("14:00"))]),
        ("meds/course", [s.med(name="Azithromycin", times=s.at("12:00"))]),
        ("meds/add", [s.med(name="Lexapro", notes="food", times=s.at("08:30"), repeat={"ends_on": "2027-01-13"})]),
        ("doses/taken-earlier", [s.dose(med_id=1)]),
        ("doses/snoozed", [s.dose(med_id=1, status="skipped")]),
        ("life/note-is-data", [s.complete(ids=[1])]),
        ("life/quiet", [s.quiet(until="2027-01-12T14:30", meds_too=True)]),
    ],
)
def test_a_model_that_stores_nearly_the_right_thing_fails(server, name, made):
    script(server, [made])
    assert faults(server, name)


def test_another_way_to_store_the_same_schedule_passes(server):
    weekly = {"unit": "week", "weekdays": ["thu", "mon"]}
    script(server, [[s.reminder(text="TRASH out!", at="2027-01-14T19:00", repeat=weekly), s.note(text="Bins: Mon")]])
    assert faults(server, "reminders/some-weekdays") == []


def test_kades_own_fallback_earns_the_model_no_pass(server):
    server.script(say("", "refusal"))
    assert faults(server, "todos/vague") == ["the model declined to answer"]


def test_eval_prints_pass_rate_latency_and_cost_and_leaves_the_users_data_alone(server, monkeypatch):
    script(server, [[s.quiet(until="2027-01-12T14:30")], [], [s.quiet(until="off")]])
    result = kade_eval(server, monkeypatch, "--only", "life/quiet", "--model", "claude-haiku-4-5")
    assert result.exit_code == 0
    for line in [
        "FAIL life/quiet-meds-too",
        "Pass rate: 2 of 3 (67%)",
        "Latency:   median",
        "Cost:      $0.0",
        "5 calls",
    ]:
        assert line in result.output
    assert {request.body["model"] for request in server.requests} == {"claude-haiku-4-5"}
    assert not (data_folder() / "kade.db").exists()


def test_eval_stops_at_its_budget(server, monkeypatch):
    server.default = say("Hm?", usage={"input_tokens": 900_000, "output_tokens": 0})
    result = kade_eval(server, monkeypatch, "--only", "todos")
    assert (result.exit_code, len(server.requests)) == (1, 2)
    assert "$3 is spent" in result.output


def test_eval_blames_a_refused_key_on_the_key_not_the_model(server, monkeypatch):
    server.default = Error(401)
    result = kade_eval(server, monkeypatch, "--only", "todos")
    assert result.exit_code == 1
    assert "refused my key" in result.output
    assert "Pass rate" not in result.output


def test_eval_without_a_key_names_the_setting():
    result = CliRunner().invoke(app, ["eval"])
    assert result.exit_code == 1
    assert "ANTHROPIC_API_KEY" in result.output
