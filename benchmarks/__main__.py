"""Time Sixbreak through its real interfaces, and print the figures as Markdown."""

import argparse
import asyncio
import inspect
import secrets
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from benchmarks.faults import postgres
from benchmarks.figures import Figure, hardware, print_figures
from benchmarks.sections.budget import busy_group, crowd, drops, exports, many_groups, reactions
from benchmarks.sections.burst import burst
from benchmarks.sections.channel import channel
from benchmarks.sections.closing import deadlines_due, resolve
from benchmarks.sections.commands import charts, commands, report, scaling
from benchmarks.sections.replies import reads, receipts
from benchmarks.sections.resources import resources
from benchmarks.sections.rush import rush
from benchmarks.sections.soak import soak
from benchmarks.sections.verbs import database_verbs, score, scoring, verbs
from benchmarks.stage import Bench
from benchmarks.stores import PostgresStore, Store

SECTIONS = {
    "burst": burst,
    "receipts": receipts,
    "rush": rush,
    "drops": drops,
    "reactions": reactions,
    "busy-group": busy_group,
    "exports": exports,
    "crowd": crowd,
    "many-groups": many_groups,
    "resolve": resolve,
    "channel": channel,
    "reads": reads,
    "deadlines": deadlines_due,
    "charts": charts,
    "report": report,
    "resources": resources,
    "soak": soak,
    "commands": commands,
    "scaling": scaling,
    "database-verbs": database_verbs,
}
WITHOUT_DATABASE = {"verbs": verbs, "score": score, "scoring": scoring}
# Telegram's limits set their pace, so by default they run on one database only.
_PACED = {"rush", "drops", "reactions", "busy-group", "many-groups"}
_NAMES = [*SECTIONS, *WITHOUT_DATABASE]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"default all: {', '.join(_NAMES)}")
    add(
        "--database",
        choices=["sqlite", "postgres", "both"],
        help="default both, but SQLite alone for the sections on sending",
    )
    add("--postgres", metavar="URL", help="use this server, not a throwaway one")
    add("--seed", type=int, default=secrets.randbelow(10**6), help="default a fresh one")
    add("--keep", type=Path, metavar="DIR", help="keep seeded games here, and reuse them")
    add("--soak", type=float, default=600, metavar="SECONDS", help="length of the soak run")
    add("--scale", type=float, default=1, help="shrink the sections on sending, as in 0.1")
    add("--profile", type=Path, metavar="DIR", help="write the bot's stacks here; needs py-spy")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(_NAMES):
        parser.error(f"no section {', '.join(unknown)}; choose from {', '.join(_NAMES)}")
    for folder in filter(None, (options.keep, options.profile)):
        folder.mkdir(parents=True, exist_ok=True)
    return options


def own_server(keep: Path | None, stack: ExitStack) -> str:
    # PostgreSQL takes its folder over, and may run as another user.
    home = keep / "postgres" if keep else Path(stack.enter_context(tempfile.TemporaryDirectory()))
    home.mkdir(exist_ok=True)
    return stack.enter_context(postgres.running(home.resolve(), small_wal=False)).url


def open_stores(options: argparse.Namespace, stack: ExitStack) -> list[Store]:
    folder = (options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
    common, stores = (folder, options.seed, bool(options.keep)), []
    if options.database != "postgres":
        stores.append(Store(*common))
    if options.database != "sqlite":
        stores.append(PostgresStore(*common, options.postgres or own_server(options.keep, stack)))
    return [stack.enter_context(closing(store)) for store in stores]


async def run_section(
    name: str, stores: list[Store], options: argparse.Namespace
) -> dict[str, list[Figure | str]]:
    async def on(store: Store) -> list[Figure | str]:
        profile = options.profile and options.profile / f"{name}-{store.title.lower()}"
        bench = Bench(
            store, np.random.default_rng(options.seed), profile, options.soak, options.scale
        )
        return [figure async for figure in SECTIONS[name](bench)]

    # Only the soak times nothing, and so can share the machine.
    if name == "soak":
        figures = await asyncio.gather(*map(on, stores))
    else:
        figures = [await on(store) for store in stores]
    return dict(zip((store.title for store in stores), figures, strict=True))


def main() -> None:
    options, started = read_options(), time.perf_counter()
    sys.stdout.reconfigure(line_buffering=True)
    kept = " (kept games have the seed that made them)" if options.keep else ""
    print(f"Seed {options.seed}{kept}. {hardware()}.\n")
    names = options.sections or _NAMES
    with ExitStack() as stack:
        stores = open_stores(options, stack) if SECTIONS.keys() & names else []
        for name in names:
            section, results = (SECTIONS | WITHOUT_DATABASE)[name], {}
            print(f"## {name}\n\n{inspect.getdoc(section)}\n")
            if name in WITHOUT_DATABASE:
                results["Measured"] = list(section(options.seed))
            else:
                chosen = stores[:1] if name in _PACED and not options.database else stores
                results = asyncio.run(run_section(name, chosen, options))
            print_figures(results)
    print(f"The run took {(time.perf_counter() - started) / 60:.1f} minutes.")


if __name__ == "__main__":
    main()
