"""The stock ledger, its forecast, and the prescription cycle. The world starts on Tuesday 12 January at 07:00."""

from kade.models.meds import Dose
from kade.models.todos import Todo
from tests.doses.reading import times


def stocks(world):
    return [med["stock"] for med in world.outcome()["meds"]]


def open_todos(world):
    return [todo.title for todo in world.rows(Todo) if todo.done_at is None]


def test_a_dose_uses_its_pieces_or_its_volume_and_never_its_strength(world):
    for name, amount in [("Ant", "1 1/2 tablets"), ("Bee", "5/325 tablet"), ("Cat", "2 gummies"), ("Dog", "0,5 mg")]:
        world.tell(f"add med {name} {amount} at 8am daily, 30 left")
    world.tell("add med Keppra 10 ml at 8am and 8pm daily")
    assert "about 5 days (runs out Sun Jan 17). A dose uses 10 ml." in world.tell("I have 100 ml of Keppra left")
    world.until("08:01")
    world.tell("took them all")
    assert stocks(world) == [28.5, 29, 28, 29, 90]


def test_another_amount_uses_stock_in_proportion_and_a_retraction_restores_the_usual(world):
    world.tell("add med Zed 10mg at 8am daily, 30 left")
    world.until("08:01")
    world.tell("took 20mg of zed")
    assert stocks(world) == [28]
    assert "Reopened: Zed 10mg" in world.tell("wait no i didnt actually take it")
    assert stocks(world) == [30]


def test_correcting_a_dose_from_before_a_refill_moves_the_stock(world):
    world.tell("add med Zed at 8am daily, 10 left")
    world.until("08:01")
    world.tell("took it")
    world.until("12:00")
    world.tell("refilled zed 30")
    world.tell("skip zed")
    world.tell("yes")
    assert stocks(world) == [40]
    world.tell("undo")
    world.tell("undo")
    assert stocks(world) == [9]


def test_the_forecast_runs_down_when_nothing_is_logged(world):
    world.tell("add med Zed at 7:30am daily, 10 left")
    warnings = [message for message in world.until("2027-01-17T12:00") if message.kind == "refill"]
    assert times(world, warnings, "refill") == ["Fri 09:00", "Sat 09:00", "Sun 09:00"]
    assert "or 4 if the doses not logged were taken, about 5 days" in world.tell("how many zed are left?")
    world.down_until("2027-01-25T12:00")
    world.wait(minutes=1)
    assert world.tell("how many zed are left?").endswith("or 0 if the doses not logged were taken")


def test_an_unclear_amount_is_asked_about_once_and_the_answer_recounts_the_doses(world):
    world.tell("add med Pred at 8am 40 mg for 2 days then 20 mg for 9 days")
    assert "one dose of Pred 40 mg use?" in world.tell("I have 90 pred left")
    sent = world.until("08:01")
    world.tell("took it")
    sent += world.wait(hours=12)
    assert (times(world, sent, "refill"), stocks(world)) == ([], [89])
    assert "A dose uses 4 or 2" in world.tell("a dose of pred uses 4")
    assert stocks(world) == [86]


def test_a_refill_in_another_unit_is_not_added(world):
    world.tell("add med Keppra 10 ml at 8am daily, 100 ml left")
    assert "I can't add 30 tablets" in world.tell("refilled keppra 30 tablets")
    assert stocks(world) == [100]


def test_each_step_of_a_new_prescription_is_chased_until_ticked_and_then_the_cycle_restarts(world):
    world.tell("add med Vyvanse as needed")
    world.tell("vyvanse needs a new script every 30 days from Dr Patel, remind me 3 days before I run out")
    world.tell("vyvanse was filled on Dec 17")
    assert times(world, world.until("2027-01-14T12:00"), "refill") == ["Wed 09:00", "Thu 09:00"]
    assert open_todos(world) == ["Ask Dr Patel for a new Vyvanse prescription"]
    assert "Next step: Check that the pharmacy" in world.press(world.last(), "Done")
    world.tell("undo")
    assert open_todos(world) == ["Ask Dr Patel for a new Vyvanse prescription"]
    world.tell("asked Dr Patel for my vyvanse script")
    (chase,) = [message for message in world.wait(days=1) if message.kind == "refill"]
    assert "Next step: Pick up Vyvanse" in world.press(chase, "Done")
    assert "How many did you get?" in world.tell("mark pick up vyvanse done")
    assert "30 left" in world.tell("refilled vyvanse 30")
    assert open_todos(world) == []
    assert times(world, world.until("2027-02-11T12:00"), "refill", "%b %d") == ["Feb 11"]


def test_a_maximum_counts_what_was_taken_and_says_in_what(world):
    world.tell("add med Ibuprofen 200mg as needed max 4 a day")
    assert "maximum" not in world.tell("took 3")
    world.wait(hours=4)
    assert "That makes 6 doses in 24 hours; your maximum is 4" in world.tell("took 3")
    assert [dose.amount for dose in world.rows(Dose)] == ["3 x 200mg"] * 2
    assert "4 doses a day, or 4 tablets?" in world.tell("add med Tylenol 2 tablets as needed max 4 a day")
    assert "at most 4 tablets" in world.tell("tablets")
    warned = []
    for _ in range(3):
        world.wait(hours=1)
        warned.append("6 tablets in 24 hours" in world.tell("took tylenol"))
    assert warned == [False, False, True]
