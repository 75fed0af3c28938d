"""Resolving one large question, and closing many small ones."""

import asyncio
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta
from itertools import cycle

import numpy as np
from sqlalchemy import func, select, update

from benchmarks.figures import Figure
from benchmarks.games import HUGE, LARGE, OPEN_QUESTIONS
from benchmarks.stage import Bench, Stage, at_rate, until
from storage.engine.database import is_sqlite
from storage.messaging import deadlines
from storage.tables import Deadline, Question, State


async def resolve(bench: Bench) -> AsyncIterator[Figure]:
    """`/resolve` of three open questions in turn and a correction, among 10,000 and then 100,000
    reachable players. For 3 seconds after each, other groups send `/questions` 15 times a second,
    while charts are drawn and personal results go out. Those are then counted for 10 seconds.
    """
    for shape, wait in ((LARGE, 200), (HUGE, 1000)):
        async with bench.stage(shape) as stage:
            tg, (main, *others) = stage.tg, stage.tg.groups
            askers = cycle([(tg.players(group)[1], "/questions", group) for group in others])
            numbers = range(shape.resolved + 1, shape.resolved + OPEN_QUESTIONS + 1)
            owner, results, meanwhile = tg.players(main)[0], [], []
            for answer in [*(f"{number} 100" for number in numbers), f"{numbers[0]} 110"]:
                result = tg.ask(owner, f"/resolve {answer}", main, "Answer")
                meanwhile += await at_rate(15, (tg.ask(*next(askers)) for _ in range(45)))
                results.append(await result)
            seen = len(tg.calls)
            await asyncio.sleep(10)
            told = sum("You scored" in call.params.get("text", "") for call in tg.calls[seen:])
        among = f"Among {shape.players:,}"
        yield Figure(f"{among}: `/resolve` to the result text, worst", max(results), "ms")
        yield Figure(f"{among}: another group's answer, median", np.median(meanwhile), "ms")
        yield Figure(f"{among}: another group's answer, worst", max(meanwhile), "ms", at_most=wait)
        yield Figure(f"{among}: personal results a second", told / 10, "")


async def deadlines_due(bench: Bench) -> AsyncIterator[Figure]:
    """One question in each of the large game's 1,000 groups falls due in the same second, and the
    database is watched until all are closed, and until their posts are queued. One has 10,000
    forecasts and the rest have five. Then the same with stored answers, which are scored at once.
    """
    async with bench.stage(LARGE) as stage:
        closed, queued = await _fall_due(stage, None)
    target = 1 if is_sqlite(stage.engine) else 2
    yield Figure("Until all are closed", closed, "s")
    yield Figure("Until every crowd is pooled and its post queued", queued, "s", at_most=target)
    async with bench.stage(LARGE) as stage:
        _, queued = await _fall_due(stage, 100)
    yield Figure("With stored answers, until every result is queued", queued, "s")


async def _fall_due(stage: Stage, answer: float | None) -> tuple[float, float]:
    due = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=2)
    with stage.engine.execution_options(writes=True).begin() as db:
        ids = db.scalars(select(func.max(Question.id)).group_by(Question.group_id)).all()
        changed = update(Question).values(
            closes_at=due, stored_answer=answer, salt=answer and "salt"
        )
        db.execute(changed.where(Question.id.in_(ids)))
        moved = update(Deadline).filter_by(kind=deadlines.CLOSE).values(due_at=due)
        db.execute(moved.where(Deadline.subject_id.in_(ids)))
    await asyncio.sleep(due.timestamp() - stage.tg.now())
    left = select(func.count(Question.id)).filter_by(state=State.OPEN, closes_at=due)
    await until(lambda: not stage.scalar(left), every=0.025)
    closed = stage.tg.now() - due.timestamp()
    uncounted = select(func.count(Deadline.id)).filter_by(kind=deadlines.CLOSE, due_at=due)
    await until(lambda: not stage.scalar(uncounted), every=0.025)
    return closed, stage.tg.now() - due.timestamp()
