"""The whole path: real Prefect and Whisper, and the real SDKs against local Slack and Anthropic servers.

The tests share one `kade up`, in order: a good day, then each service broken in turn, then a restart.
"""

import base64
import json
import re
import shutil
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import httpx
import pytest

from kade.domain.people import users
from kade.domain.reminders import habits
from kade.models.meds import Dose
from kade.models.reminders import Reminder
from tests import voices
from tests.e2e import prefect_tables
from tests.e2e.harness import PATIENCE, Kade, eventually
from tests.servers.anthropic import AnthropicServer, Error, Stall, call, calls, say
from tests.servers.calendar import SECRET, CalendarServer, event, ics
from tests.servers.loopback import Fault
from tests.servers.slack import SlackServer, buttons, shown


@pytest.fixture(scope="module")
def slack():
    with SlackServer() as server:
        yield server


@pytest.fixture(scope="module")
def model():
    with AnthropicServer() as server:
        yield server
    assert not server.violations


@pytest.fixture(scope="module")
def monitor():
    """Any server will do that answers a GET and notes it."""
    with CalendarServer() as server:
        yield server


@pytest.fixture(scope="module")
def kade(tmp_path_factory, slack, model, monitor):
    own = {
        "KADE_HEARTBEAT_URL": monitor.url,
        "KADE_WHISPER_MODEL": "base",
        # No review starts by itself and takes a step of the model's script.
        "AGENTIC_INTERVAL_SECONDS": str(30 * 365 * 86400),
    }
    home = tmp_path_factory.mktemp("home")
    prefect_tables.copy_into(home / "prefect")
    with Kade(home, slack.env | model.env | own) as kade:
        kade.wait_for_prefect()
        kade.wait_for_run("build-med-schedule", "Planned")
        slack.wait_connected()
        yield kade


@pytest.fixture(scope="module", autouse=True)
def dose_time(kade, slack, model):
    """Doses fall on the minute, so the med is added first, and the other tests run while its minute comes."""
    at = (datetime.now(ZoneInfo("America/Chicago")) + timedelta(seconds=70)).replace(second=0, microsecond=0)
    model.script(call("save_med", name="Lexapro", times=[{"at": f"{at:%H:%M}"}]), say("Good call."))
    slack.say("so the doctor started me on Lexapro, could you keep track of that from about now on?")
    assert "Lexapro" in shown(slack.wait_for_post("Good call.", PATIENCE))
    return at


def posted(slack, text, button):
    def look():
        fitting = [post for post in slack.posts if text in shown(post)]
        return [post for post in fitting if any(one["text"]["text"] == button for one in buttons(post))]

    (post,) = eventually(look, f"{text} with a {button} button")
    return post


def rows(kade, table, *where):
    with kade.writing() as scope:
        return scope.all(scope.select(table, *where))


def test_snoozed_todo_wakes_by_its_own_run(kade, slack):
    slack.say("remind me to buy stamps")
    slack.say("snooze buy stamps for 8 seconds")
    assert "buy stamps" in kade.wait_for_message("snooze_wake")["text"]
    kade.wait_for_run("wake-snoozed", "Woken")
    assert posted(slack, "buy stamps", "Done")


def test_a_moved_meeting_is_announced_in_slack_at_its_new_time_and_a_failed_sync_is_a_failed_run(kade, slack):
    def calendar(start):
        return ics(event("budget", "Budget review", f":{start:%Y%m%dT%H%M%SZ}", "DURATION:PT30M"))

    with CalendarServer(calendar(datetime.now(UTC) + timedelta(hours=3))) as server:
        kade.api("POST", "/users/me/calendars", json={"url": server.url})
        heads_up = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=25)
        server.body = calendar(heads_up + timedelta(minutes=15))
        kade.run_by_hand("sync-calendars")
        kade.wait_for_run("sync-calendars", "Updated")
        server.body = b"<html>Sign in</html>"
        kade.run_by_hand("sync-calendars")
        failed = kade.wait_for_run("sync-calendars", "SyncFailed")
    assert failed["state_type"] == "FAILED" and "login page" in failed["state"]["message"]
    message = kade.wait_for_message("event", "Budget review")
    assert timedelta(0) <= datetime.fromisoformat(message["at"]) - heads_up < timedelta(seconds=10)
    assert kade.run_of(message, "Delivered")["deployment_id"] and slack.wait_for_post("Budget review at")
    seen = json.dumps([kade.runs("sync-calendars"), kade.prefect("POST", "/logs/filter", json={})])
    assert SECRET not in seen + kade.log and "Budget" not in seen
    kade.api("DELETE", "/users/me/calendars/1?confirm=true")


def test_a_file_dropped_in_slack_is_imported_by_runs_that_show_progress_and_no_text(kade, slack):
    lines = b"x 2026-01-05 Varnish the gazebo +Outdoors\n"
    slack.say_audio(lines, name="gazebo.txt", subtype=None, mimetype="text/plain", filetype="text")
    kade.wait_for_run("import-files", "Previewed")
    assert slack.wait_for_post("Import it?")
    slack.say("yes")
    run = kade.wait_for_run("import-files", "Imported")
    assert slack.wait_for_post("Imported from gazebo.txt")
    artifacts = kade.prefect("POST", "/artifacts/filter", json={"artifacts": {"flow_run_id": {"any_": [run["id"]]}}})
    assert [(one["type"], one["data"]) for one in artifacts] == [("progress", 100)]
    assert "gazebo" not in json.dumps([kade.runs("import-files"), kade.prefect("POST", "/logs/filter", json={})])


def test_slack_clip_becomes_a_stored_reminder(kade, slack, tmp_path):
    voices.speak("Remind me in twenty minutes to call the dentist.", clip := tmp_path / "clip.m4a")
    slack.say_audio(clip.read_bytes())
    kade.wait_for_run("voice-memo", "Answered")
    assert slack.wait_for_post("dentist")
    assert [row.text.lower() for row in rows(kade, Reminder)] == ["call the dentist"]
    assert not list((kade.home / "audio").iterdir())


def test_say_sends_a_recording(kade, tmp_path):
    voices.speak("Remind me to book the tickets.", memo := tmp_path / "memo.m4a")
    assert "tickets" in kade.cli("say", "--audio", memo).stdout.lower()


def test_review_deployment_sends_one_nudge_for_a_slipping_habit(kade, slack, model):
    kade.say("add habit journal at 3:59am daily")
    with kade.writing() as scope:
        (habit,), earlier = habits.active(scope), timedelta(days=5)
        habit.created_at -= earlier
        habit.repeat = habit.repeat.but(starts_on=habit.repeat.starts_on - earlier)
        users.set_preferences(scope, quiet_hours_end=scope.preferences.quiet_hours_start)

    def nudge(body):
        topic = json.loads(body["messages"][0]["content"])["candidates"][0]["topic"]
        return say(json.dumps({"nudge": "One line in the journal counts.", "topic": topic}))

    model.script(nudge)
    for _ in range(2):
        kade.run_by_hand("hourly-review")
    eventually(lambda: sum(run["state_type"] == "COMPLETED" for run in kade.runs("hourly-review")) == 2, "both runs")
    assert len(kade.runs("hourly-review", "Nudged")) == 1
    assert sum("One line in the journal" in shown(post) for post in slack.posts) == 1


def test_dose_is_sent_by_its_run_and_its_button_works_in_the_middle_of_a_model_turn(kade, slack, model, dose_time):
    kade.wait_for_run("inbound-dm", "AnsweredByModel")
    prompt = posted(slack, "Lexapro", "Taken")
    kade.wait_for_run("deliver-due", "Delivered", due_at=dose_time.astimezone(UTC).isoformat())
    model.script(thinking := Stall(then=say("Deep breath.")))
    slack.say("ugh, where do I even begin with all of this?")
    assert thinking.reached.wait(PATIENCE)
    slack.say("remind me in 50 minutes to check the oven")
    slack.wait_for_post("check the oven")
    slack.press(prompt, "Taken")
    (dose,) = eventually(lambda: rows(kade, Dose, Dose.status == "taken"), "the dose to be logged")
    assert dose.due_at == dose_time and not kade.messages("reply", "Deep breath.")
    thinking.release.set()
    slack.wait_for_post("Deep breath.")
    eventually(lambda: not buttons(prompt), "the prompt to show its answer")


def reply_to(kade, slack, text):
    before = len(kade.messages("reply"))
    slack.say(text)
    return eventually(lambda: kade.messages("reply")[before:], "the reply")[0]


def test_each_model_call_tool_call_and_send_is_a_task_and_a_retry_that_works_ends_well(kade, slack, model):
    made = calls(("save_todo", {"title": "Oil the gate"}), ("complete_todos", {"ids": [999]}))
    model.script(Error(503), made, say("One of two."))
    run = kade.run_of(reply_to(kade, slack, "so, the gate, and whatever that other one was?"), "AnsweredByModel")
    assert re.fullmatch(r"Slack message, \w{3} \d+:\d\d[ap]m", run["name"]) and "slack message" in run["tags"]
    assert run["state"]["message"] == "Rows changed: 1 todo."
    calls_made = [("call-model", "Failed"), *[("call-model", "Completed")] * 2]
    tools_used = [("tool-save-todo", "Completed"), ("tool-complete-todos", "Failed")]
    kade.wait_for_tasks(run, *calls_made, *tools_used, ("answer-by-model", "Completed"), ("send-on-slack", "Completed"))


def test_model_outage_fails_the_run_though_the_message_is_answered(kade, slack, model):
    model.script(*[Error(529)] * 3)
    run = kade.run_of(reply_to(kade, slack, "hmm, and what do you make of the hedge?"), "ModelFailed")
    assert run["state_type"] == "FAILED" and "overloaded" in run["state"]["message"]
    kade.wait_for_tasks(run, *[("call-model", "Failed")] * 3)


def test_spent_budget_fails_only_the_runs_that_needed_the_model(kade, slack):
    with kade.writing() as scope:
        users.set_preferences(scope, monthly_budget=0)
    try:
        run = kade.run_of(reply_to(kade, slack, "hmm, and what do you make of the pond?"), "BudgetSpent")
        kade.wait_for_tasks(run, ("check-budget", "Failed"))
        assert kade.run_of(reply_to(kade, slack, "thanks"), "AnsweredByRules")
    finally:
        with kade.writing() as scope:
            users.set_preferences(scope, monthly_budget=None)


def test_reminder_that_slack_will_not_take_fails_its_run_until_a_later_try_gets_through(kade, slack):
    slack.fail("chat.postMessage", Fault.ERROR, times=100)
    try:
        kade.say("remind me in 4 seconds to shut the window")
        message = kade.wait_for_message("reminder", "shut the window")
        run = kade.run_of(message, "Undelivered")
    finally:
        slack.heal()
    assert run["state_type"] == "FAILED" and "Slack is having trouble" in run["state"]["message"]
    assert run["name"].startswith("reminder, ")
    assert kade.run_of(message, "DeliveredLate")["id"] == run["id"]
    kade.wait_for_tasks(run, ("send-on-slack", "Failed"), ("send-on-slack", "Completed"))


def test_backup_that_fails_is_retried_and_the_day_is_reported(kade):
    shutil.rmtree(folder := kade.home / "backups")
    folder.write_text("in the way")
    run = kade.run_by_hand("build-med-schedule")
    kade.wait_for_tasks(run, ("back-up", "AwaitingRetry"))
    folder.unlink()
    report, *_ = kade.prefect("POST", "/artifacts/filter", json={"sort": "CREATED_DESC"})
    assert (report["key"], report["flow_run_id"]) == ("daily-report", run["id"])
    assert all(part in report["data"] for part in ("ModelFailed: 1", "BudgetSpent: 1", "dose: 1", "Median", "$0.0"))


def test_status_opens_a_messages_run_already_signed_in(kade, slack):
    run = kade.run_of(reply_to(kade, slack, "thanks"), "AnsweredByRules")
    with httpx.Client(trust_env=False, follow_redirects=True) as browser:
        console = browser.get(kade.cli("token", "--link").stdout.split()[-1]).url
        link = f"/status/prefect?run={run['id']}"
        assert link in browser.get(console.join("/status?replies=true")).text
        entrance = browser.get(console.join(link))
        login = base64.b64encode(":".join(kade.prefect_login).encode()).decode()
        assert login in entrance.text and f"/runs/flow-run/{run['id']}" in entrance.text
        assert login not in browser.get(f"{entrance.url}x").text


def test_heartbeat_is_pinged(monitor):
    assert eventually(lambda: monitor.requests, "a ping")


def test_what_was_said_while_kade_was_off_is_read_before_anything_is_sent(kade, slack):
    kade.say("remind me in 1 hour to feed the meter")
    assert kade.stop() == 0
    with kade.writing() as scope:
        scope.first(scope.select(Reminder, Reminder.text == "feed the meter")).due_at = scope.now
    slack.say("cancel feed the meter")
    kade.start().say("remind me in 1 second to lock the door")
    assert posted(slack, "lock the door", "Done")
    assert not kade.messages("reminder", "feed the meter")


def test_what_the_lifeline_did_while_prefect_was_starting_is_recorded_there(kade):
    kade.wait_for_prefect()
    for message, state in (
        (kade.messages("reply", "feed the meter")[-1], "AnsweredByRules"),
        (kade.messages("reminder", "lock the door")[0], "Delivered"),
    ):
        run = kade.run_of(message, state)
        assert "lifeline" in run["tags"]
        kade.wait_for_tasks(run, ("send-on-slack", "Completed"))
