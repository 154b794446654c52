import pytest

from kade.domain.reminders import reminders
from kade.models.recurrence import Recurrence
from tests.doses.reading import statuses, times


@pytest.fixture
def world(world):
    world.tell("add med Lexapro at 9am daily")
    return world


def fates(reply):
    return {line.split()[1]: line for line in reply.splitlines()[1:]}


def test_a_dose_that_quiet_would_make_two_hours_late_still_comes(world):
    world.tell("add med Buspar at 9:01am daily")
    world.tell("remind me at 8am to stretch")
    said = fates(world.tell("shut up till 11am"))
    assert "still comes" in said["Lexapro"] and "will wait" in said["Buspar"] and "will wait" in said["stretch"]
    messages = world.until("11:00")
    assert (times(world, messages), times(world, messages, "reminder")) == (["Tue 09:00", "Tue 11:00"], ["Tue 11:00"])


def test_meds_too_holds_all_but_a_critical_med_and_lists_the_rest_afterwards(world):
    world.tell("add med Keppra at 9am daily critical")
    said = fates(world.tell("shut up till 3pm meds too"))
    assert "critical" in said["Keppra"] and "no reminder" in said["Lexapro"]
    during = world.until("14:59")
    assert times(world, during) == ["Tue 09:00"] and not any("Lexapro" in message.text for message in during)
    assert [message.kind for message in world.until("15:00")] == ["digest"]
    assert statuses(world) == ["not_reminded", "missed"]


def test_im_back_releases_what_was_held_and_replies_never_wait(world):
    world.tell("shut up till 10:30am")
    assert world.until("09:20") == []
    assert "not logged yet" in world.tell("did I take it?")
    world.tell("I'm back")
    assert times(world, world.until("12:00")) == ["Tue 09:20"]


def test_quiet_holds_the_follow_ups_of_a_dose_already_seen(world):
    world.until("09:05")
    world.tell("shut up till 10am")
    assert times(world, world.until("10:30"), "follow_up") == ["Tue 10:00"]


def test_a_window_set_for_later_holds_nothing_before_it(world):
    world.tell("add med Buspar at 2:30pm daily")
    world.tell("be quiet from 2pm to 3pm")
    assert times(world, world.until("16:00")) == ["Tue 09:00", "Tue 15:00"]


def test_do_not_disturb_holds_a_digest_from_a_downtime(world):
    world.tell("shut up till 6pm")
    world.down_until("13:00")
    assert times(world, world.until("19:00"), "digest") == ["Tue 18:00"]


def test_standing_quiet_hours_never_hold_a_digest(world):
    world.down_until("23:00")
    assert times(world, world.wait(minutes=1), "digest") == ["Tue 23:00"]


def test_standing_quiet_hours_hold_a_refill_warning_but_not_the_briefing(world):
    world.tell("send me a briefing at 7:30am")
    world.tell("I have 2 lexapro left")
    messages = world.until("08:30")
    assert times(world, messages, "briefing") + times(world, messages, "refill") == ["Tue 07:30", "Tue 08:00"]


@pytest.mark.parametrize(
    "said", ["remind me at 8am to eat", "move lexapro to 8:30am", "add routine lunch at 9am: cook"]
)
def test_a_time_set_during_quiet_is_said_to_wait(world, said):
    world.tell("shut up till 10am")
    assert "Quiet holds that until Tue Jan 12, 10:00am" in world.tell(said)
    assert "Quiet" not in world.tell("remind me at 10am to leave")


def test_quiet_names_what_was_already_asked_about(world):
    world.tell("remind me at 9am to stretch, keep nagging me")
    world.until("09:05")
    reply = world.tell("shut up till 3pm")
    assert "Lexapro (9:00am) is not logged yet" in reply and "stretch (9:15am) will wait" in reply


def test_answering_a_critical_dose_does_not_log_the_one_held_beside_it(world):
    world.tell("add critical med Keppra at 9am daily")
    world.tell("shut up till 10am")
    world.until("09:05")
    assert "Lexapro" not in world.tell("took it")
    assert times(world, world.until("10:00")) == ["Tue 10:00"]


def test_an_important_interval_resumed_in_quiet_hours_does_not_wait_for_morning(world):
    world.down_until("23:00")
    with world.writing() as scope:
        row = reminders.add(scope, "turn her over", None, Recurrence(unit="minute", every=120), important=True)
        reminders.pause(scope, row)
        reminders.resume(scope, row)
    assert times(world, world.until("02:00"), "reminder") == ["Wed 01:00"]
