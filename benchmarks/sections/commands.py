"""Every command and button, the work that grows with a group, and the charts."""

import asyncio
from collections.abc import AsyncIterator
from statistics import median

from sqlalchemy import func, select

from benchmarks import scripts
from benchmarks.actors import Actor, OffScript, Timing, title
from benchmarks.figures import Figure
from benchmarks.games import HUNDRED, LARGE, SMALL, TENTH, Shape
from benchmarks.stage import Bench, until
from bot.app import ROUTES
from storage.messaging import deadlines
from storage.tables import Deadline

_ABOUT_TEN = 12
_RERANKING = select(func.count(Deadline.id)).filter_by(kind=deadlines.RERANK)


async def commands(bench: Bench) -> AsyncIterator[Figure | str]:
    """Each step once, first-use costs included, until the last text or file of its answer reaches
    Telegram. Steps run one at a time, and a chat rests between its steps so that no flood limit is
    met. Commands whose work grows with the whole group are under scaling.
    """
    used = {word for script in scripts.HEAVY for step in script for word in step.split()}
    for shape in (SMALL, LARGE):
        async with bench.stage(shape) as stage:
            cast = {
                Actor(stage, shape, number, organiser=script in scripts.ORGANISERS): script
                for number, script in enumerate(scripts.PLAYERS + scripts.ORGANISERS, 1)
            }
            floor, played = asyncio.Lock(), []
            # Players go first: after a new card, the bot would ask which question they mean.
            for side in (scripts.PLAYERS, scripts.ORGANISERS):
                parts = [part for part in cast.items() if part[1] in side]
                played += await asyncio.gather(*(_play(*part, floor, shape) for part in parts))
        for figures in played:
            for figure in figures:
                yield figure
        used.update(*(actor.used for actor in cast))
    every = {f"/{name}" for name in ROUTES.commands} | {action.tag for action in ROUTES.buttons}
    yield f"Commands and buttons not exercised: {', '.join(sorted(every - used)) or 'none'}."


async def _play(
    actor: Actor, script: list[str], floor: asyncio.Lock, shape: Shape
) -> list[Figure | str]:
    figures, command = [], ""
    for step in script:
        command = step.split()[0] if step.startswith("/") else command
        work = title(step)
        if command and not step.startswith("/"):
            work = f"`{command}`, then {work}"
        await actor.rest(step)
        try:
            async with floor:
                timing = await actor.perform(step)
        except OffScript as surprise:
            return [*figures, f"**Off script** at {work}: {surprise}"]
        limit = 200 if step.startswith("/worth") else None
        figures.append(Figure(work, timing.text, "ms", at_most=limit, game=shape.name))
    return figures


async def scaling(bench: Bench) -> AsyncIterator[Figure]:
    """Commands whose work grows with the main group, once each. The tenth game has 1,000 players
    where the large has 10,000, with as many questions. "About ten times" is taken as 12. The steps
    after `/resolve` run while its personal results go out, and `/include` while `/exclude` reranks.
    """
    times = {shape: await _heavy_work(bench, shape) for shape in (SMALL, TENTH, LARGE)}
    for work, large in times[LARGE].items():
        for shape, taken in times.items():
            yield Figure(work, taken[work], "ms", game=shape.name)
        yield Figure(work, large / times[TENTH][work], "×", _ABOUT_TEN, game="large ÷ tenth")


async def _heavy_work(bench: Bench, shape: Shape) -> dict[str, float]:
    times = {}
    for script in scripts.HEAVY:
        async with bench.stage(shape) as stage:
            # The last players are the last to get personal results, which would be in the way.
            for number, step in enumerate(script, 2):
                timing = await Actor(stage, shape, -number, organiser=True).perform(step)
                times.setdefault(title(step), timing.text)
                if step.startswith("/include"):
                    seconds = await until(lambda: not stage.scalar(_RERANKING))
                    times[f"{title(step)}, until all is reranked"] = timing.text + 1000 * seconds
    return times


async def charts(bench: Bench) -> AsyncIterator[Figure]:
    """From the text that a chart follows until the chart reaches Telegram, so reading its data,
    drawing and uploading: the median of three.
    """
    kinds = {
        "Calibration": ["/me"] * 3,
        "Worth": [scripts.WORTH] * 3,
        "Result": [f"group: [=ch:{number}]" for number in (1, 2, 3)],
        "Race": ["/contest 1 => Cup"] * 3,
    }
    for shape in (SMALL, LARGE):
        async with bench.stage(shape) as stage:
            cast = (Actor(stage, shape, number, organiser=True) for number in range(shape.players))
            first = _drawing(await next(cast).perform("/me"))
            yield Figure("The first chart, with loading matplotlib", first, "ms", game=shape.name)
            for kind, steps in kinds.items():
                for step in scripts.FINALS if kind == "Race" else ():
                    await next(cast).perform(step)
                taken = median([_drawing(await next(cast).perform(step)) for step in steps])
                yield Figure(kind, taken, "ms", at_most=300, game=shape.name)


async def report(bench: Bench) -> AsyncIterator[Figure]:
    """From `/report` until its file reaches Telegram, for 100 resolved questions and 100 players in
    ten teams: the worst of three, the first of which is the first since the bot started.
    """
    async with bench.stage(HUNDRED) as stage:
        taken = [(await Actor(stage, HUNDRED, n).perform("/report")).text for n in range(3)]
    yield Figure("`/report`", max(taken), "ms", at_most=3000, game=HUNDRED.name)


def _drawing(timing: Timing) -> float:
    return timing.picture - timing.text
