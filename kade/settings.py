"""Settings, from the environment or from `.env` in the data folder."""

import os
from pathlib import Path
from typing import Literal
from zoneinfo import available_timezones

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


class SettingsError(Exception):
    """A setting that cannot be used. The text names it and never shows its value."""


class Settings(BaseSettings):
    """Each field is read from the variable of the same name, in any letter case."""

    model_config = SettingsConfigDict(
        env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore", str_strip_whitespace=True
    )

    kade_home: Path
    kade_timezone: str | None = None
    kade_database_url: SecretStr | None = None
    kade_host: str = "127.0.0.1"
    kade_public_url: str | None = None
    kade_heartbeat_url: SecretStr | None = None
    kade_prefect_api_url: str | None = None
    kade_prefect_auth: SecretStr | None = None
    kade_work_pool: str | None = None

    kade_agent_enabled: bool = True
    kade_model: str = "claude-sonnet-4-6"
    kade_review_model: str = "claude-haiku-4-5"
    kade_monthly_budget: float = Field(default=10, ge=0)
    kade_model_price: str | None = Field(
        default=None,
        pattern=r"^\d*\.?\d+ */ *\d*\.?\d+$",
        description="IN/OUT dollars a million tokens, for a model that Kade has no price for; 0/0 for a local one",
    )
    kade_model_deadline_seconds: float = Field(
        default=60, gt=0, le=600, description="How long the model has for one message, retries included"
    )
    kade_anthropic_version: str | None = Field(
        default=None, description="The anthropic-version header, for an endpoint that refuses the SDK's own"
    )
    anthropic_api_key: SecretStr | None = None
    anthropic_base_url: str | None = None
    openrouter_api_key: SecretStr | None = None
    log_prompts: bool = False
    prompt_category: str | None = None
    prompt_name: str | None = None
    prompt_context: str | None = None

    agentic_interval_seconds: int = Field(default=3600, ge=60)
    agentic_notes_limit: int = Field(default=10, ge=0, le=100)
    agentic_operator_hint: str | None = None
    agentic_category: str | None = None
    agentic_prompt_name: str | None = None
    agentic_mode_hint: str | None = None

    kade_whisper_engine: Literal["faster-whisper", "openai-whisper"] = "faster-whisper"
    kade_whisper_model: str = "base"

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_user_id: str | None = None
    discord_bot_token: SecretStr | None = None
    discord_webhook_url: SecretStr | None = None
    target_user_id: str | None = None
    ntfy_base_url: str | None = None
    ntfy_topic_template: str | None = None
    ntfy_auth_token: SecretStr | None = None

    @field_validator("kade_whisper_engine", mode="before")
    @classmethod
    def _any_case(cls, value: str) -> str:
        return value.strip().lower()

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
        return f"sqlite:///{self.kade_home / 'kade.db'}"


def data_folder() -> Path:
    return Path(os.environ.get("KADE_HOME") or user_data_path("kade", appauthor=False)).expanduser().resolve()


def load_settings(home: Path | None = None) -> Settings:
    home = home or data_folder()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        return Settings(kade_home=home, _env_file=home / ".env")
    except UnicodeDecodeError:
        raise SettingsError(f"{home / '.env'} is not UTF-8 text. Save it again as UTF-8.") from None
    except ValidationError as error:
        faults = (f"{str(fault['loc'][0]).upper()}: {fault['msg']}" for fault in error.errors())
        raise SettingsError("; ".join(faults)) from None
