"""sixbreak score: standings and advice for a forecast table."""

import gc
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.io import DecimalOption, decimal_mark, progress, read_file, say
from questions.refusal import Refusal


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def score(
    file: Annotated[
        Path, typer.Argument(help="A forecast table in CSV or xlsx, or - for standard input.")
    ],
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
    ] = Format.TABLE,
    each: Annotated[
        bool, typer.Option("--each", help="List each forecast's points instead of the standings.")
    ] = False,
    decimal: DecimalOption = "",
) -> None:
    """Score a forecast table, such as one from /export, and print the standings."""
    from bot.cli import score_machine, score_table
    from questions.files.forecast_rows import parse_rule
    from questions.files.forecasts import LIMITS, read_forecasts
    from questions.files.score import score_forecasts

    # Millions of short-lived rows set the collector off again and again, and none is in a cycle.
    gc.disable()
    try:
        chosen, mark = None if rule is None else parse_rule(rule), decimal_mark(decimal)
        data = read_file(file, LIMITS)
        with progress(data) as reached:
            forecasts = read_forecasts(data, rule=chosen, decimal=mark, reached=reached)
            del data
            results = score_forecasts(forecasts)
        if form is Format.TABLE:
            say(score_table.report(results, each))
            return
        say(score_table.notes(forecasts), err=True)
        parts = score_machine.as_json(results) if form is Format.JSON else None
        sys.stdout.buffer.writelines(parts or score_machine.as_csv(results, each))
        sys.stdout.buffer.flush()
    except Refusal as refusal:
        say([str(refusal), "Nothing was scored."], err=True)
        raise typer.Exit(1) from None
    finally:
        gc.enable()
