"""Events from chat, and their heads-ups."""

from kade.models.events import Event
from tests.servers.calendar import event, meeting

END = "2027-01-17T00:00"


def test_a_heads_up_comes_before_the_time_to_leave_and_whenever_else_was_asked(stored):
    receipt = stored.tell("dentist thursday at 2pm at Smile Dental, takes 25 min to get there")
    assert "Thu Jan 14, 2:00pm, Smile Dental, leave by 1:35pm. Heads-up 1:20pm" in receipt
    assert "Wed Jan 13, 2:00pm and Thu Jan 14, 1:20pm" in stored.tell("remind me the day before")
    sent = stored.sent("event", END)
    assert [*sent] == ["Wed 14:00", "Thu 13:20"]
    assert sent["Wed 14:00"].startswith("📅 Tomorrow: dentist") and "Leave in 15 min" in sent["Thu 13:20"]
    assert {row["kind"] for row in stored.outcome()["messages"]} == {"reply", "event"}
    assert "dentist" not in stored.tell("what's on today") + stored.tell("what's overdue")


def test_heads_ups_move_and_vanish_with_their_event_and_come_back_with_an_undo(world):
    world.tell("dentist thursday 2-3pm, remind me 2 hours before")
    assert "Fri Jan 15, 10:00am–11:00am" in world.tell("dentist got moved to friday at 10")
    world.tell("haircut wednesday at 4pm")
    assert "Thu Jan 14, 4:00pm" in world.tell("move it to Thursday")
    world.tell("cancel the haircut")
    world.tell("undo")
    world.tell("meeting with Sam tomorrow at 9am")
    world.tell("the meeting with Sam is cancelled")
    assert [*world.sent("event", END)] == ["Thu 15:45", "Fri 08:00", "Fri 09:45"]


def test_an_all_day_event_is_raised_the_evening_before_unless_it_comes_from_a_calendar(world):
    world.tell("add event field trip Thursday to Friday")
    world.imports(event("a", "Payday", ";VALUE=DATE:20270114"))
    assert "Payday, all day" in world.tell("what's on Thursday")
    assert "field trip" in world.tell("what's on Friday")
    assert "Nothing on Sat" in world.tell("what's on Saturday")
    world.until("2027-01-13T12:00")
    assert "field trip" not in world.tell("what's on today")
    assert [*world.sent("event", END)] == ["Wed 18:00"]


def test_one_occurrence_of_a_repeat_can_move_or_be_skipped_and_the_rest_keep_their_hour(world):
    world.tell("therapy every tuesday 4-5pm")
    world.tell("skip therapy")
    assert "?" in world.tell("move therapy to 5pm")
    assert "Tue Jan 19, 5:00pm–6:00pm" in world.tell("this time")
    hours = [at for _, at in world.events()]
    assert hours[:2] == ["01-19T17:00", "01-26T16:00"] and "03-16T16:00" in hours


def test_cancelling_a_repeat_asks_whether_it_means_them_all(world):
    world.tell("therapy every tuesday at 4pm")
    world.tell("move therapy to Wednesday from now on")
    assert [at for _, at in world.events()][:2] == ["01-13T16:00", "01-20T16:00"]
    world.until("2027-01-13T09:00")
    assert "?" in world.tell("cancel therapy") and "Skipped, this once" in world.tell("just today")
    assert "?" in world.tell("cancel therapy") and world.rows(Event)
    world.tell("all of them")
    assert world.rows(Event) == []


def test_an_event_too_near_for_its_heads_up_is_announced_when_it_is_time(world):
    world.tell("meeting today at 7:10am")
    assert world.sent("event", "08:00") == {"Tue 07:10": "📅 Now: meeting at 7:10am"}


def test_after_downtime_or_quiet_only_what_is_not_over_is_announced(world):
    for text in ("standup today 9-9:15am", "interview today 11am-1pm", "dentist today at 3pm"):
        world.tell(text)
    world.down_until("11:20")
    (late,) = world.sent("event", "12:00").values()
    assert "Started 20 min ago: interview" in late and "standup" not in late
    assert "dentist (3:00pm): its heads-up will wait" in world.tell("shut up till 2:55pm")
    assert world.sent("event", END) == {"Tue 14:55": "📅 In 5 min: dentist at 3:00pm"}


def test_a_calendars_event_cannot_be_changed_and_its_heads_ups_can_be_off(world):
    world.imports(meeting("a", "Budget", "20270112T0900", "RRULE:FREQ=DAILY;COUNT=3"))
    assert "I only read" in world.tell("move budget to 3pm")
    world.tell("turn off heads-ups for my work calendar")
    assert world.sent("event", "2027-01-13T12:00") == {}
    world.tell("undo")
    assert [*world.sent("event", END)] == ["Thu 08:45"]


def test_a_crowded_day_names_every_meeting_in_fewer_messages(world):
    times = ["0900", "0930", "1000", "1300", "1300", "1500", "1530"]
    world.imports(*(meeting(n, f"Topic {n}", f"20270112T{at}") for n, at in enumerate(times)))
    world.imports(meeting("copy", "Topic 5", "20270112T1500"), name="shared.ics")
    sent = world.sent("event", END)
    assert [*sent] == ["Tue 08:45", "Tue 12:45", "Tue 14:45"]
    assert ["".join(sent.values()).count(f"Topic {n}") for n in range(7)] == [1] * 7


def test_a_heads_up_can_be_snoozed_and_its_event_pushed_back(world):
    world.tell("dentist today at 9am")
    world.until("08:46")
    assert "back Tue Jan 12, 8:51am" in world.tell("snooze 5 min")
    assert world.sent("event", "08:55") == {"Tue 08:51": "📅 In 9 min: dentist at 9:00am"}
    assert "Tue Jan 12, 10:00am" in world.tell("push the dentist appointment an hour")
    assert "3 days before has already passed" in world.tell("remind me 3 days before")
    assert [*world.sent("event", END)] == ["Tue 09:45"]


def test_a_snooze_is_for_the_event_announced_though_one_under_way_has_part_of_its_name(world):
    world.tell("meeting today 9-10am")
    world.tell("meeting with Sam today at 10am")
    world.until("09:46")
    assert "Snoozed: meeting with Sam" in world.tell("snooze 5 min")
