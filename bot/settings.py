"""The operator's settings, read from the environment or a .env file."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, AnyHttpUrl, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from questions.feeds.custom import LOOPBACK, CustomFeed, parse_custom_feeds
from questions.refusal import Refusal
from storage.engine.database import parse_url

DEFAULT_DATABASE_URL = "sqlite:///sixbreak.db"
DEFAULT_PORT = 8080
MINI_APP_PATH = "/sliders/"
TELEGRAM_API_URL = "https://api.telegram.org"

# What Heroku and Dokku, Render, Railway, Fly.io, Koyeb, Cloud Run and Cloud Foundry set.
_HOST_MARKS = (
    *("DYNO", "RENDER_SERVICE_ID", "RAILWAY_REPLICA_ID", "FLY_MACHINE_ID", "KOYEB_INSTANCE_ID"),
    *("K_SERVICE", "VCAP_APPLICATION"),
)
_EXPECTED = {
    "port": "a number from 1 to 65535",
    "feeds_url": "a stand-in's root on this machine, such as http://127.0.0.1:8082",
    "mini_app_url": "an https address with no ? or #, such as https://example.org/sliders/",
    "public_url": "the bot's address, such as https://bot.example.org",
    "telegram_api_url": "a server's root, such as http://127.0.0.1:8081",
}

Root = Annotated[str, AfterValidator(lambda url: str(AnyHttpUrl(url)).rstrip("/"))]


def _on_this_machine(root: str) -> str:
    if urlsplit(root).hostname not in LOOPBACK:
        raise ValueError("not a loopback address")
    return root


def _page_address(url: str) -> str:
    """Telegram opens only https. A folder needs its slash, or the page's own files are missed."""
    if not url.startswith("https://") or "?" in url or "#" in url:
        raise ValueError("not the address of a Mini App")
    return url if url.endswith(".html") else f"{url}/"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        str_strip_whitespace=True,
    )

    telegram_bot_token: SecretStr = SecretStr("")
    telegram_api_url: Root = TELEGRAM_API_URL
    database_url: str = Field(default=DEFAULT_DATABASE_URL, repr=False)
    public_url: Root | None = None
    mini_app_url: Annotated[Root, AfterValidator(_page_address)] | None = None
    port: int | None = Field(default=None, ge=1, le=65535)
    listen_address: str = "0.0.0.0"
    metrics_token: SecretStr = SecretStr("")
    custom_feeds: SecretStr = SecretStr("")
    feed_contact: str | None = None
    feeds_url: Annotated[Root, AfterValidator(_on_this_machine)] | None = None

    @property
    def token(self) -> str:
        return self.telegram_bot_token.get_secret_value().strip()

    @property
    def metrics_bearer(self) -> str:
        return self.metrics_token.get_secret_value().strip()

    @property
    def own_feeds(self) -> tuple[CustomFeed, ...]:
        return parse_custom_feeds(self.custom_feeds.get_secret_value())

    @property
    def web_port(self) -> int | None:
        """A poller listens only if it is given a port, as a Procfile's web process is."""
        return self.port or (DEFAULT_PORT if self.public_url else None)

    @property
    def sliders_url(self) -> str | None:
        """Where players open the slider page, if anywhere: at a copy, or else at the bot."""
        served = self.public_url and self.public_url.startswith("https://")
        return self.mini_app_url or (f"{self.public_url}{MINI_APP_PATH}" if served else None)

    @property
    def secrets(self) -> list[str]:
        database = parse_url(self.database_url)
        tokens = (
            self.token.rpartition(":")[2],
            self.metrics_bearer,
            *(f.url for f in self.own_feeds),
        )
        found = (*tokens, database.password, database.query.get("password"))
        return [each for each in found if each and isinstance(each, str)]


def load_settings() -> Settings:
    """Refuses in one line, which never quotes a value."""
    try:
        settings = Settings()
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        expected = _EXPECTED.get(name, "plain text")
        raise Refusal("{name} must be {expected}.", name=name.upper(), expected=expected) from None
    except UnicodeError:
        raise Refusal("Cannot read .env: save it as UTF-8.") from None
    _valid = settings.own_feeds
    database = parse_url(settings.database_url)
    if database.drivername == "sqlite":
        _check_lasting(database.database or ":memory:")
    return settings


def _check_lasting(file: str) -> None:
    if ":memory:" in file:
        raise Refusal("DATABASE_URL names no file, so the game would be lost when the bot stops.")
    mark = next((name for name in _HOST_MARKS if os.environ.get(name)), None)
    if mark and not Path(file).is_absolute():
        raise Refusal(
            "This host ({mark} is set) wipes its disk at every restart, and the game in {file} "
            "would go with it. Set DATABASE_URL to a PostgreSQL database, or to a SQLite file's "
            "full path on a lasting volume.",
            mark=mark,
            file=file,
        )
