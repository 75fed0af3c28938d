"""A seeded contest, played through the chat. What people send never depends on what goes wrong.

A team contest runs in a group, with its questions asked in a channel too, and a quiz beside them.
"""

from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from datetime import timedelta
from random import Random

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.orm import Session
from sqlmodel import col

from benchmarks.faults.havoc import Calm
from benchmarks.faults.kinds import DATE, NUMBER, YES_NO, Kind
from benchmarks.faults.venues import Asked, Sent, Venue
from bot.demo.standin import Telegram
from storage.engine.database import Database
from storage.engine.errors import UNAVAILABLE
from storage.maintenance import backlogs
from storage.tables import Question, QuizPlayer
from tests.support.processes import until

_WAVES = 5
_OPEN_FOR = 15
_QUIZ_PACK = b"""question,kind,low,high,answer
Question 1?,number,0,200,44
Question 2?,yes/no,,,yes
"""
_FAST, _SLOW = timedelta(hours=1), timedelta(hours=-1)
# The bot's clock during each wave of a yes/no question, whose taps it has to date by itself.
_CLOCK_ERRORS = (None, _FAST, _SLOW, _FAST, None)


class Contest:
    def __init__(
        self, tg: Telegram, database: Database, havoc: Calm, seed: int, players: int
    ) -> None:
        self._tg, self._database, self._havoc, self._random = tg, database, havoc, Random(seed)
        self.office = Venue(tg, self._random, "Office", players)
        self.channel = Venue(tg, self._random, "News", players // 2, is_channel=True)
        self.pub = Venue(tg, self._random, "Pub", players // 2)
        self.venues = (self.office, self.channel, self.pub)

    @property
    def sent(self) -> Counter[Sent]:
        return sum((venue.sent for venue in self.venues), Counter())

    async def play(self, cycles: int) -> None:
        """Each cycle has four questions. The quiz's rounds open and close amid the first two."""
        tg, office, havoc = self._tg, self.office, self._havoc
        for venue in self.venues:
            venue.open()
        await self._queue_quiz()
        havoc.begin()
        await self._start_contest_and_quiz()
        for cycle in range(cycles):
            for kind, quiz_kind in ((NUMBER, NUMBER), (DATE, YES_NO)):
                if cycle == 0:
                    await self._quiz_round(quiz_kind)
                await self._by_hand(kind)
            await until(self.pub.finals, "the quiz's final standings")
            await self._on_schedule()
            await self._by_hand(YES_NO)
        await until(office.has_every_result, "every result in the group", within=240)
        await self._order("/resolve 1 100", office, self.channel)
        await self._drained("inbox", "deadline")
        await self._order("/contest end", office)
        offer = await until(lambda: office.post("Fault Cup", button="Yes"), "the offer to end it")
        async with havoc.step():
            tg.tap(office.organiser, offer, "Yes")
        await havoc.end()
        await until(office.finals, "the final standings")
        await self._drained("inbox", "deadline", "outbox")

    async def _queue_quiz(self) -> None:
        tg, host = self._tg, self.pub.organiser
        chat = tg.private(host)
        await self._drained("inbox")
        tg.upload(host, chat, "quiz.csv", _QUIZ_PACK)
        previews = await until(
            lambda: [m for m in chat.messages if m.buttons and "Question 1?" in m.text],
            "the pack's preview",
        )
        tg.tap(host, previews[0], previews[0].buttons[0].text)
        await self._drained("inbox")

    async def _start_contest_and_quiz(self) -> None:
        tg, office, pub = self._tg, self.office, self.pub
        await self._order("/contest Fault Cup | ends 7d", office)
        await self._order("/team add Sales, Ops", office)
        # A round closes once all have answered. Its length only outlasts any fault.
        await self._order("/quiz 2 10m queue", pub)
        teams = await until(lambda: office.post("Teams", button="Join"), "the teams")
        lobby = await until(lambda: pub.post(button="Start"), "the quiz's lobby")
        async with self._havoc.step(any_order=True):
            for player in office.players:
                tg.tap(player, teams, self._random.choice(["Join Sales", "Join Ops"]))
            for player in pub.players:
                tg.tap(player, lobby, "Join")
        await self._drained("inbox")
        await self._order("/quiz start", pub)

    async def _quiz_round(self, kind: Kind) -> None:
        asked = await self._next_card(self.pub, kind)
        await self._none(col(QuizPlayer.awaits_round), "the round to reach its players")
        self.pub.choose_sealed(asked)
        async with self._havoc.step(any_order=True):
            for player in self.pub.players:
                self.pub.forecast(asked, player)
        await self._drained("inbox")

    async def _by_hand(self, kind: Kind) -> None:
        """Sealed forecasts, replies and taps, with revisions; /resolve may overtake the last."""
        havoc, venues = self._havoc, (self.office, self.channel)
        async with havoc.step():
            for venue in venues:
                venue.order(f"/ask Question {venue.questions + 1}? | {kind.fields} | closes 5h")
        asked = {venue: await self._next_card(venue, kind) for venue in venues}
        await self._follow_links(asked)
        async with havoc.disaster():
            for venue in venues:
                venue.wave(asked[venue])
        for wave, error in enumerate(_CLOCK_ERRORS, 1):
            if kind is YES_NO:
                # A tap that is overtaken by its player's next forecast is refused, and not stored.
                await self._drained("inbox")
            clock = self._clock_off_by(error) if error and kind is YES_NO else nullcontext()
            async with clock, havoc.step(any_order=True):
                for venue in venues:
                    venue.wave(asked[venue])
                    if wave == _WAVES:
                        venue.order(f"/resolve {asked[venue].number} {kind.answer(self._random)}")
        await self._idle(3)
        await self._drained("inbox")

    async def _follow_links(self, asked: dict[Venue, Asked]) -> None:
        for venue, question in asked.items():
            venue.choose_sealed(question)
        links = {venue: await venue.forecast_link(question) for venue, question in asked.items()}
        async with self._havoc.step():
            for venue, link in links.items():
                for player in asked[venue].sealed:
                    self._tg.follow(player, link)
        await self._drained("inbox")

    async def _on_schedule(self) -> None:
        """It closes and reveals its stored answer by itself, while the clock is set to and fro."""
        office = self.office
        fields = f"{NUMBER.fields} | closes {_OPEN_FOR}s | answer {NUMBER.answer(self._random)}"
        office.whisper(office.organiser, f"/ask Question {office.questions + 1}? | {fields}")
        asked = await office.next_card(NUMBER)
        for _ in range(_WAVES):
            office.wave(asked)
        async with self._havoc.disaster():
            pass
        await self._cards_recorded()
        for error in (_FAST, _SLOW):
            async with self._clock_off_by(error):
                await self._idle(2)
        # Until its time is up, the bot could ask which question a private forecast is for.
        in_time = col(Question.stored_answer).is_not(None) & col(Question.quiz_round).is_(None)
        await self._until(
            lambda db: not _any(db, in_time & (col(Question.closes_at) > self._tg.clock.now())),
            "the scheduled close",
        )

    async def _next_card(self, venue: Venue, kind: Kind) -> Asked:
        asked = await venue.next_card(kind)
        await self._cards_recorded()
        return asked

    async def _cards_recorded(self) -> None:
        await self._none(col(Question.card_due_by).is_not(None), "the bot to record its cards")

    @asynccontextmanager
    async def _clock_off_by(self, error: timedelta) -> AsyncIterator[None]:
        with self._havoc.clock_off_by(error):
            yield
            await self._drained("inbox")

    async def _idle(self, steps: int) -> None:
        for _ in range(steps):
            async with self._havoc.step(any_order=True):
                pass

    async def _order(self, command: str, *venues: Venue) -> None:
        async with self._havoc.step():
            for venue in venues:
                venue.order(command)
        await self._drained("inbox")

    async def _drained(self, *queues: str) -> None:
        def are_empty(db: Session) -> bool:
            found = backlogs.measure(db, self._tg.clock.now())
            return not any(found[name].rows for name in queues)

        await self._until(are_empty, f"an empty {' and '.join(queues)}")

    async def _none(self, rows: ColumnElement[bool], what: str) -> None:
        await self._until(lambda db: not _any(db, rows), what)

    async def _until(self, holds: Callable[[Session], bool], what: str) -> None:
        """It must hold once Telegram has handed every update over."""

        async def check() -> bool:
            try:
                return not self._tg.pending_updates and await self._database.read(holds)
            except UNAVAILABLE:
                return False

        await until(check, what, within=240)


def _any(db: Session, rows: ColumnElement[bool]) -> bool:
    return bool(db.scalar(select(exists().where(rows))))
