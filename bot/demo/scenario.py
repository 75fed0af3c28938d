"""The demo's group, its members, its opening question and its clock."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta

from bot.demo.rivals import Rivals, is_open_card
from bot.demo.standin import Message, Telegram
from bot.demo.standin.waiting import happens

# The count is FiveThirtyEight's (github.com/fivethirtyeight/data, bob-ross), under CC BY 4.0.
OPENING = (
    "/ask How many of the 403 paintings on Bob Ross’s show have a mountain?"
    " | range 0..403 | unit paintings | closes 2h | answer 160"
    " | source FiveThirtyEight (CC BY 4.0)"
)


class Scenario:
    opening_card: Message

    def __init__(
        self, tg: Telegram, next_deadline: Callable[[], Awaitable[datetime | None]]
    ) -> None:
        self.tg = tg
        self.next_deadline = next_deadline
        self.seats = {"organiser": tg.add_user("Alex"), "member": tg.add_user("Sam")}
        # Whoever enters an answer is not ranked on it, so the first question is someone else's.
        self.host = tg.add_user("Quinn (simulated)")
        self.group = tg.add_group("Friday Forecasters", self.host, self.seats.values())
        tg.promote(self.group, self.seats["organiser"])
        self.rivals = Rivals(tg, self.group)
        self.opened = asyncio.Event()

    async def open(self) -> None:
        tg, messages = self.tg, self.group.messages
        tg.add_bot(self.group, self.host)
        await happens(lambda: messages[-1].sender is tg.bot, within=30)
        tg.send(self.host, tg.private(self.host), OPENING)
        if not await happens(lambda: any(map(is_open_card, messages)), within=30):
            raise RuntimeError(f"No question was posted: {tg.private(self.host).messages[-1].text}")
        self.opening_card = next(filter(is_open_card, messages))
        await happens(lambda: self.rivals.idle)
        self.opened.set()

    async def skip(self, duration: timedelta | None) -> bool:
        """Move time on, by default to the next deadline; False if there is none."""
        # Telegram drops what has waited too long, so let everyone finish first.
        await happens(lambda: self.rivals.idle and not self.tg.pending_updates)
        if duration is None:
            if not (deadline := await self.next_deadline()):
                return False
            duration = max(deadline - self.tg.clock.now(), timedelta())
        self.tg.clock.skip(duration)
        return True
