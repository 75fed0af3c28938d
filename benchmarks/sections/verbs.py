"""The command line, and scoring in memory."""

import subprocess
import time
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import score_file, scoring_speed
from benchmarks.actors import pack
from benchmarks.cost import measure
from benchmarks.figures import Figure
from benchmarks.games import LARGE, SMALL
from benchmarks.stage import Bench
from questions.files.packs import MAX_PACK_ROWS
from tests.support.processes import ROOT, SIXBREAK


def _timed(work: str, *arguments: str | Path, game: str = "", **settings: str) -> Iterator[Figure]:
    cost = measure("-m", "bot", *arguments, **settings)
    yield Figure(work, cost.seconds, "s", game=game)
    if game:
        yield Figure(f"{work}, peak memory", cost.peak_megabytes, "MB", game=game)


async def database_verbs(bench: Bench) -> AsyncIterator[Figure]:
    """`migrate` on a game that is up to date, `backup` of it, and `restore` into an empty database.
    Each is a whole process. `run` is timed under resources.
    """
    for shape in (SMALL, LARGE):
        copy_of = bench.store.copy_of
        with TemporaryDirectory() as folder, copy_of(shape) as game, copy_of(None) as empty:
            file = Path(folder) / "backup"
            for url, *command in (
                (game, "migrate"),
                (game, "backup", file),
                (empty, "restore", file),
            ):
                for figure in _timed(
                    f"`{command[0]}`", *command, game=shape.name, DATABASE_URL=url
                ):
                    yield figure


def verbs(_seed: int) -> Iterator[Figure]:
    """The verbs that need no database, each as a whole process."""
    yield from _timed("`--help`", "--help")
    yield from _timed("`score`, the example", "score", ROOT / "examples/forecasts.csv")
    yield from _timed("`check`, the example", "check", ROOT / "examples/pack.csv")
    with TemporaryDirectory() as folder:
        file = Path(folder) / "pack.csv"
        file.write_text(pack(MAX_PACK_ROWS))
        yield from _timed(f"`check`, {MAX_PACK_ROWS:,} questions", "check", file)
    started = time.perf_counter()
    demo = [*SIXBREAK, "demo", "--no-browser", "--port", "0"]
    with subprocess.Popen(demo, stdout=subprocess.PIPE, text=True) as process:
        line, taken = process.stdout.readline(), time.perf_counter() - started
        process.terminate()
    if "http://" not in line:
        raise SystemExit("The demo did not start.")
    yield Figure("`demo`, until its page is up", taken, "s")


def score(seed: int) -> list[Figure]:
    """`sixbreak score` on seeded tables, beside a plain script on csv and scoringrules."""
    return score_file.compare(1_000_000, seed)


def scoring(seed: int) -> list[Figure]:
    """Scoring in memory: medians of interleaved runs."""
    return scoring_speed.compare(np.random.default_rng(seed))
