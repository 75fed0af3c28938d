"""Resolving one large question, and closing many small ones."""

import asyncio
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta
from itertools import cycle

import numpy as np
from sqlalchemy import func, select, update

from benchmarks.figures import Figure
from benchmarks.games import LARGE, OPEN_QUESTIONS
from benchmarks.stage import Bench, at_rate, until
from storage.messaging import deadlines
from storage.tables import Deadline, Question, State


async def resolve(bench: Bench) -> AsyncIterator[Figure]:
    """`/resolve` of three open questions in turn, each with 10,000 reachable players, until the
    group's result text reaches Telegram. From that command until 4 seconds later, other groups
    send `/questions` 4 times a second, while charts are drawn and personal results go out.
    """
    async with bench.stage(LARGE) as stage:
        tg, (main, *others) = stage.tg, stage.tg.groups
        askers = cycle([(tg.players(group)[1], "/questions", group) for group in others])
        results, meanwhile = [], []
        for number in range(LARGE.resolved + 1, LARGE.resolved + OPEN_QUESTIONS + 1):
            result = tg.ask(tg.players(main)[0], f"/resolve {number} 100", main, "Answer")
            await asyncio.sleep(0.02)
            meanwhile += await at_rate(4, (tg.ask(*next(askers)) for _ in range(16)))
            results.append(await result)
    yield Figure("`/resolve` to the result text, median", np.median(results), "ms", at_most=1000)
    yield Figure("`/resolve` to the result text, worst", max(results), "ms", at_most=1000)
    yield Figure("Another group's answer meanwhile, median", np.median(meanwhile), "ms")
    yield Figure("Another group's answer meanwhile, worst", max(meanwhile), "ms", at_most=1000)


async def deadlines_due(bench: Bench) -> AsyncIterator[Figure]:
    """One question in each of the large game's 1,000 groups falls due in the same second, and the
    database is watched until all are closed. One has 10,000 forecasts and the rest have five.
    """
    async with bench.stage(LARGE) as stage:
        due = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=2)
        with stage.engine.execution_options(writes=True).begin() as db:
            ids = db.scalars(select(func.max(Question.id)).group_by(Question.group_id)).all()
            db.execute(update(Question).where(Question.id.in_(ids)).values(closes_at=due))
            moved = update(Deadline).filter_by(kind=deadlines.CLOSE).values(due_at=due)
            db.execute(moved.where(Deadline.subject_id.in_(ids)))
        await asyncio.sleep(due.timestamp() - stage.tg.now())
        left = select(func.count(Question.id)).filter_by(state=State.OPEN, closes_at=due)
        await until(lambda: not stage.scalar(left), every=0.025)
        late = stage.tg.now() - due.timestamp()
        uncounted = select(func.count(Deadline.id)).filter_by(kind=deadlines.CLOSE, due_at=due)
        await until(lambda: not stage.scalar(uncounted), every=0.1)
        counted = stage.tg.now() - due.timestamp()
    yield Figure(f"Deadline to the last of {len(ids):,} closes", late, "s", at_most=2)
    yield Figure("Until every crowd is pooled and its post queued", counted, "s")
