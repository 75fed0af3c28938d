"""The demo as its page drives it, without a browser."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from aiohttp import ClientSession

from bot.demo import running
from bot.demo.page_words import page_words
from bot.demo.scenario import RIVALS
from bot.demo.server import PAGE
from questions.i18n import TRANSLATED, load_language, ngettext
from questions.refusal import Refusal


@asynccontextmanager
async def visit():
    async with running() as address, ClientSession(address) as http:
        yield http


async def shown(http, chat, *words, language="en"):
    """The newest message with these words in its text or file name, once there is one."""
    async with asyncio.timeout(10):
        while True:
            state = await (await http.get("/state", params={"language": language})).json()
            for message in reversed(state["chats"][chat]["messages"]):
                if all(each in f"{message['text']} {message['document']}" for each in words):
                    return message
            await asyncio.sleep(0.02)


async def test_a_newcomer_is_ranked_among_the_rivals_on_a_database_of_its_own(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/real.db")
    monkeypatch.setenv("PORT", "not a port")
    async with visit() as http:
        card = await shown(http, "group", "Bob Ross")
        await http.post("/send", json={"message": card["id"], "text": "150 155 159 161 165 170"})
        await http.post("/skip", json={})
        await shown(http, "group", "160 paintings")
        await http.post("/send", json={"text": "/ranking"})
        await http.post("/send", json={"text": "/export"})
        await shown(http, "group", "Careful Cleo")
        table = (await shown(http, "group", ".csv"))["document"]
        rows = await (await http.get(f"/files/{table['file_id']}")).text("utf-8-sig")
    assert all(name in rows for name in ("Alex", *(str(rival.name) for rival in RIVALS)))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
async def test_skipping_a_week_plays_the_drops_on_the_way():
    async with visit() as http:
        await http.post("/send", json={"text": "/settings zone UTC"})
        await http.post("/send", json={"text": "/drops every friday 18:00, close after 2h"})
        await shown(http, "group", "Drop 1")
        await http.post("/skip", json={"seconds": 8 * 86_400})
        await shown(http, "group", "#2 ", "is the SHA-256")


async def test_skipping_stops_at_a_reminder_that_is_owed():
    async with visit() as http:
        await http.post("/send", json={"chat": "private", "text": "/profile"})
        profile = await shown(http, "private", "Reminder before")
        (on,) = (key for row in profile["rows"] for key in row if "emind" in key["text"])
        tap = {"chat": "private", "message": profile["id"], "text": on["data"]}
        await http.post("/tap", json=tap)
        await http.post("/skip", json={})
        await shown(http, "private", "Still waiting for your forecast")
        await http.post("/skip", json={})
        await shown(http, "group", "160 paintings")


async def test_rivals_answer_dates_and_yes_or_no():
    async with visit() as http:
        for text in ("When? | range 2031-12-01..2032-02-28", "Will we sign? | yes/no"):
            await http.post("/send", json={"text": f"/ask {text}"})
        for words in ("Range 1 Dec 2031", "Yes or no"):
            await shown(http, "group", words, "3 forecasts")


async def test_other_sites_and_bad_requests_are_refused():
    async with visit() as http:
        for headers in ({"Host": "elsewhere.invalid"}, {"Origin": "http://elsewhere.invalid"}):
            assert (await http.post("/skip", json={}, headers=headers)).status == 403
        for path, body in [
            ("/send", {"text": " "}),
            ("/send", {"text": "a" * 4097}),
            ("/edit", {"message": 1, "text": "Not mine"}),
            ("/follow", {"text": "javascript:alert(1)"}),
            ("/skip", {"seconds": -1}),
        ]:
            assert (await http.post(path, json=body)).status == 400
        page = await http.get("/")
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
        with pytest.raises(Refusal, match=f"cannot use port {page.url.port}"):
            async with running(page.url.port):
                pass


@pytest.mark.slow
@pytest.mark.parametrize("language", TRANSLATED)
async def test_each_language_has_a_group_in_which_the_rivals_play(language):
    async with visit() as http:
        await http.get("/state", params={"language": language})
        for text in ("¿A? | range 10..1e6 | log", "¿B? | range 2031-12-01..2032-02-28"):
            await http.post("/send", json={"language": language, "text": f"/ask {text}"})
        full = ngettext("✍️ {n} forecast", "✍️ {n} forecasts", 3)
        for number in ("#1 ", "#2 ", "#3 "):
            words = number, full.render(load_language(language))
            await shown(http, "group", *words, language=language)
        await http.post("/skip", json={"language": language})
        await shown(http, "group", "🎯", "160", language=language)


def test_the_page_has_no_word_that_is_not_translated():
    source = "".join(each.read_text("utf-8") for each in PAGE.glob("*.js"))
    page = (PAGE / "index.html").read_text("utf-8")
    used = re.findall(r'\bt\("([^"]+)"', source)
    used += re.findall(r'(?:>|(?:label|title|placeholder|alt)=")([^<>"]*[a-z]{2}[^<>"]*)', page)
    assert {each.strip() for each in used} - page_words("en")["words"].keys() == {"Sixbreak"}


async def test_the_hint_for_a_question_that_resolves_itself_is_to_skip():
    async with visit() as http:
        await shown(http, "group", "Bob Ross")
        await http.post("/skip", json={})
        await shown(http, "group", "is the SHA-256")
        await http.post("/send", json={"text": "/ask random"})
        await shown(http, "group", "#2 ")
        hint = {"text": "1 of 3"}
        async with asyncio.timeout(10):
            while "of 3" in hint["text"]:  # until the first card has been redrawn
                await asyncio.sleep(0.02)
                hint = (await (await http.get("/state")).json())["chats"]["group"]["hint"]
    assert "resolves itself" in hint["text"] and hint["skip"] and not hint["example"]


async def test_rivals_join_a_quiz_and_answer_it():
    async with visit() as http:
        await http.post("/send", json={"text": "/quiz 1 90s"})
        await shown(http, "group", "Live quiz", "3 players")
        await http.post("/send", json={"text": "/quiz start"})
        await shown(http, "group", "round 1 of 1", "2 forecasts")
        await http.post("/skip", json={})
        await shown(http, "group", "round 1 of 1", "3 forecasts")
        await http.post("/skip", json={})
        await shown(http, "group", "Ranking: Quiz")
        await http.post("/skip", json={})
        await shown(http, "group", "Quiz: final standings", "3 players")


async def test_the_channel_opens_when_it_is_visited():
    async with visit() as http:
        await http.post("/visit", json={"chat": "channel"})
        await shown(http, "private", "a forecasting game in News channel?")
        card = await shown(http, "channel", "3 forecasts")
        tap = {"chat": "channel", "message": card["id"], "text": card["rows"][0][4]["data"]}
        assert "70% is saved" in (await (await http.post("/tap", json=tap)).json())["text"]
        posted = await http.post("/send", json={"chat": "channel", "seat": "member", "text": "7"})
        assert posted.status == 400
