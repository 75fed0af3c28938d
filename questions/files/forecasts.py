"""A forecast table, checked, and scored by the same code that scores a chat."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from questions import scoring
from questions.files import forecast_rows, long_tables, row_faults
from questions.files.derived_ranges import derive_ranges
from questions.files.forecast_rows import MAX_ERRORS, Rows
from questions.files.kind_cells import ValueReader
from questions.files.layouts import LONG, layouts, player_columns, question_columns
from questions.files.look_alikes import merge_look_alikes
from questions.files.reading.sheets import Limits, RowError
from questions.files.reading.table import Table, read_table
from questions.files.truth import read_truth
from questions.i18n import Text, _, join_text
from questions.question import Kind
from questions.refusal import Refusal
from questions.scoring import AdviceTable, Bools, Floats, Ints, Rule, Scales, chances
from questions.scoring.chance_advice import ChanceAdvice, Played, advise_each

LIMITS = Limits(size=1_000_000_000, rows=5_000_000, unpacked_size=100_000_000, cells=5_000_000)


class BadRows(Refusal):
    """The first fault on each bad line, up to MAX_ERRORS of them."""

    def __init__(self, table: Table, errors: Iterable[RowError]) -> None:
        first: dict[int, RowError] = {}
        for error in errors:
            first.setdefault(error.line, error)
        self.errors = table.explained([first[line] for line in sorted(first)[:MAX_ERRORS]])
        more = _("There are more bad rows after these.") if len(first) > MAX_ERRORS else None
        super().__init__(join_text("\n", [*self.errors, more]))


class Forecasts(NamedTuple):
    """The rows that have an answer, in file order. `question` and `player` index the lists."""

    rule: Rule
    question: Ints
    player: Ints
    breaks: Floats
    answer: Floats
    ranked: Bools
    advises: Bools
    """False in a second round, where anyone could copy the crowd."""
    question_ids: list[str]
    scales: Scales
    """One row for each question."""
    kinds: NDArray[Any]
    """Each question's `Kind`."""
    derived: Bools
    """For each question, whether its range was drawn from its forecasts."""
    names: list[str]
    player_ids: list[str] | None
    lines: Ints
    unanswered_lines: Ints
    notes: list[Text]


def read_forecasts(
    data: bytes,
    *,
    rule: Rule | None = None,
    decimal: str = "",
    day_first: bool | None = None,
    truth: bytes | None = None,
    model: str = "",
    reached: Callable[[int], None] = lambda line: None,
) -> Forecasts:
    """Read a CSV or xlsx file, refusing it whole if any row is bad.

    `rule` overrides the file's, and the file `truth` its answers. `model` is the player of a long
    table that names none. `decimal` and `day_first` apply where a file itself does not show them.
    """
    table = read_table(data, layouts(truth is not None), LIMITS)
    long = table.layout in LONG
    if truth is None and "answer" not in table.places:
        raise Refusal(
            "The table has no column named observed (or answer). "
            "Add one, or give the hub's target data with --truth FILE."
        )
    reader = ValueReader(table, decimal, day_first)
    rows = forecast_rows.read_rows(
        table,
        long_tables.quantile_batches(table) if long else table.batches(),
        reader,
        with_rule=rule is None,
        model=model or "model",
        reached=reached,
    )
    if not len(rows.lines):
        raise BadRows(table, rows.errors)
    titles = {name: table.title(name) for name in question_columns(table)}
    named_by = ", ".join(titles.values())
    if table.layout.has_labels and titles.keys() - {"question_id"}:
        table.notes.append(_("A question is named by {columns}.", columns=named_by))
    if not player_columns(table) and "player_id" not in table.places:
        table.notes.append(_("There is no model column, so all forecasts count as one player's."))
    if truth is not None:
        rows.columns["answer"], notes = read_truth(
            truth, LIMITS, rows, titles, reader.dates, decimal, day_first
        )
        table.notes += notes
        if "answer" in table.places:
            table.notes.append(_("--truth replaces the column {name}.", name=table.title("answer")))
    if len(titles) > 1:
        rows.values["question_id"] = list(map(" / ".join, rows.values["question_id"]))
    table.notes += merge_look_alikes(rows)
    conflicts = list(row_faults.conflicts(rows))
    if long:
        keys = _player_keys(rows)
        forecast = rows.columns["question_id"] * (np.ptp(keys) + 1) + keys
        rows = long_tables.widened(rows, forecast_rows.first_alike(forecast), named_by)
        if not len(rows.lines):
            raise BadRows(table, rows.errors)
    row_faults.level_rounding_errors(rows.breaks)
    who = forecast_rows.first_alike(_player_keys(rows))
    errors = [*rows.errors, *row_faults.faults(rows, who), *conflicts]
    asked = rows.columns["question_id"]
    first, question = np.unique(asked, return_index=True, return_inverse=True)[1:]
    scales, derived = _scales(rows, question, first)
    # A range derived from bad rows could only add a misleading error.
    judged = ~derived if errors else slice(None)
    impossible = row_faults.impossible_specs(scales[judged], rows.lines[first][judged])
    if errors := [*errors, *islice(impossible, MAX_ERRORS + 1)]:
        raise BadRows(table, errors)

    answered = ~np.isnan(rows.columns["answer"])
    players, player = np.unique(who[answered], return_inverse=True)
    latest = np.zeros(len(who), np.int64)
    np.maximum.at(latest, who, np.arange(len(who)))
    names, ids = (rows.decoded(name, object, latest[players]) for name in ("player", "player_id"))
    return Forecasts(
        rule=rule or next(filter(None, rows.values["rule"]), Rule.QUADRATIC),
        question=question[answered],
        player=player,
        breaks=rows.breaks[answered],
        answer=rows.columns["answer"][answered],
        ranked=rows.decoded("ranked", bool)[answered],
        advises=rows.equal("first_round", "")[answered],
        question_ids=rows.decoded("question_id", object, first).tolist(),
        scales=scales,
        kinds=rows.decoded("kind", object, first),
        derived=derived & (np.bincount(question[answered], minlength=len(first)) > 0),
        names=names.tolist(),
        player_ids=ids.tolist() if "player_id" in table.places else None,
        lines=rows.lines[answered],
        unanswered_lines=rows.lines[~answered],
        notes=table.notes,
    )


def _player_keys(rows: Rows) -> Ints:
    """A number for each row's player: by id if it has one, since a name can change."""
    has_id = np.array(list(map(bool, rows.values["player_id"])))[rows.columns["player_id"]]
    return np.where(has_id, rows.columns["player_id"], -1 - rows.columns["player"])


def _scales(rows: Rows, question: Ints, first: Ints) -> tuple[Scales, Bools]:
    """Each question's spec, from its first row, and which of the ranges had to be derived."""
    low, high, step, weight = (rows.columns[c][first] for c in ("low", "high", "step", "weight"))
    log = rows.decoded("scale", bool, first)
    scales = Scales(low, high, log, np.nan_to_num(step), np.nan_to_num(weight, nan=1))
    derived = np.isnan(low) | np.isnan(high)
    if not derived.any():
        return scales, derived
    answer = np.full(len(first), np.nan)
    np.fmax.at(answer, question, rows.columns["answer"])
    lows, highs = derive_ranges(question, rows.breaks, answer, log, scales.step)
    low, high = np.where(derived, lows, low), np.where(derived, highs, high)
    return replace(scales, low=low, high=high), derived


class Standings(NamedTuple):
    """Best first, then the players with no ranked row, whose rank is 0.

    `answered` and `points` count ranked rows alone.
    """

    player: Ints
    rank: Ints
    answered: Ints
    points: Floats


class Results(NamedTuple):
    forecasts: Forecasts
    points: Floats
    expected: Floats
    variance: Floats
    standings: Standings
    advice: AdviceTable
    """By player. It draws on every row but the yes/no ones and second rounds."""
    chance_advice: list[ChanceAdvice]
    """By player, or empty if there are no yes/no rows."""


class Crowds(NamedTuple):
    """The pool of the ranked forecasts, for each question that has a range and some of those."""

    question: Ints
    breaks: Floats
    points: Floats


def score_crowds(forecasts: Forecasts) -> Crowds:
    rows = np.flatnonzero(forecasts.ranked & (forecasts.kinds != Kind.YES_NO)[forecasts.question])
    question = forecasts.question[rows]
    pooled = np.flatnonzero(np.bincount(question))
    breaks = scoring.crowds(forecasts.breaks[rows], question, forecasts.scales)[pooled]
    answer = np.empty(len(forecasts.question_ids))
    answer[question] = forecasts.answer[rows]
    earned = scoring.points(forecasts.rule, breaks, answer[pooled], forecasts.scales[pooled])
    return Crowds(pooled, breaks, earned)


def _given(forecasts: Forecasts, rows: Ints | slice) -> tuple[Floats, Floats, Scales]:
    scales = forecasts.scales[forecasts.question[rows]]
    return forecasts.breaks[rows], forecasts.answer[rows], scales


def score_forecasts(forecasts: Forecasts) -> Results:
    count, is_chance = len(forecasts.names), (forecasts.kinds == Kind.YES_NO)[forecasts.question]
    earned, expected, variance = np.empty((3, len(is_chance)))
    # A slice spares a copy of every column.
    rows = np.flatnonzero(~is_chance) if is_chance.any() else slice(None)
    given = _given(forecasts, rows)
    earned[rows], assessment = scoring.points(forecasts.rule, *given), scoring.assess(*given)
    expected[rows], variance[rows] = assessment.expected, assessment.variance
    if not forecasts.advises.all():
        rows = np.flatnonzero(~is_chance & forecasts.advises)
        assessment = scoring.assess(*_given(forecasts, rows))
    advice = scoring.advice_table(assessment, forecasts.player[rows], count)

    weight = forecasts.scales.weight[forecasts.question[is_chance]]
    played = Played(forecasts.breaks[is_chance, 0], forecasts.answer[is_chance], weight)
    earned[is_chance] = chances.points(*played)
    expected[is_chance], variance[is_chance] = chances.expected(played.chance, weight)
    advises = forecasts.advises[is_chance]
    counted = Played(*(column[advises] for column in played))
    player = forecasts.player[is_chance][advises]
    on_chances = advise_each(counted, player, count) if len(player) else []

    ranked_player = forecasts.player[forecasts.ranked]
    answered = np.bincount(ranked_player, minlength=count)
    totals = np.bincount(ranked_player, earned[forecasts.ranked], count).astype(float)
    rank = np.zeros(count, np.int64)
    rank[answered > 0] = scoring.ranks(totals[answered > 0])
    order = np.lexsort((rank, rank == 0))
    standings = Standings(order, rank[order], answered[order], totals[order])
    return Results(forecasts, earned, expected, variance, standings, advice, on_chances)
