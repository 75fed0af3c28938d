"""Measured values beside their targets, and the machine that they came from."""

import platform
import re
import sqlite3
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.markdown import print_table


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    game: str = ""

    def _amount(self, value: float) -> str:
        digits = f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 2):.3g}"
        return digits + (self.unit if self.unit in ("", "×", "%") else f" {self.unit}")

    @property
    def target(self) -> str:
        if self.at_least is not None:
            return f"≥ {self._amount(self.at_least)}"
        return "" if self.at_most is None else f"≤ {self._amount(self.at_most)}"

    def __str__(self) -> str:
        if not self.target:
            return self._amount(self.value)
        met = self.value >= self.at_least if self.at_most is None else self.value <= self.at_most
        return f"{self._amount(self.value)}, {'met' if met else '**missed**'}"


def print_figures(results: Mapping[str, Sequence[Figure | str]]) -> None:
    """A row for each piece of work, a column for each database and game, and then any notes."""
    targets, columns, notes = defaultdict(dict), defaultdict(dict), {}
    for database, figures in results.items():
        for figure in figures:
            if isinstance(figure, str):
                notes[figure] = None
            else:
                targets[figure.work].update({figure.target: None} if figure.target else {})
                columns[", ".join(filter(None, [database, figure.game]))][figure.work] = figure
    cells = columns.values()
    print_table(
        ["Work", "Target", *columns],
        (
            [work, "; ".join(goals), *(each.get(work, "") for each in cells)]
            for work, goals in targets.items()
        ),
    )
    for note in notes:
        print(note, end="\n\n")


def hardware() -> str:
    about = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", about.read_text()) if about.exists() else None
    return (
        f"{model[1] if model else platform.machine()}, {psutil.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}; "
        f"load {psutil.getloadavg()[0]:.1f} at the start"
    )
