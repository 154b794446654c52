"""Kade's default engine beside stock openai-whisper, on the same weights, taking turns clip by clip.

    python -m benchmarks.speech DATA [--model SIZE] [--meds held-out]
    python -m benchmarks.speech DATA --long

DATA holds recordings and a manifest.jsonl with each one's `file`, `text` and `seconds`. Kade is timed as the host
calls it, through its process. Both are warm, both decode the file, and both are told that the language is English.
"""

import argparse
import json
import re
import statistics
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import jiwer
import numpy as np
import psutil
from whisper.normalizers import EnglishTextNormalizer

from benchmarks import spoken_meds
from kade.settings import Settings
from kade.speech.audio import decode
from kade.speech.openai_engine import load_model
from kade.speech.transcriber import Transcriber
from kade.speech.weights import Weights
from tests import voices

VOCABULARY = ["Vyvanse", "sertraline", "guanfacine", *spoken_meds.PROJECTS]
normalise = EnglishTextNormalizer()


@dataclass
class Clip:
    group: str
    path: Path
    text: str
    vocabulary: list[str]
    name: str = ""
    for_both: bool = True
    heard: dict[str, str] = field(default_factory=dict)
    took: dict[str, float] = field(default_factory=dict)
    cpu: dict[str, float] = field(default_factory=dict)


def recordings(data):
    for line in (data / "manifest.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        group = "no speech" if not row["text"] else "short" if row["seconds"] < 10 else "memo"
        yield Clip(group, data / row["file"], row["text"], VOCABULARY)


def synthesised(group, lines, folder):
    for index, line in enumerate(lines):
        path = voices.speak(line.text, folder / f"{group}{index}.m4a", voice=line.voice)
        # Stock Whisper is slow and knows no names, so it hears each medicine in one voice, and no sound-alikes.
        yield Clip(
            group, path, line.text, line.vocabulary, line.name, for_both=group == "med" and index % 3 == index // 3 % 3
        )


def run(clips, engines):
    for engine in engines.values():
        engine(clips[0])
    for clip in clips:
        for name, engine in engines.items():
            if name == "kade" or clip.for_both:
                start, cpu = time.perf_counter(), cpu_seconds()
                clip.heard[name] = engine(clip)
                clip.took[name], clip.cpu[name] = time.perf_counter() - start, cpu_seconds() - cpu
                print(f"{name:6}{clip.took[name]:6.2f} s {clip.name} | {clip.heard[name][:90]}", file=sys.stderr)


def cpu_seconds():
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children())


def figures(clips, engine):
    def among(*groups):
        return [clip for clip in clips if clip.group in groups and engine in clip.heard]

    def errors(*groups):
        pairs = [(normalise(clip.text), normalise(clip.heard[engine])) for clip in among(*groups)]
        return f"{jiwer.wer(*map(list, zip(*pairs, strict=True))):.1%}" if pairs else "-"

    def seconds(*groups):
        took = [clip.took[engine] for clip in among(*groups) if clip.for_both]
        return f"{statistics.median(took):.2f}" if took else "-"

    def count(group, test):
        return f"{sum(bool(test(clip)) for clip in among(group))}/{len(among(group))}" if among(group) else "-"

    return {
        "median s, under 10 s": seconds("short", "med"),
        "median s, memos": seconds("memo"),
        "word errors, under 10 s": errors("short"),
        "word errors, memos": errors("memo"),
        "word errors, all recordings": errors("short", "memo"),
        "med names right": count("med", lambda clip: named(clip, engine)),
        "sound-alikes taken for a med": count("near", lambda clip: named(clip, engine)),
        "words in a beep": count("no speech", lambda clip: clip.heard[engine].strip()),
    }


def named(clip, engine):
    return bool(re.search(rf"\b{clip.name}\b", clip.heard[engine], re.IGNORECASE))


def compare(transcriber, weights, clips):
    weights.fetch()
    stock = load_model(weights.folder)
    engines = {
        "kade": lambda clip: transcriber.transcribe(clip.path, clip.vocabulary),
        "stock": lambda clip: stock.transcribe(decode(clip.path), language="en", fp16=False)["text"],
    }
    run(clips, engines)
    columns = [figures(clips, engine) for engine in engines]
    print(f"{'':32}{'kade':>8}{'stock':>8}")
    for row in columns[0]:
        print(f"{row:32}{columns[0][row]:>8}{columns[1][row]:>8}")
    for group in ("short", "med", "memo"):
        if not (both := [clip for clip in clips if clip.group == group and clip.for_both]):
            continue
        clock = statistics.median(clip.took["stock"] / clip.took["kade"] for clip in both)
        cpu = statistics.median(clip.cpu["stock"] / clip.cpu["kade"] for clip in both)
        print(f"times as fast, {group} clips: median {clock:.1f} by the clock, {cpu:.1f} by CPU time")
    for clip in clips:
        if clip.name and named(clip, "kade") != (clip.group == "med"):
            print(f"  said {clip.text!r}, heard {clip.heard['kade']!r}")


def long_memo(transcriber, data, folder):
    """Ten minutes of the recordings end to end, shuffled each time round."""
    clips = [clip for clip in recordings(data) if clip.text]
    parts, said, shuffle = [], [], np.random.default_rng(0)
    while sum(map(len, parts)) < 600 * 16_000:
        for index in shuffle.permutation(len(clips)):
            parts.append(decode(clips[index].path))
            said.append(normalise(clips[index].text))
    samples = np.concatenate(parts)
    path = voices.write(samples, folder / "long.m4a", source_rate=16_000)
    start = time.perf_counter()
    heard = normalise(transcriber.transcribe(path, VOCABULARY))
    took = time.perf_counter() - start
    [worker] = psutil.Process().children()
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[1]
    result = jiwer.process_words(" ".join(said), heard)
    print(f"{len(samples) / 16_000:.0f} s of speech in {took:.0f} s, peak {int(peak) * 1024 / 1e9:.2f} GB")
    print(f"word errors {result.wer:.1%}; {result.deletions} of {len(result.references[0])} words left out")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default=Settings.model_fields["kade_whisper_model"].default)
    parser.add_argument("--meds", choices=spoken_meds.MEDS, default="held-out")
    parser.add_argument("--long", action="store_true", help="measure a ten-minute memo instead (Linux)")
    parser.add_argument("--memos", action="store_true", help="compare only the recordings of 10 s or more")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        settings = Settings(kade_home=folder, kade_whisper_engine="faster-whisper", kade_whisper_model=options.model)
        with closing(Transcriber(settings)) as transcriber:
            if options.long:
                long_memo(transcriber, options.data, folder)
            elif options.memos:
                memos = [clip for clip in recordings(options.data) if clip.group == "memo"]
                compare(transcriber, Weights.named(options.model, folder), memos)
            else:
                clips = [
                    *recordings(options.data),
                    *synthesised("med", spoken_meds.naming(options.meds), folder),
                    *synthesised("near", spoken_meds.near_misses(options.meds), folder),
                ]
                compare(transcriber, Weights.named(options.model, folder), clips)
    print(f"{options.model}, {psutil.cpu_count()} cores, load {psutil.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
