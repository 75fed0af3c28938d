"""The command line, as an operator and a host use it."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest
from aiohttp import ClientError, ClientSession

from bot.clock import Clock
from bot.demo.standin.feeds import FeedServer
from bot.demo.standin.methods import METHODS
from tests.support.live import hears, pip_install
from tests.support.processes import ROOT, SIXBREAK, environment, free_port, until

pytestmark = pytest.mark.slow


@pytest.fixture
def start(game, tmp_path):
    """Start a command in an empty folder, against the stand-in and the test's database."""

    @asynccontextmanager
    async def start(*command, **settings):
        await game.stop()
        given = game.settings
        ours = {"telegram_api_url": given.telegram_api_url, "database_url": given.database_url}
        ours["feeds_url"] = game.feeds_root
        env = environment(**{"telegram_bot_token": game.tg.token, **ours, **settings})
        process = await asyncio.create_subprocess_exec(
            *command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        try:
            yield process
        finally:
            if process.returncode is None:
                process.terminate()
            await asyncio.wait_for(process.wait(), 10)

    return start


async def outcome(started):
    async with started as process:
        output, _ = await asyncio.wait_for(process.communicate(), 60)
    return process.returncode, output.decode()


async def page(port, path):
    async def fetch():
        try:
            async with ClientSession() as http, http.get(f"http://127.0.0.1:{port}{path}") as reply:
                return reply.ok and await reply.text()
        except ClientError:
            return None

    return await until(fetch, path, within=60)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"telegram_bot_token": ""}, "TELEGRAM_BOT_TOKEN is not set"),
        ({"telegram_bot_token": "1:hunter2"}, "refused TELEGRAM_BOT_TOKEN"),
        ({"telegram_bot_token": "your hunter2/here"}, "refused TELEGRAM_BOT_TOKEN"),
        ({"database_url": "postgres://me:hunter2@127.0.0.1:{shut}/game"}, "Connection refused"),
        ({"database_url": "postgres://me:hunter2@127.0.0.1:{shut}/game?ssl=1"}, '"ssl"'),
        ({"database_url": "sqlite:///no/such/folder.db"}, "unable to open"),
        ({"database_url": "", "dyno": "web.1"}, "wipes its disk"),
        ({"port": "http"}, "PORT must be a number"),
        ({"port": "{taken}"}, "is in use"),
    ],
)
async def test_a_bad_start_gets_one_clear_line(start, settings, reason):
    with socket.create_server(("127.0.0.1", 0)) as taken, socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))
        ports = {"taken": taken.getsockname()[1], "shut": shut.getsockname()[1]}
        settings = {name: value.format(**ports) for name, value in settings.items()}
        code, output = await outcome(start(*SIXBREAK, "run", **settings))
    assert (code, output.count("\n")) == (1, 1), output
    assert reason in output and "hunter2" not in output


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
async def test_the_bot_stops_in_time_even_while_telegram_hangs(game, start, bo, stop, monkeypatch):
    await game.settle()
    async with start(*SIXBREAK, "run") as process:
        await bo.whispers("/help")
        await hears(bo.private, "/ranking")
        monkeypatch.setitem(METHODS, "sendMessage", lambda *_: asyncio.sleep(60))
        before = len(game.tg.calls)
        await bo.whispers("/help")
        await until(lambda: any(call.method == "sendMessage" for call in game.tg.calls[before:]))
        await asyncio.sleep(0.5)
        process.send_signal(stop)
        output, _ = await asyncio.wait_for(process.communicate(), 10)
    assert process.returncode == 0 and b"ERROR" not in output


async def test_a_game_moves_to_another_database_while_both_bots_run(
    game, start, group, card, ada, bo, empty_database_url
):
    await bo.replies(card, "20 35 42 48 60 95")
    async with start(*SIXBREAK, "run") as process:
        await process.stdout.readline()
        saved = await outcome(start(*SIXBREAK, "backup", "game.backup", telegram_bot_token=""))
    assert saved == (0, "Saved 1 group, 2 players, 1 question and 1 forecast to game.backup.\n")
    async with start(*SIXBREAK, "run", database_url=empty_database_url) as process:
        await process.stdout.readline()
        restore = (*SIXBREAK, "restore", "game.backup")
        assert (await outcome(start(*restore, database_url=empty_database_url)))[0] == 0
        await ada.says("/resolve 1 44")
        await hears(group, "Bo +90.1")
        code, output = await outcome(start(*restore, database_url=empty_database_url))
    assert code == 1 and "--replace" in output


async def test_the_doctor_checks_a_running_bot(game, start, group):
    feeds = FeedServer(Clock())
    async with feeds.serving() as root, start(*SIXBREAK, "run") as bot:
        await bot.stdout.readline()
        command = (*SIXBREAK, "doctor", "--chat", str(group.chat.id), "--feeds")
        code, output = await outcome(start(*command, feeds_url=root))
        assert code == 0 and bot.returncode is None, output
    for subject in ("token", "database", "card", "photo", "reaction", "weather", "earthquakes"):
        assert f"ok    {subject} " in output
    assert game.tg.token.partition(":")[2] not in output
    code, output = await outcome(start(*SIXBREAK, "doctor", telegram_bot_token="1:hunter2"))
    assert code == 1 and "FAIL  token" in output and "hunter2" not in output


@pytest.fixture(params=["pip from a wheel", "uv from a clone", "uv from a git URL"])
def installed(request, tmp_path_factory):
    """The `sixbreak` of a new virtual environment, which knows nothing of this checkout."""
    folder = tmp_path_factory.mktemp("install")
    pins = ("-q", "-c", ROOT / "requirements.txt")
    if request.param == "pip from a wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", folder, ROOT], check=True)
        pip_install(folder, *pins, *folder.glob("*.whl"))
    else:
        subprocess.run(["git", "clone", "-q", ROOT, folder / "clone"], check=True)
        source = "." if request.param == "uv from a clone" else f"git+{ROOT.as_uri()}"
        places = {"UV_TOOL_DIR": f"{folder}/tools", "UV_TOOL_BIN_DIR": f"{folder}/bin"}
        uv = [sys.executable, "-m", "uv", "tool", "install", "--python", sys.executable]
        subprocess.run(
            [*uv, *pins, source], cwd=folder / "clone", env=os.environ | places, check=True
        )
        shutil.rmtree(folder / "clone")
    return folder / "bin/sixbreak"


async def test_an_installed_package_runs_the_demo_and_the_bot(
    installed, game, start, empty_database_url
):
    port = free_port()
    async with start(installed, "demo", "--no-browser", port=port, pythonpath="") as process:
        assert b"The demo is at" in await asyncio.wait_for(process.stdout.readline(), 60)
        assert "<script" in await page(port, "/")
        assert "sendData" in await page(port, "/sliders/sliders.js")
    group = await game.group()
    async with start(installed, "run", database_url=empty_database_url, pythonpath=""):
        await until(lambda: group.posts, "the greeting")
        await group.owner.says("/ask@sixbreak_bot Queue? | range 0..200 | closes 99d")
        await hears(group, "#1 Queue?")
        await group.member("Bo").replies(group.card(1), "20 35 42 48 60 95")
        await group.owner.says("/resolve 1 44")
        await until(lambda: group.posts[-1].photo, "the chart")
    assert "Bo +90.1" in group.text
