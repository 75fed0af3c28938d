"""A forecast table, checked and made ready to score."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from questions.files import forecast_checks as checks
from questions.files.derived_ranges import derive_ranges
from questions.files.forecast_rows import LAYOUT, MAX_ERRORS, Rows, read_rows
from questions.files.reader import read_table
from questions.files.sheets import Limits, RowError
from questions.i18n import Text, _, join_text
from questions.refusal import Refusal
from questions.scoring import Floats, Ints, Rule, Scales

LIMITS = Limits(size=1_000_000_000, rows=5_000_000, unpacked_size=100_000_000, cells=5_000_000)


class BadRows(Refusal):
    """The first fault on each bad line, up to MAX_ERRORS of them."""

    def __init__(self, errors: Iterable[RowError]) -> None:
        first: dict[int, RowError] = {}
        for error in errors:
            first.setdefault(error.line, error)
        self.errors = [first[line] for line in sorted(first)[:MAX_ERRORS]]
        more = _("There are more bad rows after these.") if len(first) > MAX_ERRORS else None
        super().__init__(join_text("\n", [*self.errors, more]))


@dataclass(frozen=True)
class Forecasts:
    """The rows that have an answer, in file order. `question` and `player` index the lists."""

    rule: Rule
    question: Ints
    player: Ints
    breaks: Floats
    answer: Floats
    ranked: NDArray[np.bool_]
    question_ids: list[str]
    scales: Scales
    """One row for each question."""
    derived: NDArray[np.bool_]
    """For each question, whether its range was drawn from its forecasts."""
    names: list[str]
    player_ids: list[str] | None
    unanswered_lines: Ints
    notes: list[Text]


def read_forecasts(
    data: bytes,
    *,
    rule: Rule | None = None,
    decimal: str = "",
    reached: Callable[[int], None] = lambda line: None,
) -> Forecasts:
    """Read a CSV or xlsx file, refusing it whole if any row is bad. `rule` overrides the file's."""
    table = read_table(data, LAYOUT, LIMITS)
    rows = read_rows(table, decimal, rule is None, reached)
    if not len(rows.lines):
        raise BadRows(rows.errors)
    who = _identities(rows)
    errors = [
        *rows.errors,
        *checks.unordered_breaks(rows),
        *checks.unclear_players(rows),
        *checks.repeated_forecasts(rows, who),
        *checks.half_ranges(rows),
        *checks.conflicting_settings(rows),
        *checks.mixed_rules(rows),
    ]
    codes, first, question = np.unique(
        rows.columns["question_id"], return_index=True, return_inverse=True
    )
    scales, derived = _scales(rows, question, first)
    # A range drawn from faulty rows proves nothing.
    judged = ~derived if errors else slice(None)
    impossible = checks.impossible_terms(scales[judged], rows.lines[first][judged])
    if errors := list(chain(errors, islice(impossible, MAX_ERRORS + 1))):
        raise BadRows(errors)

    answered = ~np.isnan(rows.columns["answer"])
    players, player = np.unique(who[answered], return_inverse=True)
    latest = np.zeros(len(who), np.int64)
    np.maximum.at(latest, who, np.arange(len(who)))
    names, ids = (rows.decoded(name, object)[latest[players]] for name in ("player", "player_id"))
    return Forecasts(
        rule=rule or next(filter(None, rows.values["rule"]), Rule.QUADRATIC),
        question=question[answered],
        player=player,
        breaks=rows.breaks[answered],
        answer=rows.columns["answer"][answered],
        ranked=rows.decoded("ranked", bool)[answered],
        question_ids=np.array(rows.values["question_id"], object)[codes].tolist(),
        scales=scales,
        derived=derived & (np.bincount(question[answered], minlength=len(first)) > 0),
        names=names.tolist(),
        player_ids=ids.tolist() if "player_id" in table.header.places else None,
        unanswered_lines=rows.lines[~answered],
        notes=table.notes,
    )


def _identities(rows: Rows) -> Ints:
    """Each row's player, as their first row. An id outlives a change of name."""
    has_id = np.array(list(map(bool, rows.values["player_id"])))[rows.columns["player_id"]]
    keys = np.where(has_id, rows.columns["player_id"], -1 - rows.columns["player"])
    return checks.first_alike(keys)


def _scales(rows: Rows, question: Ints, first: Ints) -> tuple[Scales, NDArray[np.bool_]]:
    """Each question's terms, from its first row, and which of the ranges had to be derived."""
    low, high, step, weight = (rows.columns[c][first] for c in ("low", "high", "step", "weight"))
    log = rows.decoded("scale", bool)[first]
    scales = Scales(low, high, log, np.nan_to_num(step), np.nan_to_num(weight, nan=1))
    derived = np.isnan(low) | np.isnan(high)
    if not derived.any():
        return scales, derived
    answer = np.full(len(first), np.nan)
    np.fmax.at(answer, question, rows.columns["answer"])
    lows, highs = derive_ranges(question, rows.breaks, answer, log, scales.step)
    low, high = np.where(derived, lows, low), np.where(derived, highs, high)
    return replace(scales, low=low, high=high), derived
