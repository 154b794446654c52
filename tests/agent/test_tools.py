"""What the tools guard against. The everyday use of each is in the right answers to `kade eval`."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kade.actions.turn import Turn
from kade.agent import toolbox, tools
from kade.models.choices import ChannelName, InboundKind
from kade.models.meds import Dose, Med
from kade.models.messages import Inbound, Message
from kade.models.notes import Note
from kade.models.reminders import Reminder
from kade.models.todos import Todo
from tests.agent.solutions import SOLUTIONS, WEEKDAYS, at
from tests.servers.anthropic import call, calls, say
from tests.world import World


def taken(chat):
    return [dose for dose in chat.rows(Dose) if dose.taken_at]


@pytest.fixture
def dosed(chat):
    """Ten minutes after a dose was sent."""
    chat.use("save_med", name="Lexapro", times=at("08:30"))
    chat.until("08:40")
    return chat


def test_at_a_full_bucket_the_todo_waits_on_the_list_and_the_user_picks_what_makes_room(chat):
    chat.ask("fill it", calls(*[("save_todo", {"title": title, "bucket": "top3"}) for title in "XYZ"]), say("Full."))
    result = chat.use("save_todo", title="One more", bucket="top3")
    assert "1. X\n2. Y\n3. Z" in result["kade_will_ask"]
    chat.tell("2")
    assert [todo.bucket for todo in chat.rows(Todo)] == ["top3", "list", "top3", "top3"]


def test_a_vague_todo_cannot_be_promoted_nor_a_todo_copied(chat):
    chat.use("save_todo", title="that thing", vague=True)
    assert chat.use("save_todo", id=1, bucket="today")["error"] == "vague"
    assert chat.use("save_todo", title="That thing!")["error"] == "duplicate"
    assert len(chat.rows(Todo)) == 1


def test_todos_are_found_by_word_by_project_and_when_done(chat):
    chat.use("save_todo", title="Measure the counters", project="Kitchen", steps=["Find the tape"])
    chat.use("save_todo", title="Buy tiles", project="Kitchen")
    chat.use("complete_todos", ids=[2])
    assert "1. Find the tape" in chat.use("search_todos", words="counter")["data"][0]
    assert len(chat.use("search_todos", project_id=1)["data"]) == 1
    assert len(chat.use("search_todos", project_id=1, include_done=True)["data"]) == 2
    assert chat.use("search_todos", include_done=True)["data"][0].startswith("#2 Buy tiles [done")


@pytest.mark.parametrize(
    ("said", "utc"),
    [
        ("2027-03-14T02:30", "03-14 08:30"),
        ("2027-11-07T01:30", "11-07 06:30"),
        ("2027-07-01T09:00 asia/kolkata", "07-01 03:30"),
        ("2027-01-13", "01-13 15:00"),
        ("+62d", "03-15 12:00"),
    ],
)
def test_code_does_the_zone_arithmetic(chat, said, utc):
    chat.use("save_reminder", text="Tea", at=said)
    assert f"{chat.rows(Reminder)[0].due_at:%m-%d %H:%M}" == utc


def test_a_late_message_is_read_as_of_when_it_was_sent(chat):
    chat.down_until("09:00")
    chat.ask("in 3 h", call("save_reminder", text="Tea", at="+3h"), say("Ok."), sent_at=chat.at("2027-01-12T07:30"))
    assert "2027-01-12T07:30" in chat.blocks[0]
    assert chat.rows(Reminder)[0].due_at == chat.at("10:30")


def test_changing_a_meds_days_keeps_its_end_and_changing_its_end_keeps_its_days(chat):
    chat.use("save_med", name="Doxycycline", times=at("09:00"), repeat={"ends_on": "2027-01-29"})
    receipt = chat.use("save_med", said="weekdays only", id=1, repeat=WEEKDAYS)["changed"][0]
    assert "on weekdays, through Fri Jan 29" in receipt
    ending = {"ends_on": "2027-01-22", "unit": None}
    assert "on weekdays, through Fri Jan 22" in chat.use("save_med", id=1, repeat=ending)["changed"][0]


def test_a_new_end_keeps_a_reminders_pattern(chat):
    chat.use("save_reminder", text="Water", repeat={"unit": "minute", "every": 90})
    receipt = chat.use("save_reminder", id=1, repeat={"ends_on": "2027-01-15"})["changed"][0]
    assert "every 1 h 30 min, through Fri Jan 15" in receipt


def test_a_new_amount_is_what_the_next_dose_says(chat):
    chat.use("save_med", name="Lexapro", times=[{"at": "08:30", "amount": "10 mg"}])
    chat.use("save_med", id=1, amount="20 mg")
    assert "20 mg" in chat.until("08:30")[0].text


def test_a_dose_reported_again_is_asked_about_and_only_the_user_can_say_it_was_another(dosed):
    dosed.use("log_dose", med_id=1)
    reply = dosed.ask("had it", call("log_dose", med_id=1), call("log_dose", med_id=1, extra=True), say("Logged!"))
    assert "taken at 8:40am. Is this the same dose, or another?" in reply and "No changes" in reply
    dosed.use("log_dose", said="Yes!", med_id=1, extra=True)
    assert len(taken(dosed)) == 1

    assert "an extra dose" in dosed.tell("another")
    assert len(taken(dosed)) == 2


@pytest.mark.parametrize(
    ("said", "status", "logged"),
    [
        ("ugh, haven’t taken it", "taken", False),
        ("haven't taken it", "skipped", False),
        ("should I skip it?", "skipped", False),
        ("I'll take it after breakfast", "taken", False),
        ("did I take it?", "taken", False),
        ("I think I took it", "taken", False),
        ("took the lexapro but didn't take the other one", "taken", True),
        ("took my lexapro gonna shower now", "taken", True),
        ("took lexapro not the booster", "taken", True),
        ("took it, what's next?", "taken", True),
        ("can you log that I took it?", "taken", True),
        ("not taking it today", "skipped", True),
    ],
)
def test_a_negation_a_question_or_a_maybe_logs_no_dose_even_if_the_model_tries(dosed, said, status, logged):
    dosed.use("log_dose", said=said, med_id=1, status=status)
    assert dosed.rows(Dose)[0].status == (status if logged else "pending")


def test_where_two_doses_fit_kade_asks_and_logs_neither(chat):
    chat.use("save_med", name="Ritalin", times=at("08:00", "12:00"))
    chat.until("11:00")
    assert chat.use("log_dose", med_id=1)["error"] == "needs_answer"
    assert "1. Ritalin (8:00am)\n2. Ritalin (12:00pm)" in chat.last().text
    assert taken(chat) == []


def test_a_dose_cannot_be_logged_in_the_future_or_under_another_med(dosed):
    dosed.use("save_med", name="Vyvanse", times=at("09:00"))
    later = dosed.rows(Dose, Dose.med_id == 1)[2]
    for arguments in [{"at": "+2h"}, {"at": "2027-01-13"}, {"dose_id": later.id}, {"med_id": 2, "dose_id": 1}]:
        assert not dosed.use("log_dose", **{"med_id": 1, **arguments})["ok"]
    assert taken(dosed) == []


def test_a_dose_is_skipped_ahead_and_a_logged_one_is_corrected(dosed):
    assert "Skipped: Lexapro, due Wed Jan 13" in str(dosed.use("log_dose", med_id=1, status="skipped", at="2027-01-13"))
    dosed.use("log_dose", med_id=1, amount="5 mg")
    dosed.use("log_dose", med_id=1, dose_id=1, at="2027-01-12T08:31")
    assert [(dose.taken_at, dose.amount) for dose in taken(dosed)] == [(dosed.at("2027-01-12T08:31"), "5 mg")]


def test_adherence_and_stock_are_read_from_the_log(dosed):
    dosed.use("set_stock", med_id=1, left=30)
    dosed.use("log_dose", med_id=1)
    dosed.until("2027-01-13T12:00")
    history = dosed.use("dose_history", first="2027-01-12", last="2027-01-13")["data"]
    assert "• Lexapro: 2 due: 1 taken, 1 not logged" in history
    assert "29 left" in dosed.use("show", what="stock")["data"][0]


def test_a_med_edit_by_voice_is_read_back_and_waits_for_a_yes(chat):
    add = call("save_med", name="Lexapro", times=at("08:30"))
    reply = chat.ask("add lexapro at eight thirty", add, say("Check this."), kind=InboundKind.VOICE)
    assert "Not saved yet: “Med added: Lexapro: 8:30am daily" in reply
    assert chat.results[0]["error"] == "needs_answer"
    assert chat.rows(Med) == []
    chat.tell("yes")
    assert [med.name for med in chat.rows(Med)] == ["Lexapro"]


def test_after_travel_no_dose_moves_until_the_user_answers(dosed):
    made = calls(("set_timezone", {"zone": "Asia/Tokyo"}), ("move_meds_to_local_time", {}))
    assert "keep them on Chicago time" in dosed.ask("landed in Tokyo", made, say("Welcome!"))
    spoken = dosed.ask("shift them", call("move_meds_to_local_time"), say("Ok."), kind=InboundKind.VOICE)
    assert "Not saved yet: “Meds now follow Asia/Tokyo time”" in spoken
    assert "Meds now follow Asia/Tokyo" in dosed.ask("yes do", call("move_meds_to_local_time"), say("Ok."))


def test_a_note_is_forgotten_only_after_the_user_is_asked_and_leaves_no_trace(chat):
    chat.use("save_note", text="The gym locker code is 4417")
    reply = chat.ask("drop the gym one", call("forget_note", id=1), call("forget_note", id=1), say("Hm."))
    assert "for good?" in reply and len(chat.rows(Note)) == 1
    assert "Forgotten" in chat.tell("yes")
    assert chat.rows(Note) == []
    assert "4417" not in " ".join(message.text for message in chat.rows(Message))


def test_the_question_before_forgetting_lapses(chat):
    chat.use("save_note", text="The gym locker code is 4417")
    chat.use("forget_note", id=1)
    chat.wait(minutes=11)
    assert chat.use("forget_note", id=1)["error"] == "needs_answer"


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("dose_follow_up_minutes", "10, 30", "10 and 30"),
        ("dose_follow_up_minutes", "off", "none"),
        ("quiet_hours_start", "23:30", "11:30pm"),
        ("monthly_budget", "2.5", "2.5"),
    ],
)
def test_a_preference_of_each_kind_can_be_set(chat, name, value, shown):
    assert chat.use("set_preference", name=name, value=value)["changed"][0].endswith(shown)


def test_a_reply_that_names_a_med_is_kept_off_public_channels(dosed):
    dosed.ask("what was that pill called", say("Lexapro."))
    assert dosed.last().medical


def test_every_list_can_be_shown(dosed):
    dosed.use("save_reminder", text="Tea", at="+5m")
    dosed.use("save_habit", title="Stretch", details="Calves first")
    dosed.use("save_todo", title="Tiles", project="Kitchen")
    dosed.use("snooze", kind="todo", id=1, until="+1d")
    wanted = {"meds": "Lexapro", "reminders": "Tea", "habits": "Calves", "snoozed": "Tiles", "projects": "Kitchen"}
    for what, word in {**wanted, "preferences": "Snooze", "cost": "budget"}.items():
        assert word in dosed.use("show", what=what, containing=word.lower())["data"][0]


def _values(schema):
    texts = ["", "x", "\0", "off", "08:30", "+1h", "-9999d", "+9999d", "2027-01-12", "2199-12-31", "1900-01-01T00:00"]
    match schema:
        case {"enum": choices}:
            return st.sampled_from(choices)
        case {"type": "object"}:
            fields = {name: _values(inner) for name, inner in schema.get("properties", {}).items()}
            required = {name: fields.pop(name) for name in schema.get("required", [])}
            return st.fixed_dictionaries(required, optional=fields)
        case {"type": "array"}:
            return st.lists(_values(schema["items"]), max_size=2)
        case {"type": "string"}:
            return st.sampled_from(texts)
        case {"type": "boolean"}:
            return st.booleans()
    return st.sampled_from([1, 1, 1, 2, 0, -1, 400, 10**20])


_CALLS = st.one_of(st.tuples(st.just(tool["name"]), _values(tool["input_schema"])) for tool in tools.definitions())


@settings(max_examples=40, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(_CALLS, min_size=10, max_size=25))
def test_any_arguments_that_fit_a_schema_get_a_result_and_due_work_goes_on(made):
    world = World()
    first = [SOLUTIONS[name][0][0] for name in ("meds/add", "todos/plain", "reminders/nag", "life/habit", "life/note")]
    with world.writing() as scope:
        turn = Turn(scope, 10, Inbound(user_id="me", channel=ChannelName.LOCAL, text="go on"))
        assert len(toolbox.run(turn, calls(*first, *made).content)) == len(first) + len(made)
    world.wait(minutes=45)
