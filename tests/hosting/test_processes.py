"""The command line, as an operator and a host use it."""

import asyncio
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from aiohttp import ClientError, ClientSession

from benchmarks.faults.postgres import free_port
from benchmarks.faults.processes import ROOT, SIXBREAK, environment, until
from tests.hosting.live import hears

pytestmark = pytest.mark.slow


@pytest.fixture
def start(game, tmp_path):
    """Start a command in an empty folder, against the stand-in and the test's database."""

    @asynccontextmanager
    async def start(*command, **settings):
        await game.stop()
        given = game.settings
        ours = {"telegram_api_url": given.telegram_api_url, "database_url": given.database_url}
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
async def test_the_bot_stops_in_time_even_while_telegram_hangs(game, start, bo, stop):
    await game.settle()
    async with start(*SIXBREAK, "run") as process:
        await bo.whispers("/help")
        await hears(bo.private, "/ranking")
        await until(lambda: game.tg.calls[-1].status or game.tg.calls[-1].method == "getUpdates")
        await bo.whispers("/help")
        game.tg.latency, before = 60, len(game.tg.calls)
        await until(lambda: len(game.tg.calls) > before)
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
        await hears(group, "Bo +85.0")
        code, output = await outcome(start(*restore, database_url=empty_database_url))
    assert code == 1 and "--replace" in output


async def test_the_procfile_runs_under_honcho(start, bo, empty_database_url, tmp_path):
    script = tmp_path / "sixbreak"
    script.write_text(f'#!/bin/sh\nexec {" ".join(SIXBREAK)} "$@"\n')
    script.chmod(0o755)
    port = free_port()
    settings = {"path": f"{tmp_path}:/usr/bin:/bin", "database_url": empty_database_url}
    shutil.copy(ROOT / "Procfile", tmp_path)
    honcho = (sys.executable, "-m", "honcho", "start")
    code, output = await outcome(start(*honcho, "release", **settings))
    assert code == 0 and "The database has schema" in output
    async with start(*honcho, "web", port=port, **settings):
        assert '"ok"' in await page(port, "/health")
        await bo.whispers("/help")
        await hears(bo.private, "/ranking")


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path_factory):
    """The `sixbreak` of a new virtual environment, which knows nothing of this checkout."""
    folder = tmp_path_factory.mktemp(request.param)
    source = f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        subprocess.run([sys.executable, "-m", "build", "-o", folder, ROOT], check=True)
        (source,) = folder.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python", "install", "-q"]
    subprocess.run([*pip, "--no-compile", "-c", ROOT / "requirements.txt", source], check=True)
    return Path(folder, "venv/bin/sixbreak")


async def test_an_installed_package_runs_the_demo_and_the_bot(
    installed, game, start, empty_database_url
):
    port = free_port()
    async with start(installed, "demo", "--no-browser", port=port, pythonpath="") as process:
        assert b"The demo is at" in await asyncio.wait_for(process.stdout.readline(), 60)
        assert "<script" in await page(port, "/")
    group = await game.group()
    async with start(installed, "run", database_url=empty_database_url, pythonpath=""):
        await until(lambda: group.posts, "the greeting")
        await group.owner.says("/ask@sixbreak_bot Queue? | range 0..200 | closes 99d")
        await hears(group, "#1 Queue?")
        await group.member("Bo").replies(group.card(1), "20 35 42 48 60 95")
        await group.owner.says("/resolve 1 44")
        await until(lambda: group.posts[-1].photo, "the chart")
    assert "Bo +85.0" in group.text
