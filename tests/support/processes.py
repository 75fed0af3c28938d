"""Starting real processes and waiting for them, in tests and in benchmarks."""

import asyncio
import inspect
import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


ROOT = Path(__file__).parents[2]
SIXBREAK = (sys.executable, "-m", "bot")
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "OPENBLAS_CORETYPE")


def environment(**settings: object) -> dict[str, str]:
    """None of the developer's own settings, so that no run can reach a real bot or database."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    given = {name.upper(): str(value) for name, value in settings.items()}
    return inherited | {"PYTHONPATH": str(ROOT), "LISTEN_ADDRESS": "127.0.0.1"} | given


async def until(condition: Callable[[], Any], what: str = "", within: float = 120) -> Any:
    """The first true value of a plain or async function."""
    give_up = asyncio.get_running_loop().time() + within
    while asyncio.get_running_loop().time() < give_up:
        value = condition()
        if value := await value if inspect.isawaitable(value) else value:
            return value
        await asyncio.sleep(0.02)
    raise TimeoutError(f"Waited {within} s for {what or condition}")
