"""Asking for settings, and saving them once they have passed a test."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import typer
from rich.console import Console

from kade.admin.startup import open_runtime
from kade.runtime import Runtime
from kade.settings import Settings, SettingsError, checked, from_environment, load_settings, save_settings, tidy

Changes = Mapping[str, str | None]
Test = Callable[[Settings], str | None]
"""Returns what is wrong."""


def say(text: str) -> None:
    """Wrapped at spaces. An address goes through `typer.echo` instead, so that it stays whole for copying."""
    Console(markup=False, highlight=False, emoji=False).print(text)


def ask(question: str, default: str | None = None) -> str:
    return tidy(typer.prompt(question, default=default, show_default=bool(default)))


def ask_secret(question: str, default: str | None = None) -> str:
    return tidy(typer.prompt(f"{question} (hidden)", default=default, show_default=False, hide_input=True))


def choose(question: str, options: Sequence[str]) -> str:
    """The first is the default, and the start of any is enough."""
    while True:
        answer = ask(f"{question} ({', '.join(options)})", options[0]).lower()
        match [option for option in options if option.startswith(answer)]:
            case [chosen]:
                return chosen
        say("Type one of those, or press Enter.")


@dataclass
class Wizard:
    settings: Settings
    port: int
    prefect_port: int
    needs_restart: bool = False
    """A running Kade read its settings before they were changed."""

    @property
    def home(self) -> Path:
        return self.settings.kade_home

    @contextmanager
    def runtime(self) -> Iterator[Runtime]:
        runtime = open_runtime(self.settings)
        with closing(runtime.database):
            yield runtime

    def wants(self, what: str, names: Sequence[str]) -> bool:
        """Whether to ask for it now. `names` are its settings, which are removed if the user says so."""
        if not any(getattr(self.settings, name) for name in names):
            return typer.confirm(f"Set up {what}?")
        answer = choose(f"You have set up {what}. What now?", ["keep", "change", "remove"])
        if answer == "remove":
            self.save(dict.fromkeys(names))
        return answer == "change"

    def settle(self, question: Callable[[], Changes], test: Test) -> bool:
        """Ask until the answers pass. False if the user gives up, and then what they had before stays."""
        while True:
            try:
                changes = question()
                problem = test(self.would_be(changes))
            except SettingsError as error:
                problem = str(error)
            if problem is None:
                self.save(changes)
                return True
            say(f"That did not work. {problem}")
            if not typer.confirm("Try again?", default=True):
                return False

    def would_be(self, changes: Changes) -> Settings:
        return checked(self.home, {**dict(self.settings), **changes})

    def save(self, changes: Changes) -> None:
        save_settings(self.home, changes)
        before, self.settings = self.settings, load_settings(self.home)
        self.needs_restart |= self.settings != before
        say("Saved.")
        for name in sorted(from_environment() & changes.keys()):
            if getattr(self.would_be(changes), name) != getattr(self.settings, name):
                say(f"But {name.upper()} is also in your environment, which wins. Unset it there.")
