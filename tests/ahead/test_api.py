"""Events, calendars and the views across subjects, over the API."""

import pytest

from tests.servers.calendar import SECRET, ics, meeting
from tests.web.serving import serving


@pytest.fixture
def kade(tmp_path, read_in_process):
    with serving(f"sqlite:///{tmp_path / 'kade.db'}") as served:
        yield served


def test_events_are_added_filtered_by_day_moved_and_cancelled(kade):
    dentist = kade.post("/events", title="Dentist", starts_at="2027-01-14T14:00", ends_at="3pm")
    trip = kade.post("/events", title="Trip", starts_at="2027-01-15", ends_at="2027-01-17")
    day_off = kade.post("/events", title="Day off", starts_at="2027-02-01T00:00:00Z", all_day=True)
    kade.post("/events", title="Choir", starts_at="every Monday 7-9pm")
    assert (trip["all_day"], trip["ends_at"]) == (True, "2027-01-18T00:00:00-06:00")
    assert day_off["starts_at"] == "2027-02-01T00:00:00-06:00"

    def titles(first, last):
        return [row["title"] for row in kade.get(f"/events?from=2027-01-{first}&to=2027-01-{last}")]

    assert (titles(14, 14), titles(17, 17), titles(18, 25)) == (["Dentist"], ["Trip"], ["Choir", "Choir"])
    assert kade.patch("/events/1", starts_at="2027-01-13T09:00")["ends_at"] == "2027-01-13T10:00:00-06:00"
    for row in kade.get("/events?to=2027-01-25"):
        assert kade.send("PUT", f"/events/{row['id']}", **row)["changes"] == []
    assert kade.patch("/events/4", leads="3 days, 1 h 30 min, 5")["leads"] == [4320, 90, 5]
    kade.send("DELETE", "/events/4?day=2027-01-18")
    kade.send("DELETE", f"/events/{dentist['id']}")
    assert titles(12, 25) == ["Trip", "Choir"]
    backwards = kade.api.post("/events", json={"title": "X", "starts_at": "2027-01-14T14:00", "ends_at": "2027-01-13"})
    assert (backwards.status_code, backwards.json()["field"]) == (400, "ends_at")


def test_a_calendar_is_read_at_once_for_any_year_and_its_address_never_comes_back(kade, server):
    server.body = b"<html>Sign in</html>"
    refused = kade.api.post("/calendars", json={"url": server.url})
    assert (refused.status_code, refused.json()["field"], kade.get("/calendars")) == (400, "url", [])
    server.body = ics(meeting("a", "Standup", "20150706T0930", "RRULE:FREQ=WEEKLY"))
    added = kade.api.post("/calendars", json={"url": f" {server.url}\n"})
    assert (added.status_code, added.json()["name"]) == (201, "Work")
    assert [row["starts_at"] for row in kade.get("/events?from=2015-07-01&to=2015-07-07")] == [
        "2015-07-06T09:30:00-05:00"
    ]
    (standup,) = kade.get("/events?from=2027-01-18&to=2027-01-18")
    assert kade.api.delete(f"/events/{standup['id']}").status_code == 409
    server.status = 500
    answers = [
        refused,
        added,
        kade.api.post("/calendars/1/sync"),
        kade.api.post("/calendars", json={"url": server.url}),
    ]
    answers += [kade.api.get("/calendars"), kade.api.get("/messages"), kade.root.get("/week")]
    assert "HTTP 500" in answers[-1].text and not any(SECRET in answer.text for answer in answers)


def test_days_search_plan_and_overdue_have_routes(kade):
    kade.api.post(
        "/calendars/file?name=w.ics", content=ics(meeting("a", "Passport office", "20270112T0700", minutes=120))
    )
    kade.post("/tasks", title="Renew passport", due="2027-01-10")
    assert [row["kind"] for row in kade.get("/search?q=passp")] == ["event", "task"]
    assert kade.get("/days")[0]["free"][0]["starts_at"] == "2027-01-12T09:00:00-06:00"
    (slot,) = kade.get("/plan")
    assert slot["at"] == "2027-01-12T09:00:00-06:00" and kade.get("/next")["id"] == slot["id"]
    kade.post("/plan", ids=[slot["id"]])
    kade.post("/overdue", to="Friday")
    assert kade.get("/overdue") == []
    assert (kade.get("/tasks/1")["bucket"], kade.get("/tasks/1")["due_on"]) == ("top3", "2027-01-15")
