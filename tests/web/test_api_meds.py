import csv
import io

from tests.web.sample import PAGES
from tests.web.serving import serving


def due_times(kade):
    return [dose["due_at"][5:16] for dose in kade.get("/doses")]


def test_a_med_plans_its_doses_on_the_weekdays_of_its_mask(kade):
    med = kade.post("/meds", name="Lexapro", notes="with food", times=["8:30pm", "08:30"], weekdays_mask=0b0010100)
    assert [one["at"] for one in med["times"]] == ["08:30", "20:30"]
    assert due_times(kade) == ["01-12T08:30", "01-12T20:30", "01-14T08:30", "01-14T20:30"]


def test_a_time_loses_the_label_and_units_that_an_edit_makes_untrue(kade):
    times = [{"at": "08:00", "label": "morning", "amount": "1 spoon", "units": 5}]
    med = kade.post("/meds", name="Syrup", times=times)
    [moved] = kade.patch(f"/meds/{med['id']}", times=[{"at": "21:00", "amount": "2 spoons"}])["times"]
    assert (moved["label"], moved["units"]) == ("", None)


def test_a_moved_time_keeps_its_label_and_amount_and_moves_the_doses(kade):
    med = kade.post("/meds", name="Ritalin", times=["08:00", {"time": "13:00", "label": "lunch", "amount": "5 mg"}])
    moved = kade.patch(f"/meds/{med['id']}", times=["08:00", "2pm"])
    assert (moved["times"][1]["label"], moved["times"][1]["amount"]) == ("lunch", "5 mg")
    assert due_times(kade)[:2] == ["01-12T08:00", "01-12T14:00"]


def test_a_med_can_change_between_times_an_interval_and_as_needed(kade):
    path = f"/meds/{kade.post('/meds', name='Ibuprofen', time='9am')['id']}"
    assert kade.patch(path, every_hours=6)["schedule"] == "every 6 h from the last dose taken"
    assert kade.patch(path, times="9am, 9pm")["schedule"] == "9:00am and 9:00pm daily"
    assert kade.patch(path, times=[], max_per_day=3)["schedule"] == "as needed, at most 3 doses in 24 h"
    assert kade.get("/doses") == []


def test_a_med_with_a_nul_in_its_text_is_saved_and_shown_in_either_database(database_url):
    taper = [{"first": "2027-01-12", "last": "2027-01-20", "amount": "5\0 mg"}]
    with serving(database_url) as kade:
        kade.post("/meds", name="Pred", times=[{"at": "8am", "label": "fir\0st"}], taper=taper)
        assert {(dose["label"], dose["amount"]) for dose in kade.get("/doses")} == {("first", "5 mg")}
        assert {kade.root.get(path).status_code for path in PAGES} == {200}


def test_deleting_a_med_deactivates_it_and_keeps_its_history(kade):
    med = kade.post("/meds", name="Lexapro", times=["08:30"])
    kade.until("08:35")
    kade.post("/doses", med="lexapro")
    assert kade.send("DELETE", f"/meds/{med['id']}")["active"] is False
    assert [dose["status"] for dose in kade.get("/doses")] == ["taken"]


def test_a_repeated_report_logs_no_second_dose_unless_it_is_an_extra(kade):
    med = kade.post("/meds", name="Lexapro", times=["08:30"], stock=10)
    kade.until("08:35")
    dose = kade.post("/doses", med_id=med["id"])
    assert kade.api.post("/doses", json={"med_id": med["id"]}).status_code == 409
    assert kade.api.patch(f"/doses/{dose['id']}", json={"status": "taken"}).status_code == 409
    assert kade.post("/doses", med_id=med["id"], extra=True)["scheduled"] is False
    assert kade.post(f"/meds/{med['id']}/refills", count=30)["stock"] == 38


def test_a_missed_dose_can_be_back_dated(kade):
    kade.post("/meds", name="Lexapro", times=["08:30"])
    kade.until("12:00")
    (dose,) = kade.get("/doses?status=missed")
    assert kade.patch(f"/doses/{dose['id']}", taken_at="2027-01-12T08:40")["taken_at"] == "2027-01-12T08:40:00-06:00"


def test_adherence_keeps_the_outcomes_apart_and_its_csv_runs_no_formula(kade):
    kade.post("/meds", name="=1+1", amount="@50 µg", times=["08:30"])
    for answer in ("took it", "skip"):
        kade.until("08:31")
        kade.tell(answer)
        kade.wait(hours=1)
    kade.until("2027-01-14T12:00")
    kade.down_until("2027-01-15T12:00")
    kade.wait(minutes=1)
    (row,) = kade.get("/adherence?from=2027-01-12&to=2027-01-15")
    assert [row[key] for key in ("taken", "skipped", "missed", "not_reminded", "rate")] == [1, 1, 1, 1, 0.25]
    rows = list(csv.DictReader(io.StringIO(kade.api.get("/adherence.csv").content.decode("utf-8-sig"))))
    assert [row["status"] for row in rows] == ["taken", "skipped", "not logged", "never reminded"]
    assert (rows[0]["med"], rows[0]["amount"]) == ("'=1+1", "'@50 µg")


def test_quiet_holds_a_reminder_until_it_is_ended(kade):
    kade.post("/reminders", text="stretch", at="2027-01-12T08:00")
    assert "stretch (8:00am) will wait" in kade.post("/quiet", until="10am")["changes"][0]["receipt"]
    assert kade.until("09:00") == []
    assert kade.send("DELETE", "/quiet")["active"] is False
    assert ["stretch" in message.text for message in kade.wait(seconds=1)] == [True]


def test_a_new_zone_moves_the_meds_only_when_asked(kade):
    kade.post("/meds", name="Lexapro", times=["08:30"])
    assert kade.send("PUT", "/timezone", timezone="asia/tokyo")["med_timezone"] == "America/Chicago"
    assert kade.send("PUT", "/timezone", timezone="Asia/Tokyo", move_meds=True)["med_timezone"] == "Asia/Tokyo"
    assert kade.get("/doses")[-1]["due_at"].endswith("T08:30:00+09:00")


def test_a_chain_a_dated_change_and_a_script_cycle_survive_being_fetched_and_sent_back(kade):
    kade.post("/meds", name="Vyvanse", amount="50mg", times=["07:30"], stock=6, supply_days=30, lead_days=6)
    kade.post("/meds", name="Adderall", times=[{"after_hours": 5, "after_med_id": 1, "not_after": "3pm"}])
    kade.patch("/meds/1", times=["9am"], only_on=4 << 1)
    assert kade.patch("/meds/1", amount="60mg", starting="2027-01-14")["amount"] == "50mg"
    assert due_times(kade)[:4] == ["01-12T07:30", "01-12T12:30", "01-13T09:00", "01-13T14:00"]
    assert [kade.send("PUT", f"/meds/{med['id']}", **med)["changes"] for med in kade.get("/meds")] == [[], []]
    kade.until("08:01")
    kade.patch(f"/tasks/{kade.get('/meds/1')['refill_todo_id']}", status="done")
    assert kade.get("/meds/1")["refill_step"] == "check_pharmacy"
    filled = kade.post("/meds/1/refills", count=30)
    assert (filled["refill_step"], filled["fill_due_on"]) == ("none", "2027-02-11")
    assert [entry["quantity"] for entry in kade.get("/meds/1/stock")] == [6, 30]


def test_an_end_in_the_past_is_said_and_a_restarted_med_is_not_left_paused(kade):
    over = kade.post("/meds", name="Old", times=["8am"], ends_on="2027-01-01")
    assert over["state"] == "finished" and "no reminders" in over["changes"][0]["receipt"]
    kade.post("/meds", name="Zed", times=["8am"], paused=True)
    kade.send("DELETE", "/meds/2")
    assert kade.patch("/meds/2", active=True)["next_due_at"] == "2027-01-12T08:00:00-06:00"


def test_the_report_names_the_patient_and_each_med_once_and_lists_only_current_ones(kade):
    kade.post("/meds", name="Course", times=["8am"], ends_on="2027-01-12")
    kade.post("/meds", name="Vyvanse", amount="50mg", times=["8am"])
    kade.until("12:00")
    kade.patch("/doses/2", status="forgotten")
    kade.post("/effects", text="headache", at="2027-01-12T11:00")
    kade.patch("/meds/2", name="Elvanse", amount="60mg")
    kade.until("2027-01-13T12:00")
    kade.patch("/meds/2", paused=True)
    kade.send("PUT", "/report", name="Sam Lee")
    report = kade.get("/report")
    assert (report["name"], report["day_starts"]) == ("Sam Lee", "04:00")
    assert [(med["name"], med["state"]) for med in report["current"]] == [("Elvanse", "paused")]
    assert [(one["day"], one["after"]) for one in report["dose_changes"]] == [("2027-01-13", "60mg")]
    assert (report["adherence"][1]["forgotten"], report["effects"][0]["text"]) == (1, "headache")
    assert "Vyvanse" not in kade.api.get("/adherence.csv").text
    page = kade.root.get("/meds/report").text
    assert all(part in page for part in ("Sam Lee", "Elvanse (was Vyvanse)", "Paused.", "04:00", "11:00am: headache"))
