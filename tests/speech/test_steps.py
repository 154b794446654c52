"""From a stored recording to the reply."""

import io
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest

from kade.domain.outbox import inbox
from kade.models.choices import ChannelName, InboundKind
from kade.models.messages import Inbound, Message
from kade.models.reminders import Reminder
from kade.models.todos import Todo
from kade.speech.errors import MAX_BYTES, BadAudio, SpeechFailed
from kade.steps import inbound, voice
from tests import voices
from tests.e2e.harness import eventually
from tests.servers.loopback import Loopback
from tests.servers.slack import SlackServer
from tests.world import World

DENTIST = "Remind me to call the dentist tomorrow."


class EmptyHub(Loopback):
    def routes(self):
        return []


@pytest.fixture
def world(transcriber, tmp_path):
    (tmp_path / "home").mkdir(exist_ok=True)
    world = World()
    world.runtime.transcriber = transcriber
    return world


def recording(samples):
    file = io.BytesIO()
    file.name = "memo.ogg"
    voices.encode(samples, file)
    return file.getvalue()


def upload(world, content, caption=""):
    name = voice.store_upload(world.runtime, io.BytesIO(content))
    with world.writing() as scope:
        return inbox.receive(scope, ChannelName.LOCAL, uuid4().hex, caption, kind=InboundKind.VOICE, audio=name).id


def say(world, text, caption=""):
    return upload(world, recording(voices.spoken(text)), caption)


def handle(world, memo):
    for step in (voice.fetch, voice.transcribe, inbound.answer):
        step(world.runtime, memo)
    return world.last().text


def audio_files(world):
    return list(world.runtime.settings.kade_home.glob("audio/*"))


def test_a_memo_is_quoted_above_its_receipt_and_handled_once(world):
    memo = say(world, DENTIST)
    quote, receipt = handle(world, memo).splitlines()
    assert "I heard" in quote and "call the dentist" in receipt
    handle(world, memo)
    assert len(world.rows(Reminder)) == len(world.rows(Message)) == 1


def test_the_audio_is_deleted_as_soon_as_its_transcript_is_stored(world):
    voice.transcribe(world.runtime, say(world, DENTIST, caption="Important"))
    [row] = world.rows(Inbound)
    assert row.text.startswith("Important\nRemind me")
    assert (row.audio, audio_files(world)) == (None, [])


def test_the_users_own_meds_are_listened_for(world):
    world.tell("add med guanfacine at 8am daily")
    world.until("08:01")
    assert "I took my guanfacine" in handle(world, say(world, "I took my guanfacine."))
    assert [dose["status"] for dose in world.outcome()["doses"]] == ["taken"]


def test_with_no_model_each_part_of_a_ramble_is_kept_or_named(world):
    memo = say(world, "So the car is making that noise again, and we are out of coffee, and Mum called.")
    account = handle(world, memo).partition("\n")[2]
    assert all(thing in account for thing in ("car", "coffee", "called"))
    assert any("coffee" in todo.title for todo in world.rows(Todo))


@pytest.mark.parametrize(
    ("content", "cause"),
    [(recording(voices.silence(2)), "I heard no speech"), (b"<html>Sign in", "web page"), (b"OggS" * 99, "damaged")],
    ids=["silence", "html", "damaged"],
)
def test_a_memo_with_no_words_gets_the_cause_and_changes_nothing(world, content, cause):
    reply = handle(world, upload(world, content, caption="buy milk"))
    assert cause in reply and "buy milk" in reply and "No changes" in reply
    assert world.rows(Todo) == audio_files(world) == []


def test_an_upload_over_the_limit_leaves_nothing_behind(world):
    with pytest.raises(BadAudio, match="100 MB"):
        upload(world, bytes(MAX_BYTES + 1))
    assert audio_files(world) == []


def test_a_crash_loses_nothing_and_the_retry_succeeds(world, new_transcriber, workers):
    memo = say(world, DENTIST)
    with new_transcriber() as world.runtime.transcriber, ThreadPoolExecutor() as pool:
        attempt = pool.submit(voice.transcribe, world.runtime, memo)
        eventually(workers)[0].kill()
        assert isinstance(attempt.exception(), SpeechFailed)
        assert "dentist" in handle(world, memo)
    assert len(world.rows(Reminder)) == 1


def test_the_wait_for_weights_is_explained_once_and_so_is_their_failure(world, new_transcriber, monkeypatch, tmp_path):
    memo = say(world, DENTIST)
    with EmptyHub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setattr("kade.speech.weights.cache_folder", lambda: tmp_path / "no weights")
        with new_transcriber() as world.runtime.transcriber:
            for _ in range(2):
                with pytest.raises(SpeechFailed) as failure:
                    voice.transcribe(world.runtime, memo)
    voice.give_up(world.runtime, memo, str(failure.value))
    notice, reply = world.rows(Message)
    assert "first memo will be slow" in notice.text
    assert "could not download the speech model" in reply.text
    [kept] = audio_files(world)
    assert kept.name in reply.text


def test_stray_audio_is_swept_but_a_waiting_memo_never_is(world):
    say(world, DENTIST)
    [waiting] = audio_files(world)
    voice.give_up(world.runtime, say(world, DENTIST))
    [unheard] = set(audio_files(world)) - {waiting}
    voice.store_upload(world.runtime, io.BytesIO(b"its row was never stored"))

    def left_after(**span):
        for file in audio_files(world):
            os.utime(file, ((world.now - timedelta(**span)).timestamp(),) * 2)
        voice.sweep(world.runtime)
        return set(audio_files(world))

    assert len(left_after(minutes=1)) == 3
    assert left_after(hours=2) == {waiting, unheard}
    assert left_after(days=8) == {waiting}


def test_a_recording_that_slack_will_not_give_gets_the_cause_without_retries(transcriber, tmp_path):
    (tmp_path / "home").mkdir()
    with SlackServer() as slack:
        world = World(**{name.lower(): value for name, value in slack.env.items()} | {"slack_bot_token": "xoxb-old"})
        world.runtime.transcriber = transcriber
        url = slack.say_audio(b"sound")["files"][0]["url_private_download"]
        with world.writing() as scope:
            memo = inbox.receive(scope, ChannelName.SLACK, "1", kind=InboundKind.VOICE, audio=url).id
        reply = handle(world, memo)
    assert "page" in reply and "No changes" in reply
    assert audio_files(world) == []
