"""The tool loop, through the real SDK and a server that refuses what the Messages API refuses."""

import logging
from concurrent.futures import ThreadPoolExecutor

import pytest

from kade.actions.answers import Undo
from kade.domain.outbox import small_print
from kade.domain.people import users
from kade.domain.todos import todos
from kade.models.choices import Clarity
from kade.models.database import Database
from kade.models.meds import Dose, Med
from kade.models.migrate import migrate
from kade.models.reminders import Reminder
from kade.models.todos import Todo
from kade.models.usage import Exchange, ModelCall
from kade.models.users import OWNER
from kade.runtime import Runtime
from kade.steps import inbound
from tests.agent.conftest import Chat
from tests.servers.anthropic import Drop, Error, Reply, Stall, call, calls, say

RAMBLE = "that thing with the gutters, the whatsit"
STAMPS = ("save_todo", {"title": "Buy stamps"})


def stored(chat):
    return [(todo.title, todo.clarity) for todo in chat.rows(Todo)]


def test_lexapro_is_added_moved_and_deactivated_and_a_vague_todo_earns_a_question(chat):
    morning = [{"at": "08:30", "label": "morning"}]
    reply = chat.ask(
        "add Lexapro morning at 8:30am, daily, with food",
        call("save_med", name="Lexapro", notes="with food", times=morning),
        say("On it."),
    )
    assert "Lexapro: 8:30am (morning) daily, with food. Next dose Tue Jan 12, 8:30am" in reply

    weekdays = {"weekdays": ["mon", "tue", "wed", "thu", "fri"]}
    move = call("save_med", id=1, times=[{"at": "09:15"}], repeat=weekdays)
    assert "9:15am (morning) on weekdays, with food" in chat.ask(
        "actually move that Lexapro to 9:15 weekdays only", move, say("Moved.")
    )
    assert "#1 Lexapro: 8:30am" in chat.blocks[0]
    assert [message.at for message in chat.until("09:20")] == [chat.at("2027-01-12T09:15")]

    assert "deactivated" in chat.ask("nvm deactivate the lexapro", call("save_med", id=1, status="stopped"), say("Ok."))
    assert not chat.rows(Med)[0].active
    assert "dose" not in [message.kind for message in chat.until("2027-01-15T12:00")]

    vague = call("save_todo", title="look at that thing", vague=True)
    assert "Which thing?" in chat.ask("look at that thing", vague, say("Which thing?"))
    assert stored(chat) == [("look at that thing", Clarity.VAGUE)]


def test_only_what_the_rules_cannot_read_costs_a_model_call(chat):
    chat.tell("remind me at 3pm to call the dentist")
    assert chat.server.requests == []
    chat.server.script(say("Say more?"))
    assert "Say more?" in chat.tell(RAMBLE)


def test_a_claim_with_nothing_behind_it_ends_with_no_changes(chat):
    reply = chat.ask(RAMBLE, say("⏰ Reminder set: gutters — Tue Jan 12, 3:00pm"))
    assert "No changes" in reply.splitlines()[-1]
    assert chat.rows(Reminder) == []


def test_parallel_calls_are_all_answered_and_a_refused_one_spoils_no_other(chat):
    made = calls(STAMPS, ("complete_todos", {"ids": [1, 99]}), ("save_reminder", {"text": "Tea", "at": "+5m"}))
    reply = chat.ask(RAMBLE, made, say("Two of three."))
    assert [result["ok"] for result in chat.results] == [True, False, True]
    sent = chat.server.requests[-1].body["messages"][-1]["content"]
    assert [block.get("is_error") for block in sent] == [None, True, None]
    assert "Buy stamps" in reply and "Tea — Tue Jan 12, 7:05am" in reply
    assert chat.rows(Todo)[0].done_at is None


def test_thinking_goes_back_intact_even_if_the_profile_is_edited_meanwhile(chat):
    def edit_then_call(_):
        chat.runtime.prompts.folder.mkdir(parents=True)
        (chat.runtime.prompts.folder / "profile.md").write_text("You are a pirate.")
        return calls(STAMPS, thinking="private musing")

    reply = chat.ask(RAMBLE, edit_then_call, say("Done.", thinking="more musing"))
    assert "musing" not in reply and "Buy stamps" in reply
    chat.ask(RAMBLE, say("Arr."))
    assert "pirate" in chat.server.requests[-1].prefix
    assert "musing" not in str(chat.server.requests[-1].body)


@pytest.mark.parametrize("reason", ["max_tokens", "model_context_window_exceeded", "refusal", "a_new_reason"])
def test_a_cut_off_or_refused_response_runs_no_tool_and_the_message_is_kept(chat, reason):
    reply = chat.ask(RAMBLE, calls(STAMPS, stop_reason=reason))
    assert stored(chat) == [(RAMBLE, Clarity.VAGUE)]
    assert ("declined" if reason == "refusal" else "cut off") in reply


@pytest.mark.parametrize("reason", ["end_turn", "stop_sequence", "tool_use", None])
def test_what_a_finished_response_holds_decides_whether_tools_run(chat, reason):
    assert "Fine." in chat.ask(RAMBLE, calls(STAMPS, stop_reason=reason), say("Fine.", reason))
    assert stored(chat) == [("Buy stamps", Clarity.CLEAR)]


def test_a_paused_turn_is_sent_back_to_continue(chat):
    assert "Here it is." in chat.ask(RAMBLE, say("One moment.", "pause_turn"), say("Here it is."))
    assert chat.server.requests[-1].body["messages"][-1]["role"] == "assistant"


def test_a_response_that_broke_its_schema_is_discarded_and_asked_for_again(chat):
    chat.ask(RAMBLE, calls(STAMPS, stop_reason="schema_enforcement_failed"), say("Sorry."))
    first, second = chat.server.requests
    assert first.body == second.body
    assert stored(chat) == []


def test_empty_content_after_a_tool_leaves_the_receipt_as_the_reply(chat):
    assert chat.ask(RAMBLE, calls(STAMPS), say("")).endswith("Buy stamps (your list)\nNothing else changed.")
    assert len(stored(chat)) == 1


@pytest.mark.parametrize("empty", [say(""), say(" \n"), say("", thinking="hm")])
def test_empty_content_with_nothing_done_keeps_the_message(chat, empty):
    assert "empty answer" in chat.ask(RAMBLE, empty)
    assert stored(chat) == [(RAMBLE, Clarity.VAGUE)]


def test_five_turns_is_the_most_and_the_reply_shows_what_was_done(chat):
    chat.server.default = lambda body: call("save_todo", title=f"Step {len(body['messages'])}")
    reply = chat.ask(RAMBLE)
    assert len(chat.server.requests) == 5
    assert reply.count("Todo added: Step") == 5
    assert "stopped partway" in reply


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("no_such_tool", {}),
        ("save_todo", "Buy stamps"),
        ("save_todo", None),
        ("save_todo", {"title": "x", "urgency": "high"}),
        ("save_todo", {"title": "x", "bucket": "someday"}),
        ("save_todo", {"id": 10**30}),
        ("save_reminder", {"text": "x", "at": "soonish"}),
        ("save_reminder", {"text": "x", "at": "2027-02-30T09:00"}),
        ("save_reminder", {"text": "x", "at": "2027-01-12T15:00Z"}),
        ("save_reminder", {"text": "x", "at": "2027-01-12T06:00"}),
        ("save_reminder", {"text": "x", "times": ["15:00"]}),
        ("save_med", {"name": "x", "times": [{"at": 8}]}),
        ("save_med", {"name": "x"}),
        ("set_preference", {"name": "day_starts", "value": "8"}),
    ],
)
def test_invalid_arguments_change_nothing_and_the_model_can_try_again(chat, tool, arguments):
    chat.ask(RAMBLE, calls((tool, arguments)), lambda _: say(f"{chat.results[0]['ok']}"))
    words, small = small_print.split(chat.last().text)
    assert words == "False" and small.startswith("Not done: ") and small.endswith("\nNo changes.")
    assert chat.results[0]["message"]


def test_another_users_row_is_as_absent_as_one_that_never_was(chat):
    with chat.runtime.database.write() as session:
        users.create(session, "sam", "UTC", chat.now)
    with chat.runtime.writing("sam") as scope:
        theirs = todos.add(scope, "Sam's secret", project="Surprise party")
    made = [("complete_todos", {"ids": [theirs.id]}), ("search_todos", {"project_id": theirs.project_id})]
    chat.ask(RAMBLE, calls(*made, ("save_todo", {"id": theirs.id, "status": "deleted"})), say("Hm."))
    assert [result["error"] for result in chat.results] == ["not_found"] * 3
    assert "secret" not in str(chat.server.requests[-1].body)
    with chat.runtime.reading("sam") as scope:
        assert scope.get(Todo, theirs.id).done_at is None


@pytest.mark.parametrize(
    "trouble", [Error(429, retry_after=0), Error(529), Error(500), Drop(), Drop(midway=True), Reply([{"type": "text"}])]
)
def test_passing_trouble_is_retried(chat, trouble):
    assert "Back." in chat.ask(RAMBLE, trouble, trouble, say("Back."))
    assert len(chat.rows(ModelCall)) == 1


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([Error(529)] * 3, "overloaded"),
        ([Error(429, retry_after=3600)], "rate limit"),
        ([Error(401, message=RAMBLE)], "refused my key"),
        ([Error(402)], "out of credit"),
        ([Error(400, message="You have reached your specified API usage limits")], "spending limit"),
        ([Error(400, message=RAMBLE)], "HTTP 400"),
    ],
)
def test_lasting_trouble_keeps_the_message_names_the_cause_and_logs_no_private_text(chat, caplog, steps, cause):
    caplog.set_level(logging.INFO)
    assert cause in chat.ask(RAMBLE, *steps)
    assert len(chat.server.requests) == len(steps)
    assert stored(chat) == [(RAMBLE, Clarity.VAGUE)]
    assert "gutters" not in caplog.text


@pytest.mark.parametrize("trickle", [False, True])
def test_a_stalled_connection_ends_at_the_deadline(server, trickle):
    chat = Chat(server, kade_model_deadline_seconds=0.3)
    server.default = Stall(trickle=trickle)
    assert "isn't answering" in chat.ask(RAMBLE)
    assert stored(chat) == [(RAMBLE, Clarity.VAGUE)]


def test_all_turns_share_one_deadline(server):
    chat = Chat(server, kade_model_deadline_seconds=0.6)
    server.default = calls(("search_todos", {}), delay=0.25)
    assert "isn't answering" in chat.ask(RAMBLE)
    assert len(server.requests) <= 3


@pytest.fixture
def shared(server, database_url):
    """On a database that several threads can use."""
    database = Database(database_url)
    migrate(database, lambda: None)
    yield Chat(server, database=database)
    database.close()


def test_a_crash_among_the_tools_is_retried_without_writing_or_paying_twice(shared, monkeypatch):
    def crash(*_):
        raise SystemError

    shared.server.script(
        calls(STAMPS), calls(("save_reminder", {"text": "Tea", "at": "+5m"}), ("undo", {})), say("Ok.")
    )
    inbound_id = shared.store(RAMBLE)
    with monkeypatch.context() as patch, pytest.raises(SystemError):
        patch.setattr(Undo, "run", crash)
        inbound.answer(shared.runtime, inbound_id)
    assert (len(shared.rows(Todo)), len(shared.rows(Reminder))) == (1, 0)

    restarted = Runtime(shared.runtime.settings, shared.runtime.database, shared.runtime.now)
    assert restarted.agent.answer(OWNER, inbound_id).text == "Ok."
    for _ in range(2):
        inbound.answer(restarted, inbound_id)
    assert (len(shared.rows(Todo)), len(shared.rows(Reminder))) == (1, 1)
    assert len(shared.server.requests) == len(shared.rows(ModelCall)) == 3
    assert shared.rows(Exchange) == []


def test_a_worker_that_is_overtaken_writes_nothing_more(shared):
    stall = Stall(then=call("save_todo", title="The slow worker's copy"))
    shared.server.script(stall, calls(STAMPS), say("Ok."))
    inbound_id = shared.store(RAMBLE)
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(inbound.answer, shared.runtime, inbound_id)
        assert stall.reached.wait(60)
        inbound.answer(Runtime(shared.runtime.settings, shared.runtime.database, shared.runtime.now), inbound_id)
        stall.release.set()
        slow.result()
    assert stored(shared) == [("Buy stamps", Clarity.CLEAR)]
    assert len(shared.outcome()["messages"]) == 1


def test_a_slow_model_holds_up_neither_a_dose_nor_its_button(shared):
    shared.tell("add med Lexapro at 7:05am daily")
    shared.server.script(stall := Stall(then=say("At last.")))
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(shared.ask, RAMBLE)
        assert stall.reached.wait(60)
        shared.run_until(shared.at("07:05"))
        shared.press(shared.last(), "Taken")
        assert shared.rows(Dose)[0].taken_at and not slow.done()
        stall.release.set()
        assert "At last." in slow.result()
