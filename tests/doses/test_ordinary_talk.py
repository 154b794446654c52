"""Doses, meds and habits in people's own words, with no model. Each case is undone before the next."""

import pytest

from kade.language.health import reader
from kade.language.health.pieces import InView, Known
from kade.models.meds import Dose, Med
from kade.models.reminders import HabitEntry
from tests.doses.reading import taken, times
from tests.language.phrasebook import clock_at
from tests.world import World


def log(world):
    def line(dose):
        at = f" {dose.taken_at.astimezone(world.zone):%H:%M}" if dose.taken_at else ""
        return f"{dose.status} {dose.name} {dose.amount}{at}"

    return [line(dose) for dose in world.rows(Dose) if dose.status in ("taken", "skipped")]


def stored_besides(world):
    return [row for name in ("tasks", "notes", "events", "reminders") for row in world.outcome()[name]]


@pytest.fixture
def prompted(world):
    for med in ("Vyvanse 40mg at 8am daily", "sertraline 50mg at 9pm daily", "ibuprofen 200mg as needed"):
        world.tell(f"add med {med}")
    world.until("08:05")
    return world


def test_a_plain_report_is_logged_at_once_with_its_amount_and_time(prompted):
    for said, wanted in [
        ("Yes had it thank you", ["taken Vyvanse 40mg 08:05"]),
        ("took it in the car", ["taken Vyvanse 40mg 08:05"]),
        ("took it, but only half", ["taken Vyvanse 0.5 x 40mg 08:05"]),
        ("took one and a half", ["taken Vyvanse 1.5 x 40mg 08:05"]),
        ("took my vyvanse with 2 eggs", ["taken Vyvanse 40mg 08:05"]),
        ("had a dose of 20mg", ["taken Vyvanse 20mg 08:05"]),
        ("aye I took it at twenty five to eight", ["taken Vyvanse 40mg 07:35"]),
        ("took 1/2", ["taken Vyvanse 0.5 x 40mg 08:05"]),
        ("i told you i took it. like 7:15", ["taken Vyvanse 40mg 07:15"]),
        ("took it on time, forgot to log", ["taken Vyvanse 40mg 08:00"]),
        ("popped a couple ibuprofen around 7", ["taken ibuprofen 2 x 200mg 07:00"]),
        ("knee is playing up so I have had two painkillers", ["taken ibuprofen 2 x 200mg 08:05"]),
        ("took 1 ibuprofen, will have the vyvanse with lunch", ["taken ibuprofen 200mg 08:05"]),
        ("took vyvanse but not the sertraline", ["taken Vyvanse 40mg 08:05"]),
        ("skipping it today, I want to sleep tonight", ["skipped Vyvanse 40mg"]),
    ]:
        prompted.tell(said)
        assert (log(prompted), stored_besides(prompted)) == (wanted, []), said
        prompted.tell("undo")


def test_a_report_is_not_lost_beside_other_news(prompted):
    prompted.tell("took it, meeting at 3")
    assert (log(prompted), len(prompted.outcome()["events"])) == (["taken Vyvanse 40mg 08:05"], 1)


def test_a_plan_to_take_it_at_a_time_puts_the_dose_off(prompted):
    prompted.tell("I am driving, I will take it when I get there at nine")
    assert (times(prompted, prompted.until("09:01")), stored_besides(prompted)) == (["Tue 09:00"], [])


def test_a_number_before_a_med_is_a_count_and_not_its_strength(prompted):
    assert "36 left" in prompted.tell("I have 36 Vyvanse now")


def test_a_report_in_any_doubt_waits_for_a_yes(prompted):
    for said, wanted in [("took 15", "taken Vyvanse 15mg 08:05"), ("don't need it today", "skipped Vyvanse 40mg")]:
        prompted.tell(said)
        assert log(prompted) == [], said
        prompted.tell("yes")
        assert log(prompted) == [wanted], said
        prompted.tell("undo")


def test_what_only_sounds_like_a_dose_logs_none(prompted):
    for said in [
        *("took it to the shop", "took it in for repair", "had enough", "gave my son his meds", "i think i took it"),
        *("almost took it", "should have taken it at 7", "left my meds at home", "took everything except the vyvanse"),
    ]:
        prompted.tell(said)
        assert log(prompted) == [], said


@pytest.mark.parametrize(
    "doubt",
    [
        "{}?",
        "🤷 {}",
        "❌ {}",
        "~{}~",
        "maybe {}",
        "not sure but {}",
        "{}, I guess",
        "{} or did I",
        "{}, or did I",
        "{}, not",
        "{} jk",
    ],
)
def test_a_doubt_added_to_any_report_keeps_it_from_being_logged_unasked(doubt):
    known = Known(("Lexapro",), (), InView.OPEN_DOSE, "Lexapro")
    for report in ["had it", "took half in the car", "had my lexapro with lunch", "meds are in", "skipping it today"]:
        said = doubt.format(report)
        told = reader.read(said, clock_at(), known, said)
        assert not (told and told.sure and told.requests[0].keys() & {"Took", "Skip"}), said


def test_the_dose_just_logged_can_be_corrected(prompted):
    prompted.tell("took it")
    for said, wanted in [
        ("oh wait that was only half", ["taken Vyvanse 0.5 x 40mg 08:05"]),
        ("that was at 7:30 btw", ["taken Vyvanse 0.5 x 40mg 07:30"]),
        ("oops no I didn't", []),
    ]:
        prompted.tell(said)
        assert log(prompted) == wanted, said


def test_doses_told_of_late_are_all_logged_at_the_times_they_were_due(world):
    world.tell("add med Zoloft at 8am daily")
    world.tell("add med Metformin at 8am and 7pm daily")
    world.until("2027-01-13T17:00")
    world.tell("i took everything yesterday")
    world.tell("I took the morning ones")
    assert sorted(at for due, at in taken(world) if due == at) == [*["Tue 08:00"] * 2, "Tue 19:00", *["Wed 08:00"] * 2]


def test_a_change_to_a_med_is_shown_and_waits_for_a_yes(prompted):
    before = prompted.tell("my meds")
    for said, shown in [
        ("vyvanse is 30 not 40", "Vyvanse 30mg: 8:00am daily"),
        ("doc upped my sertraline to 150 starting tomorrow", "9:00pm daily, then 150mg from Wed Jan 13"),
        ("change sertraline to 100", "sertraline 100mg: 9:00pm daily"),
        ("8 is too early, make it 9", "Vyvanse 40mg: 9:00am daily"),
        ("i don't take vyvanse on weekends", "8:00am on weekdays"),
        ("doctor says to stop the antidepressant for two weeks because of my legs", "paused until Tue Jan 26"),
        ("she switched me from vyvanse to concerta 36mg", "Med added: concerta 36mg: 8:00am daily"),
        ("i have like a week of vyvanse left", "7 left"),
    ]:
        assert shown in prompted.tell(said), said
        prompted.tell("no")
    assert (prompted.tell("my meds"), stored_besides(prompted)) == (before, [])


def test_a_change_to_one_dose_of_the_day_leaves_the_other(world):
    world.tell("Inspiral 20 mg at 9 am and 10 mg at 2 pm on weekdays")
    world.tell("doctor has increased Inspiral morning dose to 30 mg, afternoon remains same")
    world.tell("yes")
    assert [one.amount for one in world.rows(Med)[0].schedule.times] == ["30 mg", "10 mg"]


def test_a_new_med_is_asked_only_for_what_it_lacks(world):
    assert "When" in world.tell("And she has started me on amlodipine 5mg, one every morning with the other one")
    assert "amlodipine 5mg: 8:30am" in world.tell("about half past eight")
    assert "time" in world.tell("i take the amlodipine at night now")
    assert "10:00pm" in world.tell("10")


def test_doses_skipped_ahead_are_not_prompted(world):
    world.tell("add med Vyvanse at 8am daily")
    world.until("12:00")
    world.tell("I'm not taking vyvanse this weekend")
    world.tell("yes")
    assert times(world, world.wait(days=6)) == ["Wed 08:00", "Thu 08:00", "Fri 08:00", "Mon 08:00"]


def test_a_planned_move_past_midnight_gives_that_night_one_dose(world):
    world.tell("add med sertraline at 9pm daily")
    world.tell("move sertraline to 1am starting tomorrow")
    assert times(world, world.until("2027-01-14T02:00")) == ["Tue 21:00", "Thu 01:00"]


def test_a_late_first_dose_of_a_new_med_does_not_silence_the_next():
    world = World(start="2027-01-12T11:40")
    world.tell("add med dex 10mg at 10am and 1pm")
    world.tell("took my afternoon dex")
    world.tell("no that was the 10am one")
    assert times(world, world.until("13:05")) == ["Tue 13:00"]
    world.tell("took my second dex just now")
    assert taken(world) == [("Tue 10:00", "Tue 11:40"), ("Tue 13:00", "Tue 13:05")]


@pytest.fixture
def nudged(world):
    for said in ("add habit read at 9pm daily", "add habit gym 3 times a week at 6pm", "add med Zoloft at 5pm daily"):
        world.tell(said)
    world.until("2027-01-13T21:05")
    return world


def test_news_of_a_habit_is_logged_for_its_day(nudged):
    for said, wanted in [
        ("read 10 pages", ["1 13 done"]),
        ("only a couple pages", ["1 13 partial"]),
        ("forgot to read last night but did tonight", ["1 12 skipped", "1 13 done"]),
        ("worked out yesterday", ["2 12 done"]),
        ("skip for today", ["1 13 skipped"]),
        ("read the lease", []),
    ]:
        nudged.tell(said)
        assert [f"{one.habit_id} {one.day.day} {one.status}" for one in nudged.rows(HabitEntry)] == wanted, said
        assert log(nudged) == []
        nudged.tell("undo")


def test_a_streak_counts_the_days_running(nudged):
    nudged.tell("read last night")
    assert "a streak of 1. Not logged today. Last done Tue Jan 12" in nudged.tell("what's my reading streak")
    nudged.tell("read a chapter")
    assert "a streak of 2. Done today" in nudged.tell("did i read today?")


def test_a_paused_habit_is_silent_until_its_day_or_until_it_is_resumed(world):
    world.tell("add habit walking at 6pm daily")
    world.tell("no walk this week")
    sent = world.until("2027-01-18T18:05")
    assert [message.kind for message in sent if message.at < world.at("2027-01-17T00:00")] == []
    assert times(world, sent, "habit") == ["Mon 18:00"]
    world.tell("pause walking")
    assert world.wait(days=3) == []
    world.tell("resume walking")
    assert times(world, world.wait(days=1), "habit") == ["Fri 18:00"]


def test_a_todo_just_added_can_become_a_habit(world):
    world.tell("todo drink more water")
    assert "Habit added: drink more water" in world.tell("no like as a habit, every day")
    assert world.outcome()["tasks"] == []


def test_a_note_can_be_added_to_and_forgotten_in_passing(world):
    world.tell("note that Rohan owes me 2500")
    world.tell("add to the Rohan note: by March")
    assert "Forget “Rohan owes me 2500; by March”" in world.tell("Rohan has paid back, you can forget that")


def test_a_remark_after_a_nudge_logs_no_habit(nudged):
    for said in ["42", "in a bit ok", "i was 40 minutes late", "booked it"]:
        nudged.tell(said)
        assert nudged.rows(HabitEntry) == [], said


def test_a_new_value_replaces_the_old_one_only_in_the_note_that_states_it(world):
    for said in [
        "note that my locker code is 5521",
        "note that Sam's gate code is 77",
        "change the locker code to 1234",
    ]:
        world.tell(said)
    world.tell("no wait it's 1243")
    assert "corrected" not in world.tell("my locker is jammed now")
    assert sorted(note["text"] for note in world.outcome()["notes"] if "code" in note["text"]) == [
        "Sam's gate code is 77",
        "my locker code is 1243",
    ]
