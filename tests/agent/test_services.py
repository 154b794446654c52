"""What Anthropic, OpenRouter and Ollama each need, and what the owner is told when it is missing."""

import pytest

from kade.agent import model_ids, prices
from kade.agent.wire import Usage
from kade.cli import checks
from kade.models.choices import MessageKind
from kade.models.messages import Message
from kade.settings import checked, data_folder
from kade.steps.review import review
from tests.servers.anthropic import MODELS, AnthropicServer, say
from tests.world import World

NUDGE = '{"nudge": "Water the plants!", "topic": "other"}'


def doctor(server, **settings):
    server.default = say("OK")
    results = checks._models(checked(data_folder(), server.settings | settings))
    return [(result.state.value, f"{result.text} {result.mend}") for result in results]


def awake(server, **settings):
    return World(**server.settings, **settings, start="2027-01-12T09:00")


def test_doctor_tries_both_default_models_and_asks_each_to_think_little(server):
    assert [state for state, _ in doctor(server)] == ["ok", "ok"]
    assert [(one.body["model"], one.body["output_config"]["effort"]) for one in server.requests] == [
        ("claude-sonnet-5-6", "low"),
        ("claude-haiku-5-5", "low"),
    ]


def test_doctor_names_a_review_model_that_is_gone_and_a_model_that_is_going(server):
    server.models, server.retiring = MODELS, {"claude-haiku-4-5": "2027-02-17T00:00:00Z"}
    going, gone = doctor(server, kade_model="claude-haiku-4-5", kade_review_model="claude-haiku-3")
    assert going[0] == gone[0] == "FAIL"
    assert "retired on 2027-02-17" in going[1]
    assert "claude-haiku-3 (KADE_REVIEW_MODEL)" in gone[1]


def test_a_key_with_no_workspace_is_explained_and_works_once_one_is_named(server):
    server.workspace = "wrkspc_home"
    [(state, said)] = doctor(server)
    assert state == "FAIL" and "ANTHROPIC_WORKSPACE_ID" in said
    assert {state for state, _ in doctor(server, anthropic_workspace_id="wrkspc_home")} == {"ok"}


def test_openrouter_is_not_told_the_anthropic_workspace():
    with AnthropicServer(key="sk-or-key") as server:
        assert {state for state, _ in doctor(server, anthropic_workspace_id="wrkspc_home")} == {"ok"}


def test_an_expired_key_is_named_by_doctor_and_once_by_the_review(server):
    server.expired = True
    [(state, said)] = doctor(server)
    assert state == "FAIL" and "has expired" in said and "kade setup model" in said
    world = awake(server)
    for hint in ("plants", "taxes"):
        assert review(world.runtime, "me", hint).trouble == "the model key has expired"
    [notice] = world.rows(Message, Message.kind == MessageKind.DIGEST)
    assert "has expired" in notice.text and "kade setup model" in notice.text


@pytest.mark.parametrize("answer", [NUDGE, f"Sure!\n```json\n{NUDGE}\n```"])
def test_on_ollama_the_review_uses_the_local_model_and_asks_for_its_form_in_words(server, answer):
    server.models = {"qwen3:8b"}
    world = awake(server, kade_model="qwen3:8b")
    server.script(say(answer))
    assert review(world.runtime, "me", "plants").trouble is None
    assert world.last().text.startswith("Water the plants!")
    [request] = server.requests
    assert "output_config" not in request.body and '"nudge"' in request.body["system"][0]["text"]
    [(state, said)] = doctor(server, kade_model="qwen3:8b")
    assert state == "ok" and "KADE_MODEL_PRICE" in said


@pytest.mark.parametrize(
    ("model", "routed", "thinks"),
    [
        ("claude-sonnet-5-6", "anthropic/claude-sonnet-5.6", True),
        ("claude-sonnet-5", "anthropic/claude-sonnet-5", True),
        ("claude-fable-5-2", "anthropic/claude-fable-5.2", True),
        ("claude-haiku-4-5-20251001", "anthropic/claude-haiku-4.5", False),
        ("claude-sonnet-4-20250514", "anthropic/claude-sonnet-4", False),
        ("anthropic/claude-haiku-5.5", "anthropic/claude-haiku-5.5", True),
        ("~anthropic/claude-sonnet-latest", "~anthropic/claude-sonnet-latest", True),
        ("openai/gpt-5.1", "openai/gpt-5.1", False),
    ],
)
def test_a_models_id_is_understood_in_either_spelling(model, routed, thinks):
    assert (model_ids.on_openrouter(model), model_ids.thinks_by_default(model)) == (routed, thinks)


def test_no_listed_model_costs_more_than_an_unlisted_one_is_counted():
    usage = Usage(input_tokens=200_000, output_tokens=1000)
    assert prices.cost(usage, prices.PRICES["claude-haiku-5-5"]) == pytest.approx(0.1025)
    assert prices.cost(usage, None) == max(prices.cost(usage, price) for price in prices.PRICES.values())
