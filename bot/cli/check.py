"""sixbreak check: a question pack as the bot would understand it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import typer

from bot.cli.io import DecimalOption, counted, decimal_mark, read_file, say
from questions.notation import Notation
from questions.question import Draft
from questions.refusal import Refusal


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def check(
    file: Annotated[
        Path, typer.Argument(help="A question pack in CSV or xlsx, or - for standard input.")
    ],
    zone: Annotated[
        str, typer.Option(help="The group's time zone: a city, or a name such as Europe/Berlin.")
    ] = "UTC",
    decimal: DecimalOption = "",
    dates: Annotated[
        DateOrder | None,
        typer.Option(help="The order, for a file whose dates (such as 3/4/31) leave it in doubt."),
    ] = None,
) -> None:
    """Read a question pack and print its questions as understood, or its errors by line."""
    from questions.files.packs import LIMITS, read_pack
    from questions.parsing.times.zones import parse_zone

    mark = decimal_mark(decimal)
    day_first = None if dates is None else dates is DateOrder.DAY_FIRST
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
    from questions.formatting import format_time

    spec, notation = draft.spec, Notation(draft.unit)
    parts = [f"range {notation.number(spec.low)}..{notation.number(spec.high)}"]
    if draft.unit:
        parts.append(f"unit {draft.unit}")
    if spec.log:
        parts.append("log")
    if spec.step:
        parts.append(f"step {notation.number(spec.step)}")
    if spec.weight != 1:
        parts.append(f"weight {notation.number(spec.weight)}")
    if draft.answer is not None:
        outside = "" if spec.low <= draft.answer <= spec.high else " (outside the range)"
        parts.append(f"answer {notation.number(draft.answer)}{outside}")
    yield " | ".join(parts)
    if draft.source:
        yield f"source {draft.source}"
    for name in ("opens", "closes", "resolves"):
        if moment := getattr(draft, name):
            yield f"{name} {format_time(moment, zone)}"
