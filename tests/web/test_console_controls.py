"""Controls that the other console tests reach only through the API, pressed in Chromium."""

from playwright.sync_api import expect


def test_a_habits_strength_counts_a_day_before_it_was_made_and_survives_a_new_zone(kade, page):
    kade.post("/actions", title="Stretch")
    page.goto("/habits/1")
    page.get_by_label("Day", exact=True).fill("2027-01-11")
    page.get_by_role("button", name="Log it").click()
    expect(page.locator("#history h2")).to_contain_text("strength 15%")
    page.goto("/settings")
    page.get_by_role("button", name="Turn quiet hours off").click()
    expect(page.get_by_label("Quiet hours end")).to_have_value("")
    page.get_by_label("Where you are").fill("Europe/London")
    page.get_by_role("button", name="Change zone").click()
    expect(page.locator("#toasts")).to_contain_text("Europe/London")
    page.goto("/habits")
    expect(page.locator("#habit-1")).to_contain_text("Strength 15%")


def test_a_finished_med_is_edited_into_a_cycle_that_counts_from_its_first_day(kade, page):
    kade.post("/meds", name="Pill", times=["08:00"], ends_on="2027-01-01")
    page.goto("/meds")
    with page.expect_navigation():
        page.get_by_role("link", name="Edit: Pill").click()
    page.get_by_text("Not every day").click()
    for label, value in {
        "Last day": "",
        "Cycle: days on": "2",
        "Then days off": "5",
        "First day": "2027-01-11",
    }.items():
        page.get_by_label(label).fill(value)
    expect(page.locator("#preview")).to_contain_text("Next: Tue Jan 12, 8:00am · Mon Jan 18, 8:00am · Tue Jan 19")


def test_on_a_phone_snooze_keeps_the_focus_and_chat_stays_at_its_newest_message(kade, page):
    for text in ("thanks", "help", "remind me at 8am to stretch"):
        kade.tell(text)
    kade.until("08:00")
    page.get_by_label("Next").get_by_role("button", name="Snooze").press("Enter")
    expect(page.get_by_label("Next")).to_be_focused()
    page.goto("/chat")
    page.set_viewport_size({"width": 320, "height": 450})
    expect(page.get_by_role("article").last).to_be_in_viewport()


def test_status_does_not_say_that_quiet_holds_an_important_reminder(kade):
    kade.post("/reminders", text="school run", at="8:30am", important=True)
    kade.post("/quiet", until="9am")
    shown = kade.root.get("/status").text
    assert "school run" in shown and "Held by quiet" not in shown
