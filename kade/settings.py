"""Settings, from the environment or from `.env` in the data folder."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from io import StringIO
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from dotenv.parser import Binding, parse_stream
from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from kade.saving import saving


class SettingsError(Exception):
    """A setting that cannot be used. The text names it and never shows its value."""


def about(description: str, default: Any = None, **limits: Any) -> Any:
    """`make settings` writes the descriptions into docs/reference/settings.md and .env.example."""
    return Field(default=default, description=description, **limits)


class Settings(BaseSettings):
    """Each field is read from the variable of the same name, in any letter case."""

    model_config = SettingsConfigDict(env_ignore_empty=True, extra="ignore", allow_inf_nan=False)

    # Kade
    kade_home: Path = Field(description="The data folder. Set it in the environment, since `.env` is inside it")
    kade_timezone: str | None = about("The owner's zone at first start, such as America/Chicago; else the machine's")
    kade_database_url: SecretStr | None = about("postgresql://user:password@host/name; else SQLite in the data folder")
    kade_host: str = about("The address that the console and API listen on", "127.0.0.1")
    kade_public_url: str | None = about("Where a phone can reach Kade. With it, pushes carry buttons")
    kade_heartbeat_url: SecretStr | None = about("Pinged while due work is being delivered, as Healthchecks expects")

    # Prefect
    kade_prefect_api_url: str | None = about("An outside Prefect server, ending in /api; else Kade runs its own")
    kade_prefect_auth: SecretStr | None = about("That server's user:password")
    kade_work_pool: str | None = about("The work pool whose workers run the deployments")

    # The model
    kade_agent_enabled: bool = about("Use the model, when there is a key", True)
    kade_model: str = about("The model for conversation", "claude-sonnet-5-6")
    kade_review_model: str | None = about("For the hourly review; else claude-haiku-5-5, or KADE_MODEL if no Claude")
    kade_monthly_budget: float = about("Dollars a month: the owner's default, and members' ceiling", 10, ge=0)
    kade_model_price: str | None = about(
        "Dollars per million tokens in/out, such as 3/15, for a model whose price Kade does not know",
        pattern=r"^\d*\.?\d+ */ *\d*\.?\d+$",
    )
    kade_model_deadline_seconds: float = about("How long to wait for the model, up to 600", 60, gt=0, le=600)
    kade_anthropic_version: str | None = about("The anthropic-version header, for an endpoint that needs an older one")
    anthropic_api_key: SecretStr | None = about("A key for Anthropic, or for ANTHROPIC_BASE_URL")
    anthropic_workspace_id: str | None = about("The workspace, wrkspc_..., for a key that is not scoped to one")
    anthropic_base_url: str | None = about("Another Messages endpoint, such as a local Ollama")
    openrouter_api_key: SecretStr | None = about("A key for OpenRouter")
    log_prompts: bool = about("Record what is sent to the model, your own words included", False)
    prompt_category: str | None = about("The default prompt category for `/run`")
    prompt_name: str | None = about("The default prompt name for `/run`")
    prompt_context: str | None = about("The default message for `/run`")

    # The hourly review
    agentic_interval_seconds: int = about("Seconds between reviews, 60 or more", 3600, ge=60)
    agentic_notes_limit: int = about("How many notes a review reads, 0 to 100", 10, ge=0, le=100)
    agentic_operator_hint: str | None = about("Your own instruction, added to each review")
    agentic_category: str | None = about("The review's prompt category")
    agentic_prompt_name: str | None = about("The review's prompt name")
    agentic_mode_hint: str | None = about("The review's mode")

    # Reading without a model
    kade_encoder: bool = about("Download and use the 23 MB sentence encoder, which reads loose wording better", True)

    # Voice memos
    kade_whisper_engine: Literal["faster-whisper", "openai-whisper"] = about(
        "faster-whisper, or openai-whisper with the `whisper` extra", "faster-whisper"
    )
    kade_whisper_model: str = about("A Whisper size, or a folder of weights", "small")

    # Channels
    kade_channel_order: str = about("Doses go to the first of these that is set up", "slack,discord,ntfy")
    slack_bot_token: SecretStr | None = about("The Slack app's bot token, xoxb-...")
    slack_app_token: SecretStr | None = about("Its app-level token with connections:write, xapp-...")
    slack_user_id: str | None = about("The owner on Slack. `kade setup` finds it by a one-time code")
    discord_bot_token: SecretStr | None = about("The Discord bot's token")
    discord_webhook_url: SecretStr | None = about("A Discord webhook that mirrors every message")
    target_user_id: str | None = about("The owner on Discord. `kade setup` finds it by a one-time code")
    ntfy_base_url: str | None = about("The ntfy server, such as https://ntfy.sh")
    ntfy_topic_template: str | None = about("The topic, which may hold {userId}; else a random, secret one")
    ntfy_auth_token: SecretStr | None = about("An access token for the ntfy server")
    ntfy_med_names: bool | None = about("Put your words, med names too, in pushes; else only on a private server")
    discord_webhook_med_names: bool = about("Put your words, med names too, in what the webhook mirrors", False)
    slack_api_url: str = about("Slack's Web API", "https://slack.com/api/")
    discord_api_url: str = about("Discord's HTTP API", "https://discord.com/api/v10")
    discord_gateway_url: str = about("Discord's gateway, with https for wss", "https://gateway.discord.gg/")

    @classmethod
    def settings_customise_sources(cls, _: Any, **sources: Any) -> tuple[Any, ...]:  # type: ignore[override]
        """Kade reads `.env` itself, and each unused source would still be searched for every field."""
        return sources["init_settings"], sources["env_settings"]

    @field_validator("kade_channel_order")
    @classmethod
    def _known_channels(cls, value: str) -> str:
        names = value.lower().replace(",", " ").split()
        if not set(names) <= {"slack", "discord", "ntfy"}:
            raise ValueError("not a list such as ntfy,slack,discord")
        return ",".join(names)

    @field_validator("ntfy_topic_template")
    @classmethod
    def _possible_topic(cls, value: str | None) -> str | None:
        if value and not re.fullmatch(r"[-\w]{1,64}", value.replace("{userId}", "me"), re.ASCII):
            raise ValueError("a topic is up to 64 letters, digits, - and _, and may hold {userId}")
        return value

    @field_validator("*", mode="before")
    @classmethod
    def _as_pasted(cls, value: object) -> object:
        return tidy(value) if isinstance(value, str) else value

    @field_validator("*")
    @classmethod
    def _usable(cls, value: object, info: Any) -> object:
        text = value.get_secret_value() if isinstance(value, SecretStr) else value
        if not isinstance(text, str):
            return value
        if info.field_name == "kade_database_url":
            _check_database_url(text)
        elif info.field_name.endswith("_url") and not _is_web_address(text):
            raise ValueError("not a web address that starts with http:// or https://")
        elif info.field_name.endswith(("_token", "_key", "_id")) and not all("!" <= c <= "~" for c in text):
            raise ValueError("it has a space or an unusual character in it, so copy it again")
        return value

    @field_validator("kade_whisper_engine", mode="before")
    @classmethod
    def _any_case(cls, value: str) -> str:
        return value.lower()

    @field_validator("kade_timezone")
    @classmethod
    def _known_zone(cls, value: str | None) -> str | None:
        if value is None:
            return None
        if zone := {name.lower(): name for name in available_timezones()}.get(value.lower().replace(" ", "_")):
            return zone
        raise ValueError("not a time zone name such as America/Chicago")

    @property
    def env_file(self) -> Path:
        return self.kade_home / ".env"

    @property
    def database_url(self) -> str:
        if self.kade_database_url:
            return self.kade_database_url.get_secret_value()
        from sqlalchemy import URL

        return URL.create("sqlite", database=str(self.kade_home / "kade.db")).render_as_string()


def tidy(value: str) -> str:
    """Without what comes along in a paste: spaces, invisible marks, and the quotes around it."""
    value = value.replace("\xa0", " ").strip().strip("\u200b\ufeff").strip()
    quoted = len(value) > 1 and value[0] + value[-1] in ("“”", "‘’", '""', "''") and value[0] not in value[1:-1]
    return value[1:-1].strip() if quoted else value


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and " " not in text
    except ValueError:
        return False


def _check_database_url(text: str) -> None:
    from importlib.util import find_spec

    from sqlalchemy import make_url
    from sqlalchemy.exc import ArgumentError

    try:
        driver = make_url(text).drivername
    except (ArgumentError, ValueError):
        driver = None
    if driver not in ("sqlite", "postgres", "postgresql", "postgresql+psycopg"):
        raise ValueError("not an address such as postgresql://user:password@host/name or sqlite:///path")
    if driver != "sqlite" and not find_spec("psycopg"):
        raise ValueError("PostgreSQL needs Kade's `postgres` extra: pip install '.[postgres]'")


def data_folder() -> Path:
    return Path(os.environ.get("KADE_HOME") or user_data_path("kade", appauthor=False)).expanduser().resolve()


def load_settings(home: Path | None = None) -> Settings:
    home = home or data_folder()
    if home.is_file():
        raise SettingsError(f"{home} is a file, and KADE_HOME names a folder.")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    overridden = from_environment()
    return checked(home, {name: value for name, value in _saved(home / ".env").items() if name not in overridden})


def from_environment() -> set[str]:
    """The settings that the file has no say in."""
    return {name.lower() for name, value in os.environ.items() if value} & Settings.model_fields.keys()


def checked(home: Path, values: Mapping[str, Any]) -> Settings:
    try:
        return Settings(**{**values, "kade_home": home})
    except ValidationError as error:
        faults = (f"{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise SettingsError("; ".join(faults).replace("Value error, ", "") + ".") from None


def save_settings(home: Path, changes: Mapping[str, str | None]) -> None:
    """Rewrite the file in one step, readable by the user alone. None removes a setting; other lines stay."""
    file = (home / ".env").resolve()
    kept = "".join(line.original.string for line in _lines(file) if (line.key or "").lower() not in changes)
    quoted = {name: value.replace("\\", "\\\\").replace("'", "\\'") for name, value in changes.items() if value}
    lines = [kept.rstrip(), *(f"{name.upper()}='{value}'" for name, value in quoted.items())]
    with saving(file) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines if line)


def _lines(file: Path) -> list[Binding]:
    try:
        text = file.read_text(encoding="utf-8-sig") if file.exists() else ""
    except UnicodeDecodeError:
        raise SettingsError(f"{file} is not UTF-8 text. Save it again as UTF-8.") from None
    return list(parse_stream(StringIO(text)))


def _saved(file: Path) -> dict[str, str]:
    """A line that cannot be read stops Kade, because skipping it could silently switch off a channel."""
    values = {}
    for line in _lines(file):
        name, text = (line.key or "").lower(), line.original.string
        number = line.original.line + text[: -len(text.lstrip())].count("\n")
        if line.error or (name and (line.value is None or not (name.isascii() and name.isprintable()))):
            raise SettingsError(f"Line {number} of {file} is not NAME=value. Mend it, or start it with #.")
        if name == "kade_home" and line.value and Path(line.value).expanduser().resolve() != file.parent.resolve():
            raise SettingsError(f"Line {number} of {file} sets KADE_HOME, which works only in the environment.")
        if name in Settings.model_fields:
            if value := tidy(line.value or ""):
                values[name] = value
        elif meant := get_close_matches(name.replace("-", "_"), Settings.model_fields, n=1, cutoff=0.9):
            raise SettingsError(f"Line {number} of {file} names no setting. Did you mean {meant[0].upper()}?")
    return values
