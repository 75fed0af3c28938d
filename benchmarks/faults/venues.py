"""The chats that a contest is played in, each with its own organiser and players."""

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import NamedTuple

from benchmarks.faults.kinds import YES_NO, Kind, Typed, chance
from bot.demo.standin import Message, Telegram, User
from tests.support.processes import until

REASONS = ("my hunch says so", "the rumour mill agrees")
_TAPPED_PERCENTS = (5, 15, 30, 50, 70, 85, 95)


class Sent(NamedTuple):
    """A forecast. Its player's name tells the venue."""

    number: int
    player: str
    given: tuple[float, ...]
    reason: str | None


@dataclass
class Asked:
    """An open question, and who answers it in private."""

    number: int
    kind: Kind
    card: Message
    sealed: list[User] = field(default_factory=list)
    latest: dict[int, tuple[float, ...]] = field(default_factory=dict)

    def revision(self, player: User, draw: Callable[[], Typed]) -> Typed:
        """Never the forecast that stands, which the bot need not store again."""
        text, given = draw()
        while given == self.latest.get(player.id):
            text, given = draw()
        self.latest[player.id] = given
        return text, given


class Venue:
    def __init__(
        self, tg: Telegram, random: Random, title: str, players: int, *, is_channel: bool = False
    ) -> None:
        self._tg, self._random, self.is_channel = tg, random, is_channel
        self.organiser = tg.add_user(f"{title} organiser")
        self.players = [tg.add_user(f"{title} player {index:02}") for index in range(players)]
        self.chat = (tg.add_channel if is_channel else tg.add_group)(title, self.organiser)
        self.questions = 0
        self.sent: Counter[Sent] = Counter()

    def open(self) -> None:
        self._tg.add_bot(self.chat, self.organiser)
        for user in self.players:
            self._tg.join(self.chat, user)
        for user in (self.organiser, *self.players):
            self.whisper(user, "/start")

    def whisper(self, user: User, text: str) -> None:
        self._tg.send(user, self._tg.private(user), text)

    def order(self, command: str) -> None:
        if self.is_channel:
            self.whisper(self.organiser, command)
        else:
            addressed = command.replace(" ", f"@{self._tg.bot.username} ", 1)
            self._tg.send(self.organiser, self.chat, addressed)

    def post(self, *words: str, button: str = "") -> Message | None:
        """The bot's latest that has all the words, and the button."""
        posts = (m for m in reversed(self.chat.messages) if m.sender is self._tg.bot)
        worded = (m for m in posts if all(word in m.text for word in words))
        fitting = (m for m in worded if not button or any(button in b.text for b in m.buttons))
        return next(fitting, None)

    async def next_card(self, kind: Kind) -> Asked:
        self.questions = number = self.questions + 1
        card = await until(
            lambda: self.post(f"Question {number}?", button="My forecast"),
            f"card {number} in {self.chat.title}",
        )
        return Asked(number, kind, card)

    def has_every_result(self) -> bool:
        numbers = range(1, self.questions + 1)
        return all(self.post(f"Question {number}?", "🎯 Answer") for number in numbers)

    def finals(self) -> str:
        return post.text if (post := self.post("final standings")) else ""

    def choose_sealed(self, asked: Asked) -> None:
        """A channel takes no replies, so all but those who can tap answer in private."""
        is_the_only_way = self.is_channel and asked.kind is not YES_NO
        count = len(self.players) if is_the_only_way else len(self.players) // 3
        asked.sealed = self._random.sample(self.players, count)

    async def forecast_link(self, asked: Asked) -> str:
        """An answer to a tap may come too late, and then people tap again."""

        async def tap_forecast(player: User) -> str | None:
            tap = self._tg.tap(player, asked.card, "Forecast")
            for _ in range(200):
                if not tap.answered:
                    await asyncio.sleep(0.02)
            return tap.url

        # A subscriber whom the bot has never seen is refused if Telegram will not vouch for them.
        are_strangers = self.is_channel and asked.number == 1
        tappers = asked.sealed if are_strangers else asked.sealed[:1]
        links = (until(partial(tap_forecast, each), "a Forecast link") for each in tappers)
        return str((await asyncio.gather(*links))[0])

    def wave(self, asked: Asked) -> None:
        for player in self._random.sample(self.players, len(self.players) // 4):
            self.forecast(asked, player)

    def forecast(self, asked: Asked, player: User) -> None:
        random, is_sealed, reason = self._random, player in asked.sealed, None
        may_tap = asked.kind is YES_NO and not is_sealed
        if may_tap and (self.is_channel or random.random() < 2 / 3):
            label, given = asked.revision(player, lambda: chance(random.choice(_TAPPED_PERCENTS)))
            self._tg.tap(player, asked.card, label)
        else:
            text, given = asked.revision(player, lambda: asked.kind.forecast(random))
            # A later tap could carry the reason over.
            if not may_tap and random.random() < 1 / 3:
                reason = random.choice(REASONS)
                text += f" because {reason}"
            if is_sealed:
                self.whisper(player, text)
            else:
                self._tg.send(player, self.chat, text, reply_to=asked.card)
        self.sent[Sent(asked.number, player.name, given, reason)] += 1
