"""Where Whisper's weights are, and how they get there. Both engines read the same files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path

from kade.speech.errors import SpeechFailed

_ENGLISH_TOO = ("tiny", "base", "small", "medium")
SIZES = (*_ENGLISH_TOO, *(f"{size}.en" for size in _ENGLISH_TOO), "large-v2", "large-v3", "large-v3-turbo")
_ALIASES = {"large": "large-v3", "turbo": "large-v3-turbo"}
FILES = ("config.json", "tokenizer.json", "model.safetensors")


def cache_folder() -> Path:
    return user_cache_path("kade", appauthor=False) / "whisper"


@dataclass(frozen=True)
class Weights:
    folder: Path
    size: str | None = None

    @classmethod
    def named(cls, name: str, home: Path) -> Self:
        """A size, or a folder. A relative folder is looked for in the data folder, then the working one."""
        size = name.lower().removeprefix("openai/").removeprefix("whisper-")
        size = _ALIASES.get(size, size)
        if size in SIZES:
            return cls(cache_folder() / size, size)
        folder = Path(name).expanduser()
        return cls((folder if folder.is_dir() and not (home / folder).is_dir() else home / folder).resolve())

    @property
    def already_converted(self) -> bool:
        """True of a folder made for faster-whisper, which openai-whisper cannot read."""
        return not self.missing(("model.bin", "tokenizer.json"))

    @property
    def needs_download(self) -> bool:
        return self.size is not None and bool(self.missing())

    def missing(self, files: tuple[str, ...] = FILES) -> list[str]:
        return [name for name in files if not (self.folder / name).is_file()]

    def fetch(self) -> None:
        if not self.needs_download:
            return
        from huggingface_hub import hf_hub_download

        try:
            for name in self.missing():
                hf_hub_download(f"openai/whisper-{self.size}", name, local_dir=self.folder, token=False)
        # The hub raises its own errors, its HTTP client's and the disk's, with no common base.
        except Exception as error:
            raise SpeechFailed(
                f"I could not download the speech model ({type(error).__name__}). "
                "Check the connection to huggingface.co and the free disk space."
            ) from None
