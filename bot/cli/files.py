"""`sixbreak check` and `sixbreak score`, which read a file and need no bot."""

import gc
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal
from zoneinfo import ZoneInfo

import typer

from bot.cli.output import counted, say
from questions.formatting import format_time
from questions.question import Draft
from questions.refusal import Refusal

if TYPE_CHECKING:
    from questions.files.reading.sheets import Limits

PROGRESS_FROM_BYTES = 1_000_000

Format = Literal["table", "csv", "json"]
# A hub's submission names its model only in its file's name, after the round's date.
_SUBMISSION = re.compile(r"\d{4}-\d\d-\d\d-(.+)")
_MARKS = {"point": ".", ".": ".", "comma": ",", ",": ",", "": ""}
DecimalOption = Annotated[
    str,
    typer.Option(
        metavar="point|comma",
        show_default=False,
        help="The decimal mark, for a file whose numbers (such as 1.234) leave it in doubt.",
    ),
]
DatesOption = Annotated[
    Literal["day-first", "month-first"] | None,
    typer.Option(help="The order, for a file whose dates (such as 3/4/31) leave it in doubt."),
]
_DAY_FIRST = {"day-first": True, "month-first": False, None: None}


def check(
    file: Annotated[
        Path, typer.Argument(help="A question pack in CSV or xlsx, or - for standard input.")
    ],
    zone: Annotated[
        str, typer.Option(help="The group's time zone: a city, or a name such as Europe/Berlin.")
    ] = "UTC",
    decimal: DecimalOption = "",
    dates: DatesOption = None,
) -> None:
    """Read a question pack and print its questions as understood, or its errors by line."""
    from questions.files.packs import LIMITS, read_pack
    from questions.parsing.times.zones import parse_zone

    mark, day_first = decimal_mark(decimal), _DAY_FIRST[dates]
    try:
        place, data = parse_zone(zone), read_file(file, LIMITS)
    except Refusal as refusal:
        say([refusal])
        raise typer.Exit(1) from None
    pack = read_pack(data, now=datetime.now(UTC), zone=place, decimal=mark, day_first=day_first)
    if pack.errors:
        say([*pack.errors, *pack.notes])
        if pack.errors[0].line:
            say([f"\n{counted(len(pack.errors), 'bad row')} and {len(pack.drafts):,} good."])
        raise typer.Exit(1)
    for number, draft in enumerate(pack.drafts, start=1):
        say([f"{number}. {draft.text}", *(f"   {line}" for line in _details(draft, place)), ""])
    say([*pack.notes, f"{counted(len(pack.drafts), 'question')}, ready to import."])


def _details(draft: Draft, zone: ZoneInfo) -> Iterator[str]:
    from questions.kinds import kind_of, notation_for

    spec, notation = draft.spec, notation_for(draft.spec, draft.unit)
    show = notation.number if kind_of(spec).has_unit else notation.quantity
    has_range = kind_of(spec).has_range
    parts = [f"range {show(spec.low)}..{show(spec.high)}" if has_range else spec.kind]
    if draft.unit:
        parts.append(f"unit {draft.unit}")
    if spec.log:
        parts.append("log")
    if spec.step and kind_of(spec).has_unit:
        parts.append(f"step {notation.digits(spec.step)}")
    if spec.weight != 1:
        parts.append(f"weight {notation.digits(spec.weight)}")
    if draft.answer is not None:
        outside = "" if spec.low <= draft.answer <= spec.high else " (outside the range)"
        parts.append(f"answer {show(draft.answer)}{outside}")
    yield " | ".join(parts)
    if draft.source:
        yield f"source {draft.source}"
    for name in ("opens", "closes", "resolves"):
        if moment := getattr(draft, name):
            yield f"{name} {format_time(moment, zone)}"


def score(
    file: Annotated[
        Path, typer.Argument(help="A forecast table in CSV or xlsx, or - for standard input.")
    ],
    truth: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The answers, such as a forecast hub's target data."),
    ] = None,
    rule: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="quadratic, spherical, logarithmic, crps or percentile. "
            "By default the file's rule column, or else quadratic.",
        ),
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="How to print the results.")
    ] = "table",
    each: Annotated[
        bool, typer.Option("--each", help="List each forecast's points instead of the standings.")
    ] = False,
    decimal: DecimalOption = "",
    dates: DatesOption = None,
) -> None:
    """Score a forecast table, such as one from /export, and print the standings."""
    # Millions of short-lived rows set the collector off again and again, and none is in a cycle.
    gc.disable()
    # numpy would start a thread for each core, and they spin without speeding up such small sums.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from bot.cli import score_data, score_output
    from questions.files.forecast_rows import parse_rule
    from questions.files.forecasts import LIMITS, read_forecasts, score_forecasts

    try:
        chosen, mark = None if rule is None else parse_rule(rule), decimal_mark(decimal)
        data = read_file(file, LIMITS)
        answers = None if truth is None else read_file(truth, LIMITS)
        submission = _SUBMISSION.fullmatch(file.stem)
        with progress(data) as reached:
            forecasts = read_forecasts(
                data,
                rule=chosen,
                decimal=mark,
                day_first=_DAY_FIRST[dates],
                truth=answers,
                model=submission[1] if submission else "",
                reached=reached,
            )
            del data, answers
            results = score_forecasts(forecasts)
        if form == "table":
            say(score_output.as_table(results, each))
            return
        say(score_output.notes(forecasts), err=True)
        parts = score_data.as_json(results) if form == "json" else score_data.as_csv(results, each)
        sys.stdout.buffer.writelines(parts)
        sys.stdout.buffer.flush()
    except Refusal as refusal:
        say([refusal, "Nothing was scored."], err=True)
        raise typer.Exit(1) from None
    finally:
        gc.enable()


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
        raise Refusal("Cannot read {path}: {why}.", path=path, why=error.strerror) from None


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
