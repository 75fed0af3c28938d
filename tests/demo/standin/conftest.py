from datetime import UTC, datetime
from io import BytesIO

import pytest
from PIL import Image
from telegram import Bot
from telegram.request import HTTPXRequest

from bot.clock import Clock
from bot.demo.standin import Telegram


@pytest.fixture
def tg():
    return Telegram(Clock(datetime(2027, 1, 4, 9, tzinfo=UTC)))


@pytest.fixture
async def api(tg):
    """python-telegram-bot's own client, pointed at the stand-in."""
    # Loading certificates would take longer than the tests, and the stand-in is plain HTTP.
    request = HTTPXRequest(httpx_kwargs={"verify": False, "trust_env": False})
    async with (
        tg.serving() as url,
        Bot(tg.token, f"{url}/bot", f"{url}/file/bot", request, request) as bot,
    ):
        yield bot


@pytest.fixture
def ada(tg):
    return tg.add_user("Ada")


@pytest.fixture
def bo(tg):
    return tg.add_user("Bo")


@pytest.fixture
def room(tg, ada, bo):
    """Ada's supergroup, with Bo and the bot in it, and no update waiting."""
    chat = tg.add_group("Office", ada, [bo])
    tg.add_bot(chat, ada)
    tg.updates.waiting().clear()
    return chat


@pytest.fixture
def heard(api):
    """Fetches and confirms the waiting updates."""

    async def fetch():
        updates = await api.get_updates()
        if updates:
            await api.get_updates(max(update.update_id for update in updates) + 1)
        return updates

    return fetch


@pytest.fixture
def png():
    picture = BytesIO()
    Image.new("RGB", (40, 30)).save(picture, "png")
    return picture.getvalue()
