import pytest


def test_a_task_takes_the_names_and_spellings_that_programs_use(kade):
    task = kade.post("/tasks", title=" File taxes ", bucket="Top 3", dueDate="2027-01-15", project="Home")
    assert (task["title"], task["bucket"], task["status"]) == ("File taxes", "top3", "open")
    assert (task["due_on"], task["project"]) == ("2027-01-15", "Home")
    assert "File taxes" in task["changes"][0]["receipt"]
    assert [row["id"] for row in kade.get("/tasks?project=home&bucket=top3")] == [task["id"]]
    assert kade.patch(f"/tasks/{task['id']}", status="Completed")["status"] == "done"


def test_a_full_bucket_is_409_and_adds_nothing(kade):
    for title in ("one", "two", "three"):
        kade.post("/tasks", title=title, bucket="top3")
    response = kade.api.post("/tasks", json={"title": "four", "bucket": "top3", "project": "New"})
    assert response.status_code == 409
    assert response.json().items() >= {"ok": False, "field": "bucket", "reason": "bucket_full"}.items()
    assert [option["label"] for option in response.json()["options"]] == ["one", "two", "three", "none"]
    assert (len(kade.get("/tasks")), kade.get("/projects")) == (3, [])


def test_a_vague_task_is_promoted_only_once_it_is_clear(kade):
    path = f"/tasks/{kade.post('/tasks', title='that thing', clarity='vague')['id']}"
    assert kade.api.patch(path, json={"bucket": "today"}).status_code == 400
    assert kade.patch(path, title="Renew the passport", bucket="today")["clarity"] == "clear"


def test_a_snoozed_task_comes_back_at_its_time(kade):
    path = f"/tasks/{kade.post('/tasks', title='call the bank')['id']}"
    assert kade.patch(path, snoozed_until="in 2 hours")["snoozed_until"] == "2027-01-12T09:00:00-06:00"
    kade.until("09:00")
    assert kade.get(path)["status"] == "open"
    assert [message["kind"] for message in kade.get("/messages")] == ["snooze_wake"]


def test_a_deleted_task_comes_back_by_undo_with_its_steps(kade):
    task = kade.post("/tasks", title="taxes", steps=["find the form", "fill it in"])
    kade.send("PUT", f"/tasks/{task['id']}/steps/0")
    (change,) = kade.send("DELETE", f"/tasks/{task['id']}")["changes"]
    kade.post(f"/changes/{change['id']}/undo")
    assert [step["done"] for step in kade.get(f"/tasks/{task['id']}")["steps"]] == [True, False]
    assert kade.api.post(f"/changes/{change['id']}/undo").status_code == 409


def test_the_link_header_leads_through_every_page_once(kade):
    ids = [kade.post("/tasks", title=f"task {number}")["id"] for number in range(5)]
    seen, url = [], "/tasks?limit=2"
    while url:
        response = kade.api.get(url)
        seen += [row["id"] for row in response.json()]
        url = response.links.get("next", {}).get("url")
    assert seen == ids


def test_bad_input_is_refused_with_the_field_named(kade):
    for path, body, field in [
        ("/tasks", {}, "title"),
        ("/tasks", {"title": "  "}, "title"),
        ("/tasks", {"title": "x", "buckte": "today"}, "buckte"),
        ("/tasks", {"title": "x", "due": "the other day"}, "due_on"),
        ("/meds", {"name": "X", "times": ["8"]}, "times.0.at"),
        ("/meds", {"name": "X", "times": ["25:00"]}, "times.0.at"),
        ("/meds", {"name": "X", "times": ["08:00"], "weekdays_mask": 128}, "weekdays_mask"),
        ("/meds", {"name": "X", "times": ["08:00"], "weekdays_mask": True}, "weekdays_mask"),
        ("/meds", {"name": "X", "times": ["08:00"], "days_on": 21}, "days_on"),
        ("/meds", {"name": "X", "schedule": "8am daily"}, "schedule"),
        ("/reminders", {"text": "x"}, "due_at"),
        ("/reminders", {"text": "x", "due_at": "2020-01-01T09:00"}, "due_at"),
        ("/actions", {"title": "x", "cadence": "now and then"}, "cadence"),
        ("/quiet", {}, "until"),
    ]:
        response = kade.api.post(path, json=body)
        assert (response.status_code, response.json()["ok"], response.json()["field"]) == (400, False, field), body
    assert kade.get("/changes") == []


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/tasks", {"title": "taxes", "due": "friday", "project": "Home", "steps": ["start"]}),
        ("/meds", {"name": "Pill", "times": [{"at": "8am", "label": "first"}], "every": 2, "stock": 30}),
        ("/meds", {"name": "Drops", "every_hours": 6, "first_at": "9am"}),
        ("/reminders", {"text": "bins", "due_at": "every monday at 7pm"}),
        ("/actions", {"title": "stretch", "cadence": "weekly", "time": "6pm"}),
        ("/actions", {"title": "water", "interval_minutes": 90}),
        ("/notes", {"note": "gate code 4411", "metadata": {"by": "test"}}),
    ],
)
def test_a_row_sent_back_as_it_came_changes_nothing(kade, path, body):
    path = f"{path}/{kade.post(path, **body)['id']}"
    row = kade.get(path)
    assert kade.api.put(path, json=row).json() == row | {"changes": []}


def test_a_deleted_task_comes_back_by_undo_after_its_project_has_gone(kade):
    kade.post("/tasks", title="fix the tap", project="Home")
    (change,) = kade.send("DELETE", "/tasks/1")["changes"]
    kade.send("DELETE", "/projects/1")
    kade.post(f"/changes/{change['id']}/undo")
    assert [(row["title"], row["project"]) for row in kade.get("/tasks")] == [("fix the tap", None)]
