"""The Meds pages and the report, in Chromium."""

from playwright.sync_api import expect

from tests.web.test_console_day import button
from tests.web.test_console_edits import follow, save


def test_the_form_shows_what_a_weekly_repeat_or_a_cycle_will_do(kade, page):
    page.goto("/meds/new")
    page.get_by_label("Name").fill("Weekly")
    page.get_by_label("Time", exact=True).fill("08:30")
    expect(page.get_by_label("First day")).to_be_visible()
    page.get_by_text("Not every day").click()
    page.get_by_label("Period").select_option("week")
    expect(page.locator("#preview")).to_contain_text("Tue Jan 12, 8:30am · Tue Jan 19, 8:30am")
    for day in page.get_by_role("group", name="Days", exact=True).get_by_role("checkbox").all():
        day.check()
    expect(page.locator("#preview")).to_contain_text("Tue Jan 12, 8:30am · Wed Jan 13, 8:30am")
    assert kade.get("/meds") == []
    save(page, "/meds")
    assert kade.get("/meds/1")["schedule"] == "8:30am daily"


def test_a_booster_a_script_cycle_and_a_dated_change_are_set_in_the_form(kade, page):
    kade.post("/meds", name="Vyvanse", times=["07:30"])
    kade.post("/meds", name="Adderall", amount="10mg", times=["13:00"], stock=3)
    page.goto("/meds/2")
    for fold in ("More for this time", "Refills and prescriptions"):
        page.get_by_text(fold).click()
    page.get_by_label("Or hours after").fill("5")
    page.get_by_label("The real dose of").select_option(label="Vyvanse")
    page.get_by_label("Not after").fill("15:00")
    page.get_by_label("New script every").fill("30")
    save(page, "/meds")
    follow(page, page.get_by_role("link", name="Edit: Adderall"))
    page.get_by_label("Amount", exact=True).fill("15mg")
    page.get_by_text("Change from a date").click()
    page.get_by_label("These changes start on").fill("2027-01-18")
    save(page, "/meds")
    expect(page.locator("#med-2")).to_contain_text("5 h after Vyvanse (not after 3:00pm) daily, then 15mg from Mon")
    kade.until("08:01")
    button(page, "Done: Ask your prescriber for a new Adderall prescription").click()
    expect(page.locator("#med-2")).to_contain_text("Check that the pharmacy has Adderall ready")


def test_earlier_doses_doubts_and_side_effects_are_logged_and_every_state_of_a_med_shows(kade, page):
    kade.post("/meds", name="Ibuprofen")
    kade.post("/meds", name="Course", times=["08:00"], ends_on="2027-01-12")
    kade.post("/meds", name="Rested", times=["09:00"], resumes_on="2027-01-13")
    kade.post("/meds", name="Stopped", times=["08:00"], active=False)
    kade.until("2027-01-13T12:00")
    page.goto("/meds")
    expect(page.locator("#med-2 .tags")).to_contain_text("Finished")
    card = page.locator("#med-1")
    card.get_by_label("Earlier dose: Ibuprofen").click()
    card.get_by_label("Taken at").fill("2027-01-12T22:15")
    button(card, "Log it").click()
    expect(card).to_contain_text("Last taken yesterday, 10:15pm")
    page.get_by_label("More: Rested, 9:00am").click()
    button(page, "Mark unsure").click()
    expect(page.locator(".timeline")).to_contain_text("Unsure")
    page.get_by_label("Side effect, or how it's working").fill("dry mouth")
    button(page, "Add to the report").click()
    expect(page.locator("#effects")).to_contain_text("dry mouth")
    page.get_by_text("Deactivated", exact=True).click()
    follow(page, page.get_by_role("link", name="Edit: Stopped"))
    expect(page.locator("header.top")).to_contain_text("Deactivated.")
    page.goto("/meds/3")
    expect(page.get_by_label("Paused", exact=True)).not_to_be_checked()


def test_taken_on_a_lapsed_interval_dose_asks_when_and_keeps_the_next_reminder(kade, page):
    kade.post("/meds", name="Drops", every_hours=12, first_at="2027-01-12T10:00")
    kade.until("21:00")
    page.goto("/meds")
    button(page, "Taken: Drops, 10:00am").click()
    page.get_by_role("button", name="on time").click()
    expect(page.locator(".timeline")).to_contain_text("Taken 10:00am")
    assert kade.get("/meds/1")["next_due_at"] == "2027-01-12T22:00:00-06:00"


def test_the_report_takes_a_name_and_says_beside_the_dates_when_they_run_backwards(page):
    page.goto("/meds/report?from=2027-02-01&to=2027-01-01")
    expect(page.locator("#period")).to_contain_text("“From” is after “To”")
    page.get_by_label("Name on the report").fill("Sam Lee")
    button(page, "Save").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Sam Lee")
