"""A seeded contest, played through the chat. What people send never depends on what goes wrong."""

import asyncio
from collections import Counter
from random import Random

from benchmarks.faults.havoc import Calm
from bot.demo.standin import Message, Telegram, User
from storage.engine.database import Database
from storage.engine.errors import UNAVAILABLE
from storage.maintenance import backlogs
from tests.support.processes import until

Sent = tuple[int, str, tuple[float, ...]]
"""A question's number, a player's name, and six breaks."""

_WAVES = 5
_OPEN_FOR = 15


class Contest:
    def __init__(self, tg: Telegram, database: Database, seed: int, players: int) -> None:
        self._tg, self._database, self._random = tg, database, Random(seed)
        self._organiser = tg.add_user("Ada")
        self.players = [tg.add_user(f"Player {index:02}") for index in range(players)]
        self.group = tg.add_group("Office", self._organiser)
        self.sent: Counter[Sent] = Counter()

    async def play(self, questions: int, havoc: Calm) -> None:
        tg = self._tg
        tg.add_bot(self.group, self._organiser)
        for player in self.players:
            tg.join(self.group, player)
            tg.send(player, tg.private(player), "/start")
        await self._drained("inbox")
        havoc.begin()
        await self._order(havoc, "/contest Fault Cup | ends 7d")
        await self._order(havoc, "/team add Sales, Ops")
        teams = await until(lambda: self._post("Teams", "Join"), "the teams")
        async with havoc.step(any_order=True):
            for player in self.players:
                tg.tap(player, teams, self._random.choice(["Join Sales", "Join Ops"]))
        await self._drained("inbox")
        for number in range(1, questions + 1):
            play = self._on_schedule if number % 4 == 1 and number < questions else self._by_hand
            await play(number, havoc)
        await until(lambda: all(map(self.result, range(1, questions + 1))), "every result")
        await self._order(havoc, "/resolve 2 100")
        await self._drained("inbox", "deadline")
        await self._order(havoc, "/contest end")
        offer = await until(lambda: self._post("Fault Cup", "Yes"), "the offer to end it")
        async with havoc.step():
            tg.tap(self._organiser, offer, "Yes")
        await havoc.end()
        await until(self.finals, "the final standings")
        await self._drained("inbox", "deadline", "outbox")

    async def _by_hand(self, number: int, havoc: Calm) -> None:
        """Sealed forecasts and replies, with revisions; /resolve may overtake the last of them."""
        await self._order(havoc, f"/ask Question {number}? | range 0..200 | closes 2h")
        card = await until(lambda: self._card(number), f"card {number}")
        sealed = self._random.sample(self.players, len(self.players) // 3)
        link = await until(lambda: self._tap_forecast(sealed[0], card), "a Forecast link")
        async with havoc.step():
            for player in sealed:
                self._tg.follow(player, link)
        await self._drained("inbox")
        async with havoc.disaster(number - 1):
            self._wave(number, card, sealed)
        for wave in range(1, _WAVES + 1):
            async with havoc.step(any_order=True):
                self._wave(number, card, sealed)
                if wave == _WAVES:
                    self._say(f"/resolve {number} {self._random.randrange(20, 90)}")
        for _ in range(3):
            async with havoc.step():
                pass
        await self._drained("inbox")

    async def _on_schedule(self, number: int, havoc: Calm) -> None:
        """It closes and reveals its stored answer by itself, amid the later questions' faults."""
        fields = f"range 0..200 | closes {_OPEN_FOR}s | answer {self._random.randrange(20, 180)}"
        tg, ada = self._tg, self._organiser
        await self._drained("inbox", "outbox")
        tg.send(ada, tg.private(ada), f"/ask Question {number}? | {fields}")
        card = await until(lambda: self._card(number), f"card {number}", _OPEN_FOR - 2)
        for _ in range(_WAVES):
            self._wave(number, card, sealed=[])
        async with havoc.disaster(number - 1):
            pass
        for _ in range(_WAVES):
            async with havoc.step(any_order=True):
                pass
        await self._drained("inbox")

    def _wave(self, number: int, card: Message, sealed: list[User]) -> None:
        for player in self._random.sample(self.players, len(self.players) // 4):
            breaks = sorted(round(self._random.uniform(1, 199), 4) for _ in range(6))
            text = " ".join(f"{each:.4f}" for each in breaks)
            if player in sealed:
                self._tg.send(player, self._tg.private(player), text)
            else:
                self._tg.send(player, self.group, text, reply_to=card)
            self.sent[number, player.name, tuple(breaks)] += 1

    async def _tap_forecast(self, player: User, card: Message) -> str | None:
        """An answer to a tap may come too late, and then people tap again."""
        tap = self._tg.tap(player, card, "Forecast")
        for _ in range(200):
            if not tap.answered:
                await asyncio.sleep(0.02)
        return tap.url

    def _say(self, command: str) -> None:
        addressed = command.replace(" ", f"@{self._tg.bot.username} ", 1)
        self._tg.send(self._organiser, self.group, addressed)

    async def _order(self, havoc: Calm, command: str) -> None:
        async with havoc.step():
            self._say(command)
        await self._drained("inbox")

    async def _drained(self, *queues: str) -> None:
        async def are_empty() -> bool:
            if self._tg.pending_updates:
                return False
            try:
                now = self._tg.clock.now()
                found = await self._database.read(lambda db: backlogs.measure(db, now))
            except UNAVAILABLE:
                return False
            return not any(found[name].rows for name in queues)

        await until(are_empty, f"an empty {' and '.join(queues)}", within=240)

    def _post(self, words: str, button: str) -> Message | None:
        posts = (m for m in reversed(self.group.messages) if m.sender is self._tg.bot)
        fitting = (m for m in posts if words in m.text and any(button in b.text for b in m.buttons))
        return next(fitting, None)

    def _card(self, number: int) -> Message | None:
        return self._post(f"Question {number}?", "My forecast")

    def result(self, number: int) -> Message | None:
        return self._post(f"Question {number}?\n🎯 Answer", "My result")

    def finals(self) -> str:
        return next((m.text for m in self.group.messages if "final standings" in m.text), "")
