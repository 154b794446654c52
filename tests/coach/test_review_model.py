import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from kade.domain.notes import notes
from kade.models.usage import ModelCall, Purpose
from kade.steps.review import Verdict, review
from tests.coach.test_review import late_tomorrow, nudges
from tests.servers.anthropic import AnthropicServer, Error, Stall, say
from tests.world import World


def answer(nudge, topic="other"):
    return say(json.dumps({"nudge": nudge, "topic": topic}))


def packet(body):
    return json.loads(body["messages"][0]["content"])


def about_the_first(text):
    return lambda body: answer(text, packet(body)["candidates"][0]["topic"])


@pytest.fixture
def server():
    with AnthropicServer() as server:
        server.default = answer(None)
        yield server
        assert server.violations == []


def on_rent_day(server, **options):
    world = World(**server.settings, **options)
    late_tomorrow(world, "pay the rent")
    world.down_until("2027-01-13T12:00")
    return world


def test_an_idle_week_makes_at_most_one_call_a_day_and_no_nudge(server):
    world = World(**server.settings)
    for text in ["add habit stretch at 9am daily", "add med Lexapro at 8:30am daily", "add taxes to top 3"]:
        world.tell(text)
    world.wait(days=7)
    assert (len(server.requests), nudges(world)) == (1, [])


def test_the_model_words_the_nudge_has_no_tools_and_is_on_the_bill(server):
    world = on_rent_day(server)
    server.script(about_the_first("Rent day! Open the banking app."))
    world.wait(hours=9)
    (request,), (call,) = server.requests, world.rows(ModelCall)
    assert [nudge.text.partition("\n")[0] for nudge in nudges(world)] == ["Rent day! Open the banking app."]
    assert (request.body["model"], call.purpose) == ("claude-haiku-5-5", Purpose.REVIEW)
    assert "tools" not in request.body and call.cost > 0


def test_after_silence_the_model_is_asked_again_only_when_something_changes(server):
    world = on_rent_day(server)
    assert [review(world.runtime, "me").verdict for _ in range(2)] == [Verdict.SILENT, Verdict.UNCHANGED]
    world.tell("note that the landlord is away")
    world.tell("shut up for 2 hours")
    assert (review(world.runtime, "me", "look now").verdict, len(server.requests)) == (Verdict.QUIET, 1)
    world.wait(hours=5)
    assert len(server.requests) == 2


def test_the_packet_shows_the_day_and_follows_the_settings(server):
    options = {"agentic_notes_limit": 2, "agentic_operator_hint": "Mind the plants.", "agentic_mode_hint": "pirate"}
    world = World(**server.settings, **options, agentic_category="planning", agentic_interval_seconds=7200)
    with world.writing() as scope:
        for n in range(5):
            notes.add(scope, f"thought {n} " + "x" * 5000)
    for text in ["add habit stretch at 7:30am daily", "add med Lexapro at 8:30am daily", "add taxes to today"]:
        world.tell(text)
    world.tell("remind me at 7:10am to feed the cat")
    world.until("09:00")
    (request,) = server.requests
    seen, system = packet(request.body), request.body["system"][0]["text"]
    assert [line[:9] for line in seen["notes"]] == ["thought 4", "thought 3"]
    for part, word in {"habits": "stretch", "open_doses": "Lexapro", "todos_today": "taxes", "overdue": "cat"}.items():
        assert word in seen[part][0]
    assert seen["operator_hint"] == "Mind the plants."
    assert "Help them plan" in system and system.endswith("pirate") and "thought 4" not in system


def test_the_model_cannot_repeat_itself(server):
    world = World(**server.settings, start="2027-01-12T09:00")
    server.script(answer("Time to water the plants!"), answer("time to water the plants 🌱"))
    for hint in ["plants", "the plants again"]:
        review(world.runtime, "me", hint)
    assert (len(server.requests), len(nudges(world))) == (2, 1)


def test_the_model_cannot_talk_about_a_med(server):
    world = on_rent_day(server)
    world.tell("add med Lexapro at 8:30am daily")
    server.script(answer("Take a double Lexapro to catch up."))
    assert review(world.runtime, "me").verdict is Verdict.SILENT


@pytest.mark.parametrize("failure", [Error(401), say("Sure! Here's a nudge."), say('{"nudge": "Ren', "max_tokens")])
def test_the_rules_stand_in_for_a_failing_model(server, failure):
    world = on_rent_day(server)
    server.script(failure)
    assert review(world.runtime, "me").trouble
    assert ["“pay the rent” was due" in nudge.text for nudge in nudges(world)] == [True]


def test_a_spent_budget_makes_no_call(server):
    world = on_rent_day(server, kade_monthly_budget=0)
    assert (review(world.runtime, "me").verdict, server.requests) == (Verdict.NUDGED, [])


def test_no_nudge_goes_out_for_what_was_done_while_the_model_thought(server):
    world = on_rent_day(server)

    def slowly(body):
        world.tell("pay the rent done")
        return about_the_first("Rent day!")(body)

    server.script(slowly)
    assert (review(world.runtime, "me").verdict, nudges(world)) == (Verdict.SILENT, [])


def test_concurrent_runs_make_one_call_and_one_nudge(server, any_database):
    world = on_rent_day(server, database=any_database)
    stall = Stall(then=answer("Rent day!"))
    server.script(stall)
    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(review, world.runtime, "me") for _ in range(4)]
        assert stall.reached.wait(60)
        stall.release.set()
    assert [run.result().verdict for run in runs].count(Verdict.NUDGED) == 1
    assert (len(server.requests), len(nudges(world))) == (1, 1)
