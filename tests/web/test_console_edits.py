"""The forms of the console, in Chromium."""

from playwright.sync_api import expect

from tests.web.test_console_day import button, enter


def follow(page, control):
    """The next page's buttons work only once it has loaded."""
    with page.expect_navigation():
        control.click()


def save(page, landing):
    button(page, "Save").first.click()
    page.wait_for_url(f"**{landing}")


def test_a_med_is_added_and_edited_and_its_doses_follow(kade, page):
    page.goto("/meds/new")
    page.get_by_label("Name").fill("Lexapro")
    page.get_by_label("Time", exact=True).fill("08:30")
    save(page, "/meds")
    follow(page, page.get_by_role("link", name="Edit: Lexapro"))
    page.get_by_label("Time", exact=True).fill("09:15")
    button(page, "Add a time").click()
    page.get_by_label("Time", exact=True).last.fill("09:15")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("09:15 is listed twice")
    page.get_by_label("Time", exact=True).last.fill("21:00")
    for day in ("Sat", "Sun"):
        page.get_by_role("group", name="Days", exact=True).get_by_label(day).uncheck()
    save(page, "/meds")
    expect(page.locator("#toasts")).to_contain_text("Med updated: Lexapro: 9:15am and 9:00pm on weekdays")
    assert [dose["due_at"][11:16] for dose in kade.get("/doses")[:2]] == ["09:15", "21:00"]


def test_saving_any_kind_of_schedule_untouched_changes_nothing(kade, page):
    taper = [{"first": "2027-01-12", "last": "2027-01-15", "amount": "40 mg", "units": 2}]
    for number, fields in enumerate(
        [
            {"times": [{"at": "8am", "label": "first", "amount": "5 mg", "units": 0.5, "weekdays_mask": 62}, "9pm"]},
            {"times": ["8am"], "days_on": 21, "days_off": 7, "critical": True, "stock": 20.5},
            {"times": ["8am"], "unit": "month", "every": 3, "nth": -1, "weekdays_mask": 2},
            {"times": ["8am"], "taper": taper, "ends_on": "2027-02-01", "resumes_on": "2027-01-14"},
            {"times": ["8am", {"after_hours": 4, "not_after": "3pm"}], "unit": "week", "supply_days": 30},
            {"every_hours": 6.5, "first_at": "2027-01-12T09:00:30"},
            {"min_gap_hours": 4, "max_per_day": 3, "notes": "with food"},
        ],
        start=1,
    ):
        kade.post("/meds", name=f"Med {number}", **fields)
        before = kade.get("/changes")
        page.goto(f"/meds/{number}")
        save(page, "/meds")
        assert kade.get("/changes") == before, fields


def test_a_timed_med_can_become_an_interval_one(kade, page):
    kade.post("/meds", name="Drops", times=["08:30"], weekdays_mask=62)
    page.goto("/meds/1")
    page.get_by_label("Interval").check()
    page.get_by_label("Hours after the last dose taken").fill("8")
    save(page, "/meds")
    expect(page.locator("#med-1")).to_contain_text("Every 8 h from the last dose taken")


def test_a_habit_is_added_logged_with_a_note_and_deleted(kade, page):
    page.goto("/habits/new")
    page.get_by_label("Habit", exact=True).fill("Stretch")
    page.locator("[name=cadence]").select_option("every Tuesday")
    page.get_by_label("Nudge at").fill("18:30")
    save(page, "/habits")
    assert kade.get("/actions/1")["due_at"] == "2027-01-12T18:30:00-06:00"
    button(page, "Done: Stretch").click()
    expect(page.locator("#habit-1")).to_contain_text("Done today")
    follow(page, page.get_by_role("link", name="Stretch"))
    enter(page, "Note", "easier than I thought")
    expect(page.locator("#history")).to_contain_text("easier than I thought")
    button(page, "Delete").click()
    expect(page.get_by_text("No habits yet")).to_be_visible()


def test_a_vague_todo_is_reworded_promoted_and_given_steps(kade, page):
    kade.post("/tasks", title="car thing", clarity="vague")
    page.goto("/todos")
    enter(page, "Reword: car thing", "Book the car in")
    page.get_by_label("More: Book the car in").click()
    button(page, "Move to Top 3").click()
    follow(page, page.locator("#top3").get_by_role("link", name="Book the car in"))
    page.get_by_label("Steps").fill("find the number\n\nring them")
    save(page, "/todos")
    button(page, "Done: find the number").click()
    expect(button(page, "Reopen: find the number")).to_be_visible()
    assert [step["done"] for step in kade.get("/tasks/1")["steps"]] == [True, False]


def test_a_note_is_found_corrected_and_forgotten(kade, page):
    kade.post("/notes", note="gate code 4411")
    kade.post("/notes", note="passport in the drawer")
    page.goto("/notes")
    with page.expect_navigation():
        enter(page, "Search notes", "passport")
    expect(page.get_by_role("article")).to_have_count(1)
    page.get_by_text("Edit or forget").click()
    page.get_by_label("Text of the note").fill("passport in the safe")
    button(page, "Save").click()
    expect(page.locator("article > p")).to_have_text("passport in the safe")
    expect(page.get_by_label("Text of the note")).to_be_hidden()
    page.get_by_text("Edit or forget").click()
    button(page, "Forget").click()
    button(page.locator("#toasts"), "Yes").click()
    expect(page.get_by_text("No note matches")).to_be_visible()
    assert [row["note"] for row in kade.get("/notes")] == ["gate code 4411"]


def test_settings_save_and_signing_out_leads_to_the_token_form(kade, page):
    page.goto("/settings")
    assert page.locator("#preferences [name]").count() == len(kade.get("/preferences"))
    for group in ("Todos and reminders", "Doses"):
        page.get_by_role("heading", name=group).click()
    page.get_by_label("Dose follow-ups").fill("10, 20 30")
    enter(page, "Most todos in Top 3", "2")
    expect(page.locator("#toasts")).to_contain_text("Most todos in Top 3: 2")
    assert kade.get("/preferences")["dose_follow_up_minutes"] == [10, 20, 30]
    follow(page, button(page, "Sign out"))
    enter(page, "Token", "wrong")
    expect(page.get_by_role("alert")).to_contain_text("isn't a token")
    enter(page, "Token", f" {kade.token} ")
    expect(page.get_by_label("Quick capture")).to_be_visible()


def test_a_mistyped_project_is_renamed_and_a_removed_one_keeps_its_todos(kade, page):
    kade.post("/tasks", title="fix the tap", project="Hoem")
    kade.post("/projects", name="Money")
    assert kade.api.patch("/projects/1", json={"name": "money"}).status_code == 409
    page.goto("/todos?project=1")
    page.get_by_text("Rename or remove").click()
    enter(page, "Project name", "Home")
    expect(page.locator("#toasts")).to_contain_text("Hoem is now Home")
    follow(page, button(page, "Remove"))
    assert [row["project"] for row in kade.get("/tasks")] == [None]
    button(page, "Undo").click()
    expect(page.locator("#todo-1")).to_contain_text("Home")
