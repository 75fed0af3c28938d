"""Doing many things in one transaction, without letting one of them spoil the rest."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Generic, TypeVar

from storage.engine.errors import UNAVAILABLE

T = TypeVar("T")


class GroupCommit(Generic[T]):
    """Items that arrive while one commit is under way share the next."""

    def __init__(self, commit: Callable[[list[T]], Awaitable[None]]) -> None:
        self._commit = commit
        self._items: list[T] = []
        self._next: asyncio.Task[None] | None = None
        self._committing = asyncio.Lock()
        self.tasks: set[asyncio.Task[None]] = set()

    async def add(self, items: Iterable[T]) -> None:
        """Return once they are committed, or raise what the commit raised."""
        self._items += items
        if self._next is None:
            self._next = asyncio.create_task(self._commit_next())
            self.tasks.add(self._next)
            self._next.add_done_callback(self.tasks.discard)
        await asyncio.shield(self._next)

    async def _commit_next(self) -> None:
        async with self._committing:
            items, self._items, self._next = self._items, [], None
            await self._commit(items)


async def isolate_failures(
    items: list[T],
    attempt: Callable[[list[T]], Awaitable[object]],
    give_up: Callable[[T], Awaitable[None]],
) -> None:
    """If a batch fails, try its halves, until the item at fault stands alone. Outages pass."""
    try:
        await attempt(items)
    except UNAVAILABLE:
        raise
    except Exception:
        if middle := len(items) // 2:
            await isolate_failures(items[:middle], attempt, give_up)
            await isolate_failures(items[middle:], attempt, give_up)
        else:
            await give_up(items[0])
