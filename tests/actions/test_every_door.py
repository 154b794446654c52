"""One table of requests, each made by the rules, by the model and over the API. All three end in the same rows."""

from dataclasses import dataclass

import pytest
from fastapi.testclient import TestClient

from kade.language.answers import read_answer
from kade.models.events import Event
from kade.models.meds import Dose, Med
from kade.models.notes import Note
from kade.models.reminders import Habit, HabitEntry, Reminder
from kade.models.todos import Routine, Todo
from tests.agent.conftest import Chat
from tests.apps import web_app
from tests.world import World

COMPARED = {
    Med: ("name", "amount", "schedule", "active", "paused", "critical"),
    Dose: ("name", "amount", "due_at", "status", "taken_at"),
    Reminder: ("text", "due_at", "repeat", "active"),
    Habit: ("title", "repeat", "due_at", "active"),
    HabitEntry: ("day", "status"),
    Todo: ("title", "bucket", "shelf", "status", "due_on", "snoozed_until"),
    Routine: ("name", "steps", "repeat", "due_at"),
    Note: ("text",),
    Event: ("title", "starts_at", "ends_at", "travel_minutes", "heads_up_at"),
}
TWO_AMOUNTS = "add med Ritalin 20 mg at 8am and 10 mg at 1pm daily"
AS_NEEDED = "add med Ibuprofen 200 mg as needed"
DOG = "remind me daily at 6pm until Jan 31 to walk the dog"
WORKDAYS = ["mon", "tue", "wed", "thu", "fri"]
FULL = [f"add {title} to top 3" for title in ("taxes", "laundry", "dishes")]


@dataclass
class Case:
    """`shows` is in the receipt. With an `answer`, every door asks first and changes nothing until then."""

    given: list
    said: str
    tool: tuple
    api: tuple
    shows: str = ""
    answer: str | None = None


CASES = {
    "items on a list": Case(
        [],
        "add milk and eggs to the grocery list",
        ("save_list", {"name": "grocery", "add": ["milk", "eggs"]}),
        ("POST lists", {"name": "grocery", "items": ["milk", "eggs"]}),
        "grocery list: milk and eggs",
    ),
    "the shopping list is the grocery list": Case(
        ["add milk to the grocery list"],
        "add eggs to the shopping list",
        ("save_list", {"name": "shopping", "add": ["eggs"]}),
        ("POST lists", {"name": "shopping", "items": ["eggs"]}),
        "grocery list: eggs",
    ),
    "clearing a long list": Case(
        ["packing list: socks, hat, map, torch, rope, tent"],
        "clear the packing list",
        ("save_list", {"name": "packing", "clear": True}),
        ("DELETE lists/1/items", None),
        "Cleared",
        answer="yes",
    ),
    "a routine at a time": Case(
        [],
        "add morning routine at 7:30am on weekdays: water, shower",
        ("save_routine", {"name": "morning", "steps": ["water", "shower"], "times": ["07:30"], "weekdays": WORKDAYS}),
        ("POST routines", {"name": "morning", "steps": ["water", "shower"], "at": "07:30", "weekdays_mask": 62}),
        "on weekdays at 7:30am",
    ),
    "a todo for someday leaves its bucket": Case(
        ["add learn piano to today"],
        "move learn piano to someday",
        ("save_todo", {"id": 1, "shelf": "someday"}),
        ("PATCH tasks/1", {"shelf": "someday"}),
        "learn piano (someday)",
    ),
    "an event with a time to leave": Case(
        [],
        "dentist thursday at 2pm, takes 25 min to get there",
        ("save_event", {"title": "dentist", "at": "2027-01-14T14:00", "travel_minutes": 25}),
        ("POST events", {"title": "dentist", "starts_at": "2027-01-14T14:00", "travel_minutes": 25}),
        "leave by 1:35pm",
    ),
    "a moved event keeps its length": Case(
        ["dentist thursday 2-3pm"],
        "move the dentist to friday at 10",
        ("save_event", {"id": 1, "at": "2027-01-15T10:00"}),
        ("PATCH events/1", {"starts_at": "Friday at 10"}),
        "Fri Jan 15, 10:00am–11:00am",
    ),
    "one amount for times that differ": Case(
        [TWO_AMOUNTS],
        "change Ritalin to 15 mg",
        ("save_med", {"id": 1, "amount": "15 mg"}),
        ("PATCH meds/1", {"amount": "15 mg"}),
        "1:00pm (15 mg)",
        answer="1:00pm",
    ),
    "a new pattern keeps the time and the end": Case(
        [DOG],
        "move the dog reminder to weekdays",
        ("save_reminder", {"id": 1, "repeat": {"weekdays": ["mon", "tue", "wed", "thu", "fri"]}}),
        ("PATCH reminders/1", {"repeat": "weekdays"}),
        "weekdays at 6:00pm, through Sun Jan 31",
    ),
    "a dose of another amount": Case(
        ["add med Lexapro 10 mg at 8am daily"],
        "took 20 mg of Lexapro",
        ("log_dose", {"med_id": 1, "amount": "20 mg"}),
        ("POST doses", {"med_id": 1, "amount": "20 mg"}),
        "Taken: Lexapro 20 mg",
    ),
    "an as-needed dose twice in a minute": Case(
        [AS_NEEDED, "took Ibuprofen"],
        "took Ibuprofen",
        ("log_dose", {"med_id": 1}),
        ("POST doses", {"med_id": 1}),
        "Taken: Ibuprofen",
        answer="another",
    ),
    "an as-needed dose on a day, with no time": Case(
        [AS_NEEDED],
        "took Ibuprofen yesterday",
        ("log_dose", {"med_id": 1, "at": "2027-01-11"}),
        ("POST doses", {"med_id": 1, "taken_at": "2027-01-11"}),
        answer="",
    ),
    "forgetting a note": Case(
        ["note that the passport is in the blue folder"],
        "forget the note about the passport",
        ("forget_note", {"id": 1}),
        ("DELETE notes/1", None),
        "Forgotten",
        answer="yes",
    ),
    "stopping a critical med": Case(
        ["add med Keppra at 8am daily", "mark Keppra as critical"],
        "stop taking Keppra",
        ("save_med", {"id": 1, "status": "stopped"}),
        ("DELETE meds/1", None),
        "Keppra",
        answer="yes",
    ),
    "raising the budget": Case(
        [],
        "set my budget to $50",
        ("set_preference", {"name": "monthly_budget", "value": "50"}),
        ("PATCH preferences", {"monthly_budget": 50}),
        "50",
        answer="yes",
    ),
    "a med that is already there": Case(
        ["add med Lexapro at 8am daily"],
        "add med Lexapro at 9pm daily",
        ("save_med", {"name": "Lexapro", "times": [{"at": "21:00"}]}),
        ("POST meds", {"name": "Lexapro", "times": ["9pm"]}),
        "8:00am and 9:00pm",
        answer="add a time",
    ),
    "promoting into a full bucket": Case(
        [*FULL, "todo: call the bank"],
        "put call the bank in top 3",
        ("save_todo", {"id": 4, "bucket": "top3"}),
        ("PATCH tasks/4", {"bucket": "top3"}),
        "call the bank (Top 3)",
        answer="laundry",
    ),
    "a habit at a new time": Case(
        ["add habit stretch at 9am on weekdays"],
        "move stretch to 7pm",
        ("save_habit", {"id": 1, "times": ["19:00"]}),
        ("PATCH actions/1", {"times": ["7pm"]}),
        "weekdays at 7:00pm",
    ),
    "snoozing a todo": Case(
        ["todo: call the bank"],
        "snooze call the bank until 3pm",
        ("snooze", {"kind": "todo", "id": 1, "until": "2027-01-12T15:00"}),
        ("PATCH tasks/1", {"snoozed_until": "3pm"}),
        "back Tue Jan 12, 3:00pm",
    ),
}


def rows(world):
    tables = {
        table.__name__: [[getattr(row, name) for name in names] for row in world.rows(table)]
        for table, names in COMPARED.items()
    }
    with world.reading() as scope:
        return tables | {"preferences": scope.preferences}


def by_rules(world, case):
    return world.tell(case.said), world.tell


def by_model(world, case):
    tool, arguments = case.tool
    world.use(tool, said=case.said, **arguments)
    return world.last().text, world.tell


def client_of(world):
    with world.reading() as scope:
        headers = {"Authorization": f"Bearer {scope.user.token}"}
    return TestClient(web_app(world.runtime), "http://127.0.0.1/users/me/", headers=headers)


def over_the_api(world, case):
    client = client_of(world)
    method, path = case.api[0].split()
    response = client.request(method, path, json=case.api[1])
    assert (response.status_code == 409) == (case.answer is not None), response.text

    def text_of(body):
        return body.get("error") or "\n".join(change["receipt"] for change in body["changes"])

    def answer(text):
        options = response.json()["options"]
        picked = options[read_answer(text, [[option["label"]] for option in options])]
        return text_of(client.post("do", json={"actions": picked["actions"]}).json())

    return text_of(response.json()), answer


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_every_door_asks_the_same_and_stores_the_same(server, case):
    endings = []
    for door, world in ((by_rules, World()), (by_model, Chat(server)), (over_the_api, World())):
        for text in case.given:
            world.tell(text)
        before = rows(world)
        reply, answer = door(world, case)
        if case.answer is not None:
            assert "?" in reply and rows(world) == before, door.__name__
        if case.answer:
            reply = answer(case.answer)
        assert case.shows in reply, door.__name__
        endings.append(rows(world))
    assert endings[0] == endings[1] == endings[2]
