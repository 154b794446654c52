"""The console on a bad day: lost answers, changes made elsewhere, mistakes, and news that arrives unseen."""

from playwright.sync_api import expect

from tests.web.test_console_day import button, enter
from tests.web.test_console_edits import follow, save


def menu(page, title, choice):
    page.get_by_label(f"More: {title}").click()
    button(page, choice).locator("visible=true").click()


def test_a_reminder_that_arrives_while_scrolled_up_shows_in_a_marker_and_the_title(kade, page):
    for number in range(12):
        kade.tell(f"todo: errand {number}")
    kade.post("/reminders", text="stretch", at="8am")
    page.goto("/chat")
    page.get_by_role("log").evaluate("log => new Promise(done => { log.onscroll = () => done(); log.scrollTop = 0; })")
    kade.until("08:00")
    expect(page).to_have_title("(1) Chat · Kade")
    button(page, "1 new message ↓").click()
    expect(page).to_have_title("Chat · Kade")
    expect(button(page, "Done: stretch")).to_be_in_viewport()


def test_two_reminders_close_together_are_both_seen_and_a_held_one_is_marked(kade, page):
    for text, at in (("stretch", "08:00:00"), ("drink water", "08:00:10"), ("call Sam", "08:10:00")):
        kade.post("/reminders", text=text, at=f"2027-01-12T{at}")
    kade.until("08:01")
    expect(page.get_by_label("Next")).to_contain_text("Drink water")
    expect(page.locator("#waiting")).to_contain_text("stretch")
    expect(page.locator("#toasts .news")).to_have_count(2)
    for number in (1, 2):
        kade.patch(f"/reminders/{number}", status="done")
    kade.post("/quiet", until="9am")
    kade.until("08:20")
    page.reload()
    expect(page.get_by_label("Next")).to_contain_text("1 thing held for you")
    expect(page.locator("#timeline")).to_contain_text("Held by quiet")


def test_sending_again_after_a_lost_response_does_it_once_and_clears_the_error(kade, page):
    def lose(route):
        route.fetch()
        route.abort()

    for path, label, text, route in [
        ("/chat", "Message", "remind me in 20 minutes to call the vet", "**/run?wait=0"),
        ("/notes", "New note", "the gate code is 4471#", "**/users/me/notes"),
    ]:
        page.goto(path)
        page.route(route, lose, times=1)
        enter(page, label, text)
        expect(page.locator("#toasts")).to_contain_text("Can't reach Kade")
        kade.wait(seconds=5)
        page.keyboard.press("Enter")
        expect(page.locator("#toasts")).not_to_contain_text("Can't reach Kade")
    kade.host.settle()
    assert (len(kade.get("/reminders")), len(kade.get("/notes"))) == (1, 1)


def test_a_form_saves_only_what_was_edited_and_shows_a_conflict(kade, page):
    kade.post("/meds", name="Lexapro", amount="10 mg", times=["08:30"])
    page.goto("/meds/1")
    page.locator("#edit [name=notes]").fill("with food")
    kade.patch("/meds/1", amount="20 mg", times=["09:00"], paused=True)
    save(page, "/meds")
    med = kade.get("/meds/1")
    assert (med["notes"], med["amount"], med["times"][0]["at"], med["paused"]) == ("with food", "20 mg", "09:00", True)

    page.goto("/meds/1")
    page.locator("#edit [name=notes]").fill("at breakfast")
    kade.patch("/meds/1", notes="with milk")
    button(page, "Save").first.click()
    expect(page.locator(".error.beside")).to_contain_text("changed elsewhere")
    assert kade.get("/meds/1")["notes"] == "with milk"


def test_a_reminder_is_added_and_edited_in_a_form_with_its_schedule_in_words(kade, page):
    page.goto("/todos")
    page.locator("#reminders summary").click()
    follow(page, page.get_by_role("link", name="Add a reminder"))
    page.get_by_label("Remind me to").fill("walk the dog")
    page.get_by_label("Repeat in your").fill("daily at 6pm until Jan 31")
    save(page, "/todos")
    page.goto("/reminders/1")
    page.get_by_label("Repeat in your").fill("weekdays")
    save(page, "/todos")
    expect(page.locator("#reminders")).to_contain_text("On weekdays at 6:00pm, through Sun Jan 31")


def test_a_snooze_is_cleared_a_vague_todo_promoted_and_a_full_top_3_asks_for_room(kade, page):
    kade.post("/tasks", title="that thing", clarity="vague", snoozed_until="in 3 days")
    page.goto("/todos/1")
    page.get_by_label("Snooze until").fill("")
    page.get_by_label("Steps").fill("Find the letter")
    page.get_by_label("Where").select_option("today")
    save(page, "/todos")
    assert [kade.get("/tasks/1")[name] for name in ("status", "bucket", "clarity")] == ["open", "today", "clear"]

    kade.post("/tasks", title="taxes", bucket="top3", status="done")
    for title in ("one", "two", "three"):
        kade.post("/tasks", title=title, bucket="top3")
    page.reload()
    page.locator("#finished summary").click()
    button(page, "Reopen: taxes").click()
    button(page.locator("#toasts"), "Two").click()
    expect(page.locator("#top3")).to_contain_text("taxes")
    expect(page.locator("#list")).to_contain_text("two")


def test_every_vague_todo_can_be_reached(kade, page):
    for number in range(45):
        kade.post("/tasks", title=f"thing {number}", clarity="vague")
    page.goto("/todos")
    follow(page, page.get_by_role("link", name="Older vague ones"))
    expect(page.locator("#more-vague")).to_contain_text("thing 0")


def test_a_habits_log_can_be_corrected_and_its_strength_follows_it(kade, page):
    kade.post("/actions", title="Stretch")
    kade.post("/actions", title="Floss", times=["8am", "9pm"])
    page.goto("/habits")
    button(page, "Done: Stretch").click()
    expect(page.locator("#habit-1")).to_contain_text("Done today")
    menu(page, "Stretch", "Mark today skipped")
    expect(page.locator("#habit-1")).to_contain_text("Skipped today")
    for _ in range(2):
        with page.expect_response("**/progress") as logged:
            button(page, "Done: Floss").click()
        assert logged.value.ok
        expect(page.locator("#habit-2")).to_contain_text("Done today")

    kade.post("/actions/1/progress", day="2027-01-10", status="skipped")
    page.goto("/habits/1")
    menu(page, "Sun Jan 10", "Change to done")
    expect(page.locator("#history h2")).to_contain_text("strength 15%")
    kade.send("PUT", "/timezone", timezone="Pacific/Auckland")
    assert kade.get("/actions/1")["strength"] > 0.1


def test_choices_made_while_the_last_save_refreshes_are_kept(kade, page):
    kade.post("/actions", title="Stretch")
    page.goto("/habits/1")
    held = []
    page.route("**/habits/1", lambda route: held.append(route))
    with page.expect_request("**/habits/1"):
        button(page, "Log it").click()
    page.get_by_label("How it went").select_option("skipped")
    page.get_by_label("Day", exact=True).fill("2027-01-11")
    page.unroute("**/habits/1")
    expect(page.locator("#history")).to_contain_text("Today")
    button(page, "Log it").click()
    expect(page.locator("#history li").last).to_contain_text("Skipped")


def test_a_bad_setting_is_explained_beside_its_field_and_quiet_hours_turn_off(kade, page):
    page.goto("/settings")
    page.get_by_text("Todos and reminders").click()
    page.get_by_label("Most todos in Top 3").fill("2.5")
    button(page, "Save").click()
    expect(page.locator(".field + .error")).to_have_text("Most todos in Top 3: use a whole number.")
    page.reload()
    page.get_by_label("Quiet hours start").fill("")
    button(page, "Save").click()
    expect(page.locator("#toasts")).to_contain_text("Quiet hours: off")
    expect(page.get_by_label("Quiet hours end")).to_have_value("")


def test_on_a_narrow_screen_focus_stays_in_place_and_nothing_overflows(kade, page):
    for title in ("one", "two", "three"):
        kade.post("/tasks", title=title, bucket="top3")
    kade.post("/quiet", until="2027-01-27T22:30")
    page.set_viewport_size({"width": 320, "height": 600})
    page.reload()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    button(page, "Done: two").press("Enter")
    expect(page.locator("#todo-3")).to_be_focused()
    button(page.get_by_label("Next"), "In an hour").press("Enter")
    expect(page.get_by_label("Next")).to_be_focused()


def test_it_can_be_put_on_a_home_screen(page):
    assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []
    manifest = page.request.get(page.locator("link[rel=manifest]").get_attribute("href")).json()
    assert manifest["display"] == "standalone"
    assert all(page.request.get(icon["src"]).headers["content-type"] == "image/png" for icon in manifest["icons"])
    expect(page.get_by_label("Main").get_by_role("link")).to_have_count(7)


def test_every_box_reads_alike_and_takes_the_answers_that_kade_asks_for(kade, page):
    notice = page.locator("#toasts")
    kade.post("/quiet", minutes=60)
    for text, reply in [
        ("add med Vitamin D at 8", "8:00pm?"),
        ("am", "Med added"),
        ("I'm back", "Quiet is off"),
        ("i dont want to be alive anymore", "988"),
    ]:
        enter(page, "Quick capture", text)
        expect(notice).to_contain_text(reply)
    page.goto("/todos")
    enter(page, "New todo", "remind me tomorrow at 3pm to call the vet")
    expect(notice).to_contain_text("Reminder set")
    page.get_by_label("Where it goes").select_option("today")
    enter(page, "New todo", "pay the water bill by friday")
    expect(page.locator("#today")).to_contain_text("water bill")
    assert [row["due_on"] for row in kade.get("/tasks")] == ["2027-01-15"]
