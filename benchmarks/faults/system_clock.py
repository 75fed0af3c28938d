"""A system clock that can be set for the bot's processes alone.

`python -m benchmarks.faults.system_clock run` is `sixbreak run`, with a clock that is off by the
seconds in a file of its working directory. Monotonic time is left alone, as in a real step.
"""

import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

_FILE = "clock-error"


def set_error(folder: Path, error: timedelta) -> None:
    draft = folder / f"{_FILE}.new"
    draft.write_text(str(error.total_seconds()))
    draft.replace(folder / _FILE)


def _time() -> float:
    return time.time_ns() / 1e9 + float(Path(_FILE).read_text())


if __name__ == "__main__":
    from bot.cli import app

    with (
        patch("time.time", _time),
        patch("bot.clock.Clock._system_time", lambda _: datetime.fromtimestamp(_time(), UTC)),
    ):
        app(prog_name="sixbreak")
