from kade.models.todos import Todo


def buckets(kade):
    return {todo.title: todo.bucket for todo in kade.rows(Todo)}


def statuses(kade):
    return {todo.title: todo.status for todo in kade.rows(Todo)}


def test_a_full_top_three_asks_what_to_demote_and_moves_nothing_by_itself(kade):
    for title in ("walk dog", "pay rent", "buy milk"):
        kade.tell(f"add {title} to top 3")
    assert "?" in kade.tell("add email Sam to top 3")
    assert buckets(kade) == {"walk dog": "top3", "pay rent": "top3", "buy milk": "top3", "email Sam": "list"}
    kade.tell("the second one")
    assert buckets(kade) == {"walk dog": "top3", "pay rent": "list", "buy milk": "top3", "email Sam": "top3"}


def test_adding_a_todo_again_offers_to_promote_it(kade):
    kade.tell("remind me to buy milk")
    assert "?" in kade.tell("Remind me to BUY MILK!")
    kade.tell("yes")
    assert buckets(kade) == {"buy milk": "today"}


def test_a_vague_todo_cannot_be_promoted_until_it_is_clarified(kade):
    kade.tell("look at that thing")
    assert "vague" in kade.tell("put it on today")
    kade.tell("rename it to look at the leaking tap")
    kade.tell("put it on today")
    assert buckets(kade) == {"look at the leaking tap": "today"}


def test_several_todos_complete_in_one_message_and_one_undo_brings_them_all_back(kade):
    for title in ("buy milk", "pay rent", "email Sam"):
        kade.tell(f"remind me to {title}")
    kade.tell("milk and email sam done")
    assert statuses(kade) == {"buy milk": "done", "pay rent": "open", "email Sam": "done"}
    kade.tell("undo")
    assert set(statuses(kade).values()) == {"open"}


def test_the_button_on_one_receipt_undoes_only_that_change(kade):
    for title in ("buy milk", "pay rent"):
        kade.tell(f"remind me to {title}")
    kade.tell("milk and rent done")
    kade.press(kade.last(), "Undo", item=1)
    assert statuses(kade) == {"buy milk": "done", "pay rent": "open"}


def test_one_unknown_name_in_a_list_completes_none(kade):
    kade.tell("remind me to buy milk")
    assert "?" in kade.tell("mark milk and the dashboard done")
    assert statuses(kade) == {"buy milk": "open"}


def test_a_name_that_fits_two_todos_is_asked_about(kade):
    kade.tell("remind me to call Sam about rent")
    kade.tell("remind me to call Sam about dinner")
    assert "?" in kade.tell("call sam done")
    assert set(statuses(kade).values()) == {"open"}
    kade.tell("dinner")
    assert statuses(kade) == {"call Sam about rent": "open", "call Sam about dinner": "done"}


def test_a_deleted_todo_comes_back_with_undo(kade):
    kade.tell("remind me to buy milk")
    kade.tell("delete milk")
    assert statuses(kade) == {}
    kade.tell("undo")
    assert statuses(kade) == {"buy milk": "open"}


def test_a_finished_todo_can_be_reopened(kade):
    kade.tell("remind me to buy milk")
    kade.tell("milk done")
    kade.wait(days=1)
    kade.tell("reopen buy milk")
    assert statuses(kade) == {"buy milk": "open"}


def test_a_snoozed_todo_keeps_its_bucket(kade):
    kade.tell("add pay rent to top 3")
    kade.tell("snooze pay rent for an hour")
    assert [message.kind for message in kade.wait(hours=3)] == ["snooze_wake"]
    assert (buckets(kade), statuses(kade)) == ({"pay rent": "top3"}, {"pay rent": "open"})


def test_a_step_that_took_longer_than_the_question_lasts_can_still_be_ticked(kade):
    kade.tell("break down taxes into find the forms, then fill them in")
    assert "find the forms" in kade.tell("what now?")
    kade.wait(hours=2)
    assert "find the forms" in kade.tell("done")
    kade.tell("yes")
    assert [step.done for step in kade.rows(Todo)[0].steps] == [True, False]


def test_finishing_a_todo_twice_says_that_it_is_done(kade):
    kade.tell("remind me to buy milk")
    kade.tell("milk done")
    assert "already done" in kade.tell("milk done")


def test_a_snoozed_todo_still_returns_after_it_is_promoted(kade):
    kade.tell("remind me to pay rent")
    kade.tell("snooze pay rent for an hour")
    assert "snoozed until" in kade.tell("put pay rent on today")
    assert [message.kind for message in kade.wait(hours=1)] == ["snooze_wake"]


def test_adding_todays_todo_again_offers_top_3(kade):
    kade.tell("add pay rent to today")
    assert kade.tell("remind me to pay rent").endswith("Top 3?")
    assert "(Top 3)" in kade.tell("yes")


def test_a_corrected_day_goes_to_the_thing_that_had_the_wrong_one(kade):
    kade.tell("need to finish the slides by wednesday. also book flights")
    kade.tell("not wednesday, thursday")
    assert {task["title"]: task["due_on"] for task in kade.outcome()["tasks"]} == {
        "finish the slides": "2027-01-14",
        "book flights": None,
    }
    kade.tell("add event dentist friday at 2pm")
    assert "Sat Jan 16, 2:00pm" in kade.tell("not friday, saturday")
