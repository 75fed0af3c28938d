"""Question packs: many questions at once, from a file or from pasted lines."""

import hashlib
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo

from questions.files.cells import is_blank, is_total, keyword, parse_is_log, plain_text
from questions.files.date_spellings import (
    SERIAL,
    order_shown,
    spelled_day,
    spelled_out,
    without_time,
)
from questions.files.kind_cells import parse_kind, parse_outcome_cell
from questions.files.number_cells import NumberReader
from questions.files.reading.header import Layout
from questions.files.reading.sheets import Limits, RowError, text_sheets
from questions.files.reading.table import TOTALS, NoHeader, Table, find_table, read_table
from questions.i18n import Text, format_count
from questions.keywords import reading_in
from questions.notation import Notation
from questions.parsing.commands.ask import (
    open_for,
    parse_answer,
    parse_ask,
    parse_times,
    unit_in_range,
)
from questions.parsing.commands.fields import parse_fields
from questions.parsing.commands.loose_ask import understand
from questions.parsing.dates.ranges import asks_when, is_date_range, parse_date_range
from questions.parsing.times.durations import find_months
from questions.question import MAX_UNIT, Draft, Kind, ScoringSpec
from questions.queued import Months, QueuedQuestion
from questions.refusal import Refusal

Row = TypeVar("Row")
_Asked = tuple[ScoringSpec, str, float | None]
"""A question's spec, unit and answer."""

MAX_PACK_BYTES = 2_000_000
MAX_PACK_ROWS = 1_000
LIMITS = Limits(MAX_PACK_BYTES, MAX_PACK_ROWS, unpacked_size=5_000_000, cells=200_000)

NUMBERS = ("low", "high", "step", "weight", "answer")
TIMES = ("opens", "closes", "resolves")
_DAYS = ("low", "high", "answer")
LAYOUT = Layout(
    required=("question", "low", "high"),
    optional=("unit", "scale", "step", "weight", "answer", "source", "kind", *TIMES),
    synonyms={
        **dict.fromkeys(("questions", "question text"), "question"),
        **dict.fromkeys(("min", "minimum", "lower", "range low"), "low"),
        **dict.fromkeys(("max", "maximum", "upper", "range high"), "high"),
        **dict.fromkeys(("open", "opens at", "open date"), "opens"),
        **dict.fromkeys(("close", "closes at", "close date", "closing", "deadline"), "closes"),
        **dict.fromkeys(("resolve", "resolves at", "resolve date"), "resolves"),
        **{"units": "unit", "log": "scale", "answers": "answer", "sources": "source"},
    },
    short_rows=True,
    in_any_language=True,
)
_WITHOUT_RANGES = replace(
    LAYOUT, required=("question", "kind"), optional=("low", "high", *LAYOUT.optional)
)
_LAYOUTS = (LAYOUT, _WITHOUT_RANGES)
_BLANK_ROW = dict.fromkeys(LAYOUT.required + LAYOUT.optional, "")

_ASK = re.compile(r"^\s*/ask(?:@\w+)?\s", re.IGNORECASE)
# Editors change quotes and dashes by themselves, and the question is still the same one.
_STRAIGHT = str.maketrans("‘’“”–—", "''\"\"--")


@dataclass
class Pack:
    """`lines[i]` is where `drafts[i]` was written. A pack with any error is not to be imported.

    `notes` tell of anything that was passed over, such as a column with an unknown name.
    """

    drafts: list[Draft] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    errors: list[RowError] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)
    # By line, the times that were written as a number of months, such as "closes 1 month".
    months: dict[int, dict[str, Months]] = field(default_factory=dict)


@dataclass(frozen=True)
class PackRow:
    """A pack's question. Its keys (words and times; file and line) spot a second import."""

    line: int
    waiting: QueuedQuestion
    key: str
    file_key: str


def read_pack(
    data: bytes, *, now: datetime, zone: ZoneInfo, decimal: str = "", day_first: bool | None = None
) -> Pack:
    """The questions in a CSV or xlsx file. A fault of the whole file is an error on line 0.

    `decimal` and `day_first` apply where the file itself does not show them.
    """
    try:
        return _from_table(read_table(data, _LAYOUTS, LIMITS), now, zone, decimal, day_first)
    except Refusal as refusal:
        return Pack(errors=[RowError(0, refusal.reason)])


def read_pasted(text: str, *, now: datetime, zone: ZoneInfo, decimal: str = "") -> Pack:
    """The questions in a pasted table, or in lines written as they would be after /ask."""
    sheets = text_sheets(lambda: io.StringIO(text, newline=""))
    try:
        LIMITS.check_size(len(text))
        try:
            return _from_table(find_table(sheets, _LAYOUTS, LIMITS), now, zone, decimal, None)
        except NoHeader:
            return _from_lines(text, now, zone, decimal)
    except Refusal as refusal:
        return Pack(errors=[RowError(0, refusal.reason)])


def file_key(digest: str, line: int) -> str:
    return f"{digest[:24]}:{line}"


def rows_of(
    read: Callable[[datetime], Pack], digest: str, now: datetime
) -> tuple[Pack, list[PackRow]]:
    """Read a pack, keeping a time written as a duration, such as "in 2 days", as a duration.

    It is read as of a microsecond after `now`, so only such times come out with a microsecond.
    """
    marked = now.replace(microsecond=1)
    pack = read(marked)
    rows = []
    for line, draft in zip(pack.lines, pack.drafts, strict=True):
        moments = (draft.opens, draft.closes, draft.resolves)
        months = {} if draft.opens else pack.months.get(line, {})
        written = [
            months.get(name) or (at - marked if at and at.microsecond else at)
            for name, at in zip(TIMES, moments, strict=True)
        ]
        opens, closes, resolves = (at and at.replace(microsecond=0) for at in moments)
        _, closes_after, resolves_after = (
            each if isinstance(each, timedelta | Months) and not opens else None for each in written
        )
        dated = replace(
            draft,
            opens=opens,
            closes=None if closes_after else closes,
            open_for=None if closes_after else draft.open_for,
            resolves=None if resolves_after else resolves,
        )
        words = draft.text.casefold().translate(_STRAIGHT).split()
        identity = "|".join([*words, *map(str, written)])
        key = hashlib.sha256(identity.encode()).hexdigest()[:32]
        waiting = QueuedQuestion(dated, closes_after, resolves_after)
        rows.append(PackRow(line, waiting, key, file_key(digest, line)))
    return pack, rows


def _from_lines(text: str, now: datetime, zone: ZoneInfo, decimal: str) -> Pack:
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(lines) > MAX_PACK_ROWS:
        raise Refusal("There are more than {n} lines, the limit.", n=format_count(MAX_PACK_ROWS))
    if lines and "|" not in lines[0][1] and not LAYOUT.missing_from(lines[0][1].split()):
        raise Refusal("The table lost its tabs when it was pasted. Send it as a file instead.")
    rows = {number: _ASK.sub("", line) for number, line in lines}

    def documented(row: str) -> str:
        return understand(row, now, zone).line

    pack = _collect(Pack(), rows, lambda row: parse_ask(documented(row), now, zone, decimal))
    pack.months = {n: _months_in(parse_fields(documented(rows[n]))[1], zone) for n in pack.lines}
    return pack


def _from_table(
    table: Table, now: datetime, zone: ZoneInfo, decimal: str, day_first: bool | None
) -> Pack:
    batches = list(table.batches())
    rows = {
        line: _BLANK_ROW | dict(zip(batch.columns, cells, strict=True))
        for batch in batches
        for line, *cells in zip(batch.lines, *batch.columns.values(), strict=True)
    }
    dates = (row[name] for row in rows.values() for name in TIMES + _DAYS)
    day_first = order_shown(dates, day_first)
    numbers = NumberReader(table, NUMBERS, decimal)
    pack = Pack(errors=[error for batch in batches for error in batch.errors], notes=table.notes)
    with reading_in(*table.languages):
        _collect(pack, rows, lambda row: _draft(row, numbers, now, zone, day_first))
        pack.months = {line: _months_in(rows[line], zone) for line in pack.lines}
    return replace(pack, errors=table.explained(pack.errors))


def _months_in(fields: dict[str, str], zone: ZoneInfo) -> dict[str, Months]:
    return {name: months for name in TIMES if (months := find_months(fields.get(name, ""), zone))}


def _collect(pack: Pack, rows: dict[int, Row], read: Callable[[Row], Draft]) -> Pack:
    first_lines: dict[tuple[object, ...], int] = {}
    for line, row in rows.items():
        try:
            draft = read(row)
            # The same words at other times are a recurring question, not a slip.
            same = (draft.text.casefold(), draft.opens, draft.closes, draft.resolves)
            if (first := first_lines.setdefault(same, line)) != line:
                raise Refusal("This repeats the question on line {first}. Remove one.", first=first)
        except Refusal as refusal:
            pack.errors.append(RowError(line, refusal.reason))
        else:
            pack.drafts.append(draft)
            pack.lines.append(line)
    if not pack.drafts and not pack.errors:
        raise Refusal("There are no questions in it.")
    pack.errors.sort(key=lambda error: error.line)
    return pack


def _draft(
    row: dict[str, str],
    numbers: NumberReader,
    now: datetime,
    zone: ZoneInfo,
    day_first: bool | None,
) -> Draft:
    words = {name: plain_text(cell) for name, cell in row.items()}
    if not words["question"]:
        raise Refusal("The question has no text.")
    if is_total(words["question"]):
        raise Refusal(TOTALS)
    ends = [without_time(row[end]) for end in ("low", "high")]
    has_serials = asks_when(words["question"]) and all(map(SERIAL.fullmatch, ends))
    is_dated = has_serials or is_date_range("..".join(ends))
    kind = parse_kind(row["kind"], Kind.DATE if is_dated else Kind.NUMBER)
    if kind is Kind.DATE:
        spec, unit, answer = _with_dates(row, numbers, now.astimezone(zone).date(), day_first)
    else:
        spec, unit, answer = (_yes_no if kind is Kind.YES_NO else _with_range)(row, numbers)
    times = {name: spelled_out(name, words[name], day_first) for name in TIMES if words[name]}
    moments = parse_times(times, now, zone)
    return Draft(words["question"], spec, unit, answer, words["source"], *moments, open_for(times))


def _with_range(row: dict[str, str], numbers: NumberReader) -> _Asked:
    unit = plain_text(row["unit"]) or unit_in_range(row["low"] + row["high"])
    if keyword(row["step"]) == "none":
        row = {**row, "step": ""}
    low, high, step, weight, answer = (
        numbers.read(name, row[name], unit[:MAX_UNIT]) for name in NUMBERS
    )
    if low is None or high is None:
        raise _no_range("low" if low is None else "high")
    log = parse_is_log(row["scale"])
    spec = ScoringSpec(low, high, log, step or 0.0, 1.0 if weight is None else weight)
    return spec, unit, answer


def _with_dates(
    row: dict[str, str], numbers: NumberReader, today: date, day_first: bool | None
) -> _Asked:
    for name, allowed in (("unit", ""), ("step", "1"), ("scale", "linear")):
        if keyword(row[name]) not in ("", allowed):
            raise Refusal("A date question has no “{name}”. Leave it out.", name=name)
    low, high, answer = (spelled_day(name, row[name], day_first) for name in _DAYS)
    if not (low and high):
        raise _no_range("high" if low else "low")
    spec = ScoringSpec.dates(*parse_date_range(f"{low}..{high}", today), _weight(row, numbers))
    return spec, "", None if is_blank(answer) else parse_answer(answer, Notation(), spec, today)


def _yes_no(row: dict[str, str], numbers: NumberReader) -> _Asked:
    for name in ("low", "high", "unit", "step"):
        # A spreadsheet's author may well give yes and no the range 0 to 1.
        if keyword(row[name]) not in ("", "0", "1"):
            raise Refusal("A yes/no question has no “{name}”. Leave it out.", name=name)
    return ScoringSpec.yes_no(_weight(row, numbers)), "", parse_outcome_cell(row["answer"])


def _weight(row: dict[str, str], numbers: NumberReader) -> float:
    return 1.0 if (weight := numbers.read("weight", row["weight"])) is None else weight


def _no_range(column: str) -> Refusal:
    return Refusal("{column} has no value. Give the range of likely answers.", column=column)
