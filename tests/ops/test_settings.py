import os
import re

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis
from hypothesis import strategies as st

from kade.settings import Settings, SettingsError, load_settings, save_settings, tidy
from tests.ops import settings_pages

CLEAN = (
    'KADE_TIMEZONE=America/New_York\nSLACK_BOT_TOKEN=xoxb-1\nKADE_AGENT_ENABLED=false\nAGENTIC_OPERATOR_HINT="a $b"\n'
)


def _load(home, content):
    home.mkdir(exist_ok=True)
    (home / ".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings()


@pytest.mark.parametrize("path", settings_pages.PAGES, ids=lambda path: path.name)
def test_reference_matches_the_settings(path):
    text = path.read_text(encoding="utf-8")
    assert text == settings_pages.PAGES[path](), "Run `make settings`."
    assert [name for name in Settings.model_fields if name.upper() not in text and name != "kade_home"] == []


def test_example_file_with_every_line_switched_on_gives_the_defaults(home):
    assert _load(home, "") == _load(home, re.sub(r"(?m)^#(?=\w+=)", "", settings_pages.example()))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("=", " = ").replace("\n", "  # why\n\n"),
        CLEAN.replace("SLACK", "export SLACK").replace("KADE_TIMEZONE", "kade_timezone"),
        CLEAN.replace("xoxb-1", "“xoxb-1”").replace("false", "No").replace("a $b", "a\xa0$b"),
        CLEAN.replace("America/New_York", "america/new york") + "NTFY_BASE_URL=\nEDITOR=vi\n",
    ],
)
def test_file_as_people_save_it_reads_like_a_clean_one(saved, home):
    assert _load(home, saved) == _load(home, CLEAN)
    assert load_settings().agentic_operator_hint == "a $b"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n# note\nSLACK_BOT_TOKEN: hunter2", "Line 3 of .* is not NAME=value"),
        ('SLACK_BOT_TOKEN="hunter2', "Line 1"),
        ("SLAK_BOT_TOKEN=hunter2", "Did you mean SLACK_BOT_TOKEN"),
        ("SLACK_BOT_TOKEN=hunter2 x", "SLACK_BOT_TOKEN: it has a space"),
        ("KADE_HEARTBEAT_URL=hunter2", "KADE_HEARTBEAT_URL: not a web address"),
        ("KADE_DATABASE_URL=mysql://me:hunter2@db/kade", "KADE_DATABASE_URL: not an address"),
        ("KADE_TIMEZONE=Central", "KADE_TIMEZONE: not a time zone"),
        ("KADE_MONTHLY_BUDGET=1,000", "KADE_MONTHLY_BUDGET"),
        ("KADE_HOME=/elsewhere", "only in the environment"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN.encode("utf-16-le"), "Line 1"),
    ],
)
def test_unusable_file_stops_kade_with_the_cause_and_without_the_value(content, cause, home):
    with pytest.raises(SettingsError, match=cause) as raised:
        _load(home, content)
    assert "hunter2" not in str(raised.value)


def test_environment_beats_the_file(home, monkeypatch):
    monkeypatch.setenv("KADE_TIMEZONE", "Asia/Tokyo")
    assert _load(home, CLEAN).kade_timezone == "Asia/Tokyo"


def test_saving_keeps_other_lines_and_is_private(home):
    _load(home, "# mine\n" + CLEAN)
    save_settings(home, {"slack_bot_token": "xoxb-2", "kade_timezone": None})
    settings = load_settings()
    assert (settings.slack_bot_token.get_secret_value(), settings.kade_timezone) == ("xoxb-2", None)
    assert settings.env_file.read_text().startswith("# mine\nKADE_AGENT_ENABLED=false\n")
    assert os.name != "posix" or settings.env_file.stat().st_mode & 0o077 == 0


def test_any_saved_text_reads_back_and_sets_nothing_else(home):
    @hypothesis(derandomize=True, deadline=None, max_examples=40, database=None)
    @given(st.text("ab'\"\\#=$ \n\u2028é").filter(lambda text: text and tidy(text) == text))
    def check(text):
        plain = _load(home, "")
        save_settings(home, {"agentic_operator_hint": text})
        save_settings(home, {"kade_model": plain.kade_model})
        assert load_settings().model_dump() == plain.model_dump() | {"agentic_operator_hint": text}

    check()
