"""Settings, from the environment or a .env file."""

from pathlib import Path
from typing import Annotated, Self

import platformdirs
from pydantic import Field, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.store.engine import Location


def location_of(url: str) -> Location:
    """A file path, ``sqlite:///path`` or ``postgresql://…``."""
    scheme, colon, rest = url.partition("://")
    if not colon:
        return Path(url).expanduser()
    kind = scheme.partition("+")[0].lower()
    if kind == "sqlite" and rest.startswith("/") and rest != "/":
        return Path(rest[1:]).expanduser()
    if kind in ("postgres", "postgresql"):
        return f"postgresql://{rest}"
    raise ValueError("must be a file path, sqlite:///path or postgresql://…")


class Config(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        hide_input_in_errors=True,
    )

    discord_token: SecretStr | None = None
    database_url: SecretStr | None = None
    shard_count: int | None = Field(default=None, ge=1)
    shard_ids: Annotated[list[int] | None, NoDecode] = None

    @field_validator("database_url")
    @classmethod
    def _known_database(cls, url: SecretStr | None) -> SecretStr | None:
        if url is not None:
            location_of(url.get_secret_value())
        return url

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _comma_separated(cls, ids: object) -> object:
        return ids.strip("[] ").replace(",", " ").split() if isinstance(ids, str) else ids

    @model_validator(mode="after")
    def _shards_exist(self) -> Self:
        if self.shard_ids and not all(0 <= id < (self.shard_count or 0) for id in self.shard_ids):
            raise ValueError("SHARD_IDS needs SHARD_COUNT, and each id must be below it")
        return self

    @property
    def database(self) -> Location:
        if self.database_url is None:
            return platformdirs.user_data_path("hexhelm", appauthor=False) / "hexhelm.db"
        return location_of(self.database_url.get_secret_value())
