"""Turns a recording into the 16 kHz mono samples that Whisper hears."""

from collections.abc import Iterator
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from kade.speech.errors import DAMAGED, MAX_SECONDS, BadAudio

Samples = NDArray[np.float32]
RATE = 16_000

# FFmpeg also reads playlists, which would let an upload name other files and addresses.
_CONTAINERS = "mov,matroska,ogg,mp3,wav,flac,aac,aiff,amr,asf,caf"
# These may state no length, and FFmpeg then guesses one from the first frames.
_LENGTH_IS_A_GUESS = {"mp3", "aac", "amr"}
# A tag between two mp3s, or a last packet cut short. Each is a few hundredths of a second.
_BAD_PACKETS = 3

_UNREADABLE = "That file is damaged or is not audio. I can read m4a, mp4, webm, Ogg, mp3, wav and flac."
_TOO_LONG = f"That recording is too long: the limit is {MAX_SECONDS // 60} minutes. Send it in parts."


def decode(path: Path) -> Samples:
    # Given a name, FFmpeg would trust its suffix and read "12:30.m4a" as an address.
    with path.open("rb") as named, open(named.fileno(), "rb", closefd=False) as file:
        try:
            container = av.open(file, "r", options={"format_whitelist": _CONTAINERS}, metadata_errors="ignore")
        except (av.FFmpegError, OSError):
            raise BadAudio(_UNREADABLE) from None
        with container:
            try:
                return _read(container)
            except (av.FFmpegError, OSError, ValueError):
                raise BadAudio(DAMAGED) from None


def _read(container: InputContainer) -> Samples:
    if not container.streams.audio:
        raise BadAudio("That file has no audio track.")
    stated = _stated_seconds(container)
    _check_length(stated)
    pcm = bytearray()
    for block in _blocks(container):
        pcm += block
        _check_length(len(pcm) / 2 / RATE)
    # Acting on half a memo as though it were whole would lose the other half in silence.
    if not pcm or len(pcm) / 2 / RATE < stated * 0.9 - 0.5:
        raise BadAudio(DAMAGED)
    samples = np.frombuffer(pcm, np.int16).astype(np.float32)
    samples /= 32768
    return samples


def _check_length(seconds: float) -> None:
    # Encoders pad the end, and a recording of exactly the limit is allowed.
    if seconds > MAX_SECONDS + 0.5:
        raise BadAudio(_TOO_LONG)


def _stated_seconds(container: InputContainer) -> float:
    stream = container.streams.audio[0]
    # An mp3's start time comes from the same header as its true length.
    if container.format.name in _LENGTH_IS_A_GUESS and not stream.start_time:
        return 0
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (container.duration or 0) / av.time_base if len(container.streams) == 1 else 0


def _blocks(container: InputContainer) -> Iterator[bytes]:
    # Recordings joined end to end can change their rate part-way.
    for (_, _, channels), frames in groupby(
        _frames(container), lambda frame: (frame.rate, frame.format.name, frame.layout.nb_channels)
    ):
        resampler = av.AudioResampler("s16p", "mono" if channels == 1 else "stereo", RATE, frame_size=RATE)
        for frame in chain(frames, [None]):
            for block in resampler.resample(frame):
                sides = block.to_ndarray()
                left, mixed = sides[0], sides.mean(axis=0).astype(np.int16)
                # A microphone wired in reverse on one side cancels itself out in the mix.
                yield (mixed if mixed.std() > left.std() / 4 else left).tobytes()


def _frames(container: InputContainer) -> Iterator[av.AudioFrame]:
    bad = 0
    for packet in container.demux(container.streams.audio[0]):
        try:
            yield from packet.decode()
        except av.InvalidDataError:
            bad += 1
            if bad > _BAD_PACKETS:
                raise
