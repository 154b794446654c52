from concurrent.futures import ThreadPoolExecutor

from kade.models.messages import Inbound


def test_run_answers_with_the_reply_and_its_receipts(kade):
    body = {"context": "remind me at 3pm to call Sam", "userId": "me", "modeHint": "planning", "promptName": "x"}
    reply = kade.root.post("/run", json=body | {"history": [{"role": "user", "content": "hi"}]}).json()
    assert "Tue Jan 12, 3:00pm" in reply["reply"]
    assert [change["receipt"] in reply["reply"] for change in reply["changes"]] == [True]
    assert [(row["kind"], row["text"]) for row in kade.get("/messages")] == [("reply", reply["reply"])]


def test_a_message_after_days_away_is_offered_a_fresh_start(kade):
    kade.post("/tasks", title="taxes", bucket="top3")
    kade.wait(days=4)
    kade.root.post("/run", json={"context": "what's on today"})
    kade.root.post("/run", json={"context": "yes"})
    assert kade.get("/tasks/1")["bucket"] == "list"


def test_a_repeat_with_the_same_key_acts_once_and_other_text_with_it_is_refused(kade):
    call = {"json": {"context": "note that the code is 4411"}, "headers": {"Idempotency-Key": "a"}}
    assert kade.root.post("/run", **call).json() == kade.root.post("/run", **call).json()
    assert kade.root.post("/run", **call | {"json": {"context": "note that it is 5522"}}).status_code == 409
    assert len(kade.get("/notes")) == 1


def test_a_message_with_no_reply_yet_is_stored_and_answered_202(kade):
    kade.host.answering = False
    response = kade.root.post("/run", json={"context": "remind me to call Sam"})
    assert (response.status_code, response.json()["pending"]) == (202, True)
    assert [row.text for row in kade.rows(Inbound)] == ["remind me to call Sam"]


def test_an_empty_message_is_refused(kade):
    assert kade.root.post("/run", json={"context": " "}).json()["field"] == "context"
    assert kade.api.post("/voice", content=b"").json()["field"] == "file"


def test_a_waiting_request_gets_the_dose_and_its_button_logs_it(kade):
    kade.post("/meds", name="Lexapro", times=["08:30"])
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(kade.get, "/messages?after=0&wait=60")
        kade.until("08:30")
        (message,) = waiting.result()
    assert "Taken" in kade.post("/buttons", action=message["items"][0]["buttons"][0]["action"])["reply"]
    assert kade.get("/doses")[0]["status"] == "taken"


def test_a_capture_shows_where_its_todos_went_or_that_there_was_no_room(kade):
    def capture(text):
        return kade.root.post("/capture", json={"text": text, "bucket": "top3"}).json()["reply"]

    assert "pay rent (Top 3)" in capture("call Sam, pay rent")
    assert "no room" in capture("email Bo, wash the car")
    assert [task["bucket"] for task in kade.get("/tasks")] == ["top3", "top3", "list", "list"]
