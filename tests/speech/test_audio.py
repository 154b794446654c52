import io
import wave

import av
import numpy as np
import pytest

from kade.speech.audio import RATE, decode
from kade.speech.errors import MAX_BYTES, BadAudio
from kade.speech.recordings import screen
from tests import voices


def tone(seconds=3):
    return 0.3 * np.sin(2 * np.pi * 440 * np.arange(seconds * voices.RATE) / voices.RATE)


def is_the_tone(samples, seconds=3):
    pitch = np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
    return abs(pitch - 440) < 2 and abs(len(samples) / RATE - seconds) < 0.3


def refusal(path):
    with pytest.raises(BadAudio) as caught:
        screen(path)
        decode(path)
    return str(caught.value)


@pytest.mark.parametrize("suffix", voices.CODECS)
@pytest.mark.parametrize(("rate", "layout"), [(8_000, "mono"), (48_000, "stereo")])
def test_every_format_is_read_at_any_rate_mono_or_stereo(tmp_path, suffix, rate, layout):
    assert is_the_tone(decode(voices.write(tone(), tmp_path / f"memo{suffix}", rate=rate, layout=layout)))


@pytest.mark.parametrize("name", ["memo.wav", "no suffix", "-é 1.MP3"])
def test_a_recording_is_known_by_its_content_not_its_name(tmp_path, name):
    assert is_the_tone(decode(voices.write(tone(), tmp_path / "real.m4a").rename(tmp_path / name)))


@pytest.mark.parametrize("suffix", [".webm", ".wav", ".flac", ".mp3"])
def test_a_recording_streamed_with_no_length_is_read_whole(tmp_path, suffix):
    class Pipe(io.BytesIO):
        name = f"memo{suffix}"

        def seekable(self):
            return False

    voices.encode(tone(), pipe := Pipe())
    (tmp_path / "memo").write_bytes(pipe.getvalue())
    assert is_the_tone(decode(tmp_path / "memo"))


def test_two_mp3s_joined_end_to_end_are_both_read(tmp_path):
    parts = [voices.write(tone(), tmp_path / f"{rate}.mp3", rate=rate).read_bytes() for rate in (44_100, 48_000)]
    (tmp_path / "joined.mp3").write_bytes(b"".join(parts))
    assert is_the_tone(decode(tmp_path / "joined.mp3"), seconds=6)


def test_stereo_whose_sides_cancel_out_is_still_heard(tmp_path):
    side = (tone() * 32767).astype("<i2")
    with wave.open(str(tmp_path / "memo.wav"), "wb") as file:
        file.setparams((2, 2, voices.RATE, 0, "NONE", ""))
        file.writeframes(np.stack([side, -side], axis=1).tobytes())
    assert is_the_tone(decode(tmp_path / "memo.wav"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\n  <!DOCTYPE html><title>Sign in</title>", "web page"),
        (np.random.default_rng(0).bytes(50_000), "damaged or is not audio"),
        (b"%PDF-1.7\n" + b"words " * 500, "damaged or is not audio"),
    ],
    ids=["empty", "html", "random", "pdf"],
)
def test_what_is_not_audio_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "memo.m4a").write_bytes(content)
    assert cause in refusal(tmp_path / "memo.m4a")


@pytest.mark.parametrize("suffix", [".m4a", ".webm", ".flac", ".mp3", ".wav"])
def test_half_a_recording_is_never_passed_off_as_whole(tmp_path, suffix):
    path = voices.write(tone(10), tmp_path / f"memo{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "damaged" in refusal(path)


@pytest.mark.parametrize("suffix", [".m4a", ".ogg", ".mp3", ".flac"])
def test_a_recording_with_its_middle_overwritten_is_refused(tmp_path, suffix):
    content = bytearray(voices.write(tone(20), tmp_path / f"memo{suffix}").read_bytes())
    third = len(content) // 3
    content[third : 2 * third] = np.random.default_rng(0).bytes(third)
    (tmp_path / "memo").write_bytes(content)
    assert "damaged" in refusal(tmp_path / "memo")


def test_a_playlist_cannot_make_kade_read_another_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    voices.write(tone(), tmp_path / "private.wav")
    (tmp_path / "memo").write_text("ffconcat version 1.0\nfile private.wav\n")
    assert "not audio" in refusal(tmp_path / "memo")


def test_a_silent_film_is_said_to_have_no_audio(tmp_path):
    with av.open(tmp_path / "film.mp4", "w") as film:
        stream = film.add_stream("mpeg4", rate=1)
        film.mux(stream.encode(av.VideoFrame(64, 64, "yuv420p")) + stream.encode(None))
    assert "no audio track" in refusal(tmp_path / "film.mp4")


def test_thirty_minutes_is_allowed_and_more_is_refused(tmp_path):
    def lasting(seconds):
        with wave.open(str(tmp_path / "memo.wav"), "wb") as file:
            file.setparams((1, 1, 4000, 0, "NONE", ""))
            file.writeframes(b"\x80" * 4000 * seconds)
        return tmp_path / "memo.wav"

    assert len(decode(lasting(1800))) == 1800 * RATE
    assert "30 minutes" in refusal(lasting(1802))


def test_a_file_over_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "memo.wav").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "100 MB" in refusal(tmp_path / "memo.wav")
