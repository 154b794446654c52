"""Meds and doses as people speak of them, with no model."""

import pytest

from kade.models.meds import Dose, Med
from tests.doses.reading import statuses, taken, times


@pytest.fixture
def dosed(world):
    for said in ("vyvanse 50mg every morning at 7:30", "add med Adderall 10mg at 1pm", "ibuprofen 200mg as needed"):
        world.tell(said)
    world.until("07:31")
    return world


def amounts(world):
    return {dose.name: dose.amount for dose in world.rows(Dose, Dose.status == "taken")}


@pytest.mark.parametrize("said", ["took 2 ibuprofen and my vyvanse", "took vyvanse and 2 advil"])
def test_an_amount_belongs_only_to_the_med_beside_it(dosed, said):
    dosed.tell(said)
    assert amounts(dosed) == {"vyvanse": "50mg", "ibuprofen": "2 x 200mg"}


def test_a_brand_names_its_generic_but_a_mixture_does_not(dosed):
    dosed.tell("took my advil pm")
    assert amounts(dosed) == {}
    dosed.tell("took an advil")
    dosed.wait(minutes=5)
    dosed.tell("actually it was two")
    assert (amounts(dosed), taken(dosed)) == ({"ibuprofen": "2 x 200mg"}, [("Tue 07:31", "Tue 07:31")])


def test_the_booster_is_the_later_stimulant_and_can_be_put_off_for_a_day(dosed):
    assert "Skipped: vyvanse" not in dosed.tell("no booster today")
    dosed.tell("took my vyvanse")
    dosed.tell("push the booster to 3 today")
    assert times(dosed, dosed.until("15:05")) == ["Tue 15:00"]
    assert "Taken: Adderall" in dosed.tell("took the booster")
    assert "1:00pm daily" in dosed.tell("my meds")


def test_an_excuse_with_a_time_snoozes_and_a_mistaken_report_is_taken_back(dosed):
    dosed.tell("ugh in bed already, 10 more min")
    assert times(dosed, dosed.until("07:42")) == ["Tue 07:41"]
    dosed.tell("took it")
    dosed.tell("wait no that was my vitamin d, havent had the vyvanse yet")
    assert statuses(dosed) == ["pending"]
    dosed.tell("ok now I have")
    assert statuses(dosed) == ["taken"]


def test_what_is_left_unsaid_is_asked_for_or_taken_from_the_med(dosed):
    assert "How many" in dosed.tell("im running low on vyvanse")
    assert "4 left" in dosed.tell("like 4")
    assert "Not saved yet" in dosed.tell("doc is bumping my vyvanse to 60 starting monday")
    assert "60mg" in dosed.tell("yes")
    assert "no dose was logged" in dosed.tell("took my melatonin")
    dosed.tell("9pm")
    assert dosed.rows(Med)[-1].name == "melatonin"


def test_took_one_just_after_a_refill_is_not_logged_as_another_meds_dose(dosed):
    dosed.tell("refilled adderall 30")
    assert "1. Adderall" in dosed.tell("took one now")
    assert amounts(dosed) == {}


def test_a_move_to_a_part_of_the_day_asks_for_the_time(dosed):
    assert "I need a time" in dosed.tell("change adderall to mornings")
