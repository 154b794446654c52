"""Talk about what Kade holds. Each line is tried on the same state, which is put back after it."""

import pytest

from kade.models.todos import Routine, Todo
from tests.conversation.playing import given, misread

TODOS = ["call the dentist", "pay water bill", "order timber for the shed", "take the trash out", "quote for Mrs Lee"]
GROCERIES = "add milk, oat milk, eggs and bog roll to the grocery list"
MORNING = "add morning routine at 7:30am on weekdays: water, shower, get dressed"


def with_todos(*messages):
    return given(*(f"todo: {title}" for title in TODOS), *messages)


def test_a_number_or_a_position_is_a_line_of_the_list_last_shown():
    world = with_todos("todo: buy stamps", "buy stamps is done", "show my list")
    assert not misread(
        world,
        {
            "mark 1 as done": "✅ Done: quote",
            "delete 1": "deleted: quote",
            "did 2 and 4": "✅ Done: take the trash out\n✅ Done: pay water bill",
            "1 done >> 2 done": "✅ Done: take the trash out",
            "1 done >> 1 done": "done or gone already",
            "finished the last one": "✅ Done: call the dentist",
            "thanks >> put the second one in top 3": "trash out (Top 3)",
            "#3 is due friday": "shed (your list, due Fri Jan 15)",
            "focus on 4 for 20 min": "Focus: pay water bill",
            "move them to friday": "call the dentist (your list, due Fri Jan 15)",
            "delete 9": "only 5 things",
            "all done": "Not saved yet",
            "book 2 tickets": "added: book 2 tickets",
        },
    )
    world.wait(hours=3)
    assert "Do you mean quote" in world.tell("delete 1")


def test_a_number_with_no_list_shown_changes_nothing():
    world = with_todos()
    for text in ("delete 1", "the second one is done", "delete them all"):
        world.tell(text)
    assert [todo.title for todo in world.rows(Todo) if not todo.done_at][:5] == TODOS


def test_a_todo_is_finished_by_saying_that_its_own_thing_was_done():
    world = with_todos("todo: cancel the cake order")
    sure = {
        "rang the dentist": "✅ Done: call",
        "water bill paid": "✅ Done: pay",
        "timber's ordered": "✅ Done: order",
        "got the timber": "✅ Done: order",
        "trash is out": "✅ Done: take",
        "sent the quote": "✅ Done: quote",
        "took care of the water bill": "✅ Done: pay",
    }
    assert not misread(world, sure)
    for text in (
        "paid the dentist",
        "the dentist called",
        "moved the quote",
        "ordered the cake",
        "rang the dentist, no answer",
    ):
        world.tell(text)
    assert not any(todo.done_at for todo in world.rows(Todo))


def test_news_of_a_todo_changes_that_todo_and_adds_none():
    assert not misread(
        with_todos(),
        {
            "dentist is urgent": "dentist (Top 3)",
            "top 3 today: dentist, water bill, write report": "added: write report (Top 3)",
            "the timber can wait till next month": "back Mon Feb 1",
            "I need to do the quote first": "Lee (Top 3)",
            "find the w2s": "added: find the w2s",
            "halfway through the quote": "stays open",
            "haven't called the dentist yet": "still on your list",
            "it's the gas bill not the water bill >> yes": "updated: pay gas bill",
            "water bill is due friday >> remove the due date": "pay water bill (your list)",
            "the quote is 2 days work": "about 16 h",
            "cant do the quote today, push it to saturday": "due Sat Jan 16",
            "what can I drop >> delete 1": "deleted: call the dentist",
            "paid the water bill >> I didn't actually pay the water bill >> yes": "Open again",
        },
    )


def test_steps_are_given_ticked_and_changed_in_ordinary_words():
    assert not misread(
        given("todo: do taxes", "break down taxes"),
        {
            "find W2, log in, fill in name and address": "1. find W2\n  2. log in\n  3. fill in name and address",
            "call mom": "Todo added: call mom",
            "steps: find W2, file >> add a step: log in before file": "2. log in\n  3. file",
            "steps: find W2, file >> step 1 done": "✅ Step done: find W2\nJust this: file",
            "steps: find W2, cover letter >> cover letter done": "✅ Step done: cover letter",
            "steps: find W2, file >> remove the first step": "1. file",
            "steps: find W2, file >> change step 2 to post it": "2. post it",
            "steps: find W2, file >> what are the steps": "▫️ find W2",
        },
    )


def test_a_project_is_known_by_its_bare_name():
    assert not misread(
        given("new project kitchen reno", "get quotes, pick tiles"),
        {
            "add order the sink to it": "kitchen reno project: order the sink",
            "call the kitchen reno project galley": "kitchen reno is now galley",
            "call the kitchen reno project manager": "Todo added: call",
            "kitchen reno: order sink, book plumber": "order sink and book plumber",
            "for the kitchen reno I need to buy grout": "kitchen reno project: buy grout",
            "how's the kitchen reno going": "• get quotes\n• pick tiles",
            "kitchen reno status": "• get quotes",
            "hire a plumber for the kitchen reno by friday": "due Fri Jan 15, project kitchen reno",
            "kitchen reno is done >> yes": "✅ Done: pick tiles",
            "put the kitchen reno on hold": "(waiting",
            "create a project Goa trip with tasks book hotel, check flights": "project: book hotel and check flights",
        },
    )


def test_the_list_at_hand_takes_more_items_and_gives_them_up():
    assert not misread(
        given(GROCERIES),
        {
            "butter too": "grocery list: butter",
            "add jam to the list": "grocery list: jam",
            "also call mum": "Todo added: call mum",
            "actually no eggs": "deleted: eggs",
            "what's on it": "• bog roll",
            "got the eggs oat milk and bog roll >> what's left": "list\n• milk",
            "got the eggs, they were out of bog roll": "✅ Done: eggs",
            "they didn't have eggs": "stays",
            "got the lot": "✅ Done: milk",
            "got the lot >> reuse the grocery list": "list: milk, oat milk, eggs and bog roll",
            "I'm at the store": "• eggs",
            "start a packing list >> socks, charger": "packing list: socks and charger",
            "films to watch: Dune, Alien": "films to watch list: Dune and Alien",
            "todo: buy soap and towels >> put the soap and towels on the shopping list instead": "list: soap and",
        },
    )


def test_a_routine_is_made_and_changed_in_ordinary_words():
    assert not misread(
        given(MORNING),
        {
            "make a bedtime routine >> teeth, pjs and read": "1. teeth\n  2. pjs\n  3. read",
            "add floss after shower in my morning routine": "2. shower\n  3. floss\n  4. get dressed",
            "put shower first in my morning routine": "1. shower\n  2. water\n  3. get dressed",
            "replace water with coffee in my routine": "1. coffee\n  2. shower",
            "move my morning routine to weekends": "on weekends at 7:30am",
            "do the morning routine on weekends too": "daily at 7:30am",
            "skip the routine tomorrow": "skipping Wed Jan 13",
            "pause my morning routine >> resume my morning routine": "on weekdays at 7:30am, next Tue Jan 12",
            "swap shower and water in the morning routine": "I've changed nothing",
        },
    )


def test_a_routine_under_way_is_answered_in_ordinary_words():
    world = given(MORNING)
    world.until("07:31")
    assert not misread(
        world,
        {
            "not today": "next Wed Jan 13",
            "drank water": "✅ Step done: water",
            "water and shower done": "step 3 of 3",
            "already showered": "comes later",
            "skip this step >> go back": "step 1 of 3",
            "did them all": "whole morning routine",
        },
    )


@pytest.mark.parametrize("said", ["skip my morning routine today", "finished my morning routine"])
def test_speaking_of_todays_routine_once_it_is_over_leaves_tomorrows(said):
    world = given(MORNING)
    world.until("07:31")
    world.tell("did them all")
    world.tell(said)
    assert world.rows(Routine)[0].due_at == world.at("2027-01-13T07:30")


def test_kade_says_when_a_thing_was_last_done():
    world = with_todos("remind me every 3 days at 6pm to water the plants", "paid the water bill")
    world.until("18:01")
    world.tell("done")
    world.wait(days=1)
    assert not misread(
        world,
        {
            "when did I last water the plants": "on Tue Jan 12, 6:01pm.\nNext: Fri Jan 15",
            "did I pay the water bill?": "on Tue Jan 12, 7:00am",
            "have I called the dentist": "isn't ticked off",
        },
    )


def test_the_alarm_is_the_reminder_of_that_name():
    world = given("wake me at 10", "remind me at 3pm to call Sam")
    assert "cancelled: Alarm" in world.tell("delete alarm")


def test_each_of_several_things_is_finished_and_half_a_todo_is_not():
    world = with_todos("todo: email Jo and book the van", "remind me tomorrow at 9 to call the dentist")
    assert not misread(
        world,
        {
            "timber n trash done": "✅ Done: order timber for the shed\n✅ Done: take",
            "paid the water bill, timber also done": "✅ Done: pay water bill\n✅ Done: order",
            "paid the water bill, still working on the quote": "“quote for Mrs Lee” stays open",
            "emailed Jo": "Do you mean email Jo and book the van",
            "emailed Jo and booked the van": "✅ Done: email Jo",
            "dentist done": "✅ Done: call the dentist",
        },
    )


def test_todos_reach_a_list_however_they_are_pointed_at():
    world = given("todo: buy oat milk", "todo: buy eggs", "todo: glue")
    assert not misread(
        world,
        {
            "put it on the hardware list": "glue (hardware list)",
            "move oat milk eggs and jam to the shopping list >> shopping list": "• oat milk\n• eggs\n• jam",
            "for the party we need cups, ice n napkins": "party list: cups, ice and napkins",
            "my list >> add jam and tea to the shopping list >> delete the first one on my list": "deleted: glue",
            "add jam, tea and oil to the shopping list >> got all but the oil": "✅ Done: jam\n✅ Done: tea",
        },
    )
