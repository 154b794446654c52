"""The bill, the budget, and which service gets which key."""

import subprocess
import sys
from datetime import timedelta

import pytest

from kade.agent import endpoint
from kade.models.todos import Todo
from kade.models.usage import ModelCall
from kade.settings import checked, data_folder
from tests.agent.conftest import Chat
from tests.servers.anthropic import KEY, AnthropicServer, calls, say

RAMBLE = "that thing with the gutters, the whatsit"
USAGE = {
    "input_tokens": 1000,
    "cache_creation_input_tokens": 2000,
    "cache_read_input_tokens": 10_000,
    "output_tokens": 100,
}
ELEVEN_DOLLARS = {"input_tokens": 0, "output_tokens": 1_100_000}


@pytest.mark.parametrize(
    ("settings", "usage", "cost"),
    [
        ({}, USAGE, 0.01),
        ({"kade_model": "claude-haiku-4-5-20251001"}, USAGE, 0.005),
        ({"kade_model": "llama"}, USAGE, 0.05),
        ({"kade_model": "llama", "kade_model_price": "0/0"}, USAGE, 0),
        ({}, {**USAGE, "cost": 0.5}, 0.5),
        ({}, {**USAGE, "cache_creation": {"ephemeral_1h_input_tokens": 2000}}, 0.013),
        ({}, {**USAGE, "cost": 0.002, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.002}}, 0.002),
        ({}, {**USAGE, "cost": 0.001, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.02}}, 0.021),
        ({}, {**USAGE, "cost": 0.001, "is_byok": True}, 0.011),
        ({}, {**USAGE, "cost": 0.001}, 0.01),
    ],
)
def test_each_call_is_recorded_with_its_tokens_and_cost(server, settings, usage, cost):
    chat = Chat(server, **settings)
    chat.ask(RAMBLE, say("Hm.", usage=usage))
    (call,) = chat.rows(ModelCall)
    assert (call.input_tokens, call.cache_write_tokens, call.cache_read_tokens, call.output_tokens) == (
        *USAGE.values(),
    )
    assert call.cost == pytest.approx(cost)


def test_what_have_you_cost_me_is_answered_from_the_record_for_free(chat):
    chat.ask(RAMBLE, say("Hm.", usage={"input_tokens": 100_000, "output_tokens": 2000}))
    assert "$0.22 of your $10 budget, for 1 model call" in chat.tell("what have you cost me?")
    assert len(chat.server.requests) == 1


def test_a_spent_budget_stops_the_model_but_not_rules_or_reminders_until_the_next_month(server):
    chat = Chat(server, start="2027-01-31T20:00")
    chat.ask("hello there you", say("Hm.", usage=ELEVEN_DOLLARS))
    assert "$10 budget is spent" in chat.tell(RAMBLE)
    assert [todo.title for todo in chat.rows(Todo)] == [RAMBLE]
    chat.tell("remind me at 9pm to lock up")
    assert "lock up" in chat.until("21:00")[0].text
    assert len(server.requests) == 1
    chat.until("00:01")
    assert "Back." in chat.ask(RAMBLE, say("Back."))


def test_the_budget_stops_a_loop_midway(chat):
    reply = chat.ask(RAMBLE, calls(("save_todo", {"title": "Buy stamps"}), usage=ELEVEN_DOLLARS))
    assert "Buy stamps" in reply and "budget is spent" in reply
    assert len(chat.server.requests) == 1


def test_the_prefix_is_cached_only_for_someone_whose_messages_come_close_together(chat):
    def cached_after(**pause):
        chat.now += timedelta(**pause)
        chat.ask(RAMBLE, say("Hm."))
        return "cache_control" in chat.server.requests[-1].prefix

    assert not any(cached_after(hours=3) for _ in range(5))
    assert [cached_after(minutes=1) for _ in range(3)] == [False, True, True]
    assert [cached_after(hours=3) for _ in range(8)][-1] is False


def test_a_reply_beside_calls_that_all_make_their_changes_costs_one_call(chat):
    reply = chat.ask(RAMBLE, calls(("save_todo", {"title": "Gutters"}), ("save_note", {"text": "Dana"}), text="On it."))
    assert reply.startswith("On it.") and "Gutters" in reply and reply.endswith("Nothing else changed.")
    assert len(chat.server.requests) == 1


@pytest.mark.parametrize(
    "second",
    [
        ("save_reminder", {"text": "Dana", "at": "never"}),
        ("search_notes", {"words": "Dana"}),
        ("fresh_start", {}),
        ("set_preference", {"name": "monthly_budget", "value": "500"}),
    ],
    ids=["refused", "read", "nothing to change", "waits for a yes"],
)
def test_words_written_before_a_call_that_made_no_change_are_never_sent(chat, second):
    reply = chat.ask(RAMBLE, calls(("save_todo", {"title": "Gutters"}), second, text="Both done!"), say("One is in."))
    assert "One is in." in reply and "Both done!" not in reply


def test_switched_off_the_model_is_never_called_and_the_message_is_kept(server):
    chat = Chat(server, kade_agent_enabled=False)
    assert "vague queue" in chat.tell(RAMBLE)
    assert server.requests == []


def test_the_sdk_is_not_imported_until_a_call_is_made():
    code = (
        "import sys; from tests.world import World;"
        "assert World().runtime.agent is None; assert World(anthropic_api_key='k').runtime.agent;"
        "sys.exit('anthropic' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("settings", "found"),
    [
        ({"anthropic_api_key": "a"}, (endpoint.ANTHROPIC, "a")),
        ({"openrouter_api_key": "o"}, (endpoint.OPENROUTER, "o")),
        ({"anthropic_api_key": "sk-or-1"}, (endpoint.OPENROUTER, "sk-or-1")),
        ({"anthropic_api_key": "a", "openrouter_api_key": "o"}, (endpoint.OPENROUTER, "o")),
        ({"anthropic_api_key": "a", "anthropic_base_url": "http://localhost:1/v1/"}, ("http://localhost:1", "a")),
        ({"anthropic_api_key": "a", "anthropic_base_url": endpoint.OPENROUTER}, None),
        ({"openrouter_api_key": "o", "anthropic_base_url": endpoint.ANTHROPIC}, None),
    ],
)
def test_neither_company_gets_the_others_key(settings, found):
    service = endpoint.find(checked(data_folder(), settings))
    assert (service and (service.url, service.key)) == found


def test_openrouter_gets_its_own_key_and_its_own_name_for_the_model(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "left-over")
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with AnthropicServer(key="sk-or-key") as server:
        chat = Chat(server, openrouter_api_key="sk-or-key", anthropic_api_key=KEY, kade_anthropic_version="2023-06-01")
        assert "Hi." in chat.ask(RAMBLE, say("Hi."))
    (request,) = server.requests
    assert (request.body["model"], request.headers["anthropic-version"]) == (
        "anthropic/claude-sonnet-5.6",
        "2023-06-01",
    )
    assert KEY not in str(request.headers) and "left-over" not in str(request.headers)


@pytest.mark.parametrize("wanted", [False, True])
def test_prompts_are_written_down_only_on_request(server, wanted):
    data_folder().mkdir()
    Chat(server, log_prompts=wanted).ask(RAMBLE, say("Hm."))
    assert [RAMBLE in file.read_text(encoding="utf-8") for file in data_folder().glob("*.log")] == [True] * wanted
    assert all(file.stat().st_mode & 0o077 == 0 for file in data_folder().glob("*.log"))
