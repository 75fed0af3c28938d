"""Waiting for a condition, by polling it."""

import asyncio
from collections.abc import Callable


async def happens(condition: Callable[[], object], within: float = 5) -> bool:
    deadline = asyncio.get_running_loop().time() + within
    while not condition():
        if asyncio.get_running_loop().time() > deadline:
            return False
        await asyncio.sleep(0.02)
    return True
