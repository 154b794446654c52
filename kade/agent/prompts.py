"""The prompt catalogue: packaged files, overridden by those in the data folder's `prompts/`."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from threading import Lock

from kade.models.users import OWNER

log = logging.getLogger(__name__)

PACKAGED = Path(__file__).with_name("catalogue")
DEFAULT = "default"
MAX_BYTES = 8_000
_MAX_HINT = 200


@dataclass(frozen=True)
class Prompt:
    """`general.md` is the default of the category "general"; `general/terse.md` is the one named "terse"."""

    category: str
    name: str
    text: str
    overridden: bool = False
    problem: str | None = None
    """Why its file cannot be used. `text` is then the last good one, or empty if there never was one."""


class _Broken(Exception):
    pass


def _key(category: str, name: str | None) -> tuple[str, str]:
    return category.strip().lower(), (name or "").strip().lower() or DEFAULT


def _files(folder: Path) -> dict[tuple[str, str], Path]:
    found = {}
    for path in sorted([*folder.glob("*.[mM][dD]"), *folder.glob("*/*.[mM][dD]")]):
        parts = path.relative_to(folder).with_suffix("").parts
        if not any(part.startswith(".") for part in parts):
            found[_key(parts[0], parts[1] if parts[1:] else None)] = path
    return found


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise _Broken(f"is over the limit of {MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError:
        raise _Broken("is not UTF-8 text") from None
    except OSError as error:
        raise _Broken(f"cannot be read: {error.strerror}") from None
    if not text:
        raise _Broken("is empty")
    return text


class Prompts:
    """The data folder is read at each use, so an edit applies to the very next request."""

    def __init__(self, home: Path, *, private: tuple[str, ...] = ()) -> None:
        """The overrides in the `private` categories are left out."""
        self.folder, self._private = home / "prompts", private
        self._packaged = {key: Prompt(*key, _read(path)) for key, path in _files(PACKAGED).items()}
        self._current = self._packaged
        self._lock = Lock()

    def for_user(self, user_id: str) -> "Prompts":
        """The owner's profile describes the owner. Members are not shown it, and their requests do not carry it."""
        return self if user_id == OWNER else self._for_members

    @cached_property
    def _for_members(self) -> "Prompts":
        return Prompts(self.folder.parent, private=("profile",))

    def reload(self) -> list[Prompt]:
        """The whole catalogue as it now stands."""
        with self._lock:
            files = {key: path for key, path in _files(self.folder).items() if key[0] not in self._private}
            overrides = {key: self._override(key, path) for key, path in files.items()}
            self._current = self._packaged | overrides
            return [prompt for _, prompt in sorted(self._current.items())]

    def problems(self) -> list[str]:
        return [prompt.problem for prompt in self.reload() if prompt.problem]

    def system(
        self,
        category: str | None = None,
        name: str | None = None,
        mode_hint: str | None = None,
        *,
        job: str = "tools",
    ) -> str:
        """Kade's voice, the instructions for the `job` (such as "review"), the chosen prompt, and the tone."""
        self.reload()
        usual = "general" if job == "tools" else job
        category = category or usual
        chosen = self._first(_key(category, name), _key(category, None), _key(usual, None))
        parts = [self._first(("profile", DEFAULT)), self._first((job, DEFAULT)), chosen, self._tone(mode_hint)]
        return "\n\n".join(filter(None, dict.fromkeys(parts)))

    def _tone(self, mode_hint: str | None) -> str:
        """A hint that names a mode or a category gives that file; any other is passed on as it is."""
        hint = " ".join((mode_hint or "").split())[:_MAX_HINT]
        return hint and (self._first(_key("modes", hint), _key(hint, None)) or f"Tone for this reply: {hint}")

    def _first(self, *keys: tuple[str, str]) -> str:
        current = self._current
        return next((current[key].text for key in keys if key in current and current[key].text), "")

    def _override(self, key: tuple[str, str], path: Path) -> Prompt:
        try:
            return Prompt(*key, _read(path), overridden=True)
        except _Broken as cause:
            last = self._current.get(key) or Prompt(*key, "")
            problem = f"{path.relative_to(self.folder.parent).as_posix()} {cause}."
            if problem != last.problem:
                log.warning("%s The last good prompt stays in use.", problem)
            return replace(last, problem=problem)
