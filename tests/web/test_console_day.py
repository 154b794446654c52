"""Today and Chat, in Chromium."""

import re

from playwright.sync_api import expect

from kade.models.messages import Inbound
from kade.speech.errors import NO_SPEECH
from tests import voices


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def test_capture_from_the_keyboard_keeps_a_todo_word_for_word_and_can_be_undone(kade, page):
    kade.post("/actions", title="gym")
    page.keyboard.press("/")
    page.keyboard.type("cancel the gym\n")
    expect(page.get_by_label("Next")).to_contain_text("Cancel the gym")
    assert [(row["title"], row["clarity"]) for row in kade.get("/tasks")] == [("cancel the gym", "clear")]
    button(page, "Undo").click()
    expect(page.get_by_label("Next")).to_contain_text("Nothing needs you")
    assert (kade.get("/tasks"), len(kade.get("/actions"))) == ([], 1)


def test_a_captured_reminder_is_set_and_joins_the_timeline(kade, page):
    enter(page, "Quick capture", "remind me at 3pm to call Sam")
    expect(page.locator("#timeline")).to_contain_text("3:00pm")
    assert [row["due_at"] for row in kade.get("/reminders")] == ["2027-01-12T15:00:00-06:00"]


def test_a_dose_arrives_live_in_every_tab_and_one_tap_takes_it(kade, page):
    kade.post("/meds", name="Lexapro", times=["08:30"])
    chat = page.context.new_page()
    chat.goto("/chat")
    page.get_by_label("Quick capture").fill("half a thou")
    kade.until("08:30")
    expect(button(chat, "Taken: Lexapro (8:30am)")).to_be_visible()
    button(page.get_by_label("Next"), "Taken").click()
    expect(page.locator("#timeline")).to_contain_text("Taken 8:30am")
    expect(chat.get_by_role("log")).to_contain_text("Taken at 8:30am")
    expect(page.get_by_label("Quick capture")).to_have_value("half a thou")
    assert kade.get("/doses")[0]["status"] == "taken"


def test_a_reminder_becomes_a_browser_notification(kade, page):
    kade.post("/reminders", text="stretch", at="8am")
    page.add_init_script("""
        window.shown = [];
        window.Notification = class extends EventTarget {
            static permission = "granted";
            constructor(title, { body }) { super(); shown.push(body); document.title = `shown ${shown.length}`; }
        };""")
    page.goto("/notes")
    kade.until("08:00")
    expect(page).to_have_title("shown 1")
    assert page.evaluate("shown") == [kade.last().text]


def test_the_quiet_switch_turns_on_and_off(kade, page):
    page.get_by_text("Quiet", exact=True).click()
    button(page, "For an hour").click()
    expect(page.get_by_role("switch")).to_have_text("Quiet until 8:00am")
    page.get_by_role("switch").click()
    expect(page.get_by_role("switch")).to_have_count(0)
    assert kade.get("/quiet")["active"] is False


def test_chat_sends_its_mode_and_shows_a_receipt_with_undo(kade, page):
    page.goto("/chat")
    page.get_by_label("Planning").check()
    enter(page, "Message", "remind me to buy milk")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("log")).to_contain_text("Undone: 📝 Todo added: buy milk")
    assert (kade.rows(Inbound)[0].steering.mode_hint, kade.get("/tasks")) == ("planning", [])


def test_messages_typed_in_a_rush_arrive_in_order(kade, page):
    page.goto("/chat")
    page.get_by_label("Message", exact=True).press_sequentially("hi\nok\nthanks\nhelp\n")
    expect(page.locator("article.mine p")).to_have_text(["hi", "ok", "thanks", "help"])


def test_what_was_typed_is_kept_when_kade_is_out_of_reach(page):
    page.context.set_offline(True)
    enter(page, "Quick capture", "buy stamps")
    expect(page.locator("#toasts")).to_contain_text("Can't reach Kade")
    expect(page.get_by_label("Quick capture")).to_have_value("buy stamps")


def test_an_uploaded_memo_is_transcribed_and_acted_on_and_a_recorded_one_is_answered(kade, page, tmp_path):
    voices.speak("Remind me to call the dentist.", memo := tmp_path / "memo.m4a")
    page.goto("/chat")
    page.get_by_label("Upload a voice memo").set_input_files(memo)
    bubbles = page.get_by_role("article")
    # How well it hears is measured elsewhere. Whatever the words, this memo ends as a todo.
    expect(page.get_by_role("log")).to_contain_text("Todo added", timeout=300_000)
    expect(bubbles.first).to_contain_text(re.compile("remind|dentist", re.IGNORECASE))
    assert len(kade.get("/tasks")) == 1
    (record := button(page, "Record a voice memo")).click()
    expect(record).to_have_attribute("aria-pressed", "true")
    page.wait_for_timeout(1200)  # The length of the recording, which holds only Chromium's test beeps.
    record.click()
    expect(page.locator("article.mine")).to_have_count(2)
    expect(bubbles.last).to_contain_text(re.compile(f"{re.escape(NO_SPEECH)}|I heard"), timeout=120_000)
