"""How Telegram's limits are spent, with each call taking 50 ms."""

import asyncio
import re
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from benchmarks import scripts
from benchmarks.actors import Actor
from benchmarks.audience import PICTURE, REAL_LATENCY, Audience
from benchmarks.figures import Figure
from benchmarks.games import LARGE, SMALL, Shape, typed_forecast
from benchmarks.stage import Bench, Stage, at_rate, until
from bot.demo.standin import Chat
from questions.schedule import EVERY_DAY, Schedule, Source
from storage.drops import schedules
from storage.tables import Group, Question, State

_ASK = "/ask How long will the queue be? | range 0..200"
_DROPPED = 3


async def drops(bench: Bench) -> AsyncIterator[Figure]:
    """1,000 groups drop three one-minute questions at the same minute, until every question has had
    its card or been withdrawn. A card is seen from when Telegram receives it until its close.
    """
    tg, n = Audience(latency=REAL_LATENCY), bench.scaled(1000)
    async with bench.stage(Shape(f"drops{n}", n + 1, 5, 0), tg) as stage:
        due = _schedule_drops(stage)
        dropped = (Question.asked_at >= due, Question.card_due_by.is_(None))
        settled = select(func.count(Question.id)).where(*dropped)
        await until(lambda: stage.scalar(settled) == n * _DROPPED, 900, every=1)
        query = select(Group.chat_id, Question.number, Question.closes_at).join(Question)
        with stage.engine.connect() as db:
            rows = db.execute(query.where(*dropped, Question.state != State.VOIDED)).all()
    shown = {
        (call.params["chat_id"], int(re.search(r"#(\d+)", call.params["text"])[1])): call.at
        for call in reversed(tg.calls)
        if call.status == 200 and "I know this one" in str(call.params.get("reply_markup"))
        if call.method == "sendMessage"
    }
    seen = [closes.timestamp() - shown.get((chat, number), np.inf) for chat, number, closes in rows]
    yield Figure("Cards delivered", len(shown), "", at_least=n * _DROPPED)
    yield Figure("Least time for which a card was seen", min(seen), "s", at_least=60)
    yield Figure("The drop's time to the last card", max(shown.values()) - due.timestamp(), "s")
    yield Figure("Calls refused with 429", tg.floods, "", at_most=0)


def _schedule_drops(stage: Stage) -> datetime:
    """In every group but the main one, whose contest takes no ready-made questions."""
    now = datetime.now(UTC)
    due = (now + timedelta(seconds=70)).replace(second=0, microsecond=0)
    schedule = Schedule(EVERY_DAY, 0, due.hour, due.minute, _DROPPED, 60, Source(bank=True))
    with Session(stage.engine.execution_options(writes=True)) as db, db.begin():
        for group in db.scalars(select(Group).order_by(Group.id).offset(1)).all():
            schedules.start(db, schedules.add(db, group, schedule), group.zone, now)
    return due


async def reactions(bench: Bench) -> AsyncIterator[Figure]:
    """4,900 players reply to one card at once, until the card counts them and each has a 👍."""
    tg, n = Audience(latency=REAL_LATENCY), bench.scaled(4900)
    async with bench.stage(None, tg):
        group, players = tg.seat_new_group(n)
        await tg.ask(players[0], _ASK, group)
        await asyncio.sleep(1)
        card = tg.latest(group)
        replies = [tg.send(p, group, typed_forecast(bench.rng), reply_to=card) for p in players]
        counted, marked = await asyncio.gather(
            until(lambda: f"{n} forecasts" in card.text.replace(",", ""), every=0.1),
            until(lambda: all(each.reaction for each in replies), 600, every=0.1),
        )
    yield Figure("The card's count right", counted, "s", at_most=10)
    yield Figure("The last 👍", marked, "s")
    yield Figure(
        "👍", sum(bool(each.reaction) for each in replies) / marked, "a second", at_least=25
    )


async def busy_group(bench: Bench) -> AsyncIterator[Figure]:
    """A group gets 12 posts in 15 seconds, then `/resolve`, until the result's chart arrives."""
    tg = Audience(latency=REAL_LATENCY)
    async with bench.stage(SMALL, tg):
        group = tg.groups[0]
        owner, *players = tg.players(group)
        await at_rate(0.8, (tg.ask(each, "/questions", group) for each in players[:12]))
        chart = tg.expect(group, PICTURE)
        tg.send(owner, group, f"/resolve {SMALL.resolved + 1} 100")
        yield Figure("`/resolve` to its chart", await chart / 1000, "s", at_most=10)


async def exports(bench: Bench) -> AsyncIterator[Figure]:
    """Three players of the large game each ask in private for its export of a million rows. Until
    the last has it, players of other groups send `/me` once a second, and get a text and a chart.
    """
    tg = Audience(latency=REAL_LATENCY)
    async with bench.stage(LARGE, tg):
        main, *groups = tg.groups
        others = (tg.players(group)[1] for group in groups)

        def text_and_chart() -> asyncio.Future[tuple[float, float]]:
            player = next(others)
            chart = tg.expect(tg.private(player), PICTURE)
            return asyncio.gather(tg.ask(player, "/me"), chart)

        await text_and_chart()
        exporters = tg.players(main)[-3:]
        files = asyncio.gather(*(tg.expect(tg.private(p), ["sendDocument"]) for p in exporters))
        for player in exporters:
            tg.send(player, tg.private(player), "/export")
        waits = await at_rate(1, (text_and_chart() for _ in iter(files.done, True)))
    texts, charts = zip(*waits, strict=True)
    yield Figure("The first export", min(files.result()) / 1000, "s")
    yield Figure("The last export", max(files.result()) / 1000, "s")
    yield Figure("Others' answer meanwhile, worst", max(texts) / 1000, "s", at_most=3)
    yield Figure("Others' chart meanwhile, worst", max(charts) / 1000, "s", at_most=10)


async def crowd(bench: Bench) -> AsyncIterator[Figure]:
    """After the large game's finals, 30 players send `/contest 1` and 1,000 `/me`, in private and
    all at once. Then each second for ten, another group gets an `/ask`, and its player sends `/me`.
    """
    tg = Audience(latency=REAL_LATENCY)
    async with bench.stage(LARGE, tg) as stage:
        for number, step in enumerate(scripts.FINALS):
            await Actor(stage, LARGE, number, organiser=True).perform(step)
        main, *groups = tg.groups
        requests = ["/contest 1"] * 30 + ["/me"] * bench.scaled(1000)
        for player, text in zip(reversed(tg.players(main)), requests, strict=False):
            tg.send(player, tg.private(player), text)

        def card_text_and_chart(group: Chat) -> asyncio.Future[tuple[float, float, float]]:
            owner, player, *_ = tg.players(group)
            chart = tg.expect(tg.private(player), PICTURE)
            return asyncio.gather(tg.ask(owner, _ASK, group), tg.ask(player, "/me"), chart)

        card, text, chart = np.max(await at_rate(1, map(card_text_and_chart, groups[:10])), axis=0)
    yield Figure("Another group's card, worst", card / 1000, "s", at_most=3)
    yield Figure("Others' answer, worst", text / 1000, "s", at_most=3)
    yield Figure("Others' chart, worst", chart / 1000, "s", at_most=10)


async def many_groups(bench: Bench) -> AsyncIterator[Figure]:
    """Newcomers send `/help` 5 times a second for 20 seconds, and then for 20 more while an admin
    of 200 groups sends `/ask` in private once a second.
    """
    tg, seconds = Audience(latency=REAL_LATENCY), bench.scaled(20)

    def others() -> asyncio.Task[list[float]]:
        asks = (tg.ask(tg.add_user("Newcomer"), "/help") for _ in range(5 * seconds))
        return asyncio.create_task(at_rate(5, asks))

    async with bench.stage(None, tg):
        admin = tg.add_user("Admin")
        groups = (tg.seat_new_group(1, admin)[0] for _ in range(200))
        await at_rate(25, (tg.ask(admin, "/log", group) for group in groups))
        alone, meanwhile = await others(), others()
        await at_rate(1, (tg.ask(admin, _ASK, containing="Which group") for _ in range(seconds)))
        meanwhile = await meanwhile
    yield Figure("Others' answer alone, median", np.median(alone), "ms")
    yield Figure("Others' answer meanwhile, median", np.median(meanwhile), "ms")
    yield Figure("Others' answer meanwhile, worst", max(meanwhile), "ms")
    yield Figure("Meanwhile over alone", np.median(meanwhile) / np.median(alone), "×", at_most=1.2)
