"""Any day or range, search, deadlines, and planning."""

from datetime import date, timedelta

from kade.domain.reminders import reminders
from kade.domain.todos import todos
from kade.models.choices import Bucket
from kade.models.todos import Todo
from tests.servers.calendar import meeting

TUESDAY = date(2027, 1, 12)


def add(world, title, due_in=None, **details):
    with world.writing() as scope:
        todos.add(scope, title, due_on=None if due_in is None else TUESDAY + timedelta(due_in), **details)


def test_a_range_shows_what_falls_in_it_and_says_a_daily_thing_once(stored):
    for text in (
        "remind me Friday at 3pm to call the vet",
        "todo: renew passport by Thursday",
        "remind me on March 3 to file taxes",
        "remind me daily at 9pm to lock up",
        "dentist tomorrow at 2pm",
    ):
        stored.tell(text)
    week = stored.tell("what does my week look like")
    assert [week.count(word) for word in ("vet", "passport", "taxes", "lock up", "dentist")] == [1, 1, 0, 1, 1]
    assert stored.tell("what's on tomorrow") == "Wed Jan 13\n• 2:00pm dentist\n• 9:00pm ⏰ lock up"
    stored.tell("remind me to mist the fern every day at 8pm, 2 times")
    assert stored.tell("what's on this week").count("fern") == 2


def test_free_time_leaves_out_events_and_getting_to_them(world):
    world.tell("dentist friday 2-3pm, takes 30 min to get there")
    assert world.tell("am I free Friday afternoon?").endswith("Free: 12:00pm–1:30pm, 3:00pm–5:00pm")
    assert world.tell("am I free Friday morning").startswith("Yes")
    assert world.tell("am I free Friday at 2").startswith("No")


def test_what_got_done_counts_todos_reminders_and_habits(world):
    for text in ("todo: mow", "todo: paint", "mow done", "add habit stretch at 9pm daily", "stretch done"):
        world.tell(text)
    world.tell("remind me at 9am to call Jo")
    world.until("09:00")
    world.tell("done")
    done = world.tell("what did I get done this week")
    assert all(word in done for word in ("mow", "call Jo", "stretch (1 day)")) and "paint" not in done
    assert "mow" not in world.tell("what did I get done last week")


def test_an_imported_todo_is_done_once_with_its_alarm_and_not_at_all_if_deleted(world):
    with world.writing() as scope:
        for title in ("mow", "paint"):
            todo = todos.add(scope, title)
            todo.origin, reminders.add(scope, title, world.at("15:00")).todo_id = title, todo.id
        todos.complete(scope, scope.get(Todo, 1))
        todos.delete(scope, scope.get(Todo, 2))
    assert world.tell("what did I get done today").splitlines()[1:] == ["• mow"]


def test_one_search_finds_parts_of_words_in_everything(stored):
    stored.tell("todo: renew PASSPORT")
    stored.tell("add event Passport photos Friday at 3pm at Café Zoë")
    stored.tell("remind me tomorrow at 9 to find the passports")
    stored.tell("note that the Wi-Fi code is 94821, passport in the safe, 100% sure")
    stored.tell("note that 東京駅で会う")
    assert stored.tell("search passp").lower().count("passport") == 4
    for query in ("482", "wi-fi", "wifi", "100%", "code wi"):
        assert "94821" in stored.tell(f"search {query}"), query
    assert "photos" in stored.tell("search CAFE zoe") and "会う" in stored.tell("search 京駅")
    assert "nothing" in stored.tell("search p_ss") and "Fri Jan 15, 3:00pm" in stored.tell("when is the photos?")


def test_what_is_due_is_raised_the_day_before_and_on_the_day_in_one_message(stored):
    stored.tell("stop nudging me")
    for title, days in (("water bill", 3), ("rent", 3), ("form", 2), ("gift", 2)):
        add(stored, title, days)
    stored.tell("gift done")
    assert stored.sent("due", "2027-01-20T00:00") == {
        "Wed 09:00": "📌 Due tomorrow\n• form",
        "Thu 09:00": "📌 Due today\n• form\nDue tomorrow\n• water bill\n• rent",
        "Fri 09:00": "📌 Due today\n• water bill\n• rent\nAnd 1 from earlier: say “overdue” when you're ready.",
    }


def test_a_due_todo_can_be_ticked_off_from_that_message(world):
    add(world, "form", 1)
    (raised,) = world.until("09:00")
    assert "Done: form" in world.press(raised, "Done") and world.sent("due", "2027-01-15T00:00") == {}


def test_a_briefing_takes_the_place_of_that_message_until_the_user_is_away(world):
    world.tell("send me a briefing at 8am")
    add(world, "form", 2)
    add(world, "rent", 6)
    messages = [(row.kind, row.text) for row in world.until("2027-01-18T12:00") if row.kind != "review"]
    (_, with_nothing_due), *later = messages
    assert "Next on your list" in with_nothing_due
    assert [kind for kind, text in later if "form" in text] == ["briefing"] * 2
    assert [kind for kind, text in later if "rent" in text] == ["due"] * 2


def test_overdue_things_are_counted_shown_once_and_never_crowded_out(world):
    for number in range(8):
        add(world, f"bill {number}", 0, bucket=Bucket.TODAY if number == 0 else Bucket.LIST)
    world.tell("set a timer for 10 minutes")
    world.tell("remind me at 5pm to call Jo")
    world.until("2027-01-13T12:00")
    first, rest = world.tell("what's on today"), world.tell("more")
    assert "Overdue (8)" in first and "3 more" in first and "call Jo" in rest
    assert [(first + rest).count(f"bill {number}") for number in range(8)] == [1] * 8
    assert "Timer" not in first + rest and world.tell("more") == "That's all of it."
    world.tell("move overdue to Friday")
    assert {todo.due_on for todo in world.rows(Todo)} == {date(2027, 1, 15)}
    assert world.outcome()["reminders"] == [{"text": "call Jo", "due_at": "2027-01-15T17:00:00-06:00"}]
    world.tell("undo")
    world.tell("let the overdue go")
    assert [todo.due_on for todo in world.rows(Todo)] == [None] * 8 and "Nothing" in world.tell("overdue")


def test_more_goes_through_a_long_list(world):
    for number in range(60):
        add(world, f"job {number}!")
    pages = [world.tell("show my list"), world.tell("more"), world.tell("more")]
    assert "35 more" in pages[0] and "10 more" in pages[1]
    assert all("".join(pages).count(f"job {number}!") == 1 for number in range(60))


def test_a_plan_fits_what_is_due_between_events_and_one_yes_accepts_it(world):
    world.imports(
        meeting("a", "Workshop", "20270112T0800", minutes=240), meeting("b", "Review", "20270112T1300", minutes=240)
    )
    add(world, "write the novel", 2, estimate_minutes=180)
    add(world, "tax form", 0, estimate_minutes=45)
    add(world, "old invoice", -3, estimate_minutes=20)
    add(world, "tidy desk")
    plan = world.tell("plan my day")
    assert "7:00am 🎯 tax form" in plan and "12:00pm 🎯 old invoice" in plan and "novel" not in plan
    assert world.rows(Todo, Todo.bucket == Bucket.TOP3) == []
    world.tell("yes")
    top3 = world.rows(Todo, Todo.bucket == Bucket.TOP3)
    assert [todo.title for todo in top3] == ["tax form", "old invoice", "tidy desk"]


def test_what_now_knows_the_time_there_is_and_takes_no_for_an_answer(world):
    add(world, "write report", bucket=Bucket.TOP3, estimate_minutes=120)
    add(world, "pay invoice", bucket=Bucket.TODAY, estimate_minutes=30)
    add(world, "text Sam", estimate_minutes=5)
    assert "write report" in world.tell("what now?")
    assert "text Sam" in world.tell("I have 15 minutes")
    world.tell("dentist today at 8am, takes 20 min to get there")
    reply = world.tell("what now?")
    assert "pay invoice" in reply and "40 min until you leave for dentist" in reply
    assert "text Sam" in world.tell("something else")
    assert "Done: text Sam" in world.tell("done")
    world.until("07:32")
    assert "get ready" in world.tell("what now?")
