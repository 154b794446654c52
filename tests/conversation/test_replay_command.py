import json

import pytest
from typer.testing import CliRunner

from kade.cli.main import app
from tests.servers.anthropic import AnthropicServer, say

SCRIPT = {
    "timezone": "America/Chicago",
    "until": "2027-01-12T08:30",
    "steps": [{"at": "2027-01-12T07:00", "say": "add med Lexapro at 8:30am daily"}],
}


@pytest.fixture
def replay(tmp_path):
    def run(text, *options):
        file = tmp_path / "scripts.jsonl"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return CliRunner().invoke(app, ["replay", str(file), *options])

    return run


def test_the_timeline_shows_both_sides_up_to_and_at_the_end(replay):
    lines = replay(json.dumps(SCRIPT)).stdout.splitlines()
    assert lines[0] == "Tuesday 12 January 2027, America/Chicago"
    openings = [line.split()[:2] for line in lines[1:] if line[:9].strip()]
    assert openings[:3] == [["7:00am", "you"], ["7:00am", "reply"], ["8:30am", "dose"]]


def test_json_times_have_seconds_and_offset(replay):
    (dose,) = json.loads(replay(json.dumps(SCRIPT), "--json").stdout)["doses"]
    assert (dose["due_at"], dose["taken_at"], dose["status"]) == ("2027-01-12T08:30:00-06:00", None, "pending")


def test_a_file_saved_untidily_plays_like_a_clean_one(replay):
    clean = replay(json.dumps(SCRIPT) + "\n" + json.dumps(SCRIPT), "--json").stdout
    loose = {**SCRIPT, "timezone": "america/chicago", "until": "2027-01-12 08:30:00", "name": "ignored"}
    untidy = "\ufeff\r\n" + json.dumps(loose, indent=2) + "\r\n\r\n" + json.dumps(SCRIPT) + " \r\n"
    assert replay(untidy, "--json").stdout == clean
    assert len(clean.splitlines()) == 2


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        ("{oops", "Line 2"),
        (json.dumps({**SCRIPT, "timezone": "Mars"}), "timezone"),
        (json.dumps({**SCRIPT, "until": "soon"}), "until"),
        (json.dumps({**SCRIPT, "until": "2100-01-01T00:00"}), "20 years"),
        (json.dumps({**SCRIPT, "steps": [{"say": "hi"}]}), "steps.0.at"),
        ("[" * 100_000, "nested"),
    ],
    ids=range(6),
)
def test_a_bad_script_is_named_before_any_is_played(replay, second_line, cause):
    result = replay(json.dumps(SCRIPT) + "\n" + second_line, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_a_configured_model_is_called_only_on_request(replay, monkeypatch):
    script = json.dumps({**SCRIPT, "steps": [{"at": "2027-01-12T08:00", "say": "how do I stop procrastinating?"}]})
    assert "needs a model" in replay(script, "--model").stderr
    with AnthropicServer() as server:
        server.script(say("Start small."))
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        assert "Start small." not in replay(script).stdout
        assert server.requests == []
        assert "Start small." in replay(script, "--model").stdout


def test_escape_codes_in_a_script_never_reach_the_terminal(tmp_path):
    step = {"at": "2027-01-12T07:00", "say": "todo \x1b]0;title\x07 buy \x9b2J milk"}
    (file := tmp_path / "script.jsonl").write_text(
        json.dumps({"timezone": "UTC", "until": step["at"], "steps": [step]})
    )
    printed = CliRunner().invoke(app, ["replay", str(file)], color=True).stdout
    assert "milk" in printed and not {"\x1b", "\x07", "\x9b"} & set(printed)
