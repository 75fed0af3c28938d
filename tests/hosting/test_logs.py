import subprocess
import sys

from bot.runtime import logs

TOKEN = "7000000006:stand-in-token-that-opens-nothing00"

# The secrets come in as an argument, since a traceback rightly shows lines of source.
EVERY_WAY_OUT = """
import asyncio, gc, logging, runpy, sys, threading, warnings

secrets = sys.argv[2]
runpy.run_path(sys.argv[1])["start_logging"]([secrets.split()[0].partition(":")[2]])

def fail(*_):
    try:
        raise KeyError(secrets)
    except KeyError as cause:
        error = ValueError(secrets)
        error.add_note(secrets)
        raise error from cause

class Dying:
    __del__ = fail

async def forgotten():
    fail()

async def main():
    asyncio.create_task(forgotten())
    asyncio.get_running_loop().call_soon(fail, secrets)
    await asyncio.sleep(0.01)
    gc.collect()

asyncio.run(main())
thread = threading.Thread(target=fail)
thread.start()
thread.join()
Dying()
warnings.warn(secrets)
logging.getLogger("aiohttp.server").error("Bad request %r", secrets)
logging.getLogger("bot.x").error("Too few %s %s", secrets)
logging.getLogger("bot.x").warning("Calling /bot%s/getMe", secrets.split()[0])
try:
    fail()
except ValueError as error:
    logging.getLogger("bot.x").exception("Set aside")
    raise ExceptionGroup(secrets, [error])
"""


def test_no_secret_reaches_the_log_by_any_way_out():
    command = [sys.executable, "-c", EVERY_WAY_OUT, logs.__file__, f"{TOKEN} 42.918273"]
    done = subprocess.run(command, capture_output=True, text=True)
    log = done.stdout + done.stderr
    assert "918273" not in log and "opens-nothing" not in log
    for report in (
        *("never retrieved", "Exception in callback", "A thread failed", "A clean-up failed"),
        *("UserWarning", "Bad request", "<secret>/getMe", "Set aside", "Crashed"),
        *("in fail", "KeyError, which led to"),
    ):
        assert report in log
    assert done.returncode == 1
