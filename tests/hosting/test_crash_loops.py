"""Work that kills the process is set aside, and work that merely saw it die is not."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.app import ROUTES
from bot.features.queue import pack_import
from bot.runtime import membership
from storage import lifecycle
from storage.engine.database import parse_url
from storage.messaging import deadlines

pytestmark = pytest.mark.logs_errors

SIX = "20 35 42 48 60 95"


class Crashes:
    """A death keeps what was committed by that moment, and nothing that the process does later."""

    def __init__(self, game, folder):
        self.game, self.copy = game, folder / "at-death.db"
        self.live = parse_url(game.settings.database_url).database
        self.deaths = 0

    def die(self, *_args, **_options):
        if not self.copy.exists():
            self.deaths += 1
            with closing(sqlite3.connect(self.live)) as a, closing(sqlite3.connect(self.copy)) as b:
                a.backup(b)
        raise MemoryError

    async def restart_until_it_lives(self):
        """Return the texts that the last, surviving process sent."""
        while self.copy.exists():
            assert self.deaths <= 5
            await self.game.stop()
            shutil.move(self.copy, self.live)
            seen = {chat: len(chat.messages) for chat in self.chats}
            await self.game.restart()
        return [m.text for chat, count in seen.items() for m in chat.messages[count:]]


@pytest.fixture
async def group(game):
    group = await game.group()
    await group.owner.whispers("/start")
    await group.owner.says("/ask Queue? | range 0..200 | closes 1h")
    return group


@pytest.fixture
def crashes(game, group, tmp_path):
    if not game.settings.database_url.startswith("sqlite"):
        pytest.skip("A death is simulated by copying the database's file")
    crashes = Crashes(game, tmp_path)
    crashes.chats = [group.chat, group.owner.private.chat]
    return crashes


async def test_a_fatal_update_spares_the_rest_of_its_batch(game, group, crashes, monkeypatch):
    monkeypatch.setitem(ROUTES.commands, "log", ROUTES.commands["log"]._replace(run=crashes.die))
    for name, text in (("Bo", SIX), (None, "/log"), ("Cy", SIX)):
        user = group.member(name).user if name else group.owner.user
        game.tg.send(user, group.chat, text, reply_to=group.card(1))
    await game.settle()
    texts = await crashes.restart_until_it_lives()
    assert crashes.deaths == 5
    assert sum("did not count" in text for text in texts) == 1
    assert "Closed with 2 forecasts" in (await group.owner.says("/close 1")).text


async def test_deaths_while_telegram_is_awaited_do_not_count(game, group, crashes, monkeypatch):
    ask = membership.ask

    async def killed(*args):
        if crashes.deaths < 5:
            with pytest.raises(MemoryError):
                crashes.die()
        await ask(*args)

    monkeypatch.setattr(membership, "ask", killed)
    await group.member("Bo").replies(group.card(1), SIX)
    await crashes.restart_until_it_lives()
    assert crashes.deaths == 5
    assert "Closed with 1 forecast" in (await group.owner.says("/close 1")).text


async def test_a_fatal_pack_is_given_up(game, group, crashes, monkeypatch):
    monkeypatch.setattr(pack_import, "read_pasted", crashes.die)
    await group.owner.whispers("/queue How many? | range 0..9")
    (text,) = await crashes.restart_until_it_lives()
    assert crashes.deaths == 4 and "could not read that" in text


async def test_a_fatal_message_is_replaced_by_an_apology(game, group, crashes, monkeypatch):
    await group.member("Bo").replies(group.card(1), SIX)
    await group.owner.says("/resolve 1 44")
    monkeypatch.setitem(ROUTES.renderers, "export", crashes.die)
    await group.owner.whispers("/export")
    (text,) = await crashes.restart_until_it_lives()
    assert crashes.deaths == 5 and "could not make" in text


async def test_a_fatal_deadline_waits_a_day_and_spares_others(game, group, crashes, monkeypatch):
    other = await game.group("Club", "Bo")
    await other.owner.says("/ask Bugs? | range 0..200 | closes 1h")
    close = ROUTES.bulk_deadlines[deadlines.CLOSE]

    def fatal(work, ids):
        is_office = any(each.text == "Queue?" for each in lifecycle.by_id(work.db, ids))
        (crashes.die if is_office else close)(work, ids)

    monkeypatch.setitem(ROUTES.bulk_deadlines, deadlines.CLOSE, fatal)
    crashes.chats.append(other.chat)
    await game.wait(hours=2)
    texts = "\n".join(await crashes.restart_until_it_lives())
    assert (
        "again in a day" in texts and "#1 Bugs?\nClosed" in texts and "Queue?\nClosed" not in texts
    )
    monkeypatch.setitem(ROUTES.bulk_deadlines, deadlines.CLOSE, close)
    await game.wait(days=1)
    assert "#1 Queue?\nClosed" in group.last.text
