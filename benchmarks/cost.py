"""What one run of a Python program costs."""

import multiprocessing
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def measure(*arguments: str | Path, **environment: str) -> Cost:
    # A child's peak memory starts from its parent's, so the parent must be a small process.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_run, [[sys.executable, *arguments], os.environ | environment])


def _run(command: list[str | Path], environment: dict[str, str]) -> Cost:
    start, nowhere = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(command, env=environment, stdout=nowhere, stderr=nowhere)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"Failed: {command[2:]}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
