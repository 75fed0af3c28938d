"""The demo's group: its opening question, its clock and its simulated players."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from math import floor, log10
from random import Random
from statistics import NormalDist

from dateutil.parser import parse

from bot.demo.standin import Message, Telegram
from bot.demo.standin.waiting import happens
from bot.telegram.buttons import Action, parse_callback_data
from bot.text.shared_buttons import FORECAST, JOIN_QUIZ, STEP_OUT
from questions.notation import Notation
from questions.parsing.commands.quiz import LONGEST
from questions.parsing.numbers.single import number_readings
from questions.question import LEVELS, ScoringSpec
from questions.refusal import Refusal
from questions.scoring.scale import value_at

# The count is FiveThirtyEight's (github.com/fivethirtyeight/data, bob-ross), under CC BY 4.0.
OPENING = (
    "/ask How many of the 403 paintings on Bob Ross’s show have a mountain?"
    " | range 0..403 | unit paintings | closes 2h | answer 160"
    " | source FiveThirtyEight (CC BY 4.0)"
)
_NUMBER = r"(-?)[^\d\s]?(\d[\d.,]*(?:e-?\d+)?)"
_RANGE = re.compile(rf"^Range {_NUMBER} to {_NUMBER}(.*)", re.MULTILINE)
_DATES = re.compile(r"^Range (\d+ \w{3}) (?:(\d{4}) )?to (\d+ \w{3}) (\d{4})", re.MULTILINE)


@dataclass(frozen=True)
class Rival:
    name: str
    spread: float  # the standard deviation of their belief, as a share of the range
    in_public: bool = False

    def forecast(self, card: str) -> str | None:
        """Six values or a chance, from a hunch. None if the card shows no range they can read."""
        hunch = Random(self.name + card.partition("\n")[0]).uniform(0.3, 0.7)
        belief = NormalDist(hunch, self.spread)
        if "\nYes or no" in card:
            return f"{min(max(1 - belief.cdf(0.5), 0.05), 0.95):.0%}"
        places = [min(max(belief.inv_cdf(level), 0), 1) for level in LEVELS]
        if dates := _date_range(card):
            first, last = dates
            return " ".join(str(first + (last - first) * place) for place in places)
        if not (spec := _spec(card)):
            return None
        values = [_rounded(value, spec) for value in value_at(places, spec).tolist()]
        return " ".join(str(Notation().unmistakable(value)) for value in values)


RIVALS = (
    Rival("Bold Bea (simulated)", 0.04),
    Rival("Steady Stan (simulated)", 0.12, in_public=True),
    Rival("Careful Cleo (simulated)", 0.22),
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
        self._rivals = {rival: tg.add_user(rival.name) for rival in RIVALS}
        for user in self._rivals.values():
            tg.join(self.group, user)
        self._read = 0  # how many of the group's messages the rivals have read
        self.opened = asyncio.Event()

    async def open(self) -> None:
        tg, messages = self.tg, self.group.messages
        tg.add_bot(self.group, self.host)
        await happens(lambda: messages[-1].sender is tg.bot, within=30)
        tg.send(self.host, tg.private(self.host), OPENING)
        if not await happens(lambda: any(map(is_open_card, messages)), within=30):
            raise RuntimeError(f"No question was posted: {tg.private(self.host).messages[-1].text}")
        self.opening_card = next(filter(is_open_card, messages))
        await happens(lambda: self._all_read)
        self.opened.set()

    async def skip(self, duration: timedelta | None) -> bool:
        """Move time on, by default to the next deadline; False if there is none."""
        # Telegram drops what has waited too long, so let everyone finish first.
        await happens(lambda: self._all_read and not self.tg.pending_updates)
        if duration is None:
            if not (deadline := await self.next_deadline()):
                return False
            duration = max(deadline - self.tg.clock.now(), timedelta())
        self.tg.clock.skip(duration)
        return True

    @property
    def _all_read(self) -> bool:
        return self._read == len(self.group.messages)

    async def play_rivals(self) -> None:
        """They know only what a card shows, and play through the chat."""
        async with asyncio.TaskGroup() as later:
            while True:
                if not await happens(lambda: not self._all_read):
                    continue
                post = self.group.messages[self._read]
                join = button_data(post, JOIN_QUIZ)
                if is_open_card(post):
                    at_once = RIVALS[:-1] if join else RIVALS
                    await asyncio.gather(*(self._answer(rival, post) for rival in at_once))
                    if join:
                        later.create_task(self._answer_last(RIVALS[-1], post))
                elif join:
                    await self._join_quiz(post, join)
                self._read += 1

    async def _answer_last(self, rival: Rival, card: Message) -> None:
        """Wait for the visitor or the last call, or a round would end as soon as it began."""
        private = self.tg.private(self._rivals[rival]).messages

        def is_time() -> bool:
            is_called = any(each.text.startswith("⏰") for each in private[seen:])
            return is_called or f"{len(RIVALS)} forecasts" in card.text or not is_open_card(card)

        seen = len(private)
        if await happens(is_time, within=LONGEST.total_seconds()) and is_open_card(card):
            await self._answer(rival, card)

    async def _join_quiz(self, lobby: Message, join: str) -> None:
        taps = {user: self.tg.tap_data(user, lobby, join) for user in self._rivals.values()}
        await happens(lambda: all(tap.answered for tap in taps.values()))
        for user, tap in taps.items():
            if tap.url:
                await self._wait_for_reply(self.tg.follow(user, tap.url))

    async def _answer(self, rival: Rival, card: Message) -> None:
        tg, user = self.tg, self._rivals[rival]
        numbers, forecast = rival.forecast(card.text), button_data(card, FORECAST)
        if not numbers or not forecast:
            return
        if rival.in_public:
            # The 20% and 80% breaks, which show a newcomer the short form.
            tg.send(user, self.group, " to ".join(numbers.split()[1::3]) or numbers, reply_to=card)
            return
        tap = tg.tap_data(user, card, forecast)
        if await happens(lambda: tap.answered) and tap.url:
            await self._wait_for_reply(tg.follow(user, tap.url))
            await self._wait_for_reply(tg.send(user, tg.private(user), numbers))

    async def _wait_for_reply(self, sent: Message) -> None:
        await happens(lambda: sent.chat.messages[-1] is not sent)


def button_data(message: Message, action: Action[int]) -> str | None:
    """What the message's button for this action sends, if it has one."""
    sent = (button.data for button in message.buttons if button.data)
    return next((data for data in sent if parse_callback_data(data)[0] == action), None)


def is_open_card(message: Message) -> bool:
    """A list of open questions also has Forecast buttons, but only a card can be stepped out of."""
    return bool(button_data(message, STEP_OUT))


def _spec(card: str) -> ScoringSpec | None:
    try:
        low_sign, low, high_sign, high, rest = _RANGE.findall(card)[-1]
        ends = [number_readings(end, Notation())[0] for end in (low_sign + low, high_sign + high)]
        return ScoringSpec(ends[0], ends[1], log="log scale" in rest)
    except (IndexError, Refusal):
        return None


def _date_range(card: str) -> tuple[date, date] | None:
    try:
        first, first_year, last, year = _DATES.findall(card)[-1]
        return parse(f"{first} {first_year or year}").date(), parse(f"{last} {year}").date()
    except (IndexError, ValueError):
        return None


def _rounded(value: float, spec: ScoringSpec) -> float:
    """To about a hundredth of the range, as a person would."""
    size = value if spec.log else spec.high - spec.low
    return round(value, 1 - floor(log10(size / 5)))
