"""From a file to its words, in this process. The host uses `Transcriber`, which runs this in another."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from kade.speech.audio import Samples, decode
from kade.speech.engine import Engine
from kade.speech.pieces import spoken_pieces
from kade.speech.soundalikes import names_in
from kade.speech.vocabulary import with_names
from kade.speech.weights import Weights


class Recogniser:
    def __init__(self, engine: str, weights: Weights) -> None:
        self._engine_name = engine
        self.weights = weights

    def pieces(self, path: Path) -> Iterator[Samples]:
        return spoken_pieces(decode(path))

    def words(self, piece: Samples, vocabulary: Sequence[str]) -> str:
        text = with_names(self.engine.listen(piece), names_in(vocabulary))
        return text if any(map(str.isalnum, text)) else ""

    @cached_property
    def engine(self) -> Engine:
        """Loaded at the first speech, so that bad files and silence are answered without a model."""
        self.weights.fetch()
        if self._engine_name == "openai-whisper":
            from kade.speech.openai_engine import OpenAIEngine

            return OpenAIEngine(self.weights)
        from kade.speech.faster_engine import FasterEngine

        return FasterEngine(self.weights)
