import os

import pytest

from bot.settings import load_settings
from bot.telegram.client import proxy_for
from questions.refusal import Refusal
from storage.engine.database import parse_url


@pytest.fixture
def given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def given(**settings):
        monkeypatch.setattr(os, "environ", settings)
        return load_settings()

    return given


@pytest.mark.parametrize(
    ("name", "value", "reason"),
    [
        ("PORT", "eighty", "PORT must be a number"),
        ("PORT", "70000", "PORT must be a number"),
        ("PUBLIC_URL", "bot.example.org", "PUBLIC_URL must be"),
        ("MINI_APP_URL", "http://page.invalid/", "MINI_APP_URL must be an https"),
        ("MINI_APP_URL", "https://page.invalid/#hunter2", "MINI_APP_URL must be"),
        ("TELEGRAM_API_URL", "127.0.0.1:8081", "TELEGRAM_API_URL must be"),
        ("FEEDS_URL", "127.0.0.1:8082", "FEEDS_URL must be"),
        ("DATABASE_URL", "game.db", "must look like"),
        ("DATABASE_URL", "sqlite://game.db", "must look like"),
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/game", "must look like"),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:port/game", "must look like"),
        ("DATABASE_URL", "postgres://me:p@hunter2@127.0.0.1/game", "%40"),
        ("DATABASE_URL", "sqlite://", "would be lost"),
        ("DYNO", "web.1", "wipes its disk"),
    ],
)
def test_a_bad_setting_is_named_and_never_quoted(given, name, value, reason):
    with pytest.raises(Refusal, match=reason) as refusal:
        given(**{name: value})
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("url", ["postgres://u@127.0.0.1/game", "sqlite:////volume/game.db"])
def test_a_procfile_host_takes_a_database_that_lasts(given, url):
    assert given(DYNO="web.1", DATABASE_URL=url).database_url == url


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2"])
def test_every_spelling_of_postgresql_gets_our_driver(scheme):
    assert parse_url(f"{scheme}://u@127.0.0.1/game").drivername == "postgresql+psycopg"


def test_a_port_is_opened_only_when_there_is_a_use_for_it(given):
    assert given().web_port is None
    assert given(PORT="5000", HONCHO_PROCESS_NAME="web.1").web_port == 5000
    hosted = given(PUBLIC_URL=" https://bot.example.org/ ")
    assert (hosted.public_url, hosted.web_port) == ("https://bot.example.org", 8080)


def test_the_sliders_are_at_their_copy_or_else_at_the_bot_if_it_has_https(given):
    bot, copy = "https://bot.invalid/game", "https://page.invalid/s"
    assert given().sliders_url is given(PUBLIC_URL="http://127.0.0.1").sliders_url is None
    assert given(PUBLIC_URL=bot).sliders_url == f"{bot}/sliders/"
    assert given(PUBLIC_URL=bot, MINI_APP_URL=copy).sliders_url == f"{copy}/"
    assert given(MINI_APP_URL=f"{copy}/index.html").sliders_url == f"{copy}/index.html"


def test_a_dot_env_file_saved_on_windows_is_read(given, tmp_path):
    (tmp_path / ".env").write_bytes(b'\xef\xbb\xbfTELEGRAM_BOT_TOKEN = "1:abc"\r\nPORT=\r\n')
    assert given().token == "1:abc"


def test_https_proxy_applies_unless_the_host_is_exempt(given):
    given(HTTPS_PROXY="127.0.0.1:3128", NO_PROXY="exempt.example")
    assert proxy_for("https://api.example") == "http://127.0.0.1:3128"
    assert proxy_for("https://exempt.example") is None
    assert proxy_for("http://127.0.0.1:8081") is None
