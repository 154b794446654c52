from functools import reduce

import pytest

from kade.domain.core.errors import Refusal
from kade.domain.notes import notes
from kade.domain.people import users
from kade.models.notes import Note


def write(world, *texts):
    with world.writing() as scope:
        for text in texts:
            notes.add(scope, text)


def found(world, query):
    with world.reading() as scope:
        return [note.text for note in notes.search(scope, query)]


def test_a_note_is_recalled_with_its_time_however_many_came_after(stored):
    assert "blue folder" in stored.tell("note that the passport is in the blue folder")
    write(stored, *(f"thought number {n}" for n in range(60)))
    stored.wait(days=2)
    reply = stored.tell("where did I put the passport?")
    assert "blue folder" in reply and "Jan 12" in reply and "thought" not in reply


def test_recall_forgives_case_accents_endings_and_scripts(stored):
    write(stored, "Spare KEYS are at the Café", "I parked on level 3", "护照在蓝色文件夹里", "Паспорт в столе")
    asked = {"spare key": "Spare", "cafe": "Spare", "parking": "I parked", "护照": "护照", "паспорт": "Паспорт"}
    for query, start in asked.items():
        assert [text[: len(start)] for text in found(stored, query)] == [start]


def test_with_no_full_match_the_closest_note_comes_first(stored):
    write(stored, "the spare car key is in the teapot", *(f"car wash {n}" for n in range(80)))
    assert found(stored, "spare car key fob")[0] == "the spare car key is in the teapot"


def test_search_syntax_in_a_question_is_only_text(stored):
    write(stored, "the wifi password is on the fridge")
    for query in ['"wifi', "wifi OR", "owner:wifi*", "wifi & !(", "wifi\0", "wifi NEAR/2", "wifi'; --"]:
        assert found(stored, query) == ["the wifi password is on the fridge"]
    for query in ["", '"', "* ( -", "🙂"]:
        assert found(stored, query) == []


def test_nobody_finds_another_users_note(stored):
    with stored.runtime.database.write() as session:
        users.create(session, "sam", "UTC", stored.now)
    with stored.runtime.writing("sam") as scope:
        notes.add(scope, "my diary is under the bed")
    assert found(stored, "diary") == []


def test_metadata_is_searched_but_not_the_way_a_note_arrived(world):
    world.tell("note that the bins go out on Monday")
    with world.writing() as scope:
        notes.add(scope, "ask about the dose", {"tags": ["psychiatrist"]})
    assert found(world, "psychiatrist") == ["ask about the dose"]
    assert found(world, "local text") == []


def test_a_corrected_note_is_found_by_its_new_words_and_undo_restores_the_old(stored):
    stored.tell("note that the passport is in the blue folder")
    stored.tell("correct the note about the passport to the passport is in the safe")
    assert (found(stored, "blue"), found(stored, "safe")) == ([], ["the passport is in the safe"])
    stored.tell("undo")
    assert (found(stored, "blue"), found(stored, "safe")) == (["the passport is in the blue folder"], [])


def test_notes_are_listed_newest_first(world):
    write(world, "first thought", "second thought")
    reply = world.tell("show my notes")
    assert reply.index("second thought") < reply.index("first thought")


def test_with_no_note_kade_says_so_and_keeps_no_todo(world):
    assert "no note" in world.tell("where did I put the passport?")
    assert world.outcome()["tasks"] == []


@pytest.mark.parametrize(
    ("text", "metadata", "cause"),
    [
        ("  ", None, "empty"),
        ("x" * 20_001, None, "20,000 characters"),
        ("x", {"a": "y" * 5000}, "4,000 bytes"),
        ("x", reduce(lambda inner, _: {"a": inner}, range(5000), {}), "nested"),
        ("x", {"a": float("nan")}, "plain JSON"),
    ],
    ids=["blank", "long", "large", "deep", "nan"],
)
def test_a_note_past_a_limit_is_refused_with_the_cause(world, text, metadata, cause):
    with pytest.raises(Refusal) as refused, world.writing() as scope:
        notes.add(scope, text, metadata)
    assert cause in refused.value.message
    assert world.rows(Note) == []
