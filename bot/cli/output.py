"""Printing what may hold people's own text."""

import re
import sys
from collections.abc import Iterable
from itertools import islice

# Control characters, and the marks that would reverse the rest of a line.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(lines: Iterable[object], *, err: bool = False) -> None:
    """Print lines as UTF-8, with nothing in them that a terminal would obey."""
    stream, remaining = (sys.stderr if err else sys.stdout).buffer, map(str, lines)
    while some := list(islice(remaining, 10_000)):
        stream.write(_UNPRINTABLE.sub("", "\n".join([*some, ""])).encode(errors="replace"))
    stream.flush()


def counted(count: int, noun: str) -> str:
    """The command line speaks only English."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
