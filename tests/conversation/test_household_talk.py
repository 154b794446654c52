"""Projects, lists, chores and events, spoken of as people do. The World starts on a Tuesday morning."""

from kade.models.todos import Project, Todo
from tests.world import World


def play(*exchanges):
    world = World()
    for said, expected in exchanges:
        assert expected in world.tell(said), said
    return world


def test_a_project_is_made_filled_renamed_and_removed_in_chat():
    world = play(
        ("new project: thesis", "Project added: thesis"),
        ("add ethics form and lit review to thesis", "ethics form and lit review"),
        ("need to ring the bank, top up my oyster and post a card", "Todo added: top up my oyster"),
        ("put the bank thing under admin", "project admin"),
        ("rename the thesis project to Diss", "thesis is now Diss"),
        ("how much is left on the diss", "Left in the Diss project\n• ethics form\n• lit review"),
        ("ethics form is a 10 min job", "about 10 min"),
        ("can't finish the ethics form till Jo signs it", "Waiting for: Jo signs it"),
        ("scrap the lit review, I'll do that tomorrow", "due Wed Jan 13"),
        ("delete the Diss project", "Its todos stay"),
        ("the admin project is finished", "close it?"),
        ("yes", "Done: ring the bank"),
        ("waiting to hear back from Dr Patel", "(waiting)"),
    )
    world.tell("todo science project")
    assert "Done: science project" in world.tell("the science project is done")
    assert "Project added" not in world.tell("new project idea: dog app") + world.tell("create project plan")
    assert world.rows(Project) == []
    assert {"ethics form", "lit review"} <= {todo.title for todo in world.rows(Todo) if todo.done_at is None}


def test_a_step_is_ticked_by_its_own_words():
    play(
        ("break down coursework into run regressions, write up", "run regressions"),
        ("ran the regressions", "Not saved yet"),
        ("yes", "Just this: write up"),
    )


def test_not_today_leaves_tomorrows_reminder_at_its_time():
    world = play(("remind me every day at 7:30am to stretch", "Tue Jan 12"))
    world.wait(minutes=31)
    assert "next Wed Jan 13, 7:30am" in world.tell("not today")


def test_a_list_is_worked_through_without_naming_it():
    world = play(
        ("add milk, soap, tortillas and ground beef to the shopping list", "shopping list"),
        ("add jam to the grocery list", "shopping list: jam"),
        ("take the tortillas off", "deleted: tortillas"),
        ("move soap to the costco list", "soap (costco list)"),
        ("move coffee to the costco list", "costco list: coffee"),
        ("got everything except the beef", "Done: jam"),
        ("start a packing list for grandma's", "grandma's packing list"),
        ("add pajamas and chargers", "packing list: pajamas and chargers"),
        ("what do I still need to pack", "• pajamas"),
    )
    assert world.tell("I'm at the store, what do I need") == "On the shopping list\n• ground beef"


def test_chores_routines_and_aims_keep_what_was_said_of_them():
    play(
        ("water the plants every 4 days from when I last did it", "counted from when it's done"),
        ("change the filter every 3 months, last did it nov 20", "change the filter — Sat Feb 20"),
        ("descale the kettle every month, last did it nov 20", "Wed Jan 13"),
        ("remind me every tuesday at 8pm to take out the trash", "Tue Jan 12"),
        ("trash day changed to wednesdays", "Wed Jan 13, 8:00pm, repeats on Wed"),
        ("my morning routine is: coffee, lunches", "Routine added"),
        ("start it at 6:45 on weekdays", "on weekdays at 6:45am"),
        ("pause the morning routine until monday", "next Mon Jan 18"),
        ("I want to go to the gym 3 times a week", "3 days a week"),
        ("make the gym twice a week", "2 days a week"),
        ("remind me at 11am to ring Jo", "11:00am"),
        ("snooze ring Jo till after lunch", "1:00pm"),
        ("went to the gym yesterday", "Mon Jan 11"),
        ("how am I doing on the gym this week", "1 day so far this week"),
    )


def test_what_leans_on_an_event_takes_its_time_from_it():
    play(
        ("add event soccer every thursday at 5pm", "Event added"),
        ("soccer is moving to 5:30 from now on", "5:30pm"),
        ("no soccer next week", "Thu Jan 21"),
        ("when's the next soccer", "Thu Jan 14"),
        ("add event picture day on friday", "Fri Jan 15"),
        ("need to buy a comb before then", "buy a comb (your list, due Fri Jan 15)"),
        ("remind me the night before picture day to iron her dress", "iron her dress — Thu Jan 14, 7:00pm"),
        ("add event shift friday week 6pm to 11pm", "Fri Jan 22"),
        ("the shift's been put back an hour", "7:00pm"),
        ("remind me on thursday week 3 reading is due", "week 3 reading is due — Thu Jan 14"),
    )
