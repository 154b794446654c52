import json

from kade.steps.openers import write_openers
from tests.servers.anthropic import say

KIND = [f"Hello from your {bird}." for bird in ["owl", "wren", "lark", "crow", "dove", "swan", "tern", "rook"]]
UNSAFE = ["Take two, why not", "You missed it yesterday", "Lexapro time!", "See evil.com", "10 mg awaits", "a\nb"]


def a_week_of_doses(chat):
    chat.tell("add med Lexapro at 8am and 8pm daily")
    chat.wait(days=6)


def openers_sent(chat, days):
    return {one.text.partition("\n")[0].removeprefix("💊 ") for one in chat.wait(days=days) if one.kind == "dose"}


def test_the_model_writes_openers_ahead_once_a_month_and_only_safe_ones_are_sent(chat):
    write_openers(chat.runtime)
    assert chat.server.requests == []
    a_week_of_doses(chat)
    chat.server.script(say(json.dumps({"doses": UNSAFE + KIND, "habits": []})))
    write_openers(chat.runtime)
    sent = openers_sent(chat, days=11)
    write_openers(chat.runtime)
    [request] = chat.server.requests
    assert "Lexapro" not in json.dumps(request.body)
    assert sent >= set(KIND) and sent.isdisjoint(UNSAFE)


def test_an_unreadable_answer_leaves_the_built_in_openers_and_is_not_paid_for_twice(chat):
    a_week_of_doses(chat)
    chat.server.script(say("Sure! Here are some ideas."))
    write_openers(chat.runtime)
    write_openers(chat.runtime)
    assert len(chat.server.requests) == 1
    assert len(openers_sent(chat, days=1)) == 2


def test_no_opener_is_bought_without_budget_to_spare(chat):
    a_week_of_doses(chat)
    chat.tell("set my budget to 0")
    write_openers(chat.runtime)
    assert chat.server.requests == []
