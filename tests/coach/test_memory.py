"""Summaries, and forgetting."""

from contextlib import closing
from datetime import timedelta

from sqlmodel import SQLModel

from kade.domain.notes import memory
from kade.domain.outbox import inbox
from kade.models.choices import ChannelName
from kade.models.database import Database
from kade.models.migrate import migrate
from kade.models.notes import Note, Summary
from kade.steps.memory import fold_conversations
from tests.servers.anthropic import AnthropicServer, call, say
from tests.world import World

SECRET = "the zanzibar ledger is behind the quince jam"


def tables_holding(world, word):
    with world.runtime.database.engine.connect() as connection:
        rows = {name: connection.execute(table.select()).all() for name, table in SQLModel.metadata.tables.items()}
    return {name for name, found in rows.items() if word in repr([*map(tuple, found)]).lower()}


def next_day(world):
    world.wait(days=1)
    fold_conversations(world.runtime)


def test_a_forgotten_note_leaves_every_table(stored):
    stored.tell(f"note that {SECRET}")
    stored.tell("note that the bins go out on Monday")
    stored.tell("where did I put the ledger?")
    stored.tell("show my notes")
    next_day(stored)
    assert tables_holding(stored, "quince") >= {"note", "inbound", "message", "change", "summary", "subject"}
    stored.tell("forget what I said about the ledger")
    reply = stored.tell("yes")
    assert "Backups keep it until they rotate" in reply
    assert tables_holding(stored, "quince") == tables_holding(stored, "zanzibar") == set()
    assert "no note" in stored.tell("where did I put the ledger?")
    assert sum("bins" in message["text"] for message in stored.outcome()["messages"]) == 2


def test_forgetting_takes_earlier_wordings_and_cannot_be_undone(stored):
    stored.tell(f"note that {SECRET}")
    stored.tell("correct the note about the ledger to the ledger is inside the walnut piano")
    stored.tell("undo")
    stored.tell("forget the note about the ledger")
    stored.tell("yes")
    assert "can't be undone" in stored.tell("undo")
    assert tables_holding(stored, "quince") == tables_holding(stored, "walnut") == set()


def test_a_note_in_the_models_own_words_takes_its_source_message_along():
    with AnthropicServer() as server:
        world = World(**server.settings)
        server.script(call("save_note", text="Ledger: kitchen cupboard"), say("Got it."))
        world.tell("so I shoved that old book behind the quince jam, lol")
        assert len(world.rows(Note)) == 1
        world.tell("forget the note about the ledger")
        world.tell("yes")
    assert tables_holding(world, "quince") == tables_holding(world, "cupboard") == set()


def test_a_forgotten_note_is_in_none_of_the_databases_files(tmp_path):
    with closing(Database(f"sqlite:///{tmp_path / 'kade.db'}")) as database:
        migrate(database)
        world = World(database=database)
        world.tell(f"note that {SECRET}")
        world.tell("forget the note about the ledger")
        world.tell("yes")
        assert [file.name for file in tmp_path.glob("kade.db*") if b"zanzibar" in file.read_bytes()] == []


def test_when_two_notes_fit_kade_asks_and_forgets_neither(world):
    world.tell("note that the car key is in the teapot")
    world.tell("note that the shed key is under the mat")
    assert "?" in world.tell("forget the note about the key")
    assert len(world.rows(Note)) == 2


def test_summaries_stay_bounded_and_cover_every_message_once(world):
    for day in range(40):
        with world.writing() as scope:
            for text in (f"parcel{day} went to depot{day} with courier{day} " + "and so on " * 30, "thanks"):
                inbox.receive(scope, ChannelName.LOCAL, f"{day} {text}", text).done_at = scope.now
        world.now += timedelta(days=1)
        for _ in range(2):
            fold_conversations(world.runtime)
    summaries = world.rows(Summary)
    assert len(summaries) == memory.MAX_SUMMARIES
    assert sum(summary.messages for summary in summaries) == 80
    assert sum(len(summary.text) for summary in summaries) < 2500
    assert "parcel39" in summaries[-1].text and "thanks" not in "".join(summary.text for summary in summaries)


def test_todays_conversation_is_not_folded_yet(world):
    world.tell(f"note that {SECRET}")
    fold_conversations(world.runtime)
    assert world.rows(Summary) == []
