"""What the two commands that read files share: options, input, and safe output."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from questions.refusal import Refusal

if TYPE_CHECKING:
    from questions.files.sheets import Limits

PROGRESS_FROM_BYTES = 1_000_000

# Control characters, and the marks that would reverse the rest of a line.
_UNPRINTABLE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKS = {"point": ".", ".": ".", "comma": ",", ",": ",", "": ""}


DecimalOption = Annotated[
    str,
    typer.Option(
        metavar="point|comma",
        show_default=False,
        help="The decimal mark, for a file whose numbers (such as 1.234) leave it in doubt.",
    ),
]


def decimal_mark(option: str) -> str:
    if option.lower() not in _MARKS:
        raise typer.BadParameter("Choose point or comma.", param_hint="--decimal")
    return _MARKS[option.lower()]


def read_file(path: Path, limits: "Limits") -> bytes:
    """A file's bytes, or those of standard input for "-"."""
    try:
        if str(path) == "-":
            return sys.stdin.buffer.read(limits.size + 1)
        limits.check_size(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.size + 1)
    except OSError as error:
        raise Refusal(
            "Cannot read {path}: {strerror}.", path=path, strerror=error.strerror
        ) from None


def say(lines: Iterable[object], *, err: bool = False) -> None:
    """Print lines with nothing in them that a terminal would obey or fail to encode."""
    stream = sys.stderr if err else sys.stdout
    # Windows and the C locale give a pipe an encoding that has no room for most names.
    encoding = stream.encoding if stream.isatty() else "utf-8"
    remaining = map(str, lines)
    while some := list(islice(remaining, 10_000)):
        text = _UNPRINTABLE.sub("", "\n".join([*some, ""]))
        stream.buffer.write(text.encode(encoding, errors="replace"))
    stream.buffer.flush()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


@contextmanager
def progress(data: bytes) -> Iterator[Callable[[int], None]]:
    """A bar over a large file's lines, if standard error is a terminal."""
    if len(data) < PROGRESS_FROM_BYTES or not sys.stderr.isatty():
        yield lambda line: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # A workbook's rows cannot be counted before they are read, so its bar only pulses.
    total = None if data.startswith(b"PK") else max(data.count(b"\n"), data.count(b"\r"))
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Scoring", total=total)
        yield lambda line: bar.update(task, completed=line)
