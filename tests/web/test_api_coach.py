from tests.servers.anthropic import AnthropicServer, say
from tests.web.serving import serving


def test_notes_list_ten_by_default_and_all_with_limit_zero(kade):
    for number in range(12):
        kade.post("/notes", note=f"note {number}", metadata={"camelCase": number})
    assert [row["metadata"] for row in kade.get("/notes")] == [{"camelCase": n} for n in range(11, 1, -1)]
    assert len(kade.get("/notes?limit=0")) == 12


def test_a_forgotten_note_leaves_search_memory_and_the_journal(kade):
    note = kade.post("/notes", note="the passport is in the blue drawer")
    assert [row["id"] for row in kade.get("/notes?q=passports")] == [note["id"]]
    kade.send("DELETE", f"/notes/{note['id']}?confirm=true")
    assert kade.get("/notes?q=passport") == []
    assert kade.get("/memory") == {"summaries": [], "notes": [], "action_items": []}
    assert "passport" not in kade.api.get("/changes").text


def test_an_action_item_nudges_shows_its_progress_and_stops_when_deleted(kade):
    action = kade.post("/actions", title="Stretch", details="Five minutes", cadence="daily")
    assert [message.kind for message in kade.until("09:00")] == ["habit"]
    kade.post(f"/actions/{action['id']}/progress", status="completed", note="felt good")
    (row,) = kade.get("/memory")["action_items"]
    assert (row["cadence"], [(e["status"], e["note"]) for e in row["progress"]]) == ("daily", [("done", "felt good")])
    kade.send("DELETE", f"/actions/{action['id']}")
    assert (kade.get("/actions"), kade.wait(days=2)) == ([], [])


def test_a_new_cadence_keeps_the_time_of_day_and_an_interval_replaces_it(kade):
    path = f"/actions/{kade.post('/actions', title='Stretch', cadence='daily at 6pm')['id']}"
    for change, expected in [
        ({"cadence": "Weekdays"}, ("weekdays", ["18:00"], None)),
        ({"cadence": "weekly"}, ("weekly", ["18:00"], None)),
        ({"cadence": "daily", "interval_minutes": 90}, ("every 1 h 30 min", [], 90)),
        ({"title": "Bend"}, ("every 1 h 30 min", [], 90)),
        ({"interval_minutes": None}, ("daily", ["09:00"], None)),
        ({"cadence": "hourly"}, ("every 1 h", [], 60)),
    ]:
        row = kade.send("PUT", path, **change)
        assert (row["cadence"], row["times"], row["interval_minutes"]) == expected


def test_a_reminder_can_be_moved_snoozed_answered_and_cancelled(kade):
    path = f"/reminders/{kade.post('/reminders', text='bins', due_at='2027-01-12T19:00', repeat='daily')['id']}"
    assert kade.patch(path, due_at="2027-01-12T14:00:00Z")["due_at"] == "2027-01-12T08:00:00-06:00"
    kade.until("08:00")
    assert kade.patch(path, snoozed_until="in 5 min")["status"] == "snoozed"
    assert kade.patch(path, status="done")["status"] == "upcoming"
    assert kade.send("DELETE", path)["status"] == "cancelled"
    assert (kade.get("/reminders"), len(kade.get("/reminders?finished=true"))) == ([], 1)


def test_a_repeating_reminder_keeps_its_terms_through_a_skip_a_pause_and_being_sent_back(kade):
    made = kade.post("/reminders", text="physio", due_at="daily at 6pm", count=3, important=True, nag_minutes=5)
    path = f"/reminders/{made['id']}"
    assert kade.patch(path, skip_from="today", skip_to="tomorrow")["due_at"] == "2027-01-14T18:00:00-06:00"
    assert kade.patch(path, status="paused")["due_at"] is None
    [paused] = kade.get("/reminders")
    assert kade.patch(path, **paused | {"text": "knee"})["status"] == "paused"
    assert kade.patch(path, resumes_on="2027-01-20")["due_at"] == "2027-01-20T18:00:00-06:00"
    resumed = kade.patch(path, status="upcoming", nag_minutes=None)
    terms = [resumed[name] for name in ("due_at", "count", "important", "nag", "nag_minutes")]
    assert terms == ["2027-01-14T18:00:00-06:00", 3, True, True, None]
    assert kade.api.patch(path, json={"count": -1}).status_code == 400


def test_reload_shows_an_override_and_names_a_broken_file(kade):
    (folder := kade.runtime.prompts.folder).mkdir(parents=True)
    (folder / "general.md").write_text("Be terse.")
    (folder / "planning.md").write_text("")
    rows = {row["category"]: row for row in kade.root.post("/prompts/reload").json()}
    assert (rows["general"]["text"], rows["general"]["overridden"]) == ("Be terse.", True)
    assert rows["planning"]["problem"] == "prompts/planning.md is empty."


def test_the_welcome_trial_stores_nothing_with_or_without_a_model(kade, tmp_path):
    assert kade.post("/notes/test", context="hi there")["model"] is None
    with AnthropicServer() as model:
        model.script(say("Welcome aboard."))
        with serving(f"sqlite:///{tmp_path / 'other.db'}", **model.settings) as other:
            assert other.post("/notes/test", context="hi there")["reply"].startswith("Welcome aboard.")
            assert other.get("/notes") == other.get("/tasks") == []
    assert "They are new here" in str(model.requests[0])
