"""Real Whisper weights, through both engines."""

import numpy as np
import pytest

from kade.speech.faster_engine import FasterEngine
from kade.speech.pieces import spoken_pieces
from kade.speech.recogniser import Recogniser
from kade.speech.weights import Weights
from tests import needs, voices

NAMES = ["Vyvanse 30 mg", "guanfacine", "Adderall", "Concerta", "Kitchen remodel"]
SECONDS = np.arange(4 * voices.RATE) / voices.RATE
HISS = np.random.default_rng(0).normal(size=len(SECONDS))
NOT_SPEECH = {
    "silence": voices.silence(4),
    "hiss": 0.2 * HISS,
    "faint hiss": 0.001 * HISS,
    "rumble": np.convolve(HISS, np.ones(200) / 100, "same"),
    "hum": 0.3 * np.sin(2 * np.pi * 120 * SECONDS),
    "beeps": 0.5 * np.sin(2 * np.pi * 880 * SECONDS) * (SECONDS % 0.5 < 0.2),
    "clicks": 0.8 * HISS.clip(-1, 1) * (SECONDS % 0.7 < 0.01),
    "an instant": voices.silence(0.01),
}


@pytest.fixture(scope="module", params=["faster-whisper", "openai-whisper"])
def engine(request, transcriber, new_transcriber):
    if request.param == "faster-whisper":
        yield transcriber
        return
    needs.module("whisper")
    with new_transcriber("base", request.param) as reference:
        yield reference


@pytest.fixture
def hear(tmp_path):
    return lambda by, samples, names=NAMES: by.transcribe(voices.write(samples, tmp_path / "memo.m4a"), names)


def test_speech_becomes_its_words(engine, hear):
    heard = hear(engine, voices.spoken("Remind me to call the dentist tomorrow."))
    assert heard.rstrip(".").lower() == "remind me to call the dentist tomorrow"


def test_a_one_word_no_is_heard(engine, hear):
    assert hear(engine, voices.spoken("No.", "john")).strip(".!").lower() == "no"


def test_the_users_med_is_spelled_as_they_spell_it(engine, hear):
    assert "guanfacine" in hear(engine, voices.spoken("I took my guanfacine.")).lower()


def test_a_med_is_not_heard_where_it_was_not_said(engine, hear):
    heard = hear(engine, voices.spoken("Buy tickets for the concert on Saturday."))
    assert heard.rstrip(".").lower() == "buy tickets for the concert on saturday"


def test_a_med_is_not_heard_in_two_words_that_sound_like_it(transcriber, hear):
    assert hear(transcriber, voices.spoken("I did not sleep at all.")).rstrip(".").lower() == "i did not sleep at all"


@pytest.mark.parametrize("sound", NOT_SPEECH)
def test_no_words_are_invented_for_what_is_not_speech(transcriber, hear, sound):
    assert hear(transcriber, NOT_SPEECH[sound]) == ""


def test_faint_speech_after_a_long_silence_is_heard(transcriber, hear):
    samples = np.concatenate([voices.silence(40), 0.01 * voices.spoken("Remind me to call the dentist tomorrow.")])
    assert "call the dentist" in hear(transcriber, samples)


def test_a_short_pause_is_not_cut_out_in_case_it_holds_a_mumble():
    said = voices.spoken("Call the dentist.")
    samples = np.concatenate([said, voices.silence(1), said])
    [piece] = spoken_pieces(samples)
    assert len(piece) > len(samples) - voices.RATE * 0.7


def test_a_memo_longer_than_whispers_window_is_heard_whole_and_in_order(transcriber, hear):
    sentences = {
        "dentist": "First of all, I really must ring the dentist before they close for the week.",
        "passport": "My passport runs out in the spring, so that needs new photographs as well.",
        "garden": "If it stays dry on Sunday, we could finally clear the leaves from the garden.",
        "birthday": "Somebody has to order a cake, because her birthday is only ten days away.",
        "library": "There are three books under the bed that should go back to the library.",
        "insurance": "A letter came about the insurance, and it says the price is going up again.",
        "bicycle": "Ask at the shop on the corner how much it would cost to mend the bicycle.",
        "laundry": "Last but not least, do not leave wet laundry in the machine all night.",
    }
    things, said = list(sentences), [voices.spoken(sentence) for sentence in sentences.values()]
    samples = np.concatenate(said)
    assert len(samples) > 35 * voices.RATE
    words = [word.strip(".,") for word in hear(transcriber, samples, ["guanfacine"]).lower().split()]
    assert [word for word in words if word in things] == things


def test_a_quick_reading_that_derails_is_read_again_the_careful_way(tmp_path, monkeypatch):
    monkeypatch.setattr(FasterEngine, "_read_quickly", lambda *_: None)
    recogniser = Recogniser("faster-whisper", Weights.named("tiny", tmp_path))
    [piece] = recogniser.pieces(voices.speak("Remind me to call the dentist tomorrow.", tmp_path / "memo.m4a"))
    assert "call the dentist" in recogniser.words(piece, ())
