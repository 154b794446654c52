"""What a door must not decide by itself. The table in test_every_door.py compares whole requests."""

import pytest

from kade.chat import outside_model
from kade.models.meds import Med
from kade.models.todos import Routine
from tests.actions.test_every_door import client_of
from tests.world import World


@pytest.fixture
def kade():
    world = World()
    world.api = client_of(world)
    return world


def test_a_list_is_changed_by_its_id_though_another_has_nearly_its_name(kade):
    kade.api.post("lists", json={"name": "books", "items": ["Emma"]})
    kade.api.post("lists", json={"name": "films", "items": ["Alien"]})
    kade.api.patch("lists/2", json={"name": "book"})
    kade.api.delete("lists/2/items")
    assert {row["name"]: len(row["items"]) for row in kade.api.get("lists").json()} == {"books": 1, "book": 0}


def test_a_routine_sent_back_with_a_new_name_keeps_its_repeat(kade):
    kade.tell("add bins routine every other monday at 7pm: sort, carry out")
    (before,) = kade.rows(Routine)
    assert kade.api.put("routines/1", json=kade.api.get("routines/1").json() | {"name": "trash"}).status_code == 200
    assert [(row.name, row.repeat) for row in kade.rows(Routine)] == [("trash", before.repeat)]


def test_a_routine_follows_its_user_to_another_zone(kade):
    kade.tell("add night routine at 10pm: teeth, bed")
    kade.api.put("timezone", json={"timezone": "America/New_York"})
    assert kade.api.get("routines/1").json()["due_at"] == "2027-01-12T22:00:00-05:00"


def test_an_mcp_client_meets_the_questions_and_refusals_that_the_model_does(kade):
    tablets = {"name": "Ibuprofen", "amount": "2 tablets", "times": [], "max_per_day": 6}
    assert "6 doses a day, or 6 tablets" in kade.api.post("tools/save_med", json=tablets).json()["question"]
    half_a_cycle = {"name": "Yaz", "times": [{"at": "08:00"}], "repeat": {"days_on": 21}}
    assert "days off" in kade.api.post("tools/save_med", json=half_a_cycle).json()["message"]
    assert kade.rows(Med) == []


def test_an_mcp_client_is_warned_that_a_list_can_be_cleared():
    assert next(offer for offer in outside_model.offers() if offer.definition["name"] == "save_list").destructive
