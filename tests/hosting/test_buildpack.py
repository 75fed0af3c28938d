"""A first day on a Procfile host: real time, flood limits, and only requirements.txt installed."""

import asyncio
import shutil
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from bot.clock import Clock
from bot.demo.standin import Telegram
from bot.demo.standin.feeds import FeedServer
from storage.engine.database import Database
from storage.maintenance import backlogs
from tests.support import signatures
from tests.support.harness import Game
from tests.support.live import hears, pip_install
from tests.support.processes import ROOT, environment, free_port, until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """The tracked files, with their requirements in `python/`."""
    folder = tmp_path_factory.mktemp("app")
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    pip_install(folder / "python", "-q", "-r", folder / "requirements.txt")
    assert not (folder / "python/bin/sixbreak").exists()
    return folder


@pytest.fixture
async def host(app, empty_database_url):
    """A game whose bot is the Procfile's web process, behind a webhook."""
    clock, port = Clock(), free_port()
    tg = Telegram(clock, flood_limits=True)
    async with tg.serving() as api_url, FeedServer(clock).serving() as feeds_url:
        env = environment(
            telegram_bot_token=tg.token,
            telegram_api_url=api_url,
            feeds_url=feeds_url,
            database_url=empty_database_url,
            public_url=f"http://127.0.0.1:{port}",
            port=port,
            dyno="web.1",
            path=f"{app}/python/bin:/usr/bin:/bin",
        )
        del env["PYTHONPATH"]
        async with honcho("release", app, env) as release:
            output, _ = await asyncio.wait_for(release.communicate(), 60)
        assert release.returncode == 0 and b"The database has schema" in output, output
        async with honcho("web", app, env) as web:
            await until(lambda: tg.webhook or web.returncode is not None, "the webhook", within=60)
            assert web.returncode is None, await web.stdout.read()
            yield Game(tg, clock, api_url, feeds_url, empty_database_url)
        log = (await web.stdout.read()).decode()
    assert "ERROR" not in log and "WARNING" not in log, log


@asynccontextmanager
async def honcho(name, app, env):
    command = (sys.executable, "-m", "honcho", "start", name)
    process = await asyncio.create_subprocess_exec(
        *command, cwd=app, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await asyncio.wait_for(process.wait(), 15)


async def test_a_team_contest_in_berlin_is_played_with_no_call_refused(host):
    tg, group = host.tg, await host.group()
    ada, bo, cy = group.owner, group.member("Bo"), group.member("Cy")

    async def order(command, answer):
        await ada.says(command.replace(" ", "@sixbreak_bot ", 1))
        await hears(group, answer)
        return next(post for post in group.posts if answer in post.text)

    async def taps(person, message, label):
        tap = await person.taps(message, label)
        await until(lambda: tap.answered, label, within=15)
        return tap

    await order("/settings zone Berlin", "Europe/Berlin")
    await order("/contest Winter Cup | ends 7d", "Winter Cup")
    teams = await order("/team add Sales, Ops", "Sales")
    await taps(bo, teams, "Join Sales")
    await taps(cy, teams, "Join Ops")
    card = await order("/ask How long is the queue? | range 0..200 | closes 2h", "#1 How long")
    assert "date_time" in [entity["type"] for entity in card.entities]

    tg.follow(bo.user, (await taps(bo, card, "Forecast")).url)
    await bo.whispers("20 35 42 48 60 95")
    await hears(bo.private, "Saved")
    reply = await cy.replies(card, "60 90 100 110 130 190")
    await until(lambda: reply.reaction, "the reaction", within=15)
    await order("/resolve 1 44", "1. Bo")
    await hears(bo.private, "You scored")
    finals = await order("/contest end now", "final standings")
    assert finals.text.index("Bo") < finals.text.index("Cy")
    assert finals.text.index("Sales") < finals.text.index("Ops")

    database = Database(host.settings.database_url)

    async def all_sent():
        found = await database.read(lambda db: backlogs.measure(db, host.clock.now()))
        return not found["outbox"].rows

    await until(all_sent, "the last messages")
    database.close()
    assert any(post.photo for post in group.posts) and "Answer: 44" in card.text
    assert [(call.method, call.description) for call in tg.calls if call.description] == []
    assert signatures.violations(tg.calls) == []
