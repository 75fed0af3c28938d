"""Memory while every kind of play goes on."""

import asyncio
import re
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice

from sqlalchemy import func, select

from benchmarks import scripts
from benchmarks.audience import PICTURE, POSTS, Audience
from benchmarks.figures import Figure
from benchmarks.games import LARGE, short_forecast, typed_forecast
from benchmarks.stage import Bench, at_rate
from bot.demo.standin import Chat, User
from questions.question import Kind
from storage.tables import Question, State

_PARTS = 4
_ROUND_SECONDS = 1.5
_LANGUAGES = ("en", "ru", "es")
_TODAY = datetime.now(UTC).date()
_ASKED = {
    Kind.NUMBER: ("How many will come? | range 0..200", "100"),
    Kind.DATE: (f"When will it ship? | range {_TODAY}..{_TODAY + timedelta(90)}", str(_TODAY)),
    Kind.YES_NO: ("Will we sign? | yes/no", "yes"),
}
_IN_PRIVATE = (
    ("/ranking", "/me"),
    ("/history", "/predict Will I finish the book? | yes/no"),
    ("/daily", "1 2 3 4 5 6"),
    (scripts.WORTH.format(open=LARGE.resolved + 1), "/mydata"),
    ("/practice 3", "10-20"),
)


async def soak(bench: Bench) -> AsyncIterator[Figure]:
    """On the large game, every 1.5 seconds a small group plays a quiz, or else a number, date or
    yes/no question in one of three languages, with reasons, both charts and `/report`. A player
    of the main group meanwhile uses two private commands.
    """
    async with bench.stage(LARGE) as stage:
        tg, sizes, seconds = stage.tg, [], bench.soak / _PARTS
        last_seeded = stage.scalar(select(func.max(Question.id)))
        games = zip(cycle(tg.groups[1:]), cycle(_LANGUAGES), cycle([*_ASKED, None]))
        readers = zip(cycle(tg.players(tg.groups[0])), cycle(_IN_PRIVATE))
        rounds = (
            asyncio.gather(_play(bench, tg, *game), _read(tg, *reader))
            for game, reader in zip(games, readers, strict=True)
        )
        for part in range(1, _PARTS + 1):
            await at_rate(1 / _ROUND_SECONDS, islice(rounds, round(seconds / _ROUND_SECONDS)))
            sizes.append(stage.megabytes())
            yield Figure(f"Memory after {part * seconds:.0f} s", sizes[-1], "MB", at_most=200)
        growth = 100 * (sizes[-1] / sizes[_PARTS // 2 - 1] - 1)
        yield Figure("Growth over the second half", growth, "%", at_most=2)

        played = select(func.count(Question.id)).where(Question.id > last_seeded)
        scored = played.filter_by(state=State.RESOLVED, quiz_round=None).where(
            Question.score_count > 0
        )
        for kind in _ASKED:
            count = stage.scalar(scored.filter_by(kind=kind))
            yield Figure(f"Questions scored: {kind}", count, "", at_least=1)
        yield Figure(
            "Quiz rounds", stage.scalar(played.where(Question.quiz_round > 0)), "", at_least=1
        )
        yield Figure("Charts", sum(call.method in PICTURE for call in tg.calls), "", at_least=1)


async def _play(bench: Bench, tg: Audience, group: Chat, language: str, kind: Kind | None) -> None:
    """With no kind, a quiz."""
    owner, *_ = players = tg.players(group)

    async def command(text: str) -> None:
        answer = tg.expect(group, POSTS)
        tg.send(owner, group, text)
        await answer
        await asyncio.sleep(1)

    if kind is None:
        await tg.ask(owner, "/quiz 3 30s", group)
        await asyncio.sleep(1)
        first_round = tg.expect(group)
        tg.tap(owner, tg.latest(group, "Start"), "Start")
        await first_round
        await asyncio.sleep(1)
    else:
        await command(f"/settings language {language}")
        await command(f"/ask {_ASKED[kind][0]}")
    card = tg.latest(group)
    for player in players:
        tg.send(player, group, _forecast(bench, kind), reply_to=card)
    if kind:
        number = re.search(r"#(\d+)", card.text)[1]
        for text in (f"/close {number}", f"/resolve {number} {_ASKED[kind][1]}", "/report"):
            await command(text)


def _forecast(bench: Bench, kind: Kind | None) -> str:
    rng = bench.rng
    if kind == Kind.YES_NO:
        typed = f"{rng.integers(5, 96)}%"
    elif kind == Kind.DATE:
        typed = " ".join(
            str(_TODAY + timedelta(int(rng.integers(20)) + 30 * n + 1)) for n in range(3)
        )
    else:
        typed = rng.choice([typed_forecast, short_forecast])(rng)
    return f"{typed} because of note {rng.integers(10**6)}"


async def _read(tg: Audience, player: User, texts: tuple[str, ...]) -> None:
    for text in texts:
        tg.send(player, tg.private(player), text)
        await asyncio.sleep(1)
