"""Bodies and queries as another program would send them."""

import pytest

from kade.models.messages import Inbound


def test_an_extra_field_on_a_note_task_or_habit_is_named_as_ignored(kade):
    action = kade.post("/actions", title="Stretch", colour="green")
    assert action["ignored"] == ["colour"]
    assert kade.post(f"/actions/{action['id']}/progress", status="missed", mood=3)["ignored"] == ["mood"]
    assert kade.post("/notes", note="gate code 4411", tags=["home"])["ignored"] == ["tags"]
    assert kade.post("/tasks", title="taxes", priority=1, labels=[])["ignored"] == ["priority"]
    assert "ignored" not in kade.get("/tasks")[0]


def test_bookkeeping_and_empty_fields_are_passed_over_everywhere(kade):
    extras = {"userId": "me", "source": "script", "colour": None, "schedule": ""}
    med = kade.post("/meds", name="Lexapro", amount=10, times=[{"at": "08:30", "id": 7}], **extras)
    assert (med["amount"], med["schedule"]) == ("10", "8:30am daily")
    assert kade.post("/reminders", text="bins", due_at="7pm", repeat="", **extras)["repeat"] is None
    assert kade.post("/tasks", title="taxes", text="taxes", due_date="", **extras)["due_on"] is None
    assert kade.post("/actions", title="Stretch", cadence="daily", interval_minutes=0)["times"] == ["09:00"]


def test_a_field_that_could_cost_a_dose_or_a_reminder_is_never_ignored(kade):
    kade.post("/tasks", title="taxes")
    for method, path, body, said in [
        ("POST", "/meds", {"name": "X", "slots": ["08:00"]}, "no field called slots"),
        ("POST", "/doses", {"med": "X", "declined": True}, "no field called declined"),
        ("POST", "/reminders", {"text": "x", "at": "7pm", "freq": "daily"}, "no field called freq"),
        ("POST", "/reminders", {"text": "x", "at": "7pm", "when": "8pm"}, "at and when are the same field"),
        ("POST", "/tasks", {"title": "x", "remind_me": "7pm"}, "no field called remind_me"),
        ("POST", "/actions", {"title": "x", "cadance": "weekly"}, "Did you mean cadence?"),
        ("PUT", "/tasks/1", {"finished": True}, "It takes title, bucket"),
    ]:
        response = kade.api.request(method, path, json=body)
        assert (response.status_code, said in response.json()["error"]) == (400, True), response.text
    assert len(kade.get("/changes")) == 1


@pytest.mark.parametrize(
    ("content", "said", "field"),
    [
        ('{"title": "x",}', "not valid JSON, at character", None),
        ("[" * 100_000, "nested too deeply", None),
        ('{"title": "x", "steps": [{"done": true}]}', "this is needed", "steps.0.text"),
    ],
    ids=["comma", "nested", "step"],
)
def test_a_body_that_cannot_be_read_is_told_why(kade, content, said, field):
    failure = kade.api.post("/tasks", content=content).json()
    assert (said in failure["error"], failure["field"]) == (True, field), failure


def test_a_limit_of_zero_lists_everything(kade):
    kade.tell("remind me to call Sam")
    assert [len(kade.get(f"/{rows}?limit=0")) for rows in ("tasks", "messages", "changes")] == [1, 1, 1]


def test_a_date_written_as_midnight_utc_is_that_date(kade):
    assert kade.post("/tasks", title="rent", due="2027-03-01T00:00:00.000Z")["due_on"] == "2027-03-01"
    assert kade.post("/tasks", title="call", due="2027-03-01T02:00:00Z")["due_on"] == "2027-02-28"


def test_a_cancelled_reminder_is_not_said_to_be_back_without_a_time(kade):
    path = f"/reminders/{kade.post('/reminders', text='bins', at='7pm')['id']}"
    kade.send("DELETE", path)
    assert kade.api.patch(path, json={"status": "upcoming"}).status_code == 400


def test_history_may_be_messages_api_blocks(kade):
    kade.host.answering = False
    history = [{"role": "assistant", "content": [{"type": "text", "text": "Which one?"}, {"type": "tool_use"}]}]
    kade.root.post("/run", json={"message": "the blue one", "history": history})
    (row,) = kade.rows(Inbound)
    assert (row.text, row.steering.history[0].content) == ("the blue one", "Which one?")


def test_run_falls_back_on_the_prompt_settings(kade):
    kade.host.answering = False
    settings = kade.runtime.settings
    settings.prompt_context, settings.prompt_category, settings.prompt_name = "plan my day", "planning", "short"
    kade.root.post("/run", json={})
    kade.root.post("/run")
    asked = [(row.text, row.steering.category, row.steering.prompt_name) for row in kade.rows(Inbound)]
    assert asked == [("plan my day", "planning", "short")] * 2


def test_an_uptime_monitor_can_ask_with_head(kade):
    assert kade.stranger.head("/health").status_code == 200
