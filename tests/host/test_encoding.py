from kade.domain.notes import notes
from kade.host import encoding
from kade.meaning import nearest
from kade.meaning.encoder import ENCODER
from tests.world import World


def test_switched_off_nothing_is_downloaded_or_started(monkeypatch):
    monkeypatch.setattr(ENCODER, "fetch", lambda _: 1 / 0)
    encoding.prepare(World(kade_encoder=False).runtime)
    assert not ENCODER.ready


def test_an_old_note_is_found_by_meaning_once_the_host_has_learned_them_all(with_encoder):
    world = World(kade_encoder=True)
    with world.writing() as scope:
        for text in ["the passport is in the blue folder", *(f"meter reading {n}" for n in range(60))]:
            notes.add(scope, text)
    nearest._known.clear()
    encoding.prepare(world.runtime)
    with world.reading() as scope:
        assert [note.text for note in notes.search(scope, "travel documents")] == ["the passport is in the blue folder"]
