"""Question packs: many questions at once, from a file or from pasted lines."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from questions.files.date_cells import day_comes_first, spelled_out
from questions.files.header import Layout
from questions.files.number_cells import Figures
from questions.files.reader import NoHeader, Table, read_table
from questions.files.sheets import Limits, RowError
from questions.files.text_cells import keyword, parse_is_log, plain_text
from questions.i18n import Text
from questions.parsing.commands.ask import parse_ask, parse_times, unit_in_range
from questions.question import MAX_UNIT, Draft, ScoringSpec
from questions.refusal import Refusal

MAX_PACK_BYTES = 2_000_000
MAX_PACK_ROWS = 1_000
LIMITS = Limits(MAX_PACK_BYTES, MAX_PACK_ROWS, unpacked_size=5_000_000, cells=200_000)

NUMBERS = ("low", "high", "step", "weight", "answer")
TIMES = ("opens", "closes", "resolves")
LAYOUT = Layout(
    required=("question", "low", "high"),
    optional=("unit", "scale", "step", "weight", "answer", "source", *TIMES),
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
)

_ASK = re.compile(r"^\s*/ask(?:@\w+)?\s", re.IGNORECASE)
_TOTAL = re.compile(r"(?:(?:grand |sub ?)?totals?|sum|average):?", re.IGNORECASE)


@dataclass
class Pack:
    """`lines[i]` is where `drafts[i]` was written. A pack with any error is not to be imported.

    `notes` tell of anything that was passed over, such as a column with an unknown name.
    """

    drafts: list[Draft] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    errors: list[RowError] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)


def read_pack(
    data: bytes, *, now: datetime, zone: ZoneInfo, decimal: str = "", day_first: bool | None = None
) -> Pack:
    """The questions in a CSV or xlsx file. A fault of the whole file is an error on line 0.

    `decimal` and `day_first` apply where the file itself does not show them.
    """
    try:
        return _from_table(read_table(data, LAYOUT, LIMITS), now, zone, decimal, day_first)
    except Refusal as refusal:
        return Pack(errors=[RowError(0, refusal.reason)])


def read_pasted(text: str, *, now: datetime, zone: ZoneInfo, decimal: str = "") -> Pack:
    """The questions in a pasted table, or in lines written as they would be after /ask."""
    data = text.encode("utf-8-sig", errors="replace")
    try:
        try:
            return _from_table(read_table(data, LAYOUT, LIMITS), now, zone, decimal, None)
        except NoHeader:
            return _from_lines(text, now, zone, decimal)
    except Refusal as refusal:
        return Pack(errors=[RowError(0, refusal.reason)])


def _from_lines(text: str, now: datetime, zone: ZoneInfo, decimal: str) -> Pack:
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    if len(lines) > MAX_PACK_ROWS:
        raise Refusal("There are more than {limit} lines, the limit.", limit=f"{MAX_PACK_ROWS:,}")
    if lines and "|" not in lines[0][1] and not LAYOUT.missing_from(lines[0][1].split()):
        raise Refusal("The table lost its tabs when it was pasted. Send it as a file instead.")
    return _collect(
        (number, partial(parse_ask, _ASK.sub("", line), now, zone, decimal))
        for number, line in lines
    )


def _from_table(
    table: Table, now: datetime, zone: ZoneInfo, decimal: str, day_first: bool | None
) -> Pack:
    batches = list(table.batches())
    rows = {
        line: dict(zip(batch.columns, cells, strict=True))
        for batch in batches
        for line, *cells in zip(batch.lines, *batch.columns.values(), strict=True)
    }
    shown = day_comes_first(row.get(name, "") for row in rows.values() for name in TIMES)
    reader = _RowReader(
        Figures(table, NUMBERS, decimal), now, zone, day_first if shown is None else shown
    )
    pack = _collect(
        ((line, partial(reader.draft, row)) for line, row in rows.items()),
        [error for batch in batches for error in batch.errors],
    )
    pack.notes += table.notes
    return pack


def _collect(
    readers: Iterable[tuple[int, Callable[[], Draft]]], errors: Iterable[RowError] = ()
) -> Pack:
    pack = Pack(errors=list(errors))
    first_lines: dict[tuple[object, ...], int] = {}
    for line, read in readers:
        try:
            draft = read()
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


@dataclass(frozen=True)
class _RowReader:
    figures: Figures
    now: datetime
    zone: ZoneInfo
    day_first: bool | None

    def draft(self, row: dict[str, str]) -> Draft:
        words = {name: plain_text(cell) for name, cell in row.items()}
        if not words["question"]:
            raise Refusal("The question has no text.")
        if _TOTAL.fullmatch(words["question"]):
            raise Refusal("This is a row of totals, not a question. Remove it.")
        unit = words.get("unit") or unit_in_range(row["low"] + row["high"])
        step_cell = row.get("step", "")
        row = {**row, "step": "" if keyword(step_cell) == "none" else step_cell}
        low, high, step, weight, answer = (
            self.figures.read(name, row.get(name, ""), unit[:MAX_UNIT]) for name in NUMBERS
        )
        if low is None or high is None:
            missing = "low" if low is None else "high"
            raise Refusal(
                "{missing} has no value. Give the range of likely answers.", missing=missing
            )
        log = parse_is_log(row.get("scale", ""))
        spec = ScoringSpec(low, high, log, step or 0.0, 1.0 if weight is None else weight)
        times = {
            name: spelled_out(name, words[name], self.day_first)
            for name in TIMES
            if words.get(name)
        }
        source = words.get("source", "")
        return Draft(
            words["question"], spec, unit, answer, source, *parse_times(times, self.now, self.zone)
        )
