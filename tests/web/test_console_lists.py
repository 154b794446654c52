"""Lists, routines and import, under Todos."""

from playwright.sync_api import expect

from kade.admin.importing import running
from tests.importing.test_formats import SAMPLES


def test_a_list_and_a_routine_are_made_and_used(kade, page):
    page.goto("/todos/lists")
    page.get_by_label("New list").fill("grocery")
    page.keyboard.press("Enter")
    page.get_by_label("Add to grocery").fill("milk, eggs and bread")
    page.keyboard.press("Enter")
    page.get_by_label("Done: eggs").click()
    expect(page.get_by_label("Done: eggs")).to_have_count(0)
    assert [item["title"] for item in kade.get("/lists")[0]["items"]] == ["milk", "bread"]

    page.goto("/todos/routines")
    page.get_by_label("Name").fill("Morning")
    page.get_by_label("Steps").fill("Water\nShower")
    page.get_by_label("Starts at").fill("07:30")
    page.locator("[name=weekdays_mask]").select_option("62")
    page.get_by_role("button", name="Add").click()
    page.get_by_label("Start: Morning").click()
    page.get_by_label("Done: Water").click()
    expect(page.get_by_label("Done: Shower")).to_be_visible()
    [routine] = kade.get("/routines")
    assert (routine["at"], routine["weekdays_mask"], routine["step"]) == ("07:30:00", 62, 1)


def test_uploaded_files_are_previewed_then_imported_and_each_med_is_confirmed(kade, page):
    page.goto("/todos/import")
    page.locator("[type=file]").set_input_files([SAMPLES / "Home.csv", SAMPLES / "medtimer.json"])
    page.get_by_role("button", name="Show the preview").click()
    expect(page.get_by_text("Reading…")).to_be_visible()
    running.run(kade.runtime, 1)
    expect(page.get_by_text("5 todos")).to_be_visible()
    assert kade.get("/tasks") == []
    page.get_by_role("button", name="Import it").click()
    expect(page.get_by_text("Importing…")).to_be_visible()
    running.run(kade.runtime, 1)
    page.get_by_label("Yes: Lexapro").click()
    expect(page.get_by_label("Yes: Lexapro")).to_have_count(0)
    assert (len(kade.get("/tasks")), [med["name"] for med in kade.get("/meds")]) == (5, ["Lexapro"])
    page.get_by_label("Undo this import").click()
    expect(page.locator("main").get_by_text("Undone.")).to_be_visible()
    assert kade.get("/tasks") == []
