"""Simulated players. They know only what a card shows, and play through the chat."""

import asyncio
import re
from dataclasses import dataclass
from math import floor, log10
from random import Random
from statistics import NormalDist

from bot.demo.standin import Chat, Message, Telegram
from bot.demo.standin.waiting import happens
from bot.telegram.buttons import Action, parse_callback_data
from bot.text.shared_buttons import FORECAST, STEP_OUT
from questions.notation import Notation
from questions.parsing.numbers.single import number_readings, unmistakable
from questions.question import LEVELS, ScoringSpec
from questions.refusal import Refusal
from questions.scoring.scale import value_at

_NUMBER = r"(-?)[^\d\s]?(\d[\d.,]*(?:e-?\d+)?)"
_RANGE = re.compile(rf"^Range {_NUMBER} to {_NUMBER}(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Rival:
    name: str
    spread: float  # the standard deviation of their belief, as a share of the range
    in_public: bool = False

    def forecast(self, card: str) -> str | None:
        """Six numbers around a hunch, or None if the card shows no range they can read."""
        if not (spec := _spec(card)):
            return None
        hunch = Random(self.name + card.partition("\n")[0]).uniform(0.3, 0.7)
        belief = NormalDist(hunch, self.spread)
        places = [min(max(belief.inv_cdf(level), 0), 1) for level in LEVELS]
        values = [_rounded(value, spec) for value in value_at(places, spec).tolist()]
        return " ".join(unmistakable(value, Notation()) for value in values)


RIVALS = (
    Rival("Bold Bea (simulated)", 0.04),
    Rival("Steady Stan (simulated)", 0.12, in_public=True),
    Rival("Careful Cleo (simulated)", 0.22),
)


def button_data(message: Message, action: Action[int]) -> str | None:
    """What the message's button for this action sends, if it has one."""
    sent = (button.data for button in message.buttons if button.data)
    return next((data for data in sent if parse_callback_data(data)[0] == action), None)


def is_open_card(message: Message) -> bool:
    """A list of open questions also has Forecast buttons, but only a card can be stepped out of."""
    return bool(button_data(message, STEP_OUT))


class Rivals:
    def __init__(self, tg: Telegram, group: Chat) -> None:
        self._tg, self._group = tg, group
        self._users = {rival: tg.add_user(rival.name) for rival in RIVALS}
        self._read = 0
        for user in self._users.values():
            tg.join(group, user)

    @property
    def idle(self) -> bool:
        return self._read == len(self._group.messages)

    async def play(self) -> None:
        while True:
            if await happens(lambda: not self.idle):
                if is_open_card(card := self._group.messages[self._read]):
                    await asyncio.gather(*(self._answer(rival, card) for rival in RIVALS))
                self._read += 1

    async def _answer(self, rival: Rival, card: Message) -> None:
        tg, user = self._tg, self._users[rival]
        numbers, forecast = rival.forecast(card.text), button_data(card, FORECAST)
        if not numbers or not forecast:
            return
        if rival.in_public:
            tg.send(user, self._group, numbers, reply_to=card)
            return
        tap = tg.tap_data(user, card, forecast)
        if await happens(lambda: tap.answered) and tap.url:
            await self._wait_for_reply(tg.follow(user, tap.url))
            await self._wait_for_reply(tg.send(user, tg.private(user), numbers))

    async def _wait_for_reply(self, sent: Message) -> None:
        await happens(lambda: sent.chat.messages[-1] is not sent)


def _spec(card: str) -> ScoringSpec | None:
    try:
        low_sign, low, high_sign, high, rest = _RANGE.findall(card)[-1]
        ends = [number_readings(end, Notation())[0] for end in (low_sign + low, high_sign + high)]
        return ScoringSpec(ends[0], ends[1], log="log scale" in rest)
    except (IndexError, Refusal):
        return None


def _rounded(value: float, spec: ScoringSpec) -> float:
    """To about a hundredth of the range, as a person would."""
    size = value if spec.log else spec.high - spec.low
    return round(value, 1 - floor(log10(size / 5)))
