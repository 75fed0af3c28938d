"""Memory while every kind of play goes on."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import cycle, islice

from sqlalchemy import func, select

from benchmarks import scripts
from benchmarks.audience import PICTURE, POSTS, Audience
from benchmarks.figures import Figure
from benchmarks.games import LARGE, short_forecast, typed_forecast
from benchmarks.stage import Bench, at_rate
from bot.demo.standin import Chat, User
from bot.demo.standin.model import Member
from questions.question import Kind
from storage.tables import ChatKind, Group, PracticeSet, Question, State

_PARTS = 4
_ROUND_SECONDS = 1.5
_LANGUAGES = ("en", "ru", "es")
_TODAY = datetime.now(UTC).date()
_ASKED = {
    Kind.NUMBER: ("How many will come? | range 0..200", "100"),
    Kind.DATE: (f"When will it ship? | range {_TODAY}..{_TODAY + timedelta(90)}", str(_TODAY)),
    Kind.YES_NO: ("Will we sign? | yes/no", "yes"),
}
_PACK = ("How tall? | range 0..200 | answer 90", "How wide? | range 0..200 | answer 110")
_IN_PRIVATE = (
    ("/ranking", "/me"),
    ("/history", "/predict Will I finish the book? | yes/no"),
    ("/daily", "1 2 3 4 5 6"),
    (scripts.WORTH.format(open=LARGE.resolved + 1), "/mydata"),
    ("/practice 3", "10-20"),
)


async def soak(bench: Bench) -> AsyncIterator[Figure]:
    """On the large game, every 1.5 seconds a small group plays a quiz, or else a number, date or
    yes/no question in one of three languages, with reasons, both charts and `/report`; or a new
    channel plays a question, or a class an assignment. A player of the main group meanwhile uses
    two private commands.
    """
    async with bench.stage(LARGE) as stage:
        tg, sizes, seconds = stage.tg, [], bench.soak / _PARTS
        last_seeded = stage.scalar(select(func.max(Question.id)))
        plays = [*(partial(_play, kind) for kind in (*_ASKED, None)), _channel, _assignment]
        # Each round of the plays has the next language, so that every play meets each of them.
        languages = (each for each in cycle(_LANGUAGES) for _ in plays)
        games = zip(cycle(plays), cycle(tg.groups[1:]), languages)
        readers = zip(cycle(tg.players(tg.groups[0])), cycle(_IN_PRIVATE))
        rounds = (
            asyncio.gather(play(bench, tg, group, language), _read(tg, *reader))
            for (play, group, language), reader in zip(games, readers, strict=True)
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
        is_channel = Question.group_id.in_(select(Group.id).filter_by(kind=ChatKind.CHANNEL))
        for kind in _ASKED:
            count = stage.scalar(scored.filter_by(kind=kind).where(~is_channel))
            yield Figure(f"Questions scored: {kind}", count, "", at_least=1)
        yield Figure(
            "Quiz rounds", stage.scalar(played.where(Question.quiz_round > 0)), "", at_least=1
        )
        in_channels = scored.where(is_channel)
        yield Figure("Questions scored in channels", stage.scalar(in_channels), "", at_least=1)
        done = select(func.count(PracticeSet.assignment_id)).where(PracticeSet.finished)
        yield Figure("Students who finished an assignment", stage.scalar(done), "", at_least=1)
        yield Figure("Charts", sum(call.method in PICTURE for call in tg.calls), "", at_least=1)


async def _play(kind: Kind | None, bench: Bench, tg: Audience, group: Chat, language: str) -> None:
    """With no kind, a quiz."""
    owner, *_ = players = tg.players(group)

    async def command(text: str) -> None:
        await _step(tg, group, partial(tg.send, owner, group, text))

    if kind is None:
        await tg.ask(owner, "/quiz 3 30s", group)
        await asyncio.sleep(1)
        await _step(tg, group, partial(tg.tap, owner, tg.latest(group, "Start"), "Start"))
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


async def _channel(bench: Bench, tg: Audience, group: Chat, language: str) -> None:
    """A group's players subscribe to a newcomer's channel."""
    owner, subscribers = tg.add_user("Owner"), tg.players(group)
    channel, private = tg.add_channel("News", owner), tg.private(owner)
    channel.members |= {each.id: Member("member") for each in subscribers}
    await _step(tg, private, partial(tg.send, owner, private, "/start"))
    await _step(tg, private, partial(tg.add_bot, channel, owner))
    await _step(tg, private, partial(tg.send, owner, private, f"/settings language {language}"))
    await _step(tg, channel, partial(tg.send, owner, private, f"/ask {_ASKED[Kind.YES_NO][0]}"))
    card = tg.latest(channel)
    for each in subscribers:
        tg.tap(each, card, bench.rng.choice(["30", "70"]))
    await _step(tg, private, partial(tg.send, owner, private, "/resolve 1 yes"))
    await asyncio.sleep(3)
    for each in subscribers:
        tg.tap(each, card, card.buttons[0].text)


async def _assignment(bench: Bench, tg: Audience, group: Chat, _language: str) -> None:
    """A group's first player teaches the rest."""
    teacher, *students = tg.players(group)
    private = tg.private(teacher)
    await _step(tg, private, partial(tg.send, teacher, private, "/assign " + "\n".join(_PACK)))
    panel = tg.latest(private)

    async def study(student: User) -> None:
        chat = tg.private(student)
        await _step(tg, chat, partial(tg.follow, student, re.search(r"https:\S+", panel.text)[0]))
        await _step(tg, chat, partial(tg.tap, student, tg.latest(chat), "I agree"))
        for _ in _PACK:
            await _step(tg, chat, partial(tg.send, student, chat, typed_forecast(bench.rng)))

    await asyncio.gather(*map(study, students))
    for label in ("Chart", "Export"):
        await _step(tg, private, partial(tg.tap, teacher, panel, label))


async def _step(tg: Audience, chat: Chat, act: Callable[[], object]) -> None:
    """Act, wait for the bot's next post in a chat, and let its flood limit recover."""
    answer = tg.expect(chat, POSTS)
    act()
    await answer
    await asyncio.sleep(1)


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
