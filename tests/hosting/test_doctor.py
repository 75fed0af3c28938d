import re
import socket
from datetime import timedelta
from io import BytesIO
from types import SimpleNamespace
from unittest.mock import DEFAULT, Mock

import pytest
from PIL import Image
from pydantic import SecretStr
from sqlalchemy import inspect, text

from bot.cli.operator import report
from bot.clock import Clock
from bot.demo.standin import methods
from bot.demo.standin.errors import bad_request, too_many_requests
from bot.demo.standin.feeds import FeedServer
from bot.doctor.setup import judge_webhook
from bot.settings import TELEGRAM_API_URL
from bot.telegram.models import WebhookInfo
from questions.feeds import FEEDS
from storage.engine.database import connect
from tests.support.live import running
from tests.support.processes import until

BASICS = ["token", "privacy mode", "webhook", "sliders", "database", "fonts", "clock"]
KINDS = ["card", "result", "help", "photo", "document", "reaction"]


@pytest.fixture
def doctor(game, capsys, monkeypatch, request):
    """Returns each subject's line, having checked the exit status and that no secret shows."""
    monkeypatch.setattr("bot.doctor.messages.PAUSE", 0)
    monkeypatch.setattr("bot.doctor.messages.Clock", lambda: game.clock)
    monkeypatch.setattr("bot.doctor.Clock", lambda: Clock(game.clock.now()))
    if not request.node.get_closest_marker("charts"):
        monkeypatch.setattr("bot.doctor.messages.chart", blank_chart)

    async def doctor(chat=None, feeds=False, **settings):
        settings = game.settings.model_copy(update={"feeds_url": game.feeds_root, **settings})
        passed = await report(settings, chat, feeds)
        output = capsys.readouterr().out
        assert passed == ("FAIL" not in output)
        assert game.tg.token.partition(":")[2] not in output and "hunter2" not in output
        return {
            line[6:18].strip(): f"{line[:4].strip()} {line[20:]}" for line in output.splitlines()
        }

    return doctor


def blank_chart(answer):
    png = BytesIO()
    Image.new("L", (int(answer), 30)).save(png, "PNG")
    return png.getvalue()


def failed(lines):
    return [subject for subject, line in lines.items() if line.startswith("FAIL")]


async def test_it_only_looks_while_the_bot_runs(doctor, game, group):
    game.tg.calls.clear()
    lines = await doctor()
    assert list(lines) == BASICS and not failed(lines)
    assert "@sixbreak_bot" in lines["token"] and f"Office ({group.chat.id})" in lines["database"]
    assert [call.method for call in game.tg.calls] == ["getMe", "getWebhookInfo"]
    assert not game.feeds.requests


@pytest.mark.charts
@pytest.mark.outside_text
async def test_each_kind_of_message_is_sent_edited_and_removed(doctor, game, group):
    before = len(group.chat.messages)
    lines = await doctor(group.chat.id)
    assert [kind for kind in lines if lines[kind].startswith("ok")][-7:] == [*KINDS, "clock"]
    card, result, _help, photo, document, reacted = sent = group.chat.messages[before:]
    assert all(message.deleted for message in sent) and all(m.edits for m in sent[:-1])
    assert "date_time" in [entity["type"] for entity in card.entities]
    assert "Answer: 44" in result.text and photo.photo and reacted.reaction == "👍"
    assert b"p01,p20" in document.document.data
    assert [call for call in game.tg.calls if call.description] == []


@pytest.mark.outside_text
@pytest.mark.parametrize(
    ("hours", "has_header", "in_chat", "line"),
    [
        (0, True, False, "ok It agrees"),
        (1, True, False, "warn By Telegram's, it is 3,600 seconds fast"),
        (1, False, False, "warn The server's answers have no Date header"),
        (-1, False, True, "FAIL By Telegram's, it is 3,600 seconds slow"),
    ],
)
async def test_the_clock(doctor, game, group, monkeypatch, hours, has_header, in_chat, line):
    system_clock = Clock(game.clock.now() + timedelta(hours=hours))
    monkeypatch.setattr("bot.doctor.Clock", lambda: system_clock)
    if not has_header:
        game.tg.date_header = lambda: ""
    assert (await doctor(group.chat.id if in_chat else None))["clock"].startswith(line)


@pytest.mark.outside_text
async def test_the_longest_sliders_button_is_tried_in_private(doctor, bo):
    await bo.whispers("/start")
    lines = await doctor(bo.user.id, public_url="https://bot.invalid")
    assert lines["keyboard"].startswith("ok") and bo.private.chat.reply_keyboard == []
    assert lines["sliders"].endswith("https://bot.invalid/sliders/")


@pytest.mark.outside_text
async def test_a_tap_or_reply_on_the_sample_card_changes_no_forecast(
    doctor, game, group, card, bo, monkeypatch
):
    for method in ("deleteMessage", "editMessageText", "editMessageReplyMarkup"):
        monkeypatch.setitem(methods.METHODS, method, lambda *_: True)
    await doctor(group.chat.id)
    await bo.taps(group.card(0), "Forecast")
    await bo.replies(group.card(0), "20 35 42 48 60 95")
    assert await game.read(lambda db: db.scalar(text("SELECT count(*) FROM forecast"))) == 0


@pytest.mark.parametrize(
    ("token", "remedy"), [("", "is not set"), ("1:hunter2", "refused"), ("a hunter2/b", "refused")]
)
async def test_a_bad_token_fails_and_the_local_checks_still_run(doctor, group, token, remedy):
    lines = await doctor(group.chat.id, telegram_bot_token=SecretStr(token))
    assert failed(lines) == ["token"] and remedy in lines["token"] and "BotFather" in lines["token"]
    assert lines["database"].startswith("ok") and "skipped" in lines["Telegram"]


async def test_what_cannot_be_reached_is_named(doctor):
    with socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{shut.getsockname()[1]}"
        lines = await doctor(
            feeds=True,
            telegram_api_url=f"http://{address}",
            feeds_url=f"http://{address}",
            database_url=f"postgres://me:hunter2@{address}/game",
        )
    assert failed(lines) == ["token", "database", *FEEDS]
    assert "HTTPS_PROXY" in lines["token"] and "Connection refused" in lines["database"]


async def test_botfathers_settings_are_checked(doctor, game, monkeypatch):
    game.tg.privacy_mode = False
    no_groups = methods.get_me(game.tg, {}) | {"can_join_groups": False}
    monkeypatch.setitem(methods.METHODS, "getMe", lambda *_: no_groups)
    lines = await doctor()
    assert failed(lines) == ["token"] and "/setjoingroups" in lines["token"]
    assert lines["privacy mode"].startswith("warn") and "/setprivacy" in lines["privacy mode"]


async def test_the_webhook_is_followed_from_unregistered_to_broken(doctor, game, bo):
    assert "not registered" in (await doctor(public_url=game.feeds_root))["webhook"]
    async with running(game, webhook=True) as bot:
        assert (await doctor(public_url=bot.root))["webhook"].startswith("ok Telegram posts")
        for elsewhere in (None, game.feeds_root):
            assert failed(await doctor(public_url=elsewhere)) == ["webhook"]
    await bo.whispers("/help")
    await until(lambda: game.tg.webhook.last_error, within=10)
    line = (await doctor(public_url=bot.root))["webhook"]
    assert line.startswith("FAIL") and "Connection refused" in line


@pytest.mark.parametrize(
    ("root", "verdict"),
    [
        ("http://127.0.0.1", "FAIL"),
        ("https://127.0.0.1:8080", "FAIL"),
        ("https://127.0.0.1", "warn"),
    ],
)
def test_telegram_itself_takes_only_some_addresses(root, verdict):
    settings = SimpleNamespace(public_url=root, telegram_api_url=TELEGRAM_API_URL)
    assert judge_webhook(WebhookInfo(url="", pending_update_count=0), settings)[0] == verdict


async def test_the_database_is_judged_and_left_as_it_was(
    doctor, game, empty_database_url, tmp_path
):
    assert (await doctor(database_url=f"sqlite:///{tmp_path}/new.db"))["database"].startswith("ok")
    assert not list(tmp_path.glob("new.db*"))
    (tmp_path / "notes.txt").write_text("These are not a database's pages.\n" * 50)
    for path in ("no/folder.db", "notes.txt"):
        assert failed(await doctor(database_url=f"sqlite:///{tmp_path}/{path}")) == ["database"]
    engine = connect(empty_database_url)
    engine.connect().close()
    assert "It is empty" in (await doctor(database_url=empty_database_url))["database"]
    assert inspect(engine).get_table_names() == []
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE alembic_version AS SELECT '9999' AS version_num"))
    engine.dispose()
    line = (await doctor(database_url=empty_database_url))["database"]
    assert line.startswith("FAIL") and "Upgrade Sixbreak" in line


async def test_missing_fonts_are_a_warning_and_no_chart_a_failure(doctor, monkeypatch):
    monkeypatch.setattr("bot.charts.fonts.legible", lambda name: name != "李明")
    assert "Latin letters: Chinese. Install" in (await doctor())["fonts"]
    monkeypatch.setattr("bot.doctor.messages.chart", Mock(side_effect=OSError("No font")))
    assert failed(await doctor()) == ["fonts"]


@pytest.mark.outside_text
async def test_a_chat_that_shuts_the_bot_out_gets_its_remedy(doctor, game, group, bo):
    assert "Check the id" in (await doctor(-12345))["chat"]
    assert "press Start" in "".join((await doctor(bo.user.id)).values())
    game.tg.mute(group.chat, game.tg.bot)
    lines = await doctor(group.chat.id)
    assert failed(lines) == KINDS and "permissions" in lines["photo"]
    old = await game.group(supergroup=False)
    game.tg.upgrade(old.chat)
    assert f"--chat {old.chat.upgraded_to.id}" in "".join((await doctor(old.chat.id)).values())


@pytest.mark.outside_text
async def test_a_refusal_is_told_by_its_call_and_leaves_nothing_behind(doctor, group, monkeypatch):
    before, group.chat.allowed_reactions = group.posts, []
    refused = Mock(side_effect=bad_request("MEDIA_NEW_INVALID"))
    flooded = Mock(
        wraps=methods.METHODS["sendDocument"], side_effect=[too_many_requests(1), DEFAULT]
    )
    monkeypatch.setitem(methods.METHODS, "editMessageMedia", refused)
    monkeypatch.setitem(methods.METHODS, "sendDocument", flooded)
    lines = await doctor(group.chat.id)
    assert failed(lines) == ["photo"] and "editMessageMedia failed" in lines["photo"]
    assert lines["reaction"].startswith("warn") and group.posts == before


async def test_each_feed_gives_a_reading(doctor):
    server = FeedServer(Clock())
    async with server.serving() as root:
        lines = await doctor(feeds=True, feeds_url=root, feed_contact="ada@example.org")
        assert list(lines) == [*BASICS, *FEEDS] and not failed(lines)
        assert re.search(r"gave 1\.\d+ USD for “currency EUR/USD”", lines["currency"])
        server.unknown_articles = {"Albert Einstein"}
        lines = await doctor(feeds=True, feeds_url=root)
    assert failed(lines) == ["wikipedia"] and "FEED_CONTACT" in lines["feeds"]


async def test_each_custom_feed_is_tried_and_its_address_kept_back(doctor):
    sheet = "https://docs.google.com/spreadsheets/d/e/hunter2/pub"
    lines = await doctor(custom_feeds=SecretStr(f"signups {sheet} -5; bugs {sheet}/gone -5"))
    assert "to 2027-01-04, for the groups -5" in lines["signups"]
    assert failed(lines) == ["bugs"] and "HTTP 404" in lines["bugs"]
