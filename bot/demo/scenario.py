"""The demo's group and channel: their opening questions, the clock and the simulated players."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import floor, log10
from random import Random
from statistics import NormalDist

from bot.app import App
from bot.demo.standin import Chat, Message, Telegram, User
from bot.demo.standin.waiting import happens
from bot.telegram.buttons import Action, parse_callback_data
from bot.text.shared_buttons import FORECAST, JOIN_QUIZ, STEP_OUT
from questions.i18n import Text, _, join_text, load_language, pgettext, render
from questions.kinds import kind_of, notation_for
from questions.notation import YesNoNotation
from questions.parsing.commands.quiz import LONGEST
from questions.question import LEVELS, ScoringSpec
from questions.scoring.scale import value_at
from storage.messaging import outbox
from storage.tables import Question

# The count is FiveThirtyEight's (github.com/fivethirtyeight/data, bob-ross), under CC BY 4.0.
_OPENING = "/ask {} | range 0..403 | unit {} | closes 2h | answer 160 | source {}"
_OPENING_WORDS = (
    _("How many of the 403 paintings on Bob Ross’s show have a mountain?"),
    pgettext("a unit, after any number", "paintings"),
    "FiveThirtyEight (CC BY 4.0)",
)
_CHANNEL_QUESTION = _("Will it rain on Friday’s picnic?")

_CATCH_UP_TRIES = 60


@dataclass(frozen=True)
class Rival:
    name: Text
    spread: float  # the standard deviation of their belief, as a share of the range
    in_public: bool = False

    def forecast(self, question: str, spec: ScoringSpec) -> Text:
        """From a hunch. In public it is the 20% and 80% breaks, to show a newcomer that form."""
        hunch = Random(f"{self.name}{question}").uniform(0.3, 0.7)
        belief = NormalDist(hunch, self.spread)
        if not kind_of(spec).has_range:
            return YesNoNotation().chance(round(min(max(1 - belief.cdf(0.5), 0.05), 0.95), 2))
        places = [min(max(belief.inv_cdf(level), 0), 1) for level in LEVELS]
        write = notation_for(spec, "", "").unmistakable
        values = [write(_rounded(value, spec)) for value in value_at(places, spec).tolist()]
        if self.in_public:
            return _("{low} to {high}", low=values[1], high=values[4])
        return join_text("; ", values)


RIVALS = (
    Rival(_("Bold Bea (simulated)"), 0.04),
    Rival(_("Steady Stan (simulated)"), 0.12, in_public=True),
    Rival(_("Careful Cleo (simulated)"), 0.22),
)


class Scenario:
    opening_card: Message

    def __init__(self, tg: Telegram, app: Callable[[], App], code: str) -> None:
        """Everyone in it has their app set to the language `code`."""
        self.tg = tg
        self._app = app
        self.language = load_language(code)

        def person(name: Text) -> User:
            return tg.add_user(name.render(self.language), language=code)

        self.seats = {"organiser": person(_("Alex")), "member": person(_("Sam"))}
        # Whoever enters an answer is not ranked on it, so the first question is someone else's.
        self.host = person(_("Quinn (simulated)"))
        title = _("Friday Forecasters").render(self.language)
        self.group = tg.add_group(title, self.host, self.seats.values())
        tg.promote(self.group, self.seats["organiser"])
        self._rivals = {rival: person(rival.name) for rival in RIVALS}
        for user in self._rivals.values():
            tg.join(self.group, user)
        self._editor = person(_("Robin (simulated)"))
        self.channel = tg.add_channel(_("News channel").render(self.language), self._editor)
        tg.promote(self.channel, self.seats["organiser"])
        for user in (self.seats["member"], *self._rivals.values()):
            tg.join(self.channel, user)
        # How many of each chat's messages the rivals have read.
        self._read = {self.group: 0, self.channel: 0}
        self._wanted, self._opened = asyncio.Event(), asyncio.Event()

    def chats(self, user: User) -> dict[str, Chat]:
        return {"group": self.group, "private": self.tg.private(user), "channel": self.channel}

    async def opened(self) -> None:
        """The group starts only once someone looks at it."""
        self._wanted.set()
        await self._opened.wait()

    async def run(self) -> None:
        await self._wanted.wait()
        await asyncio.gather(self._open(), self._play_rivals())

    async def _open(self) -> None:
        tg, messages = self.tg, self.group.messages
        tg.add_bot(self.group, self.host)
        await happens(lambda: messages[-1].sender is tg.bot, within=30)
        words = (render(each, self.language) for each in _OPENING_WORDS)
        tg.send(self.host, tg.private(self.host), _OPENING.format(*words))
        if not await happens(lambda: any(map(is_open_card, messages)), within=30):
            raise RuntimeError(f"No question was posted: {tg.private(self.host).messages[-1].text}")
        self.opening_card = next(filter(is_open_card, messages))
        await happens(lambda: self._all_read)
        self._opened.set()

    async def open_channel(self) -> None:
        """Only once it is visited: with a second game, private commands ask which one is meant."""
        tg, organiser = self.tg, self.seats["organiser"]
        if self.channel.member(tg.bot).present:
            return
        if not organiser.started_bot:
            await self._wait_for_reply(tg.send(organiser, tg.private(organiser), "/start"))
        tg.add_bot(self.channel, organiser)
        question = _CHANNEL_QUESTION.render(self.language)
        tg.send(self._editor, tg.private(self._editor), f"/ask {question} | yes/no | closes 2h")

    async def skip(self, duration: timedelta | None) -> bool:
        """Move time on, by default to the next deadline; False if there is none."""
        # Telegram drops what has waited too long, so let everyone finish first.
        await happens(lambda: self._all_read and not self.tg.pending_updates)
        deadline = await self._next_deadline()
        until = deadline if duration is None else self.tg.clock.now() + duration
        if until is None:
            return False
        # To the bot, one leap over a drop would be an outage, and the drop would be missed.
        while deadline and deadline < until:
            self._skip_to(deadline)
            deadline = await self._deadline_after(deadline)
        self._skip_to(until)
        return True

    def _skip_to(self, moment: datetime) -> None:
        self.tg.clock.skip(max(moment - self.tg.clock.now(), timedelta()))

    async def _next_deadline(self) -> datetime | None:
        shared = (chat for chat in self.tg.chats.values() if chat.type != "private")
        other_languages = [chat.id for chat in shared if chat not in (self.group, self.channel)]
        return await self._app().next_deadline(other_languages)

    async def _deadline_after(self, passed: datetime) -> datetime | None:
        """The next one, once the bot and the rivals have done what `passed` set off."""
        for _try in range(_CATCH_UP_TRIES):
            await asyncio.sleep(0.05)
            deadline = await self._next_deadline()
            unsent = await self._app().database.read(lambda db: outbox.after(db, 0))
            is_idle = self._all_read and not (unsent or self.tg.pending_updates)
            if is_idle and (deadline is None or deadline > passed):
                break
        return deadline if deadline and deadline > passed else None

    @property
    def _all_read(self) -> bool:
        return all(read == len(chat.messages) for chat, read in self._read.items())

    async def _play_rivals(self) -> None:
        """They know only what a card shows, and play through the chat."""
        async with asyncio.TaskGroup() as later:
            while True:
                if not await happens(lambda: not self._all_read):
                    continue
                chat = next(chat for chat, read in self._read.items() if read < len(chat.messages))
                post = chat.messages[self._read[chat]]
                join = button_data(post, JOIN_QUIZ)
                if is_open_card(post):
                    at_once = RIVALS[:-1] if join else RIVALS
                    await asyncio.gather(*(self._answer(rival, post) for rival in at_once))
                    if join:
                        later.create_task(self._answer_last(RIVALS[-1], post))
                elif join:
                    await self._join_quiz(post, join)
                self._read[chat] += 1

    async def _answer_last(self, rival: Rival, card: Message) -> None:
        """Wait for the visitor or the last call, or a round would end as soon as it began."""
        private = self.tg.private(self._rivals[rival]).messages

        def is_time() -> bool:
            is_called = any(each.text.startswith("⏰") for each in private[seen:])
            return is_called or bool(others_in.search(card.text)) or not is_open_card(card)

        seen, others_in = len(private), re.compile(rf"✍️\D*{len(RIVALS)}\b")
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
        if not (forecast := button_data(card, FORECAST)):
            return
        question_id = parse_callback_data(forecast)[1][0]
        spec = await self._app().database.read(lambda db: db.get_one(Question, question_id).spec)
        numbers = rival.forecast(card.text.partition("\n")[0], spec).render(self.language)
        if rival.in_public and card.chat is self.group:
            tg.send(user, self.group, numbers, reply_to=card)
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


def _rounded(value: float, spec: ScoringSpec) -> float:
    """To about a hundredth of the range, as a person would."""
    size = value if spec.log else spec.high - spec.low
    return round(value, 1 - floor(log10(size / 5)))
