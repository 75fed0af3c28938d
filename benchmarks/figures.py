"""Measured values beside their targets, and the machine that they came from."""

import platform
import re
import sqlite3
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

    def _amount(self, value: float) -> str:
        digits = f"{value:,.0f}" if abs(value) >= 10 else f"{round(value, 2):g}"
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


def print_figures(columns: Mapping[str, Sequence[Figure]]) -> None:
    """One row for each piece of work, and one column for each list of figures."""
    targets = {figure.work: figure.target for figures in columns.values() for figure in figures}
    cells = [{figure.work: figure for figure in figures} for figures in columns.values()]
    print_table(
        ["Work", "Target", *columns],
        ([work, goal, *(each.get(work, "") for each in cells)] for work, goal in targets.items()),
    )


def hardware() -> str:
    about = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", about.read_text()) if about.exists() else None
    return (
        f"{model[1] if model else platform.machine()}, {psutil.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}; "
        f"load {psutil.getloadavg()[0]:.1f} at the start"
    )
